export { openRules as open } from "./decoder.ts";
export { storedRules as stored } from "./stored.ts";
