/** Figures as the papers print them, in %. */

/** Patra and others, tables 2 and 3: the tagger here, then accuracy after 10K, 20K and 40K training words. */
export const KOKBOROK = [
  ["baseline", "", "", ""],
  ["rules", "", "", "70"],
  ["crf:kokborok-context", "59.67", "63.51", "65.72"],
  ["crf:kokborok-affixes", "67.23", "73.57", "76.25"],
  ["crf:kokborok", "74.57", "79.53", "81.67"],
  ["svm:kokborok-context", "60.51", "64.26", "68.32"],
  ["svm:kokborok-affixes", "69.38", "72.66", "76.97"],
  ["svm:kokborok", "75.52", "80.47", "84.46"],
];

/** Gupta and others, table 2: the tag, its nearest in the treebank, precision, recall, F and TP/(TP+FP+FN). */
export const HINDI_TAGS = [
  ["CC", "CC", "45.94", "100", "62.96", "45.94"],
  ["INTF", "INTF", "42.85", "100", "60", "42.85"],
  ["JJ", "JJ", "50", "86.36", "63.33", "46.34"],
  ["NEG", "NEG", "66.66", "100", "80", "66.66"],
  ["NN", "NN", "69.95", "58.66", "63.81", "46.85"],
  ["NNP", "NNP", "30", "83.33", "44.11", "28.30"],
  ["PREP", "PSP", "76.30", "68.43", "72.15", "56.44"],
  ["PRP", "PRP", "61.29", "79.16", "69.09", "52.78"],
  ["QFNUM", "QC", "65", "54.16", "59.09", "41.93"],
  ["RP", "RP", "40", "100", "57.14", "40"],
  ["SYM", "SYM", "94.84", "100", "97.35", "94.84"],
  ["VAUX", "VAUX", "91.54", "86.67", "89.04", "80.24"],
  ["VM", "VM", "55.76", "47.54", "51.32", "34.52"],
  ["Mean of all tags", "", "62.77", "82.35", "68.43", "54.09"],
];

type Point = [tokens: number, unigram: number, bigram: number | null, hmm: number, brill: number | null];

/** Hasan, some rows of each of tables 1 to 6. */
export const CURVES: { name: string; corpus: string; coarse?: boolean; points: Point[] }[] = [
  {
    name: "table-1",
    corpus: "bengali",
    coarse: true,
    points: [
      [104, 51.1, null, 18, 44.6],
      [1011, 64.2, null, 42.3, 62.6],
      [4484, 71.2, null, 45.6, 71.3],
    ],
  },
  {
    name: "table-2",
    corpus: "bengali",
    points: [
      [104, 17.4, null, 18.1, 26.2],
      [1011, 30, null, 32.8, 51.1],
      [4484, 42.2, null, 46.9, 54.9],
    ],
  },
  {
    name: "table-3",
    corpus: "brown",
    points: [
      [134, 34, null, 44.2, 42.9],
      [1006, 47.7, null, 62, 58.3],
      [5032, 59.2, null, 71.5, 70.2],
      [10_006, 65.2, null, 77.5, 75.2],
      [50_001, 74.4, null, 84.6, 80.4],
      [100_057, 78.9, null, 87.5, 83.4],
      [400_017, 84.8, null, 89.7, 88.5],
      [900_073, 86.6, null, 90.3, null],
    ],
  },
  {
    name: "table-4",
    corpus: "hindi",
    points: [
      [113, 23.8, null, 32.2, 43.6],
      [415, 35.8, 35.8, 39.8, 53.8],
      [1039, 41.9, 42.1, 53.3, 59.7],
      [4031, 49.2, 49.3, 61.9, 64.9],
      [10_001, 52.7, 53.1, 64.4, 69.1],
      [26_148, 58.5, 57.5, 68.5, 71.5],
    ],
  },
  {
    name: "table-5",
    corpus: "telugu",
    points: [
      [102, 16.4, null, 28.1, 47.7],
      [612, 18.3, 18.3, 29.6, 49.1],
      [2010, 23.4, 23.4, 32.8, 53.5],
      [4001, 28.1, 28.2, 42.6, 57.9],
      [6007, 31.7, 31.7, 48, 60.4],
      [27_511, 42.8, 42.2, 56.6, 66.9],
    ],
  },
  {
    name: "table-6",
    corpus: "bengali",
    points: [
      [108, 17.9, null, 20.7, 39.6],
      [405, 21.8, 21.8, 30.7, 42.7],
      [1002, 28.6, 28.6, 39.3, 50.2],
      [4003, 42.4, 41.9, 49.7, 61.3],
      [10_001, 49.8, 49.5, 54.3, 65.6],
      [25_426, 56.9, 55.5, 63.6, 69.6],
    ],
  },
];
