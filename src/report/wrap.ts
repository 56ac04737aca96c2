/** A run of text that ends where a line may best break. */
const RUN = /[^ |]+[ |]*|[ |]+/g;
/** A letter with its marks. */
const LETTER = /\P{M}\p{M}*|\p{M}+/gu;

/** Text as lines no wider than `limit`. They break after spaces and bars, and inside a word only if it is too wide. */
export function wrap(text: string, limit: number, measure: (text: string) => number): string[] {
  if (measure(text) <= limit) return [text];
  const pieces = (text.match(RUN) ?? []).flatMap((run) =>
    measure(run.trimEnd()) <= limit ? run : (run.match(LETTER) ?? []),
  );
  const lines = [""];
  let width = 0;
  for (const piece of pieces) {
    if (width > 0 && width + measure(piece.trimEnd()) > limit) {
      lines.push("");
      width = 0;
    }
    lines[lines.length - 1] += piece;
    width += measure(piece);
  }
  return lines.map((line) => line.trimEnd());
}
