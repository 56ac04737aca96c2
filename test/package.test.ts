/** The packed package, as a project that installed it sees it. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { scratchFolder } from "./support/cli.ts";
import { installPacked, ROOT, TYPED_PROGRAM } from "./support/package.ts";
import { toySentences } from "./support/toy-language.ts";

const path = scratchFolder();
/** A folder from which no package can be found. */
const elsewhere = scratchFolder();
let tarball: string;
beforeAll(() => {
  tarball = installPacked(path());
});

/** A program that does not end by itself is stopped, and so fails. */
function run(program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: path(),
    encoding: "utf8",
    timeout: 100_000,
  });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}
const tool = (name, ...args) => run(join(ROOT, "node_modules/.bin", name), ...args);

test("publint finds no fault", () => {
  expect(tool("publint", "run", tarball, "--strict")).not.toMatch(/Errors|Warnings/);
});

test("attw finds no fault", () => {
  expect(tool("attw", tarball, "--profile", "esm-only", "--no-definitely-typed")).toContain("tagloom/node");
});

test.each([
  ["nodenext", "nodenext"],
  ["preserve", "bundler"],
])("its types check strictly with module %s, without Node's own", (module, resolution) => {
  const flags = [
    "--strict",
    "--noEmit",
    "--target",
    "es2022",
    "--module",
    module,
    "--moduleResolution",
    resolution,
  ];
  expect(tool("tsc", path("typed.ts", TYPED_PROGRAM), ...flags)).toBe("");
});

test.each([
  ["tagloom", 'export * from "tagloom";'],
  ["tagloom/node", 'export * from "tagloom/node";'],
])("the types of %s check with Node's own and no DOM", (_, program) => {
  const types = ["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
  const flags = ["--strict", "--noEmit", "--lib", "es2022", "--module", "nodenext", ...types];
  expect(tool("tsc", path("server.ts", program), ...flags)).toBe("");
});

test.each([
  ["cjs", "cjs"],
  ["esm", "mjs"],
])("bundled for Node as %s, it tags, and says what training needs", (format, extension) => {
  const program = `import { load, loadLanguage, parseCorpus, tagStream, train } from "tagloom";
    import { tagFiles } from "tagloom/node";
    async function countDogs(chunks) {
      let count = 0;
      for await (const bytes of chunks) count += Buffer.from(bytes).toString().split("dog/NOUN").length - 1;
      return count;
    }
    load("en").then(async (english) => {
      const options = { format: "tokens", threads: 2 };
      console.log(JSON.stringify([
        english.tag(["She", "sings"]),
        await countDogs(tagStream(english, Array(300).fill("the dog barks .\\n".repeat(1000)), options)),
        await countDogs(tagFiles(english, "large.txt", options)),
        parseCorpus('word,tag\\n"a,b",X\\n', { format: "csv" }).labelNames,
        (await loadLanguage("kha")).code,
        await train([[["a", "X"]]]).catch((error) => error.message),
      ]));
    });`;
  path("large.txt", "the dog barks .\n".repeat(300_000));
  const bundle = elsewhere(`server.${extension}`);
  tool(
    "esbuild",
    path("server.js", program),
    "--bundle",
    "--platform=node",
    `--format=${format}`,
    `--outfile=${bundle}`,
  );
  expect(JSON.parse(run(process.execPath, bundle))).toEqual([
    ["PRON", "VERB"],
    300_000,
    300_000,
    ["X"],
    "kha",
    expect.stringContaining("keep the package external"),
  ]);
});

test("bundled libraries keep their licences", () => {
  for (const build of ["node", "browser"]) {
    const notices = readFileSync(path(`node_modules/tagloom/dist/${build}/LICENSES.txt`), "utf8");
    expect(notices).toMatch(/^fflate \d.*Permission is hereby granted/ms);
  }
});

test("CommonJS reaches it through import(), and a finished script exits by itself", () => {
  const script = `import("tagloom").then(async ({ compare, load, tagStream, train }) => {
    const corpus = ${JSON.stringify(toySentences(1500))};
    const tagger = await train(corpus, { tagger: "crf", threads: 2 });
    await train([]).catch(() => {});
    await compare(corpus, { taggers: ["baseline"], folds: 2 });
    for await (const _ of tagStream(tagger, Array(300).fill("the dog .\\n".repeat(2000)), { threads: 2 })) break;
    console.log(tagger.tag(["the", "dog"]).join(), (await load("en")).tag(["She", "sings"]).join());
  });`;
  expect(run(process.execPath, path("script.cjs", script))).toBe("DET,NOUN PRON,VERB\n");
});

test("loading and dropping 1,000 models leaves memory flat", () => {
  const script = `import { load, train } from "tagloom";
    const bytes = (await train(${JSON.stringify(toySentences(100))})).save();
    async function megabytesAfter(count) {
      for (let model = 0; model < count; model++) (await load(bytes)).tagText("The dog jumped.");
      for (let round = 0; round < 3; round++) await new Promise((resolve) => setTimeout(resolve, 20, gc()));
      const { heapUsed, external } = process.memoryUsage();
      return (heapUsed + external) / 2 ** 20;
    }
    const before = await megabytesAfter(100);
    console.log((await megabytesAfter(1000)) - before);`;
  // One WebAssembly page kept for each model would make 62.
  expect(Number.parseFloat(run(process.execPath, "--expose-gc", path("memory.js", script)))).toBeLessThan(3);
});
