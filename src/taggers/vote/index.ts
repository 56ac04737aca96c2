export { openVote as open } from "./decoder.ts";
export { storedVote as stored } from "./stored.ts";
