/** Makes a module of the script and style that every HTML report carries, so that it works offline. */
import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { licencesOf } from "./licences.ts";
import { policyHashOf } from "./policy-hash.ts";

export async function bundleReport(): Promise<void> {
  const { outputFiles, metafile } = await build({
    bundle: true,
    minify: true,
    target: "es2022",
    entryPoints: ["src/report/page/main.ts", "src/report/page/style.css"],
    outdir: "dist",
    format: "iife",
    legalComments: "none",
    metafile: true,
    write: false,
  });
  const [code, style] = outputFiles.map(({ text }) => text);
  // A browser hashes a script after it has made its line ends alike.
  const script = `/*\n${licencesOf(metafile).replaceAll("\r", "")}*/\n${code}`;
  const exports = Object.entries({ script, scriptHash: policyHashOf(script), style }).map(
    ([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};\n`,
  );
  writeFileSync("src/generated/report-page.ts", exports.join(""));
}
