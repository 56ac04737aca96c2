import { chunkRoleOf } from "../../corpus/chunk-tags.ts";
import { UsageError } from "../../errors.ts";
import type { LinearChain } from "./model.ts";

/**
 * What the BIO scheme rules out: an I that does not follow a B or I of its type. If some tag is an E (BIOES) or
 * an L (BILOU), then so is that, and also a B or I that is followed by anything else or by nothing.
 */
export function illegalTransitions(labels: readonly string[]): LinearChain["forbidden"] {
  const roles = labels.map(chunkRoleOf);
  if (!roles.some((role) => role?.opens && !role.closes))
    throw new UsageError("legal transitions are for tags like B-NP, I-NP and O, and this model has no B tag");
  const isOpen = Uint8Array.from(roles, (role) => Number(role?.closes === false));
  const continues = Uint8Array.from(roles, (role) => Number(role?.opens === false));
  const hasEnds = roles.some((role) => role?.closes && !role.opens);
  const pairs = new Uint8Array(roles.length ** 2).map((_, pair) => {
    const [from, to] = [Math.floor(pair / roles.length), pair % roles.length];
    return Number(
      continues[to] ? !isOpen[from] || roles[from]?.type !== roles[to]?.type : hasEnds && isOpen[from],
    );
  });
  return { starts: continues, pairs, ends: hasEnds ? isOpen : new Uint8Array(roles.length) };
}
