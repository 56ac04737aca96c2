export {
  copyNewRecords,
  gatherTokens,
  scanLines,
  scanWords,
  spliceTags,
  writeTaggedLines,
} from "../formats/reading/scanner";
