import {
  closeSync,
  existsSync,
  fchmodSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

async function* gzip(chunks: Bytes): AsyncGenerator<Uint8Array> {
  const [{ pipeline }, { createGzip }] = await Promise.all([import("node:stream"), import("node:zlib")]);
  async function* copies(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) yield Buffer.from(chunk);
  }
  yield* pipeline(copies(), createGzip({ chunkSize: 2 ** 18 }), () => {});
}

async function writeAll(path: string, chunks: Bytes, flags: string, mode?: number): Promise<void> {
  const descriptor = openSync(path, flags);
  try {
    if (mode !== undefined) fchmodSync(descriptor, mode);
    for await (const chunk of chunks) writeFileSync(descriptor, chunk);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Writes beside `path`, and takes its place only once the last chunk is in: a run that fails leaves what was
 * there. A name that ends in .gz is compressed. Each chunk is done with before the next is asked for.
 */
export async function writeStreamAtomically(path: string, source: Bytes): Promise<void> {
  const chunks = path.endsWith(".gz") ? gzip(source) : source;
  const existing = existsSync(path) ? statSync(path) : undefined;
  // A device or a named pipe is written to, not replaced.
  if (existing && !existing.isFile()) return writeAll(path, chunks, "w");
  const target = existing ? realpathSync(path) : path;
  const draft = join(dirname(target), `.${basename(target)}.${Math.random().toString(36).slice(2)}.part`);
  const discard = (): void => rmSync(draft, { force: true });
  process.on("exit", discard);
  try {
    await writeAll(draft, chunks, "wx", existing?.mode);
    renameSync(draft, target);
  } finally {
    process.off("exit", discard);
    discard();
  }
}
