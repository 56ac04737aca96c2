export {
  labelAt,
  mostCandidates,
  pathScore,
  scoreChoices,
  spreadMarginals,
} from "../lattice/short-list-probabilities";
export {
  decodeSentences,
  forwardBackward,
  keepLabel,
  listBytes,
  listLabels,
  pairBytes,
  sumOutgoing,
  viterbi,
} from "../lattice/short-lists";
