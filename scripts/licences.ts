import { readdirSync, readFileSync } from "node:fs";
import type { Metafile } from "esbuild";

/** The licence of every package that has code in some bundles. */
export function licencesOf(...metafiles: Metafile[]): string {
  const inputs = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const packages = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...packages].sort().map((path) => {
    const { name, version, license, author, repository } = JSON.parse(
      readFileSync(`${path}/package.json`, "utf8"),
    );
    const file = readdirSync(path).find((file) => /^licen[cs]e/i.test(file));
    // A package may leave its licence's text in its repository.
    const text = file
      ? readFileSync(`${path}/${file}`, "utf8").trim()
      : `${license} licence. By ${author}. See ${repository}`;
    return `${name} ${version}\n\n${text}\n`;
  });
  return notices.join(`\n${"-".repeat(80)}\n\n`);
}
