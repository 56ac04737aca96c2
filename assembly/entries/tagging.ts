export { extendKeys, findKeys, numberKeys, startKeys, storeKeys } from "../features/keys";
export { shiftTokens } from "../features/neighbours";
export { findOwnRows, findSummedRows } from "../features/row-cache";
export { forwardBackward, loadFactors } from "../lattice/forward-backward";
export { loadTransitions, pathScore, restrictLabels } from "../lattice/lattice";
export { scoreItems, scoreValuedItems } from "../lattice/rows";
export { decodeSentences } from "../lattice/viterbi";
