/** The one way in which anything is written: to a file, a pipe, a device or standard output. */
import {
  accessSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  readlinkSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { type FileHandle, open, rename } from "node:fs/promises";
import { basename, dirname, isAbsolute, join } from "node:path";
import { createGzip } from "node:zlib";
import { InputError } from "../errors.ts";
import type { Chunks } from "../formats/streaming/options.ts";
import { through } from "./transform.ts";

export const STANDARD_OUTPUT = "-";

const REASONS = new Map([
  ["ENOSPC", "the disk is full; make room, or write elsewhere"],
  ["EDQUOT", "your disk quota is used up; make room, or write elsewhere"],
  ["EFBIG", "it would be larger than a file may be here; write elsewhere"],
]);

export function isStandardOutput(path: string): boolean {
  return [STANDARD_OUTPUT, "/dev/stdout", "/dev/fd/1"].includes(path);
}

/** An InputError that names the output, for a write that failed. Other errors pass unchanged. */
function writeError(error: unknown, path: string): unknown {
  const { code = "", message, syscall = "" } = Object(error) as NodeJS.ErrnoException;
  if (!REASONS.has(code) && !["write", "fsync", "close"].includes(syscall)) return error;
  const file = isStandardOutput(path) ? "standard output" : path;
  return Object.assign(new InputError(`cannot be written: ${REASONS.get(code) ?? message}`, { file }), {
    code,
  });
}

/** Whether the output takes the place of what is at `path`. A pipe, a device or an open descriptor is added to. */
export function isReplaced(path: string): boolean {
  if (isStandardOutput(path) || /^\/(dev|proc\/self)\/(fd\/\d+|stderr)$/.test(path)) return false;
  return !existsSync(path) || statSync(path).isFile();
}

/** Where `path` leads through symbolic links, whether or not a file is there yet. */
export function targetOf(path: string): string {
  const folder = dirname(path);
  if (!existsSync(`${folder}/.`)) return path;
  // A circle of links fails here.
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  if (!lstatSync(path, { throwIfNoEntry: false })) return join(realpathSync.native(folder), basename(path));
  const link = readlinkSync(path);
  return targetOf(isAbsolute(link) ? link : `${folder}/${link}`);
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Fails at once if `path` cannot be written, so that no long job ends in a lost result. */
export function checkWritable(path: string): void {
  if (isStandardOutput(path)) return;
  const refuse = (reason: string): never => {
    throw new InputError(`cannot be written: ${reason}`, { file: path });
  };
  if (/(^|\/)$/.test(path) || (existsSync(path) && statSync(path).isDirectory()))
    refuse("it is a folder; name a file");
  // Renaming would replace it whatever its permissions.
  if (existsSync(path) && !isWritable(path)) refuse("it is read-only; choose another name");
  if (!isReplaced(path)) return;
  const folder = dirname(targetOf(path));
  if (!existsSync(`${folder}/.`)) refuse(`there is no folder ${folder}; create it first`);
  if (!isWritable(folder)) refuse(`the folder ${folder} is read-only; choose another`);
}

/**
 * Starts to write at once, so it serves code that never yields too. The promise is for the error, if any, of a
 * pipe or a terminal. Only Node's stream can wait for those to drain, but on a file it overlooks a short write.
 */
export function writeStandardOutput(
  chunk: Uint8Array | string,
): Promise<Error | null | undefined> | undefined {
  const status = fstatSync(1);
  if (status.isFIFO() || status.isSocket() || process.stdout.isTTY) {
    return new Promise((resolve) =>
      process.stdout.write(chunk, (error) => {
        // The same error follows as an event, which would end a program that does not listen.
        if (error && process.stdout.listenerCount("error") === 0) process.stdout.once("error", () => {});
        resolve(error);
      }),
    );
  }
  try {
    writeFileSync(1, chunk);
  } catch (error) {
    throw writeError(error, STANDARD_OUTPUT);
  }
}

async function streamToStandardOutput(chunks: Chunks): Promise<void> {
  for await (const chunk of chunks) {
    const error = await writeStandardOutput(chunk);
    // A reader such as `head` that has seen enough is no failure.
    if (error && "code" in error && error.code === "EPIPE") return;
    if (error) throw error;
  }
}

/** Fills a file and closes it. If it is to replace `old`, it gets that file's owner and permissions. */
async function fill(file: FileHandle, chunks: Chunks, old?: Stats): Promise<void> {
  try {
    if (old) {
      // Only root may give a file away, and some file systems keep none of these.
      await file.chown(old.uid, old.gid).catch(() => file.chown(-1, old.gid).catch(() => {}));
      await file.chmod(old.mode).catch(() => {});
    }
    // Unlike `write`, this carries on after a short write, and so meets the error behind it.
    for await (const chunk of chunks) await file.writeFile(chunk);
    // After a power cut the name must not stand for data that never reached the disk.
    if (old) await file.sync();
  } finally {
    await file.close();
  }
}

const drafts = new Set<string>();

export function discardDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

async function replace(target: string, chunks: Chunks): Promise<void> {
  const old = statSync(target, { throwIfNoEntry: false });
  const draft = join(dirname(target), `.tagloom-${Math.random().toString(36).slice(2)}.part`);
  if (drafts.size === 0) process.on("exit", discardDrafts);
  drafts.add(draft);
  try {
    await fill(await open(draft, "wx", old?.mode), chunks, old);
    await rename(draft, target);
  } finally {
    rmSync(draft, { force: true });
    drafts.delete(draft);
    if (drafts.size === 0) process.off("exit", discardDrafts);
  }
}

/**
 * Writes beside `path`, and takes its place only once the last chunk is in: a run that fails leaves what was
 * there. "-" is standard output, and a name that ends in .gz is compressed. Each chunk is done with before the
 * next is asked for.
 */
export async function writeStreamAtomically(path: string, source: Chunks): Promise<void> {
  checkWritable(path);
  const chunks = /\.gz$/i.test(path) ? through(createGzip({ chunkSize: 2 ** 18 }), source) : source;
  try {
    if (isStandardOutput(path)) await streamToStandardOutput(chunks);
    else if (isReplaced(path)) await replace(targetOf(path), chunks);
    else await fill(await open(path, "a"), chunks);
  } catch (error) {
    throw writeError(error, path);
  }
}

/** `writeStreamAtomically` for data that is all at hand. */
export function writeFileAtomically(path: string, data: Uint8Array | string): Promise<void> {
  return writeStreamAtomically(path, [data]);
}
