/** Expands templates over types and tokens as fingerprints, and hands those to a key table. */
import { binary, type Exports } from "../generated/tagging.ts";
import type { Region } from "../runtime/arena.ts";
import { type Instance, instantiate } from "../runtime/loader.ts";
import { ATOM_BYTES, KEYS_AT_ONCE, type KeySink, writeAtoms } from "./key-table.ts";

export interface PlannedTemplate {
  literals: string[];
  macros: { view: number; position: number }[];
  line: number;
}

export interface ExtractionPlan {
  views: { stream: number }[];
  positions: { stream: number; offset: number }[];
  /** Label templates that read one position, or none. */
  groups: { position: number; templates: PlannedTemplate[] }[];
  /** The other label templates. */
  spanning: PlannedTemplate[];
  /** Templates for pairs of labels. */
  pairs: PlannedTemplate[];
  /** The texts of the types below 0, lowest first. Every per-type table starts with their entries. */
  padding: readonly string[];
}

export class Extractor {
  readonly instance: Instance<Exports> = instantiate(binary);
  readonly plan: ExtractionPlan;
  /** [group] → [padding + type][template] the key table's values. */
  readonly members: Region<Int32Array>[];
  /** [position] → [token] the type found there. */
  readonly shifted: Region<Int32Array>[];
  readonly sentenceStarts: Region<Int32Array>;
  /** Called after each template's items have been looked up. */
  afterTemplate: ((template: PlannedTemplate, firstType: number | undefined) => void) | undefined;
  /** [view] → [padding + type] atoms. A view that only groups read keeps just the types being added. */
  readonly #atoms: Region<Int32Array>[];
  readonly #isKept: boolean[];
  readonly #literals = new Map<PlannedTemplate, number>();
  readonly #tokens: Region<Int32Array>;
  readonly #typeIds: Region<Int32Array>;
  readonly #keys: number;

  /** With `expandsGroups`, the groups' templates may be looked up by token too. */
  constructor(plan: ExtractionPlan, { expandsGroups = false } = {}) {
    const { arena } = this.instance;
    const empty = (): Region<Int32Array> => arena.region(Int32Array);
    this.plan = plan;
    this.members = plan.groups.map(empty);
    this.shifted = plan.positions.map(empty);
    this.sentenceStarts = empty();
    this.#tokens = empty();
    this.#typeIds = empty();
    this.#atoms = plan.views.map(() => writeAtoms(empty(), 0, plan.padding));
    const byToken = [...plan.spanning, ...plan.pairs].flatMap(({ macros }) => macros);
    this.#isKept = plan.views.map((_, view) => expandsGroups || byToken.some((macro) => macro.view === view));
    this.#keys = arena.allocate(8 * KEYS_AT_ONCE);
    for (const template of [
      ...plan.groups.flatMap(({ templates }) => templates),
      ...plan.spanning,
      ...plan.pairs,
    ]) {
      this.#literals.set(template, writeAtoms(empty(), 0, template.literals).pointer);
    }
  }

  /** Looks up one template for `count` items from `first`: types listed at `typeIds` or, if that is 0, tokens. */
  #lookUp(
    template: PlannedTemplate,
    table: KeySink,
    typeIds: number,
    first: number,
    count: number,
    target: number,
    step: number,
  ): void {
    const { kernels } = this.instance;
    const literals = this.#literals.get(template) as number;
    const paddingBytes = this.plan.padding.length * ATOM_BYTES;
    const { macros } = template;
    for (let done = 0; done < count; done += KEYS_AT_ONCE) {
      const size = Math.min(KEYS_AT_ONCE, count - done);
      kernels.startKeys(this.#keys, size, literals);
      for (let macro = 0; macro < macros.length; macro++) {
        const { view, position } = macros[macro];
        const ids = (typeIds || this.shifted[position].pointer + 4 * first) + 4 * done;
        const dropped = this.#isKept[view] ? 0 : Math.max(0, first);
        kernels.extendKeys(
          this.#keys,
          size,
          this.#atoms[view].pointer + paddingBytes - dropped * ATOM_BYTES,
          ids,
          literals + (macro + 1) * ATOM_BYTES,
        );
      }
      table.lookUp(this.#keys, size, target + done * step, step, first + done);
    }
    this.afterTemplate?.(template, typeIds ? first : undefined);
  }

  /** Takes in a stream's types from `first` to `end`, given their views' texts, and fills the groups' members. */
  addTypes(
    stream: number,
    first: number,
    end: number,
    texts: readonly (readonly string[])[],
    table: KeySink,
  ): void {
    const { views, groups, positions, padding } = this.plan;
    for (let view = 0; view < views.length; view++) {
      if (views[view].stream !== stream) continue;
      writeAtoms(this.#atoms[view], padding.length + (this.#isKept[view] ? first : 0), texts[view]);
    }
    const lowest = first === 0 ? -padding.length : first;
    const ids = this.#typeIds.reserve(end - lowest).view;
    for (let type = lowest; type < end; type++) ids[type - lowest] = type;
    for (let group = 0; group < groups.length; group++) {
      const { position, templates } = groups[group];
      if (positions[position].stream !== stream) continue;
      const width = templates.length;
      const target =
        this.members[group].reserve((padding.length + end) * width).pointer +
        4 * (padding.length + lowest) * width;
      for (let index = 0; index < width; index++) {
        this.#lookUp(
          templates[index],
          table,
          this.#typeIds.pointer,
          lowest,
          end - lowest,
          target + 4 * index,
          4 * width,
        );
      }
    }
  }

  /** Takes in a batch, whose types must have been added. */
  loadTokens(
    streams: readonly { tokens: Int32Array; tokensAt?(offset: number): Int32Array }[],
    sentenceStarts: Int32Array,
  ): void {
    const starts = this.sentenceStarts.load(sentenceStarts);
    const { positions } = this.plan;
    for (let stream = 0; stream < streams.length; stream++) {
      const { tokens, tokensAt } = streams[stream];
      const source = tokensAt ? 0 : this.#tokens.load(tokens);
      for (let position = 0; position < positions.length; position++) {
        if (positions[position].stream !== stream) continue;
        const { offset } = positions[position];
        const target = this.shifted[position].reserve(tokens.length);
        if (tokensAt) target.load(tokensAt(offset));
        else
          this.instance.kernels.shiftTokens(
            target.pointer,
            source,
            starts,
            sentenceStarts.length - 1,
            offset,
          );
      }
    }
  }

  /** Looks up templates for `count` tokens from `first`, into the slots from `slot` of a [token][slots] table. */
  lookUpTokens(
    templates: readonly PlannedTemplate[],
    table: KeySink,
    first: number,
    count: number,
    target: Region<Int32Array>,
    slot = 0,
    slots = templates.length,
  ): void {
    const pointer = target.reserve(count * slots).pointer + 4 * slot;
    for (let index = 0; index < templates.length; index++) {
      this.#lookUp(templates[index], table, 0, first, count, pointer + 4 * index, 4 * slots);
    }
  }

  /** The same, as a fresh [token][template] array. */
  tokenValues(templates: readonly PlannedTemplate[], table: KeySink, count: number): Int32Array {
    this.lookUpTokens(templates, table, 0, count, this.#tokens);
    return this.#tokens.view.slice(0, count * templates.length);
  }
}
