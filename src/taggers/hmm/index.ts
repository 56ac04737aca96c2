export { openHmm as open } from "./decoder.ts";
export { storedHmm as stored } from "./stored.ts";
