import type { Table } from "../table.ts";
import type { Section } from "./report.ts";

/** More rows and columns than this cannot be read. */
const MOST_TAGS = 40;

export type MatrixCell = [gold: string, predicted: string, value: number];

/** The tags to show, in the order given: all of them or, of a large tagset, those most involved in errors. */
function chooseTags(tags: string[], errors: MatrixCell[]): string[] {
  if (tags.length <= MOST_TAGS) return tags;
  const weights = new Map(tags.map((tag) => [tag, 0]));
  for (const [gold, predicted, value] of errors) {
    for (const tag of [gold, predicted]) weights.set(tag, (weights.get(tag) ?? 0) + Math.abs(value));
  }
  const heaviest = [...weights].sort((first, second) => second[1] - first[1]);
  return heaviest.slice(0, MOST_TAGS).map(([tag]) => tag);
}

/** A matrix of `cells`, for the tags that `errors` choose. A terminal shows it only on request. */
export function matrixOf(all: string[], errors: MatrixCell[], cells = errors): Omit<Section, "id" | "title"> {
  const tags = chooseTags(all, errors);
  const places = new Map(tags.map((tag, place) => [tag, place]));
  const rows: Table["rows"] = tags.map((tag) => [tag, ...tags.map(() => "")]);
  for (const [gold, predicted, value] of cells) {
    const [row, column] = [places.get(gold), places.get(predicted)];
    if (row !== undefined && column !== undefined && value !== 0) rows[row][column + 1] = value;
  }
  let note = "Rows are gold tags and columns are predicted tags.";
  if (all.length > MOST_TAGS)
    note += ` These are the ${MOST_TAGS} most confused of ${all.length} tags; the list of confusions has the rest.`;
  return { columns: ["Gold", ...tags], rows, note, heat: true, detail: true };
}
