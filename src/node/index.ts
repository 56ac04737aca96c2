export { readCorpus } from "./read-corpus.ts";
export { writeFileAtomically } from "./write-file.ts";
