/**
 * A small column, one with few values such as a tag, has few n-grams too. Treating those as the words of one more
 * group turns the templates that span the column into templates that read one position, which are summed once for
 * each n-gram. The usual chunking templates have seven over tags, and these become three rows.
 *
 * The attributes and their names stay the same, whichever columns are treated so.
 */
import { locateColumn, REACH, type Template } from "./templates.ts";

const WIDEST = 3;

/** For each token, the `width` values that a column of the input has from `offset` on. */
export interface NgramGroup {
  group: number;
  column: number;
  offset: number;
  width: number;
}

/** The label templates that read only this column, as it stands, over at most WIDEST tokens; widest first. */
function extentsOver(
  templates: readonly Template[],
  column: number,
): { index: number; start: number; width: number }[] {
  const extents = templates.flatMap(({ isTransition, macros }, index) => {
    const isOver = macros.every((macro) => macro.column === column && String(macro.functions) === "x");
    const start = Math.min(...macros.map(({ offset }) => offset));
    const width = Math.max(...macros.map(({ offset }) => offset)) - start + 1;
    return isOver && !isTransition && width > 0 && width <= WIDEST ? [{ index, start, width }] : [];
  });
  return extents.sort((first, second) => second.width - first.width);
}

/** Whether enough templates span a column for its n-grams to be of any use. */
export function isSpanned(templates: readonly Template[], column: number): boolean {
  return extentsOver(templates, column).filter(({ width }) => width > 1).length > 1;
}

/** The templates again, reading groups of n-grams in place of each small column that gains by it. */
export function planNgrams(
  given: readonly Template[],
  groupColumns: readonly number[],
  smallColumns: readonly number[],
): { templates: Template[]; ngrams: NgramGroup[] } {
  const templates = [...given];
  const ngrams: NgramGroup[] = [];
  let nextColumn = groupColumns.reduce((sum, count) => sum + count, 0);
  for (const column of smallColumns) {
    if (!isSpanned(templates, column)) continue;
    const extents = extentsOver(templates, column);
    const { width } = extents[0];
    const offsets: number[] = [];
    for (const { index, start, width: own } of extents) {
      let place = offsets.findIndex((offset) => offset <= start && start + own <= offset + width);
      if (place < 0) place = offsets.push(Math.min(start, REACH + 1 - width)) - 1;
      const first = nextColumn + place * width - offsets[place];
      const macros = templates[index].macros.map((macro) => ({
        ...macro,
        offset: 0,
        column: first + macro.offset,
      }));
      templates[index] = { ...templates[index], macros };
    }
    ngrams.push(...offsets.map((offset) => ({ ...locateColumn(column, groupColumns), offset, width })));
    nextColumn += offsets.length * width;
  }
  return { templates, ngrams };
}
