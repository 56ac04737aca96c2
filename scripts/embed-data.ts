/** Turns the shipped models and language packs into modules, so that using one needs no file path or fetch. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { parse } from "node:path";

/** Writes a module per file and an index, NAME.ts, whose default export maps each name to a lazy import. */
function embed(folder: string, extension: string, encoding: "base64" | "utf8"): void {
  const names = readdirSync(folder)
    .filter((file) => file.endsWith(extension))
    .map((file) => parse(file).name);
  const rows = names.map((name) => {
    const text = JSON.stringify(readFileSync(`${folder}/${name}${extension}`, encoding));
    writeFileSync(`src/generated/${folder}-${name}.ts`, `export default ${text} as string;\n`);
    return `  ["${name}", () => import("./${folder}-${name}.ts")],\n`;
  });
  const type = "Map<string, () => Promise<{ default: string }>>";
  writeFileSync(`src/generated/${folder}.ts`, `export default new ${type}([\n${rows.join("")}]);\n`);
}

export function embedData(): void {
  embed("models", ".tagloom", "base64");
  embed("languages", ".yaml", "utf8");
}
