/** Treebanks with spacing and multiword tokens, for learned tokenizers. */
import { dice } from "./numbers.ts";

/**
 * CoNLL-U from sentences such as "Vamos al=a+el mar ^.", where ^ marks a token that touches the one before, = a
 * multiword token and ~ a space within a token. A word's tag is the number of its letters, modulo 3.
 */
export function treebankOf(sentences, { touchesAtEnd = false } = {}) {
  const blocks = sentences.map((sentence) => {
    const items = sentence.split(" ");
    let id = 0;
    const rows = items.flatMap((item, at) => {
      const [text, parts] = item.replace(/^\^/, "").replaceAll("~", " ").split("=");
      const touches = at + 1 < items.length ? items[at + 1][0] === "^" : touchesAtEnd;
      const misc = touches ? "SpaceAfter=No" : "_";
      const row = (word, last) =>
        `${++id}\t${word}\t${word.toLowerCase()}\tT${word.length % 3}\t_\t_\t_\t_\t_\t${last}`;
      if (!parts) return [row(text, misc)];
      const words = parts.split("+");
      return [
        `${id + 1}-${id + words.length}\t${text}\t_\t_\t_\t_\t_\t_\t_\t${misc}`,
        ...words.map((word) => row(word, "_")),
      ];
    });
    return `${rows.join("\n")}\n\n`;
  });
  return blocks.join("");
}

/** Sentences from patterns, in which each N is a made-up noun and each V a verb. */
export function sentencesLike(patterns, count, seed = 1) {
  const { pick } = dice(seed);
  const stem = () => pick([..."bdfgkmprst"]) + pick([..."aeiou"]) + pick([..."bdfgkmprst"]);
  return Array.from({ length: count }, () =>
    pick(patterns)
      .replace(/\bW\b/g, () => ((verb) => `${verb}lo=${verb}+lo`)(`${stem()}ar`))
      .replace(/\bN\b/g, () => `${stem()}o`)
      .replace(/\bV\b/g, () => `${stem()}a`),
  );
}

/** A language that the rules cut badly. W is a verb with a pronoun joined to it. */
export const PATTERNS = [
  "El N V al=a+el N ^.",
  "Del=De+el N ^, el N-N V ^;",
  "Un N V en Buenos~Aires ^.",
  "El sr. Gil V del=de+el N ^;",
  "Quiero W ^, y el N V ^!",
  "Va a W el núm. Dos ^.",
];
