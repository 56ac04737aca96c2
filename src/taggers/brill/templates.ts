import { type Condition, PROPERTIES, WORD } from "./model.ts";

/** The templates with each `?` read as a tag, then as a word. */
function both(shapes: string): string {
  return ["tag", "word"].map((property) => shapes.replaceAll("?", property)).join(";");
}

const NEAR = "?@-1;?@1;?@-2;?@2;?@-2,-1;?@1,2";
const NLTK_DEMO = both(`${NEAR};?@-3,-2,-1;?@1,2,3;?@-1 ?@1`);
const TAG_PAIRS = "tag@-1 tag@1;tag@-2 tag@-1;tag@1 tag@2";

/**
 * NLTK's four sets under their own names, and one that reads the spelling of unknown words. Templates are
 * separated by semicolons and their conditions by spaces. A condition is `property@offsets`.
 */
export const TEMPLATE_SETS: Record<string, string> = {
  nltkdemo18: NLTK_DEMO,
  nltkdemo18plus: `${NLTK_DEMO};word@-1 tag@1;tag@-1 word@1;word@0 word@-1 tag@1;word@0 tag@-1 word@1;word@0 tag@-1 tag@1`,
  brill24: `${both(NEAR)};tag@-3,-2,-1;tag@1,2,3;${TAG_PAIRS};word@-1,0;word@0,1;word@0;word@-1 tag@-1;word@1 tag@1;word@0 word@-1 tag@-1;word@0 word@1 tag@1`,
  fntbl37: [
    both(`${NEAR};?@-3,-2,-1;?@1,2,3;word@0 ?@-2;word@0 ?@-1;word@0 ?@1;word@0 ?@2`),
    `${TAG_PAIRS};word@0;word@0 word@1 word@2;word@0 word@-1 word@1;word@1 tag@1 tag@2`,
    "word@0 word@1 tag@1;word@0 word@-1 tag@1;word@0 word@-1 tag@-1;word@0 tag@-1 word@1",
  ].join(";"),
  affixes: `${PROPERTIES.slice(WORD + 1).join("@0;")}@0;shape@0 tag@-1;shape@0 tag@1;suffix1@0 tag@-1;suffix1@0 tag@1`,
};

/** The distinct templates of the named sets. */
export function templatesOf(names: readonly string[]): Condition[][] {
  return [...new Set(names.flatMap((name) => TEMPLATE_SETS[name].split(";")))].map((template) =>
    template.split(" ").map((condition) => {
      const [name, offsets] = condition.split("@");
      return { property: PROPERTIES.indexOf(name), offsets: offsets.split(",").map(Number) };
    }),
  );
}
