export type * from "../runtime/webassembly-types.ts";
export { openFiles } from "./open-files.ts";
export { readCorpus } from "./read-corpus.ts";
export { tagFiles } from "./tag-files.ts";
export { tagFolder } from "./tag-folder.ts";
export { writeFileAtomically, writeStreamAtomically } from "./write-file.ts";
