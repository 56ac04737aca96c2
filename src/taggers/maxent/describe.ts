import { wholeNames } from "../../features/names.ts";
import type { Table } from "../../table.ts";
import { describeChain } from "../crf/describe.ts";
import { historyOf, type MaxentModel } from "./model.ts";

export function describeMaxent(model: MaxentModel, top: number): Table[] {
  const { labels, weights, history } = model;
  const tags = [...labels, "(start)"];
  const names = Array.from(history.keys, (key) => {
    const [last, beforeLast] = historyOf(labels.length, key);
    return beforeLast < 0 ? `tag-1:${tags[last]}` : `tag-2 tag-1:${tags[beforeLast]} ${tags[last]}`;
  });
  const ofHistory = { templates: [], weights: { ...weights, ...history, names: wholeNames(names) } };
  const [templates, ofWords] = describeChain(model, labels, top);
  const [, ofTags] = describeChain(ofHistory, labels, top);
  return [templates, ofWords, { ...ofTags, title: "Strongest earlier tags" }];
}
