import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, parse, relative, resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { bundlePlayground } from "./bundle-playground.ts";
import { licencesOf } from "./licences.ts";

const COMMON = { bundle: true, metafile: true, logLevel: "warning" } satisfies BuildOptions;
const BROWSER = { ...COMMON, platform: "browser", target: "es2022", minify: true } satisfies BuildOptions;

/**
 * Turns a CommonJS library's `require` of Node's own modules into an import. A `require` made from
 * `import.meta.url` would fail in an application that bundles us again.
 */
const IMPORT_BUILTINS: Plugin = {
  name: "import-builtins",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      kind === "require-call" && isBuiltin(path) ? { path, namespace: "builtin" } : undefined,
    );
    onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `import builtin from "${path}"; module.exports = builtin;`,
    }));
  },
};

/** What is built apart is imported by its file's name: the embedded data, and the two bundles of commands. */
const BUILT_APART: Plugin = {
  name: "built-apart",
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/(models-\w+|languages-\w+|tag-command|commands)\.ts$/ }, ({ path }) => ({
      path: path.replace(/ts$/, "js"),
      external: true,
    }));
  },
};

/**
 * esbuild splits code by which entry points reach it, and each `import()` is one. This has each of those reach all of
 * `main`, which is loaded by then, so that it stays in one piece.
 */
function keepWhole(main: string): Plugin {
  return {
    name: "keep-whole",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind, resolveDir }) =>
        kind === "dynamic-import"
          ? { path: relative(".", join(resolveDir, path)), namespace: "lazy" }
          : undefined,
      );
      onResolve({ filter: /^main$/, namespace: "lazy" }, () => ({ path: resolve(main), sideEffects: true }));
      onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
        contents: `import "main"; export * from ${JSON.stringify(resolve(path))};`,
        resolveDir: ".",
      }));
    },
  };
}

/**
 * Node takes half a millisecond to load each module, and the more entry points a build has, the more modules their
 * shared code is split into. So the library, `tag`, the other commands and the worker are each a build.
 */
async function bundleForNode(): Promise<void> {
  rmSync("dist/node", { recursive: true, force: true });
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const data = readdirSync("src/generated").filter((file) => /^(models|languages)-/.test(file));
  const builds: [entryPoints: Record<string, string>, ...Plugin[]][] = [
    [{ index: "src/index.ts", node: "src/node/index.ts" }, keepWhole("src/index.ts")],
    [{ cli: "src/cli/main.ts", "tag-command": "src/cli/tag-command.ts" }, keepWhole("src/cli/tag.ts")],
    [{ commands: "src/cli/commands.ts" }, keepWhole("src/index.ts")],
    [{ worker: "src/worker.ts" }, keepWhole("src/formats/streaming/workers.ts")],
    [Object.fromEntries(data.map((file) => [parse(file).name, `src/generated/${file}`]))],
  ];
  const results = builds.map(([entryPoints, ...plugins]) =>
    build({
      ...COMMON,
      entryPoints,
      outdir: "dist/node",
      platform: "node",
      external: Object.keys(dependencies),
      // fflate's Node build loads worker_threads, for functions that we do not use.
      alias: { fflate: "fflate/browser" },
      plugins: [IMPORT_BUILTINS, BUILT_APART, ...plugins],
      // `keepWhole`'s imports count in the splitting, though they leave no code.
      logOverride: { "ignored-bare-import": "silent" },
      // Less to parse at start-up, while stack traces keep their names.
      minifyWhitespace: true,
      minifySyntax: true,
      splitting: true,
      format: "esm",
      target: "node20",
    }),
  );
  const metafiles = (await Promise.all(results)).map(({ metafile }) => metafile);
  chmodSync("dist/node/cli.js", 0o755);
  writeFileSync("dist/node/LICENSES.txt", licencesOf(...metafiles));
}

/** Modules with no bare imports, which a page can load as they are and a bundler can shake. */
async function bundleForBrowsers(): Promise<void> {
  rmSync("dist/browser", { recursive: true, force: true });
  const worker = await build({
    ...BROWSER,
    entryPoints: ["src/worker.ts"],
    conditions: ["tagloom-worker"],
    format: "iife",
    write: false,
  });
  const script = JSON.stringify(worker.outputFiles[0].text);
  writeFileSync("src/generated/worker-script.ts", `export default ${script} as string;\n`);
  const playground = bundlePlayground(BROWSER, worker.metafile);
  const page = await build({
    ...BROWSER,
    entryPoints: { library: "src/index.ts", tag: "src/browser/tag.ts" },
    outdir: "dist/browser",
    splitting: true,
    format: "esm",
  });
  // A bundler keeps the top-level code of every module on the way to an import, so this one has none.
  const tagging = page.metafile.outputs["dist/browser/tag.js"].exports.join(", ");
  writeFileSync(
    "dist/browser/index.js",
    `export * from "./library.js";\nexport { ${tagging} } from "./tag.js";\n`,
  );
  writeFileSync("dist/browser/LICENSES.txt", licencesOf(worker.metafile, page.metafile));
  await playground;
}

export async function bundle(): Promise<void> {
  await Promise.all([bundleForNode(), bundleForBrowsers()]);
}
