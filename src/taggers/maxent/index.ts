export { openMaxent as open } from "./decoder.ts";
export { storedMaxent as stored } from "./stored.ts";
