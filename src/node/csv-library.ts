/** The CSV library as Node loads it, reached as `#csv`. */
export { parse as parseCsv } from "csv-parse/sync";
export { stringify as stringifyCsv } from "csv-stringify/sync";
