/** The stated limits. Input past one is refused with a LimitError or, where it has a line, an InputError. */
export const LIMITS = {
  /** Distinct labels in one model. Transition tables grow with the square. */
  labels: 4096,
  /** Weights in one CRF. Training keeps about 20 floats for each, in one WebAssembly memory. */
  weights: 40_000_000,
  /** Tagged tokens times labels, and times features, in one SVM. Training keeps 4 bytes for each. */
  svmTokenLabels: 100_000_000,
  svmTokenFeatures: 400_000_000,
  /** Tokens in one sentence. */
  sentenceTokens: 2_000_000,
  /** Taggings of one sentence in an n-best list, and their tokens together. A longer list is a UsageError. */
  taggings: 10_000,
  taggingTokens: 20_000_000,
  /** Bytes in one line of input. */
  lineBytes: 64 * 2 ** 20,
  /** Characters in one bracketed tree, and brackets open at once. */
  treeLength: 1_000_000,
  treeDepth: 1000,
  /** Characters in a tag pattern, and the tags that it names once its counts are written out. */
  patternLength: 1000,
  patternTags: 100,
  /** Elements within each other in XML. */
  xmlDepth: 1000,
  /** Bytes that a table's rows for one record repeat: its other fields, once for every five bytes of its text. */
  recordBytes: 256 * 2 ** 20,
  /** Bytes in a model once it is decompressed. */
  modelBytes: 2 ** 30,
  /** Bytes in one WebAssembly memory, less a page. */
  memoryBytes: 2 ** 32 - 2 ** 16,
} as const;
