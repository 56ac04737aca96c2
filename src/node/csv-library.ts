/** The CSV library, reached as `#csv`. It is loaded on first use, because most runs never need it. */
import { createRequire } from "node:module";
import type { Options as ParseOptions } from "csv-parse/sync";
import type { Options as StringifyOptions } from "csv-stringify/sync";

export function parseCsv(text: string, options: ParseOptions): string[][] {
  return createRequire(import.meta.url)("csv-parse/sync").parse(text, options);
}

let stringify: typeof stringifyCsv | undefined;

export function stringifyCsv(records: string[][], options?: StringifyOptions): string {
  stringify ??= createRequire(import.meta.url)("csv-stringify/sync").stringify as typeof stringifyCsv;
  return stringify(records, options);
}
