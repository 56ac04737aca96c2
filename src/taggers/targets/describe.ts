import { JOINER, LEMMA } from "../../corpus/targets.ts";
import type { Table } from "../../table.ts";
import type { Model } from "../model.ts";
import type { FurtherTargets } from "./model.ts";

/** `describe` gives the tables of a model of any family. */
export function describeFurther(
  first: string,
  { names, joined, lemmas }: FurtherTargets,
  top: number,
  describe: (model: Model) => Table[],
): Table[] {
  const tables: Table[] = [];
  if (joined) {
    const tagNames = [first, ...names].filter((name) => name !== LEMMA);
    const rows = joined.labels.slice(0, top).map((label) => label.split(JOINER));
    const title = `Combinations (first ${rows.length} of ${joined.labels.length})`;
    tables.push({ title, columns: tagNames, rows });
    for (const table of describe(joined)) {
      const spaced = table.rows.map((row) =>
        row.map((cell) => (typeof cell === "string" ? cell.replaceAll(JOINER, " ") : cell)),
      );
      tables.push({ ...table, title: `${tagNames.join(" + ")}: ${table.title}`, rows: spaced });
    }
  }
  if (lemmas) {
    const { removed, added, counts } = lemmas.rules;
    const commonest = [...counts.keys()].sort((one, other) => counts[other] - counts[one]).slice(0, top);
    tables.push({
      title: "Lemma rules",
      columns: ["Ending", "Becomes", "Training words"],
      rows: commonest.map((rule) => [`-${removed[rule]}`, `-${added[rule]}`, counts[rule]]),
    });
  }
  return tables;
}
