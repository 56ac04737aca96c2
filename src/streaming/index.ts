export { parseLexicon } from "../corpus/lexicon.ts";
export type { Chunks, StreamOptions, StreamProgress } from "./options.ts";
export { tagStream } from "./tag-stream.ts";
