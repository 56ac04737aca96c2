import type { Table } from "../table.ts";

/** More rows and columns than this cannot be read. */
const MOST_TAGS = 40;

export interface MatrixCell {
  gold: string;
  predicted: string;
  value: number;
}

/** The tags to show, in the order given: all of them or, of a large tagset, those most involved in errors. */
export function matrixTags(tags: string[], errors: MatrixCell[]): { shown: string[]; note: string } {
  const note = "Rows are gold tags and columns are predicted tags.";
  if (tags.length <= MOST_TAGS) return { shown: tags, note };
  const weights = new Map(tags.map((tag) => [tag, 0]));
  for (const { gold, predicted, value } of errors) {
    for (const tag of [gold, predicted]) weights.set(tag, (weights.get(tag) ?? 0) + Math.abs(value));
  }
  const heaviest = [...weights].sort((first, second) => second[1] - first[1]).slice(0, MOST_TAGS);
  return {
    shown: heaviest.map(([tag]) => tag),
    note: `${note} These are the ${MOST_TAGS} most confused of ${tags.length} tags; the list of confusions has the rest.`,
  };
}

export function matrixOf(tags: string[], cells: MatrixCell[]): Omit<Table, "title"> {
  const places = new Map(tags.map((tag, place) => [tag, place]));
  const rows: Table["rows"] = tags.map((tag) => [tag, ...tags.map(() => "")]);
  for (const { gold, predicted, value } of cells) {
    const [row, column] = [places.get(gold), places.get(predicted)];
    if (row !== undefined && column !== undefined && value !== 0) rows[row][column + 1] = value;
  }
  return { columns: ["Gold", ...tags], rows };
}
