import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

/** Copies the files that we publish, as they are already built. */
function copyPublished(folder) {
  for (const file of [...manifest.files, "README.md", "LICENSE"])
    cpSync(join(ROOT, file), join(folder, file), { recursive: true });
  // npm would run `prepare`, and so rebuild dist under the other tests' feet.
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, scripts: undefined }));
}

/**
 * Makes `folder` a project that has installed tagloom, without the network: the declared dependencies, and only they,
 * are linked from ours. `fill` puts the package's files in the folder that it is given.
 */
export function install(folder, fill = copyPublished) {
  const modules = join(folder, "node_modules");
  const link = (target, name) => {
    mkdirSync(dirname(join(modules, name)), { recursive: true });
    symlinkSync(target, join(modules, name));
  };
  mkdirSync(join(modules, "tagloom"), { recursive: true });
  fill(join(modules, "tagloom"));
  for (const name of Object.keys(manifest.dependencies)) link(join(ROOT, "node_modules", name), name);
  link(join(modules, "tagloom", manifest.bin.tagloom), ".bin/tagloom");
  writeFileSync(join(folder, "package.json"), '{ "type": "module", "dependencies": { "tagloom": "*" } }');
}

/** The same by way of `npm pack`, which takes seconds longer. Gives the tarball's path. */
export function installPacked(folder) {
  const stage = join(folder, ".stage");
  copyPublished(stage);
  const tarball = join(
    stage,
    execFileSync("npm", ["pack", "--silent"], { cwd: stage, encoding: "utf8" }).trim(),
  );
  install(folder, (target) => execFileSync("tar", ["-xzf", tarball, "-C", target, "--strip-components=1"]));
  return tarball;
}

/** Uses both entry points. It fails to compile if their types are missing or `any`, and prints "PRON,VERB N". */
export const TYPED_PROGRAM = `import { load, type Tagger, train } from "tagloom";
import { readCorpus } from "tagloom/node";

const english: Tagger = await load("en");
const tags: string[] = english.tag(["She", "sings"]);
console.log(tags.join(), (await train([[["shnong", "N"]]])).tag(["shnong"])[0]);
// @ts-expect-error
export const misuse = () => english.tag(1);
// @ts-expect-error
export const otherMisuse = () => readCorpus(1);
`;
