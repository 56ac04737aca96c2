/** The tags of BIO and its relatives: IOB1, IOBES, BILOU and BMES, with `-` or `_` before the type. */

/** A tag's place in its chunk. B opens it, E and L close it, S and U do both, and I and M neither. */
export interface ChunkRole {
  type: string;
  opens: boolean;
  closes: boolean;
}

/** Nothing for `O`, or for any other tag that is no part of a chunk. */
export function chunkRoleOf(tag: string): ChunkRole | undefined {
  const [, letter, type = ""] = /^([BIMELSU])(?:[-_](.*))?$/s.exec(tag) ?? [];
  return letter ? { type, opens: "BSU".includes(letter), closes: "ELSU".includes(letter) } : undefined;
}
