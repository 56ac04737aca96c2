export { listBytes, pairBytes } from "../lattice/short-lists";
export { descend, shrinkWeights } from "../training/descent";
export {
  collectGradient,
  gatherWeights,
  passSentences,
  spreadSummedRows,
  spreadWeights,
  sumRows,
} from "../training/pass";
export { preciseMargin, predictPrecisely } from "../training/precise-path";
export { predictSegment } from "../training/predict";
export { joinLists } from "../training/problem";
export { acceptStep, formDirection, takeStep } from "../training/quasi-newton";
