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

/** Whether most are `O` or chunk tags. Some parts of speech are called `S` or `B`, but never most of a tagset. */
export function areChunkTags(tags: readonly string[]): boolean {
  const hasChunks = tags.map(chunkRoleOf).some((role) => role && (role.type !== "" || !role.closes));
  return hasChunks && 2 * tags.filter((tag) => tag === "O" || chunkRoleOf(tag)).length > tags.length;
}

/** The tokens of a sentence from `first` up to, but without, `end`. */
export interface TokenRange {
  label: string;
  first: number;
  end: number;
}

/** A sentence's chunks by conlleval's rules, in which an `I` that continues nothing starts one. */
export function chunksOf(roles: readonly (ChunkRole | undefined)[]): TokenRange[] {
  const chunks: TokenRange[] = [];
  let open: TokenRange | undefined;
  for (const [token, role] of roles.entries()) {
    if (role && !role.opens && role.type === open?.label) open.end++;
    else {
      open = role && { label: role.type, first: token, end: token + 1 };
      if (open) chunks.push(open);
    }
    if (role?.closes) open = undefined;
  }
  return chunks;
}
