import { parseCorpus } from "tagloom";
import { expect, test } from "vitest";

test("a file of many endless sentences is said to be so once", () => {
  const line = `${JSON.stringify({ tokens: Array(1000).fill("word"), tags: Array(1000).fill("X") })}\n`;
  const notices = [];
  parseCorpus(line.repeat(60), { onNotice: (notice) => notices.push(notice) });
  expect(notices).toEqual([expect.stringMatching(/^line 1: sentence ends seem to be missing/)]);
});
