import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";

/** Bundles the entry points: a command starts sooner from a few files than from a hundred. */
export async function bundle(): Promise<void> {
  rmSync("dist/node", { recursive: true, force: true });
  await build({
    entryPoints: {
      index: "src/index.ts",
      node: "src/node/index.ts",
      cli: "src/cli/main.ts",
      worker: "src/worker.ts",
    },
    outdir: "dist/node",
    platform: "node",
    packages: "external",
    bundle: true,
    splitting: true,
    format: "esm",
    target: "node20",
  });
  chmodSync("dist/node/cli.js", 0o755);
}
