/** The CSV library, reached as `#csv`. It is loaded on first use, because most runs never need it. */
import { createRequire } from "node:module";
import type { Options as ParseOptions } from "csv-parse/sync";
import type { Options as StringifyOptions } from "csv-stringify/sync";

let parse: typeof parseCsv | undefined;
let stringify: typeof stringifyCsv | undefined;

export function parseCsv(text: string, options: ParseOptions): string[][] {
  parse ??= createRequire(import.meta.url)("csv-parse/sync").parse as typeof parseCsv;
  return parse(text, options);
}

export function stringifyCsv(records: string[][], options?: StringifyOptions): string {
  stringify ??= createRequire(import.meta.url)("csv-stringify/sync").stringify as typeof stringifyCsv;
  return stringify(records, options);
}
