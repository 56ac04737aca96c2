/** Finds and numbers the attributes that templates give on a training corpus. */

import { PairTable } from "../corpus/pair-table.ts";
import type { Region } from "../runtime/arena.ts";
import { range } from "../runtime/range.ts";
import { KeyNumbering } from "../words/key-table.ts";
import { WordStore } from "../words/store.ts";
import { compileTemplate, compileViews, FINGERPRINT_BYTES } from "./compile.ts";
import type { AttributeLists, PairAttributes } from "./examples.ts";
import type { FeatureInput, FeatureSet, PlannedTemplate } from "./feature-set.ts";
import { groupsOf } from "./groups.ts";
import { type AttributeNames, KEYS_AT_ONCE } from "./names.ts";

/** The attributes that one template was the first to give. */
export interface Run {
  template: PlannedTemplate;
  start: number;
  end: number;
  /** Whether its attributes' origins are items, not tokens. */
  isByItem: boolean;
}

export interface FeatureIndex {
  lists: AttributeLists;
  pairs: PairAttributes;
  runs: Run[];
  pairRuns: Run[];
  /** The names of the label attributes, or of the transition attributes, for which `kept` is not 0. */
  names(kept: ArrayLike<number>, areTransitions?: boolean): AttributeNames;
}

/** Lists of one width: one for each item, or else one for each token. */
interface Part {
  members: Region<Int32Array>;
  width: number;
  /** [token] → item. */
  items?: Region<Int32Array>;
}

/** A token has one list for each position, which it shares with the item there, and one of its own for the rest. */
function joinParts(parts: Part[], tokenCount: number, attributeCount: number): AttributeLists {
  const slots = parts.length;
  const listOfToken = new Int32Array(tokenCount * slots);
  const starts = new Int32Array(parts.reduce((sum, { members, width }) => sum + members.length / width, 1));
  const attributes = new Int32Array(parts.reduce((sum, { members }) => sum + members.length, 0));
  let firstList = 0;
  for (const [slot, { members: region, width, items }] of parts.entries()) {
    const [members, shifted, start] = [region.view, items?.view, starts[firstList]];
    const count = members.length / width;
    for (let list = 1; list <= count; list++) starts[firstList + list] = start + list * width;
    for (let index = 0; index < members.length; index++) attributes[start + index] = members[index] - 1;
    for (let token = 0; token < tokenCount; token++)
      listOfToken[token * slots + slot] = firstList + (shifted ? shifted[token] : token);
    firstList += count;
  }
  return { attributeCount, slots, listOfToken, starts, attributes };
}

/** The values from `start` to `end` that are kept. */
function select(values: Int32Array, kept: ArrayLike<number>, start: number, end: number): Int32Array {
  const chosen = new Int32Array(end - start);
  let count = 0;
  for (let at = start; at < end; at++) if (kept[at]) chosen[count++] = values[at];
  return chosen.subarray(0, count);
}

/** Each origin's item's number. `known` has those that have been asked for, plus 1. */
function numberItems(
  itemOf: Region<Int32Array> | undefined,
  origins: Int32Array,
  known: Int32Array,
  numberOf: (item: number) => number,
): Int32Array {
  const numbers = new Int32Array(origins.length);
  for (let at = 0; at < origins.length; at++) {
    const item = itemOf ? itemOf.view[origins[at]] : origins[at];
    known[item] ||= numberOf(item) + 1;
    numbers[at] = known[item] - 1;
  }
  return numbers;
}

export function indexFeatures(features: FeatureSet, input: FeatureInput): FeatureIndex {
  const words = new WordStore();
  const { arena, kernels } = words;
  const { positions, spanning, pairs } = features;
  const tokenCount = input.groups[0].tokens.length;
  const groups = groupsOf(words, features, input).map(({ words: list, tokens }, group) => {
    const views = compileViews(words, features.views[group]);
    const viewBytes = FINGERPRINT_BYTES * list.length;
    const fingerprints = arena.allocate(viewBytes * features.views[group].length);
    const { pointer } = arena.copy(list);
    for (let first = 0; first < list.length; first += KEYS_AT_ONCE) {
      const count = Math.min(KEYS_AT_ONCE, list.length - first);
      kernels.fingerprintViews(
        views,
        pointer + 4 * first,
        count,
        fingerprints + FINGERPRINT_BYTES * first,
        list.length,
      );
    }
    return {
      list,
      views,
      tokens: arena.copy(tokens),
      baseOf: (view: number) => fingerprints + viewBytes * view,
    };
  });
  const longest = Math.max(...groups.map(({ list }) => list.length));
  const counting = arena.copy(range(longest)).pointer;
  const starts = arena.copy(input.sentenceStarts);
  const shifted = positions.map(({ group, offset }) => {
    const items = arena.region(Int32Array, tokenCount);
    kernels.shiftItems(
      items.pointer,
      groups[group].tokens.pointer,
      starts.pointer,
      starts.length - 1,
      offset,
      counting,
    );
    return items;
  });
  const byItem = arena.list(positions.map(() => counting));
  const byToken = arena.list(shifted.map(({ pointer }) => pointer));
  const keys = arena.allocate(8 * KEYS_AT_ONCE);
  const numberings = [new KeyNumbering(words, 2 * tokenCount), new KeyNumbering(words, 0)];
  const runs: Run[][] = [[], []];

  /** Numbers the attributes of `count` items or tokens, and gives them as [item or token][template]. */
  function number(templates: PlannedTemplate[], count: number, isByItem: boolean): Region<Int32Array> {
    const width = templates.length;
    const numbers = arena.region(Int32Array, count * width);
    for (const [index, template] of templates.entries()) {
      const numbering = numberings[Number(template.isTransition)];
      const start = numbering.size;
      const macros = template.macros.map(({ view, position }): [number, number] => [
        position,
        groups[positions[position].group].baseOf(view),
      ]);
      const compiled = compileTemplate(words, template.literals, macros, FINGERPRINT_BYTES);
      for (let first = 0; first < count; first += KEYS_AT_ONCE) {
        const size = Math.min(KEYS_AT_ONCE, count - first);
        kernels.makeKeys(compiled, isByItem ? byItem : byToken, first, size, keys, 8);
        numbering.lookUp(keys, size, numbers.pointer + 4 * (first * width + index), 4 * width, first);
      }
      runs[Number(template.isTransition)].push({ template, start, end: numbering.size, isByItem });
    }
    return numbers;
  }

  const parts: Part[] = positions.map(({ group, templates }, position) => ({
    members: number(templates, groups[group].list.length, true),
    width: templates.length,
    items: shifted[position],
  }));
  parts.push({ members: number(spanning, tokenCount, false), width: spanning.length });
  const varies = pairs.some(({ macros }) => macros.length > 0);
  const pairIds = number(pairs, varies ? tokenCount : 1, false).view.map((id) => id - 1);

  function names(kept: ArrayLike<number>, areTransitions = false): AttributeNames {
    const strings: string[] = [];
    const hashes = new PairTable();
    /** For each view's base address, [item] → its string's number, from 1. */
    const entriesOf = new Map<number, Int32Array>();
    const named = runs[Number(areTransitions)].map(({ template, start, end, isByItem }) => {
      const origins = select(numberings[Number(areTransitions)].origins.view, kept, start, end);
      const parts = template.macros.map(({ view, position }) => {
        const { list, views, baseOf } = groups[positions[position].group];
        const entries = entriesOf.get(baseOf(view)) ?? new Int32Array(list.length);
        entriesOf.set(baseOf(view), entries);
        return numberItems(isByItem ? undefined : shifted[position], origins, entries, (item) => {
          const hash = (baseOf(view) + FINGERPRINT_BYTES * item) / 4;
          const entry = hashes.add(arena.integers[hash], arena.integers[hash + 1]);
          if (entry === strings.length)
            strings.push(words.textAt(kernels.spellView(views, list[item], view)));
          return entry;
        });
      });
      return { literals: template.literals, count: origins.length, parts };
    });
    return { strings, runs: named.filter(({ count }) => count > 0) };
  }

  return {
    lists: joinParts(
      parts.filter(({ width }) => width > 0),
      tokenCount,
      numberings[0].size,
    ),
    pairs: { attributeCount: numberings[1].size, slots: pairs.length, varies, attributes: pairIds },
    runs: runs[0],
    pairRuns: runs[1],
    names,
  };
}
