export { Annotator } from "./annotator.ts";
export { storedTargets as stored } from "./stored.ts";
