import { UsageError } from "../../errors.ts";
import type { LinearChain } from "./model.ts";

/**
 * What the BIO scheme rules out: an I that does not follow a B or I of its type. If some tag is an E (BIOES) or
 * an L (BILOU), then so is that, and also a B or I that is followed by anything else or by nothing.
 */
export function illegalTransitions(labels: readonly string[]): LinearChain["forbidden"] {
  const tags = labels.map((label) => /^([BIMELSU])(?:[-_](.*))?$/s.exec(label) ?? ["", "O"]);
  const hasRole = (roles: string): Uint8Array => Uint8Array.from(tags, ([, role]) => +roles.includes(role));
  const [isOpen, continues] = [hasRole("BIM"), hasRole("IMEL")];
  if (!hasRole("B").includes(1))
    throw new UsageError("legal transitions are for tags like B-NP, I-NP and O, and this model has no B tag");
  const hasEnds = hasRole("EL").includes(1);
  const pairs = new Uint8Array(tags.length ** 2).map((_, pair) => {
    const [from, to] = [Math.floor(pair / tags.length), pair % tags.length];
    return Number(continues[to] ? !isOpen[from] || tags[from][2] !== tags[to][2] : hasEnds && isOpen[from]);
  });
  return { starts: continues, pairs, ends: hasEnds ? isOpen : new Uint8Array(tags.length) };
}
