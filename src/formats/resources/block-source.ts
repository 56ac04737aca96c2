/** Files and streams that are read a block at a time. */
import { InputError } from "../../errors.ts";
import type { TextFiles, TextSource } from "../../taggers/options/library-options.ts";
import { placed } from "../lines.ts";
import { Backlog } from "../streaming/backlog.ts";

/** Every block but an input's last has just this size, so that nothing depends on how the bytes arrive. */
export const WINDOW_BYTES = 2 ** 20;

export interface Window {
  bytes: Uint8Array;
  isFirst: boolean;
  isLast: boolean;
}

/** How much of a window a reader has dealt with. The rest opens the next one. */
export interface Taken {
  byteCount: number;
  lineCount: number;
  /** Whether it wants no more. */
  isFull?: boolean;
}

export function isTextSource(source: unknown): source is TextSource {
  return ArrayBuffer.isView(source) || Symbol.asyncIterator in Object(source) || "files" in Object(source);
}

export function filesOf(source: TextSource): TextFiles {
  if ("files" in source) return source;
  return { files: [{ size: Number.NaN, open: () => (ArrayBuffer.isView(source) ? [source] : source) }] };
}

/** Hands each file to `take`, window by window. `report` hears the share that has been read, or 0 if that is unknown. */
export async function readWindows(
  source: TextSource,
  take: (window: Window) => Promise<Taken>,
  report: (fraction: number) => void,
): Promise<void> {
  const { files, encoding } = filesOf(source);
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let read = 0;
  for (const { name, open } of files) {
    const backlog = new Backlog(
      open((bytes) => {
        read += bytes;
      }),
      encoding,
    );
    let linesBefore = 0;
    try {
      for (let isFirst = true, isLast = false; !isLast; isFirst = false) {
        while (!backlog.isEnded && backlog.bytes.length <= WINDOW_BYTES) await backlog.read();
        isLast = backlog.bytes.length <= WINDOW_BYTES;
        const taken = await take({ bytes: backlog.bytes.slice(0, WINDOW_BYTES), isFirst, isLast });
        if (taken.isFull) return;
        if (taken.byteCount === 0 && !isLast)
          throw new InputError("the line is longer than 1 MB; check that this is the right file", {
            line: 1,
          });
        backlog.drop(taken.byteCount);
        linesBefore += taken.lineCount;
        report(read / total || 0);
      }
    } catch (error) {
      throw placed(error, name, linesBefore);
    } finally {
      backlog.close();
    }
  }
}

/** Calls back with each whole file, as UTF-8. */
export async function readWhole(
  source: TextSource,
  take: (bytes: Uint8Array, file?: string) => void,
): Promise<void> {
  const { files, encoding } = filesOf(source);
  for (const { name, open } of files) {
    const backlog = new Backlog(open(), encoding);
    try {
      while (!backlog.isEnded) await backlog.read();
      take(backlog.bytes, name);
    } catch (error) {
      throw placed(error, name);
    }
  }
}
