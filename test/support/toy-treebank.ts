/** A treebank with inflection, for models of several targets. */
import { dice } from "./numbers.ts";

/** For each part of speech, its endings with their XPOS and FEATS. */
const ENDINGS = {
  NOUN: [
    ["ak", "NS", "Case=Nom|Number=Sing"],
    ["ler", "NP", "Case=Nom|Number=Plur"],
    ["akde", "NS", "Case=Loc|Number=Sing"],
    ["lerde", "NP", "Case=Loc|Number=Plur"],
  ],
  VERB: [
    ["ush", "VN", "Tense=Pres"],
    ["ymt", "VP", "Tense=Past"],
  ],
};

/** CoNLL-U of an invented language, with so many stems that most words of another seed are new. */
export function toyTreebank(sentenceCount, seed) {
  const { pick } = dice(seed);
  const word = (upos) => {
    const stem = pick("bgmnstv") + pick("aeiou") + pick("bgmnpv") + pick("aeiou") + pick("bgmnpv");
    const [ending, xpos, feats] = pick(ENDINGS[upos]);
    return [stem + ending, stem + ENDINGS[upos][0][0], upos, xpos, feats];
  };
  return Array.from({ length: sentenceCount }, (_, sentence) => {
    const place = pick([[], [["po", "po", "ADP", "P", "_"], word("NOUN")]]);
    const words = [word("NOUN"), ...place, word("VERB"), [".", ".", "PUNCT", "Z", "_"]];
    const rows = words.map((cells, at) => [at + 1, ...cells, at, at ? "dep" : "root", "_", "_"].join("\t"));
    return `# sent_id = ${sentence + 1}\n${rows.join("\n")}\n\n`;
  }).join("");
}

/** The cells of each word of CoNLL-U. */
export function treebankRows(text) {
  return text.match(/^\d+\t.*/gm).map((row) => row.split("\t"));
}
