/** How a table is fitted to the width of paper, for LaTeX and for printing. Widths are in ems. */
import { type FormattedTable, type ReportTable, textOf } from "./cells.ts";

/** The space on either side of a column. */
export const PADDING = 0.4;
/** A wider cell is wrapped. */
const WIDEST_NAME = 11;
const WIDEST_TEXT = 22;
/** A column of text is as wide as this share of its cells, so that a few long words do not stretch every row. */
const UNWRAPPED_SHARE = 0.95;
/** A matrix whose tags are wider than this has numbers over its columns. */
const WIDEST_MATRIX_HEADING = 4;

/** The font is not known, so these are about the widest of each kind in Computer Modern. */
const WIDTHS: [RegExp, number][] = [
  [/\p{Mn}/u, 0],
  [/[il .,:;'![\]-]/, 0.34],
  [/[fjrtI()]/, 0.39],
  [/\d/, 0.5],
  [/[mMW%@×→—…\u2e80-\u{10ffff}]/u, 1.03],
  [/[a-vx-z]/, 0.56],
];
const OTHER_WIDTH = 0.79;

const letterWidths = new Map<string, number>();

export function widthOf(text: string): number {
  let width = 0;
  for (const letter of text) {
    if (!letterWidths.has(letter))
      letterWidths.set(letter, WIDTHS.find(([kind]) => kind.test(letter))?.[1] ?? OTHER_WIDTH);
    width += letterWidths.get(letter) as number;
  }
  return width;
}

/** A matrix of long tags with its rows and columns numbered, so that many columns fit a page. Other tables stay. */
export function numbered<Kind extends ReportTable>(table: Kind): Kind {
  const [corner, ...tags] = table.columns;
  if (!table.heat || tags.every((tag) => widthOf(tag) <= WIDEST_MATRIX_HEADING)) return table;
  // A page may have left out the row that would explain a number.
  if (table.rows.length < tags.length) return table;
  return {
    ...table,
    columns: [corner, ...tags.map((_, place) => String(place + 1))],
    rows: table.rows.map(([tag, ...cells]) => [`${tags.indexOf(textOf(tag)) + 1}. ${textOf(tag)}`, ...cells]),
  };
}

export interface Layout {
  /** [column] → the width at which its cells and heading wrap. */
  widths: number[];
  /** The columns of each table that it is cut into. All have those that name the rows. */
  groups: number[][];
}

export function layOut(
  { columns, rows, numeric }: FormattedTable,
  names: number[],
  pageWidth: number,
): Layout {
  const wanted = columns.map((heading, column) => {
    const cells = Float64Array.from(rows, (row) => widthOf(row[column])).sort();
    const share = numeric[column] ? 1 : UNWRAPPED_SHARE;
    const width = Math.max(
      cells[Math.ceil(share * rows.length) - 1] ?? 0,
      ...heading.split(" ").map(widthOf),
    );
    return Math.min(width, names.includes(column) ? WIDEST_NAME : WIDEST_TEXT);
  });
  const span = (group: number[]): number =>
    group.reduce((sum, column) => sum + wanted[column] + 2 * PADDING, 0);
  const widths = wanted.map((width) => Math.min(width, pageWidth - span(names) - 2 * PADDING));
  const groups = [[...names]];
  for (const column of columns.keys()) {
    if (names.includes(column)) continue;
    const last = groups[groups.length - 1];
    if (last.length === names.length || span([...last, column]) <= pageWidth) last.push(column);
    else groups.push([...names, column]);
  }
  return { widths, groups: groups.map((group) => group.sort((first, second) => first - second)) };
}
