/** Real installs into a new project. They need the npm registry, and the git one takes the last commit. */
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { ROOT, TYPED_PROGRAM } from "../support/package.ts";

const path = scratchFolder();

function pack() {
  const [{ filename }] = JSON.parse(
    execFileSync("npm", ["pack", "--json", "--silent", "--pack-destination", path()], {
      cwd: ROOT,
      encoding: "utf8",
    }),
  );
  return path(filename);
}

test.each([
  ["tarball", pack],
  ["git", () => `git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}`],
])("installed from %s, the command and the library work, with types", (name, source) => {
  mkdirSync(path(name));
  const run = (program, args, input = "") =>
    execFileSync(program, args, { cwd: path(name), encoding: "utf8", input });
  path(`${name}/package.json`, '{ "type": "module" }');
  run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", source()]);
  expect(run("npx", ["--no", "tagloom", "tag"], "She sings.")).toBe("She/PRON sings/VERB ./PUNCT\n");
  const program = path(`${name}/typed.ts`, TYPED_PROGRAM);
  run(join(ROOT, "node_modules/.bin/tsc"), [program, "--strict", "--module", "nodenext"]);
  expect(run(process.execPath, ["typed.js"])).toBe("PRON,VERB N\n");
});
