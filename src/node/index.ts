export { readCorpus } from "./read-corpus.ts";
export { tagFiles } from "./tag-files.ts";
export { writeStreamAtomically } from "./write-stream.ts";
export { writeFileAtomically } from "./write-file.ts";
