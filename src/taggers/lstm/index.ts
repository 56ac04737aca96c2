export { openLstm as open } from "./decoder.ts";
export { storedLstm as stored } from "./stored.ts";
