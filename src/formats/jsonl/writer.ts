/** Writes sentences anew as JSON Lines. */
import { keyOfTarget, UNNAMED, valuesOf } from "../../corpus/targets.ts";
import type { Row, SentenceWriter, TokenWriter, WriterOptions } from "../format.ts";
import type { SentenceOutput } from "../sentence-output.ts";
import { jsonValue } from "./keys.ts";
import { spanKeysOf } from "./span-keys.ts";

export function recordWriter(output: SentenceOutput, options: WriterOptions): SentenceWriter {
  const { target, targets = [target ?? UNNAMED], integerTargets, spanKeys } = options;
  const listOf = (opening: string, writeItem: TokenWriter): SentenceWriter =>
    output.eachToken([writeItem], { open: `${opening}:[`, between: ",", close: "]" });
  const writeTokens = listOf(
    '{"tokens"',
    output.words((fields) => JSON.stringify(fields.length === 1 ? fields[0] : fields)),
  );
  const keys = targets.map((name) => keyOfTarget(name, target));
  const tagLists = targets.map((name, index) => {
    const ownTag = (tag = ""): string | undefined => valuesOf(tag, options)[index] || undefined;
    const writeTag = output.tags((tag) =>
      JSON.stringify(jsonValue(ownTag(tag), integerTargets?.includes(name))),
    );
    const writeList = listOf(`,${JSON.stringify(keys[index] === "tag" ? "tags" : keys[index])}`, writeTag);
    return (first: number, end: number): void => {
      writeList(first, end);
      if (keys[index] !== "tag" || !spanKeys) return;
      const rows: Row[] = [];
      for (let token = first; token < end; token++) {
        const row = output.rowOf(token);
        row.tag = ownTag(row.tag);
        rows.push(row);
      }
      writeKeys(spanKeysOf(rows, spanKeys));
    };
  });
  function writeKeys(members: object): void {
    const text = JSON.stringify(members).slice(1, -1);
    if (text) output.text(`,${text}`);
  }
  const close = output.constant("}\n");
  return (first, end, more) => {
    writeTokens(first, end);
    for (const writeList of tagLists) writeList(first, end);
    if (more) writeKeys(more);
    close();
  };
}
