/** From a corpus to the solver's examples, and from its solution to support vectors. */
import { type Corpus, UNLABELLED } from "../../corpus/corpus.ts";
import type { FeatureIndex } from "../../features/indexer.ts";
import { earlierLabels } from "../history/earlier-labels.ts";
import { constantAttribute, type SupportVectors } from "./model.ts";

export interface SvmExamples {
  /** [slot] → [example] attribute. No attribute occurs in two slots. */
  slots: Int32Array[];
  attributeCount: number;
  /** [example] → label, ascending, and [label + 1] → its first example. */
  labels: Int32Array;
  labelStarts: Int32Array;
}

/**
 * The labelled tokens, with slots and attributes numbered as in SupportVectors. Previous labels are the corpus's
 * own. Where one is missing the example gets an attribute past all others, which matches nothing.
 */
export function examplesOf(
  corpus: Corpus,
  { lists }: FeatureIndex,
  templateCount: number,
  history: number,
): SvmExamples {
  const { labels, labelNames } = corpus;
  const labelCount = labelNames.length;
  const labelStarts = new Int32Array(labelCount + 1);
  for (const label of labels) if (label !== UNLABELLED) labelStarts[label + 1]++;
  for (let label = 0; label < labelCount; label++) labelStarts[label + 1] += labelStarts[label];
  const places = labelStarts.slice();
  const own = new Int32Array(labelStarts[labelCount]);
  const slots = Array.from({ length: history + 1 + templateCount }, () => new Int32Array(own.length));
  const constant = constantAttribute(history, labelCount);
  const listOfToken = lists.listOfToken as Int32Array;
  let attributeCount = constant + 1 + lists.attributeCount;
  slots[history].fill(constant);
  const earlier = Array.from({ length: history }, (_, slot) => earlierLabels(corpus, slot + 1));
  for (let token = 0; token < labels.length; token++) {
    if (labels[token] === UNLABELLED) continue;
    const example = places[labels[token]]++;
    own[example] = labels[token];
    for (let slot = 0; slot < history; slot++) {
      const previous = earlier[slot][token];
      slots[slot][example] = previous === UNLABELLED ? attributeCount++ : slot * (labelCount + 1) + previous;
    }
    for (let part = 0, slot = history + 1; part < lists.slots; part++) {
      const list = listOfToken[token * lists.slots + part];
      for (let index = lists.starts[list]; index < lists.starts[list + 1]; index++)
        slots[slot++][example] = constant + 1 + lists.attributes[index];
    }
  }
  return { slots, attributeCount, labels: own, labelStarts };
}

/** Keeps the examples with an α above 0, and the attributes that they have. `alphas` is [label][example]. */
export function supportVectorsOf(
  examples: SvmExamples,
  alphas: Float32Array,
  index: FeatureIndex,
  shape: Pick<SupportVectors, "degree" | "isPairwise" | "history">,
): SupportVectors {
  const { labels } = examples;
  const labelCount = examples.labelStarts.length - 1;
  const [chosen, rowSizes, targets, coefficients]: number[][] = [[], [], [], []];
  for (let example = 0; example < labels.length; example++) {
    const before = targets.length;
    for (let target = 0; target < labelCount; target++) {
      const alpha = alphas[target * labels.length + example];
      if (alpha === 0) continue;
      targets.push(target);
      coefficients.push(shape.isPairwise || target === labels[example] ? alpha : -alpha);
    }
    if (targets.length === before) continue;
    chosen.push(example);
    rowSizes.push(targets.length - before);
  }

  const firstNamed = constantAttribute(shape.history, labelCount) + 1;
  const endNamed = firstNamed + index.lists.attributeCount;
  const supports = Int32Array.from(chosen);
  const slots = examples.slots.map((slot) => supports.map((example) => slot[example]));
  const kept = new Uint8Array(examples.attributeCount).fill(1, 0, firstNamed);
  for (const slot of slots) for (const attribute of slot) kept[attribute] = 1;
  const numbers = new Int32Array(kept.length).fill(-1);
  for (let attribute = 0, next = 0; attribute < endNamed; attribute++)
    if (kept[attribute]) numbers[attribute] = next++;
  return {
    ...shape,
    names: index.names(kept.subarray(firstNamed, endNamed)),
    slots: slots.map((slot) => slot.map((attribute) => numbers[attribute])),
    labels: Uint16Array.from(chosen, (example) => labels[example]),
    rowSizes: Uint16Array.from(rowSizes),
    targets: Uint16Array.from(targets),
    coefficients: Float32Array.from(coefficients),
  };
}
