export { openTree as open } from "./decoder.ts";
export { storedTree as stored } from "./stored.ts";
