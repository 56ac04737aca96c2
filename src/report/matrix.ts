import type { Cell } from "./cells.ts";
import type { Section } from "./report.ts";

/** More rows and columns than this cannot be read. */
const MOST_TAGS = 40;

export type MatrixCell<Value = Cell> = [gold: string, predicted: string, value: Value];

/** The tags to show, in the order given: all of them or, of a large tagset, those most involved in errors. */
function chooseTags(tags: string[], errors: MatrixCell<number>[]): string[] {
  if (tags.length <= MOST_TAGS) return tags;
  const weights = new Map(tags.map((tag) => [tag, 0]));
  for (const [gold, predicted, value] of errors) {
    for (const tag of [gold, predicted]) weights.set(tag, (weights.get(tag) ?? 0) + Math.abs(value));
  }
  const heaviest = [...weights].sort((first, second) => second[1] - first[1]);
  return heaviest.slice(0, MOST_TAGS).map(([tag]) => tag);
}

/**
 * A matrix of `cells`, for the tags that `errors` choose, which leads to the errors in the section `to`.
 * A terminal shows it only on request.
 */
export function matrixOf(
  all: string[],
  to: Section["id"],
  errors: MatrixCell<number>[],
  cells: MatrixCell[] = errors,
): Omit<Section, "id" | "title"> {
  const tags = chooseTags(all, errors);
  const places = new Map(tags.map((tag, place) => [tag, place]));
  const rows: Cell[][] = tags.map((tag) => [tag, ...tags.map(() => "")]);
  for (const [gold, predicted, value] of cells) {
    const [row, column] = [places.get(gold), places.get(predicted)];
    if (row !== undefined && column !== undefined && value !== 0) rows[row][column + 1] = value;
  }
  const isPartial = tags.length < all.length;
  return {
    columns: ["Gold", ...tags],
    rows,
    note: `Rows are gold tags and columns are predicted tags.${isPartial ? " The list of confusions has every tag." : ""}`,
    part: isPartial
      ? `the ${tags.length} most confused of ${all.length.toLocaleString("en")} tags`
      : undefined,
    links: [
      { column: 0, to, where: { Gold: 0 } },
      ...tags.map((tag, place) => ({ column: place + 1, to, where: { Gold: 0, Predicted: tag } })),
    ],
    heat: true,
    detail: true,
  };
}
