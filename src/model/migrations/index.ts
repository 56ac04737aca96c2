/** All that is known of earlier formats. A migration turns one format's stored tree into the next one's. */
import { fromFormat1 } from "./from-1.ts";

/** [version - 1] → its migration. */
const MIGRATIONS: ((stored: never) => unknown)[] = [fromFormat1];

/** The format that is written. It rises only with a migration. */
export const VERSION: number = MIGRATIONS.length + 1;

export function migrate(stored: unknown, version: number): unknown {
  return MIGRATIONS.slice(version - 1).reduce((tree, step) => step(tree as never), stored);
}
