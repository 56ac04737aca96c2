import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/package.ts";

const manual = readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`);
const pages = ["README.md", "CHANGELOG.md", ...manual].filter((name) => name.endsWith(".md"));

const proseOf = (file) => readFileSync(file, "utf8").replace(/^```.*?^```$/gms, "");

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(file) {
  return [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

test.each(pages)("the links in %s lead somewhere", (page) => {
  const file = join(ROOT, page);
  const links = [...proseOf(file).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)];
  const broken = links.filter(([, name, anchor]) => {
    const target = name ? join(dirname(file), name) : file;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
