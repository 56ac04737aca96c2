import type { Table } from "../../table.ts";
import { describeWordTags } from "../counting/describe-word-tags.ts";
import type { IgTree, MemoryModel } from "./model.ts";

function describeCaseBase({ features, weights, parents }: IgTree, words: string): Table {
  const depths = new Int32Array(parents.length);
  const sizes = new Int32Array(features.length + 1);
  for (let node = 1; node < parents.length; node++) {
    depths[node] = depths[parents[node]] + 1;
    sizes[depths[node]]++;
  }
  return {
    title: `Case base for ${words} words`,
    columns: ["Feature", "Weight", "Nodes"],
    rows: features.map((name, level) => [name, Number(weights[level].toPrecision(3)), sizes[level + 1]]),
  };
}

export function describeMemory({ known, unknown, wordTags, labels }: MemoryModel, top: number): Table[] {
  return [
    describeCaseBase(known, "known"),
    describeCaseBase(unknown, "unknown"),
    describeWordTags(wordTags, labels, top),
  ];
}
