import { execFileSync } from "node:child_process";
import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writeFileAtomically, writeStreamAtomically } from "../../src/node/write-file.ts";
import { scratchFolder } from "../support/cli.ts";

const file = scratchFolder();
const read = (name) => readFileSync(file(name), "utf8");

test("the bytes are those of the chunks, though their buffer is used again", async () => {
  function* lend(chunks) {
    const buffer = new Uint8Array(100);
    for (const chunk of chunks) {
      buffer.set(chunk, 7);
      yield buffer.subarray(7, 7 + chunk.length);
    }
  }
  const property = fc.asyncProperty(fc.array(fc.uint8Array({ maxLength: 50 })), async (chunks) => {
    for (const name of ["plain", "zipped.gz"]) await writeStreamAtomically(file(name), lend(chunks));
    expect(readFileSync(file("plain"))).toEqual(Buffer.concat(chunks));
    expect(gunzipSync(readFileSync(file("zipped.gz")))).toEqual(Buffer.concat(chunks));
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test.each(["old", "old.gz"])("a source that fails leaves %s, and nothing beside it", async (name) => {
  mkdirSync(file(`for-${name}`));
  const failure = new Error("no more");
  function* failing() {
    yield "new";
    throw failure;
  }
  await expect(writeStreamAtomically(file(`for-${name}/${name}`, "good"), failing())).rejects.toBe(failure);
  expect([readdirSync(file(`for-${name}`)), read(`for-${name}/${name}`)]).toEqual([[name], "good"]);
});

test("writes to one name at once leave one of them whole, and no listener", async () => {
  const listeners = process.listenerCount("exit");
  const texts = Array.from({ length: 20 }, (_, index) => `${index},`.repeat(1000));
  await Promise.all(texts.map((text) => writeFileAtomically(file("contested"), text)));
  expect(texts).toContain(read("contested"));
  expect(process.listenerCount("exit")).toBe(listeners);
});

describe.skipIf(process.platform === "win32")("what is there is respected:", () => {
  test.each([0o600, 0o666])("permissions %o, and the owner", async (mode) => {
    chmodSync(file("owned", "old"), mode);
    if (process.getuid() === 0) chownSync(file("owned"), 1234, 1234);
    const { uid, gid } = statSync(file("owned"));
    await writeFileAtomically(file("owned"), "new");
    expect(statSync(file("owned"))).toMatchObject({ mode: 0o100000 | mode, uid, gid, size: 3 });
  });

  test("a chain of links, whether or not it leads to a file", async () => {
    mkdirSync(file("deep/er"), { recursive: true });
    symlinkSync("deep/er", file("short"));
    symlinkSync("../target", file("deep/er/second"));
    symlinkSync("short/second", file("first"));
    for (const text of ["made", "replaced"]) {
      await writeFileAtomically(file("first"), text);
      expect([read("deep/target"), lstatSync(file("first")).isSymbolicLink()]).toEqual([text, true]);
    }
  });

  test("a link that leads nowhere", async () => {
    symlinkSync("circle", file("circle"));
    symlinkSync("absent/file", file("lost"));
    await expect(writeFileAtomically(file("circle"), "")).rejects.toThrow(/symbolic links/);
    await expect(writeFileAtomically(file("lost"), "")).rejects.toThrow(/there is no folder .*absent/);
  });

  test("a named pipe, even one that this process reads", async () => {
    execFileSync("mkfifo", [file("pipe")]);
    const text = "more than a pipe holds ".repeat(10_000);
    const [, received] = await Promise.all([
      writeFileAtomically(file("pipe"), text),
      readFile(file("pipe"), "utf8"),
    ]);
    expect([received === text, lstatSync(file("pipe")).isFIFO()]).toEqual([true, true]);
  });

  test("the longest name", async () => {
    await writeFileAtomically(file("n".repeat(255)), "new");
    expect(read("n".repeat(255))).toBe("new");
  });
});
