export { spellWord } from "../words/spelling";
export { clearWords, internTexts } from "../words/store";
