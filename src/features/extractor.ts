/** Finds the attributes of a batch's tokens. See assembly/features/extractor.ts. */
import { structs } from "../generated/tagging.ts";
import { WINDOW } from "../lattice/runner.ts";
import { CACHE_LINE, type Region } from "../runtime/arena.ts";
import type { Batch } from "../words/batch.ts";
import type { KeyTable } from "../words/key-table.ts";
import type { WordStore } from "../words/store.ts";
import { compileTemplate, compileViews, FINGERPRINT_BYTES, type Profiling } from "./compile.ts";
import { type FeatureSet, PADDING, type PlannedTemplate } from "./feature-set.ts";

const NEW_WORDS = 32;
/** Adding a template's own row, which is mostly sparse, costs about as much as reading this many bytes of a summed one. */
const ROW_COST = 96;

/** How the weights of a position's templates are summed. */
export interface Summing {
  /** The kernel's Rows, and the length of one of those. */
  rows: number;
  rowBytes: number;
  /** Whether sums are kept in 16 bits, and the size of one as it is kept. */
  isNarrow: boolean;
  sumBytes: number;
}

interface ColumnGroup {
  pointer: number;
  /** The views whose fingerprints open a record. */
  kept: number[];
  /** [token] → its word's record, and the records of the padding. */
  records: Region<Int32Array>;
  padding: number;
}

export class Extractor {
  /** [position] → the address of [token] the record there. */
  readonly #positions: Region<Int32Array>;
  readonly #shifted: Region<Int32Array>;
  readonly #words: WordStore;
  readonly #features: FeatureSet;
  readonly #table: KeyTable;
  readonly #groups: ColumnGroup[];
  readonly #padding: () => number;
  readonly #ngrams: Region<Int32Array>;
  /** Positions with offsets in the records there: of each reference, and of each summed row. */
  readonly #own: number[] = [];
  readonly #sums: number[] = [];

  /** Without `summing`, each template of one position gives a reference of its own. */
  constructor(
    words: WordStore,
    features: FeatureSet,
    table: KeyTable,
    summing?: Summing,
    profiling?: Profiling,
  ) {
    this.#words = words;
    this.#features = features;
    this.#table = table;
    this.#positions = words.arena.region(Int32Array, features.positions.length);
    this.#shifted = words.arena.region(Int32Array);
    this.#ngrams = words.arena.region(Int32Array);
    this.#padding = words.pin(PADDING);
    this.#groups = features.views.map((_, group) =>
      this.#addGroup(group, summing, group ? undefined : profiling),
    );
  }

  #addGroup(group: number, summing?: Summing, profiling?: Profiling): ColumnGroup {
    const words = this.#words;
    const { arena } = words;
    const { positions, spanning, pairs, views } = this.#features;
    const byToken = [...spanning, ...pairs].flatMap(({ macros }) => macros);
    const kept = [
      ...new Set(byToken.flatMap(({ view, position }) => (positions[position].group === group ? view : []))),
    ];
    const local = positions.filter((position) => position.group === group && position.templates.length > 0);
    const summed = local.filter(({ templates }) => summing && summing.sumBytes < ROW_COST * templates.length);
    const templates: PlannedTemplate[] = [];
    let recordBytes = FINGERPRINT_BYTES * kept.length;
    for (const position of local.filter((position) => !summed.includes(position))) {
      for (const template of position.templates) {
        templates.push(template);
        this.#own.push(positions.indexOf(position), recordBytes);
        recordBytes += 4;
      }
    }
    const sumStarts = [templates.length];
    for (const position of summed) {
      sumStarts.push(templates.push(...position.templates));
      this.#sums.push(positions.indexOf(position), recordBytes);
      recordBytes += summing?.sumBytes ?? 0;
    }
    // The last row is written in whole vectors.
    const overrun = -(summing?.sumBytes ?? 0) & 15;
    const fingerprints = arena.allocate(FINGERPRINT_BYTES * NEW_WORDS * views[group].length);
    const compile = ({ literals, macros }: PlannedTemplate): number => {
      const bases = macros.map(({ view }): [number, number] => [
        0,
        fingerprints + FINGERPRINT_BYTES * NEW_WORDS * view,
      ]);
      return compileTemplate(words, literals, bases, FINGERPRINT_BYTES);
    };
    const { pointer } = arena.struct(structs.ColumnGroup, {
      views: compileViews(words, views[group], profiling),
      field: words.addField(),
      recordBytes: CACHE_LINE * Math.max(1, Math.ceil((recordBytes + overrun) / CACHE_LINE)),
      kept: arena.list(kept),
      keptCount: kept.length,
      templates: arena.list(templates.map(compile)),
      templateCount: templates.length,
      sumStarts: arena.list(sumStarts),
      sumCount: summed.length,
      table: this.#table,
      rows: summing?.rows,
      sumBytes: summing?.sumBytes,
      isNarrow: Number(summing?.isNarrow ?? 0),
      waiting: arena.allocate(4 * NEW_WORDS),
      fingerprints,
      keys: arena.allocate(8 * NEW_WORDS * templates.length),
      references: arena.allocate(4 * NEW_WORDS * templates.length),
      sums: arena.allocate(summed.length * (summing?.rowBytes ?? 0)),
      counting: arena.list([arena.list([...Array(NEW_WORDS).keys()])]),
    });
    return { pointer, kept, records: arena.region(Int32Array), padding: arena.allocate(4 * PADDING.length) };
  }

  #places(list: number[]): number {
    const { arena } = this.#words;
    return arena.struct(structs.Places, { list: arena.list(list), count: list.length / 2 }).pointer;
  }

  #tokenFeatures(templates: PlannedTemplate[], table: KeyTable, own: number[]): number {
    const { arena } = this.#words;
    const compile = ({ literals, macros }: PlannedTemplate): number => {
      const bases = macros.map(({ view, position }): [number, number] => {
        const { kept } = this.#groups[this.#features.positions[position].group];
        return [position, FINGERPRINT_BYTES * kept.indexOf(view)];
      });
      return compileTemplate(this.#words, literals, bases, 1);
    };
    return arena.struct(structs.TokenFeatures, {
      positions: this.#positions,
      own: this.#places(own),
      templates: arena.list(templates.map(compile)),
      templateCount: templates.length,
      table,
      keys: arena.allocate(8 * WINDOW),
    }).pointer;
  }

  /** The kernel's TokenFeatures for the labels, how many references they give a token, and its Places of summed rows. */
  labelFeatures(): { features: number; slots: number; sums: number } {
    const { spanning } = this.#features;
    return {
      features: this.#tokenFeatures(spanning, this.#table, this.#own),
      slots: this.#own.length / 2 + spanning.length,
      sums: this.#places(this.#sums),
    };
  }

  /** The kernel's TokenFeatures for pairs of labels, whose names are in a table of their own. */
  transitionFeatures(table: KeyTable): number {
    return this.#tokenFeatures(this.#features.pairs, table, []);
  }

  /** Takes in a batch, given [token] → word for each of the input's groups, and works out its new words. */
  load({ tokenCount, sentenceCount, starts }: Batch, inputs: readonly Region<Int32Array>[]): void {
    const { kernels, pointer: store } = this.#words;
    const padding = this.#padding();
    for (let index = 0; index < this.#groups.length; index++) {
      let words = inputs[index];
      if (!words) {
        const { group, column, offset, width } = this.#features.ngrams[index - inputs.length];
        const tokens = inputs[group].pointer;
        words = this.#ngrams.reserve(tokenCount);
        kernels.findNgrams(
          store,
          words.pointer,
          tokens,
          starts.pointer,
          sentenceCount,
          column,
          offset,
          width,
          padding,
        );
      }
      const group = this.#groups[index];
      kernels.findRecords(group.pointer, padding, PADDING.length, group.padding);
      kernels.findRecords(
        group.pointer,
        words.pointer,
        tokenCount,
        group.records.reserve(tokenCount).pointer,
      );
    }
  }

  /** Turns to the batch's sentences from `first` to `end`, whose tokens kernels then number from 0. Gives their count. */
  select({ starts }: Batch, first: number, end: number): number {
    const { positions } = this.#features;
    const count = starts.view[end] - starts.view[first];
    const shifted = this.#shifted.reserve(count * positions.length).pointer;
    const addresses = this.#positions.view;
    // The first group is the words. The others have few records, which stay in the cache.
    const { pointer, records } = this.#groups[0];
    this.#words.kernels.fetchRecords(pointer, records.pointer + 4 * starts.view[first], count);
    for (let position = 0; position < positions.length; position++) {
      const { group, offset } = positions[position];
      const { records, padding } = this.#groups[group];
      const target = shifted + 4 * count * position;
      addresses[position] = target;
      this.#words.kernels.shiftItems(
        target,
        records.pointer,
        starts.pointer + 4 * first,
        end - first,
        offset,
        padding,
      );
    }
    return count;
  }
}
