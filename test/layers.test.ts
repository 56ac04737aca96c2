import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** Each folder or top-level file of src/ may import from its own and from later rows only. */
const LAYERS = [
  ["cli", "index.ts", "worker.ts"],
  ["node", "browser"],
  ["report"],
  ["load.ts", "train.ts"],
  ["evaluation", "compat"],
  ["formats"],
  ["taggers"],
  ["model"],
  ["training"],
  ["features"],
  ["lattice"],
  ["morphology"],
  ["corpus"],
  ["text"],
  ["words"],
  ["runtime", "generated"],
  ["errors.ts", "limits.ts", "random.ts", "table.ts"],
];

const imports = readdirSync("src", { recursive: true })
  .filter((file) => file.endsWith(".ts") && !file.startsWith("generated"))
  .flatMap((file) =>
    [...readFileSync(join("src", file), "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, path]) => ({
      file,
      path,
      owner: file.split(sep)[0],
    })),
  );

const depthOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));

test("imports run one way", () => {
  const inside = imports
    .filter(({ path }) => path.startsWith(".") && path.endsWith(".ts"))
    .map((found) => ({ ...found, target: join(dirname(found.file), found.path).split(sep)[0] }))
    .filter(({ owner, target }) => owner !== target && target !== "generated");
  expect(inside.length).toBeGreaterThan(100);
  expect(
    inside.filter(({ owner, target }) => depthOf(owner) < 0 || depthOf(target) <= depthOf(owner)),
  ).toEqual([]);
});

test("only node/ and cli/ import Node's own modules", () => {
  const owners = imports.filter(({ path }) => path.startsWith("node:")).map(({ owner }) => owner);
  expect([...new Set(owners)].sort()).toEqual(["cli", "node"]);
});
