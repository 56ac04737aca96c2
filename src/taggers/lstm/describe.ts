import type { Table } from "../../table.ts";
import { type LstmModel, UNITS } from "./model.ts";

/** Each feature's favourite tag, by the path from the word straight to the softmax. */
function strongestFeatures({ labels, features, embeddings, outputs }: LstmModel, top: number): Table["rows"] {
  const direct = outputs.subarray(-UNITS * labels.length);
  const rows = features.map((name, feature): [string, string, number] => {
    const scores = new Float32Array(labels.length);
    for (let unit = 0; unit < UNITS; unit++) {
      const value = embeddings[feature * UNITS + unit];
      for (let label = 0; label < labels.length; label++)
        scores[label] += value * direct[unit * labels.length + label];
    }
    const highest = Math.max(...scores);
    return [name, labels[scores.indexOf(highest)], Number(highest.toPrecision(3))];
  });
  return rows.sort((first, second) => second[2] - first[2]).slice(0, top);
}

export function describeLstm(model: LstmModel, top: number): Table[] {
  const { features, embeddings, directions, outputs } = model;
  return [
    {
      title: "Recurrent network",
      columns: ["Property", "Value"],
      rows: [
        ["units in each direction", UNITS],
        ["features", features.length],
        ["embedding weights", embeddings.length],
        ["recurrent weights", directions.length],
        ["output weights", outputs.length],
      ],
    },
    {
      title: "Strongest features, out of context",
      columns: ["Feature", "Tag", "Weight"],
      rows: strongestFeatures(model, top),
    },
  ];
}
