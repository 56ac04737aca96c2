export { gatherTokens, scanLines, scanWords, spliceTags } from "../formats/scanner";
export { rehashSpans } from "../words/spans";
