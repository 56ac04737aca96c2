import { readFileSync } from "node:fs";

/** Each sentence of a CoNLL-U file: its `# text`, its words, and whether it starts a paragraph. */
export function readTreebankText(path) {
  return readFileSync(path, "utf8")
    .split("\n\n")
    .filter((block) => block.includes("# text = "))
    .map((block) => ({
      text: block.match(/^# text = (.*)$/m)[1],
      words: [...block.matchAll(/^\d+\t([^\t]*)/gm)].map(([, word]) => word),
      startsParagraph: /^# new(par|doc)/m.test(block),
    }));
}

/** The F1 of two cuttings of the same characters, as a percentage. A piece is right if both its ends are. */
export function spanF1(gold, found) {
  const spans = (pieces) => {
    let end = 0;
    return pieces.map((piece) => {
      const start = end;
      end += piece.replace(/\s/g, "").length;
      return `${start}-${end}`;
    });
  };
  const wanted = new Set(spans(gold));
  return (200 * spans(found).filter((span) => wanted.has(span)).length) / (gold.length + found.length);
}
