export { addFragments } from "../taggers/segmenter/fragments";
export { joinFragments, resolveLabels, spellForms } from "../taggers/segmenter/tokens";
