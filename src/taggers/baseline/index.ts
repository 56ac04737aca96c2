export { openBaseline as open } from "./decoder.ts";
export { storedBaseline as stored } from "./stored.ts";
