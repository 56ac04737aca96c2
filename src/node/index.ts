export type * from "../runtime/webassembly-types.ts";
export { readCorpus } from "./read-corpus.ts";
export { tagFiles } from "./tag-files.ts";
export { writeFileAtomically, writeStreamAtomically } from "./write-file.ts";
