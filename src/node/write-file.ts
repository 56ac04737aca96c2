/** The one way in which anything is written: to a file, a pipe, a device or standard output. */
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { open } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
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

const isCompressed = (path: string): boolean => /\.gz$/i.test(path);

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

export function namesFolder(path: string): boolean {
  return path.endsWith("/") || path.endsWith(sep) || (existsSync(path) && statSync(path).isDirectory());
}

/** Fails at once if `path` cannot be written, so that no long job ends in a lost result. */
export function checkWritable(path: string): void {
  if (isStandardOutput(path)) return;
  const refuse = (reason: string): never => {
    throw new InputError(`cannot be written: ${reason}`, { file: path });
  };
  if (path === "" || namesFolder(path)) refuse("it is a folder; name a file");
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

/** Adds to a pipe or a device, which may make a write wait. */
async function append(path: string, chunks: Chunks): Promise<void> {
  const file = await open(path, "a");
  try {
    for await (const chunk of chunks) await file.writeFile(chunk);
  } finally {
    await file.close();
  }
}

/** Gives a file the owner and permissions of the one that it replaces, as far as it can. */
function inherit(descriptor: number, { uid, gid, mode }: Stats): void {
  const changes = [
    () => fchownSync(descriptor, -1, gid),
    () => fchownSync(descriptor, uid, -1),
    () => fchmodSync(descriptor, mode),
  ];
  for (const change of changes) {
    try {
      change();
    } catch {
      // Only root may give a file away, and some file systems keep none of these.
    }
  }
}

const drafts = new Set<string>();

export function discardDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

/** `old` is the file that is at `target` now. A regular file never makes a write wait, so it is written in place. */
async function replace(
  target: string,
  old: Stats | undefined,
  chunks: Chunks,
  isSynced: boolean,
): Promise<void> {
  const draft = `${dirname(target)}/.tagloom-${Math.floor(Math.random() * 2 ** 52)}.part`;
  const descriptor = openSync(draft, "wx", old?.mode);
  if (drafts.size === 0) process.on("exit", discardDrafts);
  drafts.add(draft);
  try {
    try {
      if (old) inherit(descriptor, old);
      // Unlike `writeSync`, this carries on after a short write, and so meets the error behind it.
      for await (const chunk of chunks) writeFileSync(descriptor, chunk);
      // After a power cut the name must not stand for data that never reached the disk.
      if (old && isSynced) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  } finally {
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
  const chunks = isCompressed(path) ? through(createGzip({ chunkSize: 2 ** 18 }), source) : source;
  try {
    if (isStandardOutput(path)) await streamToStandardOutput(chunks);
    else if (isReplaced(path))
      await replace(targetOf(path), statSync(path, { throwIfNoEntry: false }), chunks, true);
    else await append(path, chunks);
  } catch (error) {
    throw writeError(error, path);
  }
}

/** The same for one of thousands of files, with no look at its folder and no wait for the disk. */
export async function writeOneOfMany(path: string, chunks: Chunks, isNew = false): Promise<void> {
  const old = isNew ? undefined : lstatSync(path, { throwIfNoEntry: false });
  if (isCompressed(path) || (old && !(old.isFile() && isWritable(path))))
    return writeStreamAtomically(path, chunks);
  try {
    await replace(path, old, chunks, false);
  } catch (error) {
    throw writeError(error, path);
  }
}

/** `writeStreamAtomically` for data that is all at hand. */
export function writeFileAtomically(path: string, data: Uint8Array | string): Promise<void> {
  return writeStreamAtomically(path, [data]);
}
