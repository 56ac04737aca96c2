export {
  decodeSentences,
  forwardBackward,
  keepLabel,
  listBytes,
  listLabels,
  pairBytes,
  sumOutgoing,
  transitionOf,
} from "../lattice/short-lists";
