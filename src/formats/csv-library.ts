/** The CSV library as browsers load it, reached as `#csv`. */
export { parse as parseCsv } from "csv-parse/browser/esm/sync";
export { stringify as stringifyCsv } from "csv-stringify/browser/esm/sync";
