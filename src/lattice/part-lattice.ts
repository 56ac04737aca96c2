/** The space behind the PartLattice struct of assembly/lattice/short-lists.ts, for tagging and training alike. */
import type { Exports, structs } from "../generated/short-lists.ts";
import type { Region, Struct } from "../runtime/arena.ts";
import type { Instance } from "../runtime/loader.ts";
import { labelsByCategory, partsOfLabel, type TagParts } from "./tag-parts.ts";
import { strideOf } from "./weight-layout.ts";

type Layouts = Pick<typeof structs, "PartLattice">;

/** The tree of sums, in the kernel's form. Each root's nodes are made level by level, so that no sum waits for the last. */
function treeOf(tagParts: TagParts): Record<"nodes" | "rootStarts" | "leaves", number[]> {
  const nodes = [0, 0];
  const rootStarts = [1];
  const leaves = new Array<number>(2 * (tagParts.starts.length - 1)).fill(0);
  for (let [root, labels] of labelsByCategory(tagParts).entries()) {
    for (let depth = 0; labels.length > 0; depth++) {
      const level = new Map<number, number>();
      for (const label of labels) {
        const [parent, part] = [leaves[2 * label], partsOfLabel(tagParts, label)[depth]];
        const key = parent * tagParts.names.length + part;
        if (!level.has(key)) level.set(key, 2 * (nodes.push(parent, 4 * part) - 2));
        leaves[2 * label] = level.get(key) as number;
        leaves[2 * label + 1] = root;
      }
      labels = labels.filter((label) => partsOfLabel(tagParts, label).length > depth + 1);
    }
    rootStarts.push(nodes.length / 2);
  }
  return { nodes, rootStarts, leaves };
}

export class PartLatticeSpace {
  readonly lattice: Struct<keyof Layouts["PartLattice"]["fields"]>;
  readonly lists: Region<Uint8Array>;
  readonly #pairs: Region<Uint8Array>;
  readonly #kernels: Pick<Exports, "listBytes" | "pairBytes">;

  /** `pairWeights` is the address of the matrix of transitions between parts. */
  constructor(
    { arena, kernels }: Instance<Pick<Exports, "listBytes" | "pairBytes">>,
    layouts: Layouts,
    parts: TagParts,
    pairWeights: number,
    beam: number,
  ) {
    const labelCount = parts.starts.length - 1;
    const rowBytes = 4 * strideOf(parts.names.length);
    const { nodes, rootStarts, leaves } = treeOf(parts);
    this.#kernels = kernels;
    this.lists = arena.region(Uint8Array);
    this.#pairs = arena.region(Uint8Array);
    this.lattice = arena.struct(layouts.PartLattice, {
      labelCount,
      rowBytes,
      partStarts: arena.copy(parts.starts),
      partOffsets: arena.copy(Int32Array.from(parts.parts, (part) => 4 * part)),
      pairWeights,
      scratchRow: arena.allocate(rowBytes),
      nodes: arena.list(nodes),
      sums: arena.allocate(2 * nodes.length),
      rootStarts: arena.list(rootStarts),
      leaves: arena.list(leaves),
      rootVisits: arena.allocate(4 * rootStarts.length),
      everyLabel: arena.list([...Array(labelCount).keys()]),
      labelScores: arena.allocate(4 * (labelCount + 4)),
      beam,
    });
  }

  reserveLists(tokens: number): void {
    this.lattice.set({ lists: this.lists.reserve(tokens * this.#kernels.listBytes()) });
  }

  /** Makes room for forward-backward on a sentence of this length. */
  reservePairs(tokens: number): void {
    this.lattice.set({ pairs: this.#pairs.reserve(tokens * this.#kernels.pairBytes()) });
  }
}
