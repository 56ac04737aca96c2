import type { Table } from "../../table.ts";
import { describeWordTags } from "../counting/describe-word-tags.ts";
import type { NgramModel } from "./model.ts";

export function describeNgram(
  { labels, links, patterns, defaultLabel, wordTags }: NgramModel,
  top: number,
): Table[] {
  const rows = [
    ...links.map(({ name, keys }) => [name, `${keys.length} contexts`]),
    ...patterns.map(({ pattern, label }) => [`pattern ${pattern}`, labels[label]]),
    ["default", labels[defaultLabel]],
  ];
  return [
    { title: "Back-off chain", columns: ["link", "holds"], rows },
    describeWordTags(wordTags, labels, top),
  ];
}
