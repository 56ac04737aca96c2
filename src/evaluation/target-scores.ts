/** The scores of a model with several targets, beside those of its first. */
import { type Target, UNLABELLED } from "../corpus/corpus.ts";
import { type TagScore, TagTally } from "./tag-scores.ts";
import { countOne } from "./word-tally.ts";

type Labels = { labels: Int32Array; labelNames: readonly string[] };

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
export function scoreFeatures(gold: Target, predicted: Labels): TagScore[] {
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
export function allRight(pairs: [gold: Target, predicted: Labels][]): number {
  let [scored, right] = [0, 0];
  for (const [token, first] of pairs[0][0].labels.entries()) {
    if (first === UNLABELLED) continue;
    const isRight = ([gold, predicted]: [Target, Labels]): boolean =>
      gold.labels[token] === UNLABELLED ||
      gold.labelNames[gold.labels[token]] === predicted.labelNames[predicted.labels[token]];
    scored++;
    right += Number(pairs.every(isRight));
  }
  return right / scored;
}
