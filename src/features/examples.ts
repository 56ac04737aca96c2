/** Training data as attribute numbers, with no trace of where they came from. */

/** Each token's attributes, as lists that tokens may share. */
export interface AttributeLists {
  attributeCount: number;
  /** [token][slots] → list. Without it, there is one slot and list i is token i's. */
  listOfToken?: Int32Array;
  slots: number;
  /** [list + 1] → index into `attributes`. */
  starts: Int32Array;
  attributes: Int32Array;
  /** Beside each of `attributes`, if they are not all 1. Only for lists that are not shared. */
  values?: Float32Array;
}

/** The attributes of the transition into each token. */
export interface PairAttributes {
  attributeCount: number;
  slots: number;
  varies: boolean;
  /** [token][slots], or [slots] if they do not vary. */
  attributes: Int32Array;
}

export interface Examples {
  lists: AttributeLists;
  pairs: PairAttributes;
  sentenceStarts: Int32Array;
  /** [token] → label, or -1. */
  labels: Int32Array;
  labelCount: number;
  /** A bound on how many times one attribute fires on one token. */
  mostRepeats: number;
}

/** [list] → how many tokens have it. */
export function listFrequencies({ listOfToken, starts }: AttributeLists): Int32Array {
  const frequencies = new Int32Array(starts.length - 1);
  if (!listOfToken) return frequencies.fill(1);
  for (let index = 0; index < listOfToken.length; index++) frequencies[listOfToken[index]]++;
  return frequencies;
}
