/** The scores of a model with several targets, beside those of its first. */
import { type Target, UNLABELLED } from "../corpus/corpus.ts";
import { countOne } from "./counting.ts";
import { numberedLike, type Tagging } from "./predictions.ts";
import { type TagScore, TagTally } from "./tag-scores.ts";

function featuresOf(value: string): Map<string, string> {
  const features = value === "_" ? [] : value.split("|");
  return new Map(features.map((feature) => [feature.split("=")[0], feature]));
}

/** The names of the features of one value of FEATS that another lacks, or has otherwise. */
export function unmatchedFeatures(value: string, other: string): string[] {
  const others = featuresOf(other);
  return [...featuresOf(value)]
    .filter(([name, feature]) => others.get(name) !== feature)
    .map(([name]) => name);
}

/** For values such as `Case=Nom|Number=Sing`: each feature's counts. A wrong value is both a miss and a false alarm. */
export function scoreFeatures(gold: Target, predicted: Tagging): TagScore[] {
  const width = predicted.labelNames.length;
  const pairs = new Map<number, number>();
  for (const [token, label] of gold.labels.entries())
    if (label !== UNLABELLED) countOne(pairs, label * width + predicted.labels[token]);
  const tally = new TagTally();
  for (const [pair, count] of pairs) {
    const right = featuresOf(gold.labelNames[Math.floor(pair / width)]);
    const given = featuresOf(predicted.labelNames[pair % width]);
    for (const [name, feature] of right)
      tally.of(name)[given.get(name) === feature ? "truePositives" : "falseNegatives"] += count;
    for (const [name, feature] of given)
      if (right.get(name) !== feature) tally.of(name).falsePositives += count;
  }
  return tally.scores();
}

/** The share of tokens, among those with a first gold value, of which no value is wrong. */
export function allRight(pairs: [gold: Target, predicted: Tagging][]): number {
  const isWrong = new Uint8Array(pairs[0][0].labels.length);
  for (const [gold, predicted] of pairs) {
    const { labels } = numberedLike(gold, predicted);
    gold.labels.forEach((label, token) => {
      if (label !== UNLABELLED && label !== labels[token]) isWrong[token] = 1;
    });
  }
  const scored = isWrong.filter((_, token) => pairs[0][0].labels[token] !== UNLABELLED);
  return scored.filter((wrong) => !wrong).length / scored.length;
}
