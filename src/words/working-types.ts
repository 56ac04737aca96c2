import { type Sentences, type TypeTable, typeCount } from "../corpus/corpus.ts";
import { InputError } from "../errors.ts";

/** Past either bound the table starts afresh, so that ever-new words cannot exhaust memory. */
const MOST_TYPES = 100_000;
const MOST_CHARACTERS = 8_000_000;

/**
 * The one type table that a decoder sees. Types from callers' tables are normalised and copied into it when
 * first used, so the decoder's per-type work is kept however the callers take turns.
 */
export class WorkingTypes {
  readonly #columnCount: number;
  readonly #spell: (text: string) => string;
  #table!: TypeTable;
  #characters = 0;
  /** For each caller's table, [type] → working type + 1, or 0 if it is not copied yet. */
  #translations!: WeakMap<TypeTable, Int32Array>;

  constructor(columnCount: number, spell: (text: string) => string) {
    this.#columnCount = columnCount;
    this.#spell = spell;
    this.#reset();
  }

  #reset(): void {
    this.#table = { columns: Array.from({ length: this.#columnCount }, () => []) };
    this.#characters = 0;
    this.#translations = new WeakMap();
  }

  #translationOf(source: TypeTable): Int32Array {
    const known = this.#translations.get(source);
    if (known && known.length >= typeCount(source)) return known;
    if (source.columns.length < this.#columnCount) {
      throw new InputError(
        `the model reads ${this.#columnCount} columns for each token, but the input has ${source.columns.length}`,
      );
    }
    const grown = new Int32Array(2 * typeCount(source));
    if (known) grown.set(known);
    this.#translations.set(source, grown);
    return grown;
  }

  #copy(source: TypeTable, type: number): number {
    const { columns } = this.#table;
    for (let column = 0; column < columns.length; column++) {
      const text = source.columns[column][type];
      columns[column].push(this.#spell(text));
      this.#characters += text.length;
    }
    return typeCount(this.#table);
  }

  /** Writes the working types of `tokens` to `target`, which may be the same array, and gives their table. */
  renumber(types: TypeTable, tokens: Int32Array, target: Int32Array): TypeTable {
    if (typeCount(this.#table) > MOST_TYPES || this.#characters > MOST_CHARACTERS) this.#reset();
    const translation = this.#translationOf(types);
    for (let token = 0; token < tokens.length; token++) {
      const type = tokens[token];
      if (translation[type] === 0) translation[type] = this.#copy(types, type);
      target[token] = translation[type] - 1;
    }
    return this.#table;
  }

  /** The same sentences over the working table. */
  translate<Input extends Sentences>(sentences: Input): Input {
    const tokens = new Int32Array(sentences.tokens.length);
    return { ...sentences, types: this.renumber(sentences.types, sentences.tokens, tokens), tokens };
  }
}
