/** Finds and numbers the attributes that templates give on a training corpus. */
import { typeCount } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import type { AttributeLists, PairAttributes } from "./examples.ts";
import { Extractor, type PlannedTemplate } from "./extractor.ts";
import { type FeatureInput, type FeatureSet, PADDING } from "./feature-set.ts";
import { type AttributeNames, KeyNumbering } from "./key-table.ts";

/** The attributes that one template was the first to give. */
export interface Run {
  template: PlannedTemplate;
  start: number;
  end: number;
  /** Whether its attributes' origins are types, not tokens. */
  isByType: boolean;
}

export interface FeatureIndex {
  lists: AttributeLists;
  pairs: PairAttributes;
  runs: Run[];
  pairRuns: Run[];
  /** The names of the label attributes, or of the pair attributes, for which `kept` is not 0. */
  names(kept: ArrayLike<number>, arePairs?: boolean): AttributeNames;
}

/** A token has one list for each group, which it shares with its type, and one of its own for the rest. */
function listsOf(
  extractor: Extractor,
  input: FeatureInput,
  spanning: Int32Array,
  attributeCount: number,
): AttributeLists {
  const { groups, positions, spanning: spanningTemplates } = extractor.plan;
  const tokenCount = input.streams[0].tokens.length;
  const parts = groups.map(({ position, templates }, group) => {
    const count = PADDING.length + typeCount(input.streams[positions[position].stream].types);
    const width = templates.length;
    const members = extractor.members[group].view.subarray(0, count * width);
    return { count, width, members, shifted: extractor.shifted[position].view as Int32Array | undefined };
  });
  if (spanningTemplates.length > 0) {
    parts.push({ count: tokenCount, width: spanningTemplates.length, members: spanning, shifted: undefined });
  }
  const slots = parts.length;
  const listOfToken = new Int32Array(tokenCount * slots);
  const starts = new Int32Array(parts.reduce((sum, { count }) => sum + count, 1));
  const attributes = new Int32Array(parts.reduce((sum, { members }) => sum + members.length, 0));
  let firstList = 0;
  for (const [slot, { count, width, members, shifted }] of parts.entries()) {
    const start = starts[firstList];
    for (let list = 1; list <= count; list++) starts[firstList + list] = start + list * width;
    for (let index = 0; index < members.length; index++) attributes[start + index] = members[index] - 1;
    for (let token = 0; token < tokenCount; token++) {
      listOfToken[token * slots + slot] = firstList + (shifted ? PADDING.length + shifted[token] : token);
    }
    firstList += count;
  }
  return { attributeCount, slots, listOfToken, starts, attributes };
}

export function indexFeatures(features: FeatureSet, input: FeatureInput): FeatureIndex {
  const extractor = new Extractor(features);
  const tokenCount = input.streams[0].tokens.length;
  const numbering = new KeyNumbering(extractor.instance, 2 * tokenCount);
  const pairNumbering = new KeyNumbering(extractor.instance, 0);
  const recordRuns = (source: KeyNumbering): Run[] => {
    const runs: Run[] = [];
    extractor.afterTemplate = (template, firstType) =>
      runs.push({
        template,
        start: runs.at(-1)?.end ?? 0,
        end: source.size,
        isByType: firstType !== undefined,
      });
    return runs;
  };

  const runs = recordRuns(numbering);
  const textsByStream = input.streams.map(({ types }, stream) => {
    const texts = features.viewTexts(stream, types, 0);
    extractor.addTypes(stream, 0, typeCount(types), texts, numbering);
    return texts;
  });
  extractor.loadTokens(input.streams, input.sentenceStarts);
  const spanning = extractor.tokenValues(features.spanning, numbering, tokenCount);

  const pairRuns = recordRuns(pairNumbering);
  const varies = features.pairs.some(({ macros }) => macros.length > 0);
  const pairIds = extractor
    .tokenValues(features.pairs, pairNumbering, varies ? tokenCount : 1)
    .map((id) => id - 1);

  function names(kept: ArrayLike<number>, arePairs = false): AttributeNames {
    const origins = (arePairs ? pairNumbering : numbering).origins.view;
    const atoms = new StringInterner();
    const viewTexts = features.views.map(({ stream }, view) => PADDING.concat(textsByStream[stream][view]));
    const atomsOfView = viewTexts.map((texts) => new Int32Array(texts.length).fill(-1));
    const named = (arePairs ? pairRuns : runs).map(({ template, start, end, isByType }) => {
      const items = new Int32Array(end - start);
      let count = 0;
      for (let attribute = start; attribute < end; attribute++)
        if (kept[attribute]) items[count++] = origins[attribute];
      const parts = template.macros.map(({ view, position }) => {
        const [texts, known, shifted] = [
          viewTexts[view],
          atomsOfView[view],
          extractor.shifted[position].view,
        ];
        const ids = new Int32Array(count);
        for (let index = 0; index < count; index++) {
          const entry = PADDING.length + (isByType ? items[index] : shifted[items[index]]);
          if (known[entry] < 0) known[entry] = atoms.add(texts[entry]);
          ids[index] = known[entry];
        }
        return ids;
      });
      return { literals: template.literals, count, parts };
    });
    return { atoms: atoms.strings, runs: named.filter(({ count }) => count > 0) };
  }

  return {
    lists: listsOf(extractor, input, spanning, numbering.size),
    pairs: { attributeCount: pairNumbering.size, slots: features.pairs.length, varies, attributes: pairIds },
    runs,
    pairRuns,
    names,
  };
}
