/** Builds dist/playground.html: the page with its scripts and style inside it. The command adds the models. */
import { readFileSync, writeFileSync } from "node:fs";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import { licencesOf } from "./licences.ts";
import { policyHashOf } from "./policy-hash.ts";

/** The page opens every model from its bytes, so the library need not hold a second copy of its own. */
const WITHOUT_MODELS: Plugin = {
  name: "without-models",
  setup({ onLoad }) {
    onLoad({ filter: /generated[\\/]models\.ts$/ }, () => ({ contents: "export default new Map();" }));
  },
};

/** `inner` is the build of the library's own workers' script, which the page carries as a string. */
export async function bundlePlayground(options: BuildOptions, inner: Metafile): Promise<void> {
  // Without splitting, esbuild inlines what the library imports on demand.
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: {
      page: "playground/main.tsx",
      worker: "playground/worker/main.ts",
      style: "playground/styles/index.css",
    },
    outdir: "dist",
    format: "iife",
    plugins: [WITHOUT_MODELS],
    metafile: true,
    write: false,
  });
  const [page, worker, style] = ["page.js", "worker.js", "style.css"].map(
    (name) => outputFiles.find(({ path }) => path.endsWith(name))?.text ?? "",
  );
  const policy = [
    "default-src 'none'",
    `script-src ${policyHashOf(page)} 'wasm-unsafe-eval'`,
    `style-src ${policyHashOf(style)}`,
    "worker-src blob:",
    "img-src data:",
    "form-action 'none'",
    "base-uri 'none'",
  ];
  const licences = `tagloom\n\n${readFileSync("LICENSE", "utf8")}\n${licencesOf(metafile, inner)}`;
  const workerAsData = JSON.stringify(worker).replaceAll("<", "\\u003c");
  const parts: Record<string, string> = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    style: `<style>${style}</style>`,
    licences: licences.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
    scripts: `<script type="application/json" id="worker">${workerAsData}</script>\n<script>${page}</script>`,
  };
  const html = readFileSync("playground/index.html", "utf8").replace(
    /<!-- (\w+) -->/g,
    (_, name) => parts[name],
  );
  writeFileSync("dist/playground.html", html);
}
