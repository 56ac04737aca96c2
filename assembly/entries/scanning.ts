export { copyNewRecords, gatherTokens, scanLines, scanWords, spliceTags } from "../formats/scanner";
