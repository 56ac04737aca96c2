import { UsageError } from "../errors.ts";
import type { Codec } from "./model-bytes.ts";

/** Strings as both tools store them: key i is `bytes` from `starts[i]` to `starts[i + 1]`, its last byte a NUL. */
export interface Keys {
  bytes: Uint8Array;
  starts: Int32Array;
}

export function packKeys(texts: readonly string[], codec: Codec): Keys {
  const bytes = codec.encode(texts.length === 0 ? "" : `${texts.join("\0")}\0`);
  const starts = new Int32Array(texts.length + 1);
  let count = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === 0) starts[++count] = at + 1;
  if (count > texts.length) {
    const text = JSON.stringify(texts.find((other) => other.includes("\0")));
    throw new UsageError(
      `${text} holds a NUL character, which this format cannot; remove it and train again`,
    );
  }
  return { bytes, starts };
}
