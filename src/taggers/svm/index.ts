export { openSvm as open } from "./decoder.ts";
export { storedSvm as stored } from "./stored.ts";
