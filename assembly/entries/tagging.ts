export { fetchRecords, findRecords, findReferences } from "../features/extractor";
export { findNgrams, lookUpItems, shiftItems } from "../features/neighbours";
export { makeKeys } from "../features/templates";
export { fingerprintViews, spellView } from "../features/views";
export { loadFactors } from "../lattice/forward-backward";
export { pathScore, restrictLabels } from "../lattice/lattice";
export { findBestPath, findMarginals, scoreChoices } from "../lattice/probabilities";
export { scoreItems, scoreValuedItems } from "../lattice/rows";
export { decodeSentences } from "../lattice/viterbi";
export { scoreTokens } from "../taggers/crf/scorer";
export { findCandidates, restrictCandidates } from "../taggers/hmm/emissions";
export {
  backward as hmmBackward,
  forward as hmmForward,
  scoreChoices as hmmScoreChoices,
} from "../taggers/hmm/forward-backward";
export { indexTransitions } from "../taggers/hmm/index-transitions";
export { countCells, viterbi as hmmViterbi } from "../taggers/hmm/lattice";
export { countUnits } from "../text/places";
export { addRuns, applyRules, closeScan } from "../text/scan";
export { findRuns } from "../text/white-space";
export { hashNames } from "../words/attribute-keys";
export { propertiesOf } from "../words/characters";
export { fingerprintTexts } from "../words/fingerprints";
export { findKeys, numberKeys, storeKeys } from "../words/keys";
export { readCases } from "../words/letter-case";
export { spellProfile } from "../words/profile";
export { spellWord } from "../words/spelling";
export { clearWords, intern, internAll, internTokens } from "../words/store";
export { findCommonest, rowOfWord } from "../words/word-tags";
