export {
  copyNewRecords,
  gatherTokens,
  scanLines,
  scanWords,
  spliceTags,
  writeTaggedLines,
} from "../formats/scanner";
