export { gatherTokens, scanLines, scanWords, spliceTags } from "../scanner";
export { rehashSpans } from "../spans";
