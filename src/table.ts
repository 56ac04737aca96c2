/** Results in rows and columns, ready for a terminal, HTML, CSV or LaTeX. */
export interface Table {
  title: string;
  columns: string[];
  rows: (string | number)[][];
}
