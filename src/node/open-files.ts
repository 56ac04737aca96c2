import { statSync } from "node:fs";
import type { TextFiles } from "../taggers/options/library-options.ts";
import { readFileChunks } from "./file-chunks.ts";
import { displayName, listFiles, STANDARD_INPUT } from "./input-files.ts";

/** Files and folders for `raw`, `vectors` or `dictionary`, which training reads as it needs them. Any may be gzipped. */
export function openFiles(
  paths: string | readonly string[],
  { encoding }: { encoding?: string } = {},
): TextFiles {
  const files = listFiles(paths).map((path) => ({
    name: displayName(path),
    size: path === STANDARD_INPUT ? Number.NaN : statSync(path).size,
    open: (onRead?: (bytes: number) => void) => readFileChunks(path, { onRead }),
  }));
  return { files, encoding };
}
