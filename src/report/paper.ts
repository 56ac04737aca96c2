/** How a table is fitted to the width of paper, for LaTeX and for printing. Widths are in ems. */
import { type FormattedTable, type ReportTable, textOf } from "./cells.ts";

/** The space on either side of a column. */
export const PADDING = 0.4;
/** A wider name of a row is wrapped. */
const WIDEST_NAME = 11;
/** This share of a column's texts may wrap, so that a few long words do not stretch every row. */
const WRAPPED_SHARE = 0.024;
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

export interface Paper {
  width: number;
  /** A wider cell is wrapped. */
  widestText: number;
}

/** One of the tables that a wide one is cut into. */
export interface Strip {
  /** Places in the whole table. Those that name the rows are in every strip. */
  columns: number[];
  /** [place in the strip] → the width at which cells and heading wrap. */
  widths: number[];
}

/** Fills each strip with columns at the width that they need, then widens them with what room is left. */
export function layOut({ columns, rows, numeric }: FormattedTable, names: number[], paper: Paper): Strip[] {
  const sizes = columns.map((heading, column) => {
    const cells = Float64Array.from(rows, (row) => widthOf(row[column])).sort();
    const wrapped = numeric[column] ? 0 : Math.floor(WRAPPED_SHARE * rows.length);
    const usual = Math.max(cells.at(-1 - wrapped) ?? 0, ...heading.split(" ").map(widthOf));
    return {
      needed: Math.min(usual, names.includes(column) ? WIDEST_NAME : paper.widestText),
      unwrapped: Math.max(cells.at(-1) ?? 0, widthOf(heading)),
    };
  });
  const roomBeside = (group: number[]): number =>
    group.reduce((room, column) => room - sizes[column].needed - 2 * PADDING, paper.width);
  const groups = [[...names]];
  for (const [column, size] of sizes.entries()) {
    if (names.includes(column)) continue;
    size.needed = Math.min(size.needed, roomBeside(names) - 2 * PADDING);
    const last = groups[groups.length - 1];
    if (last.length === names.length || roomBeside([...last, column]) >= 0) last.push(column);
    else groups.push([...names, column]);
  }
  return groups.map((group) => {
    group.sort((first, second) => first - second);
    const lack = group.reduce((sum, column) => sum + sizes[column].unwrapped - sizes[column].needed, 0);
    const share = lack > 0 ? Math.max(0, roomBeside(group)) / lack : 0;
    const widths = group
      .map((column) => sizes[column])
      .map(({ needed, unwrapped }) => needed + share * (unwrapped - needed));
    return { columns: group, widths };
  });
}
