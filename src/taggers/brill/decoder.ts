/** Indexes a model's rules by the symbols that they read. See assembly/taggers/brill/rules.ts. */
import { StringInterner } from "../../corpus/interner.ts";
import { binary, type Exports, structs } from "../../generated/brill.ts";
import { type Allowed, isAllowed } from "../../words/batch.ts";
import { KeyTable } from "../../words/key-table.ts";
import type { WordStore } from "../../words/store.ts";
import { TextList } from "../../words/text-list.ts";
import type { Decoder, OpenModel } from "../model.ts";
import { bindKernels } from "../tagging/bind-kernels.ts";
import { type BrillModel, TAG } from "./model.ts";

const SYMBOL_BYTES = 64;
const CELLS_IN_PLACE = 16;

/** The kernels' RuleIndex. A rule has a clause for each offset of its first condition, under that one's symbol. */
function indexRules(model: BrillModel, words: WordStore, kernels: Exports): number {
  const { arena } = words;
  const { labels, rules, templates, knownWords } = model;
  const named = new StringInterner();
  /** [rule][condition] → the number of its symbol. The labels' come first. */
  const numbers = rules.map(({ template, values }) =>
    templates[template].map(({ property }, at) =>
      property === TAG
        ? values[at]
        : labels.length + named.add(model.values[values[at]] + String.fromCharCode(property)),
    ),
  );
  const tags = arena.allocate(SYMBOL_BYTES * (labels.length + named.strings.length));
  const symbolOf = (number: number): number => tags + SYMBOL_BYTES * number;
  for (let rule = rules.length - 1; rule >= 0; rule--) {
    const from = symbolOf(rules[rule].from);
    const template = templates[rules[rule].template];
    // A condition that the template lacks tests the token's own tag again.
    const tests: [number, number, number, number] = [0, from, 0, from];
    for (let at = 1; at < template.length; at++) {
      tests[2 * at - 2] = CELLS_IN_PLACE * template[at].offsets[0] + template[at].property;
      tests[2 * at - 1] = symbolOf(numbers[rule][at]);
    }
    for (const offset of template[0].offsets)
      kernels.listClause(
        arena.allocate(structs.Clause.size),
        symbolOf(numbers[rule][0]),
        offset,
        rule,
        from,
        ...tests,
      );
  }
  const tableOf = (texts: string[], values: Int32Array): KeyTable =>
    KeyTable.of(words, new TextList(arena).load(texts), values);
  const symbols = Int32Array.from(named.strings, (_, index) => symbolOf(labels.length + index));
  return arena.struct(structs.RuleIndex, {
    words,
    field: words.addField(),
    tags,
    unnamed: arena.allocate(SYMBOL_BYTES),
    values: tableOf(named.strings, symbols),
    known: knownWords.length > 0 ? tableOf(knownWords, new Int32Array(knownWords.length).fill(1)) : 0,
    changes: arena.list(rules.map(({ to }) => symbolOf(to))),
    agenda: arena.allocate(4 * rules.length),
    pending: arena.allocate(rules.length / 8),
    ruleCount: rules.length,
  }).pointer;
}

export function openBrill(model: BrillModel, words: WordStore, open: OpenModel): Decoder {
  const initial = open(model.initial, words);
  let allowed: Allowed | undefined;
  const kernels = bindKernels(binary, words, {
    isAllowed: (token: number, label: number) => isAllowed(allowed, token, label),
  });
  const index = indexRules(model, words, kernels);
  const result = words.arena.region(Int32Array);
  return {
    decode(batch) {
      allowed = batch.allowed;
      kernels.correctTags(
        index,
        batch.words.pointer,
        batch.starts.pointer,
        batch.sentenceCount,
        Boolean(allowed),
        initial.decode(batch).pointer,
        result.reserve(batch.tokenCount).pointer,
      );
      return result;
    },
  };
}
