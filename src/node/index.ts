export { readCorpus } from "./read-corpus.ts";
export { tagFiles } from "./tag-files.ts";
export { writeFileAtomically } from "./write-file.ts";
export { writeStreamAtomically } from "./write-stream.ts";
