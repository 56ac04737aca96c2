export { openMemory as open } from "./decoder.ts";
export { storedMemory as stored } from "./stored.ts";
