export { openBrill as open } from "./decoder.ts";
export { storedBrill as stored } from "./stored.ts";
