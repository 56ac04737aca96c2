/** A trained network's weights in memory, arranged for tagging. See assembly/taggers/lstm/network.ts. */
import { structs } from "../../generated/lstm.ts";
import type { WordStore } from "../../words/store.ts";
import { barrierFor, DIRECTION_SIZE, GATES, type LstmModel, STEPS, UNITS } from "./model.ts";

/** A function of its own is optimised sooner than a loop inside a large one. */
function narrow(weights: Float32Array, target: Uint16Array): void {
  for (let at = 0; at < weights.length; at++) target[at] = STEPS * weights[at];
}

function packRow(row: Float32Array, cells: Uint16Array, start: number): void {
  for (let column = 0; column < row.length; column++)
    cells[start + 16 * UNITS * (column >> 4) + 2 * (column & 15)] = STEPS * row[column];
}

/** Packs matrices of UNITS rows side by side, each padded to a multiple of 16 columns. */
function pack(matrices: Float32Array[]): Uint16Array {
  const paddedSize = ({ length }: Float32Array): number => 16 * UNITS * Math.ceil(length / (16 * UNITS));
  const cells = new Uint16Array(matrices.reduce((sum, matrix) => sum + paddedSize(matrix), 0));
  let start = 0;
  for (const matrix of matrices) {
    const width = matrix.length / UNITS;
    for (let row = 0; row < UNITS; row++)
      packRow(matrix.subarray(row * width, (row + 1) * width), cells, start + 32 * (row >> 1) + (row & 1));
    start += paddedSize(matrix);
  }
  return cells;
}

/** Gives the kernels' Network, and the length of its rows of scores. */
export function loadNetwork(words: WordStore, model: LstmModel): { network: number; stride: number } {
  const { arena } = words;
  const barrier = barrierFor(model.labels.length);
  const ofDirections = (firstRow: number, rows: number): Float32Array[] =>
    [0, DIRECTION_SIZE].map((start) =>
      model.directions.subarray(start + firstRow * GATES).subarray(0, rows * GATES),
    );
  const [inputs, recurrent, biases] = [
    ofDirections(0, UNITS),
    ofDirections(UNITS, UNITS),
    ofDirections(2 * UNITS, 1),
  ];
  const size = UNITS * model.labels.length;
  const outputs = (source: number): Float32Array =>
    model.outputs.subarray(source * size, (source + 1) * size);
  const embeddings = arena.region(Uint16Array, UNITS + model.embeddings.length);
  narrow(model.embeddings, embeddings.view.subarray(UNITS));
  const { pointer } = arena.struct(structs.Network, {
    words,
    stride: barrier.length,
    embeddings,
    inputs: arena.copy(pack([...inputs, outputs(2)])),
    biases: arena.copy(Float32Array.of(...biases[0], ...biases[1], ...barrier)),
    directions: arena.copy(pack([recurrent[0], outputs(0), recurrent[1], outputs(1)])),
    gates: arena.allocate(4 * GATES),
    state: arena.allocate(4 * 3 * UNITS),
    narrow: arena.allocate(2 * UNITS),
  });
  return { network: pointer, stride: barrier.length };
}
