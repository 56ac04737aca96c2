export { gatherTokens, scanLines, scanWords, spliceTags } from "../text/scanner";
export { rehashSpans } from "../text/spans";
