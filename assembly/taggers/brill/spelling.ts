/** What rules can read of an unknown word. Saved rules name these texts, so what each gives must never change. */
import { affixOf } from "../../features/views";
import { DIGIT, LETTER, UPPERCASE } from "../../words/characters";
import { Entry, WordStore } from "../../words/store";
import { lengthOf, NO_TEXT, pointAt, Text, textAt, unitsIn } from "../../words/text";
import { propertiesOf, spellWord } from "../host";

const LONGEST_AFFIX = 4;
const HYPHEN = 0x2d;

/** A count, and 8 bytes on a Text for the shape and for each affix. */
const SPELLINGS = memory.data(16 + 16 * LONGEST_AFFIX, 8);

/** The word as the model sees it. */
export function textOf(words: WordStore, word: Entry): Text {
  spellWord(changetype<usize>(words), changetype<usize>(word));
  return word.text;
}

function textOfName(name: string): Text {
  return textAt(changetype<usize>(name), name.length);
}

function shapeOf(words: WordStore, text: Text): Text {
  let all = 0;
  let isCapital = false;
  let hasHyphen = false;
  for (let index = 0; index < lengthOf(text); index += unitsIn(pointAt(text, index))) {
    all |= propertiesOf(changetype<usize>(words), pointAt(text, index));
    if (index === 0) isCapital = (all & UPPERCASE) !== 0;
    if (pointAt(text, index) === HYPHEN) hasHyphen = true;
  }
  if (all & DIGIT) return textOfName("digit");
  if (isCapital) return textOfName("capital");
  if (hasHyphen) return textOfName("hyphen");
  return textOfName(all & LETTER ? "plain" : "symbol");
}

/** Gives SPELLINGS, with the shape, and then a suffix and a prefix of each length that leaves some of the word over. */
export function listSpellings(words: WordStore, word: Entry): usize {
  const text = textOf(words, word);
  store<Text>(SPELLINGS, shapeOf(words, text), 8);
  let size = 1;
  for (; size <= LONGEST_AFFIX && affixOf(text, size + 1, false) !== NO_TEXT; size++) {
    store<Text>(SPELLINGS + (size << 4), affixOf(text, size, true));
    store<Text>(SPELLINGS + (size << 4), affixOf(text, size, false), 8);
  }
  store<i32>(SPELLINGS, 2 * size - 1);
  return SPELLINGS;
}
