/** What bench/matrix/features.ts times: each feature as a call of the library and as a command. */
import type { Tagger } from "tagloom";
import { DOCUMENTS } from "../support/documents.ts";
import type { Library } from "../support/hosts.ts";
import { scratch } from "../support/measure.ts";

export interface Context {
  library: Library;
  tagger: Tagger;
  /** The job's input. */
  text: string;
  /** The job's options, and its resource under its own name. */
  options: Record<string, never>;
}

export interface Job {
  name: string;
  /** These three name scratch files. */
  input: string;
  model?: string;
  resource?: "raw" | "vectors" | "dictionary";
  options?: object;
  /** It is sent as source, so it may use nothing from around it. */
  call?: (context: Context) => unknown;
  /** It is followed by the input, the model and the resource. */
  command: string[];
}

export const CORPUS_FORMATS = ["columns", "conllu", "csv", "jsonl", "trees"] as const;

async function stream({ library, tagger, text }: Context): Promise<void> {
  for await (const _ of library.tagStream(tagger, [text], { threads: 1 }));
}

function tagging(name: string, input: string, flags: string[] = [], more: Partial<Job> = {}): Job {
  return { name, input, model: "en", call: stream, command: ["tag", "--threads", "1", ...flags], ...more };
}

function training(name: string, input: string, flags: string[], more: Partial<Job>): Job {
  const call: Job["call"] = ({ library, text, options: { column, ...options } }) =>
    library.train(library.parseCorpus(text, { column }), options);
  return { name, input, call, command: ["train", "-o", scratch("trained"), ...flags], ...more };
}

const tagText: Job["call"] = ({ tagger, text, options }) => tagger.tagText(text, options);
const PATTERN = "NP: DET? ADJ* (NOUN|PROPN)+";

export const JOBS: Job[] = [
  tagging("Tag prose", "Prose", [], { call: tagText }),
  tagging("Tag prose, with probabilities", "Prose", ["--marginals"], {
    call: tagText,
    options: { confidence: true },
  }),
  tagging("Tag prose, with lemmas and features", "Prose", ["--column", "all"], {
    call: tagText,
    options: { columns: "all" },
  }),
  tagging("Tag prose, with a learned tokenizer", "Prose", [], { call: tagText, model: "learned" }),
  tagging("Tag prose, with tags that have parts", "Prose", [], { call: tagText, model: "parts" }),
  tagging("Tag prose, with raw text, vectors and a word list", "Prose", [], {
    call: tagText,
    model: "informed",
  }),
  tagging("Find entities", "Prose", ["--to", "jsonl"], {
    model: "chunks",
    call: ({ library, tagger, text }) => library.findEntities(tagger, text),
  }),
  tagging("Find phrases", "Prose", ["--phrases", PATTERN], {
    options: { pattern: PATTERN },
    call: ({ library, tagger, text, options }) => library.findPhrases(tagger, text, options.pattern),
  }),
  ...Object.keys(DOCUMENTS)
    .slice(1)
    .map((name) => tagging(`Tag: ${name}`, name)),
  ...(["conllu", "jsonl", "trees"] as const).map((format) => tagging(`Retag \`${format}\``, format)),
  tagging("Tag a folder, a file for each paragraph", "folder", ["-o", `${scratch("tagged")}/`], {
    call: undefined,
  }),
  ...CORPUS_FORMATS.slice(1).map<Job>((format) => ({
    name: `Convert \`${format}\` to \`columns\``,
    input: format,
    call: ({ library, text }) => library.formatCorpus(library.parseCorpus(text), "columns"),
    command: ["convert", "--to", "columns"],
  })),
  {
    name: "Sort sentences for review",
    input: "Prose",
    model: "en",
    call: ({ library, tagger, text }) =>
      library.leastCertain(
        tagger,
        library.tokenize(text).map((tokens) => tokens.map((token) => token.text)),
      ),
    command: ["review"],
  },
  {
    name: "Score a model",
    input: "columns",
    model: "en",
    call: ({ library, tagger, text }) => library.evaluate(tagger, library.parseCorpus(text)),
    command: ["eval"],
  },
  {
    name: "Score a model from raw text",
    input: "conllu",
    model: "en",
    call: ({ library, tagger, text }) => library.evaluateText(tagger, library.parseCorpus(text)),
    command: ["eval", "--raw-text"],
  },
  {
    name: "Score a model, and write the reports",
    input: "columns",
    model: "en",
    command: ["eval", "--html", scratch("report.html"), "--tables", scratch("tables")],
  },
  {
    name: "Describe a corpus",
    input: "columns",
    call: ({ library, text }) => library.statistics(library.parseCorpus(text)),
    command: ["stats"],
  },
  {
    name: "Compare `baseline` and `hmm` in five folds",
    input: "columns",
    call: ({ library, text }) =>
      library.compare(library.parseCorpus(text), { taggers: ["baseline", "hmm"], folds: 5 }),
    command: ["compare", "--taggers", "baseline,hmm", "--folds", "5"],
  },
  ...(["raw", "vectors", "dictionary"] as const).map((resource) =>
    training(`Train with \`--${resource}\``, "seed", [], { resource }),
  ),
  training("Train tags that have parts", "treebank", ["--column", "FEATS", "--tokenizer", "rules"], {
    options: { column: "FEATS", tokenizer: "rules" },
  }),
  training("Train all columns", "treebank", ["--column", "all", "--tokenizer", "rules"], {
    options: { column: "all", tokenizer: "rules" },
  }),
  training("Train tags and a tokenizer", "treebank", ["--tokenizer", "learned"], {
    options: { tokenizer: "learned" },
  }),
];
