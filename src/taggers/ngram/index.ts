export { openNgram as open } from "./decoder.ts";
export { storedNgram as stored } from "./stored.ts";
