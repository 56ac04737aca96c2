/**
 * The features of the place after a fragment. A fragment's columns are:
 *
 *   0  its text
 *   1  its shape, and whether a space follows or else what the rules would end there
 *   2  at the end of a run, how strongly the rules would end a sentence
 *   3  at the start of a run, how strongly they would open one
 *
 * There are no transitions. Each label then follows from the fragments within REACH, so a stream can be cut.
 */
const word = (offset: number): string => `%lower[${offset},0]`;
const outline = (offset: number): string => `%x[${offset},1]`;
const GAP = "%suffix[0,1,1]";
const ENDING = "%x[0,2]";
const OPENING = "%x[1,3]";

/** These read one fragment, and so cost nothing once it is known. */
const SINGLE: string[][] = [
  [],
  [GAP],
  [ENDING],
  [OPENING, outline(1)],
  [ENDING, word(0)],
  [ENDING, outline(0)],
  ...[-2, -1, 0, 1, 2].flatMap((offset) => [[word(offset)], [outline(offset)]]),
  ...[-1, 0, 1, 2].map((offset) => [word(offset), outline(offset)]),
  ...[-1, 0].flatMap((offset) =>
    [1, 2, 3].map((length) => [`%lower.suffix[${offset},0,${length}]`, outline(offset)]),
  ),
  ...[-1, 0, 1].map((offset) => [`%length[${offset},0]`, outline(offset)]),
  ["%lower.prefix[1,0,2]", outline(1)],
];

const SPANNING: string[][] = [
  [ENDING, OPENING],
  [outline(-1), outline(0)],
  [outline(0), outline(1)],
  [outline(-1), outline(0), outline(1)],
  [word(-1), word(0), GAP],
  [word(0), GAP, word(1)],
  [word(0), GAP, outline(1)],
];

/** Where spaces do not mark the words, those have to be known by their spelling. */
const FOR_WORDS: string[][] = [
  [word(1), word(2), GAP],
  [word(-2), word(-1), word(0)],
  [word(-1), word(0), GAP, word(1)],
  [word(0), GAP, word(1), word(2)],
  [outline(0), "%x[1,0]"],
];

export function templatesFor(spacesMarkWords: boolean): string {
  const features = [...SINGLE, ...SPANNING, ...(spacesMarkWords ? [] : FOR_WORDS)];
  return features.map((macros, index) => `U${index}:${macros.join("/")}`).join("\n");
}
