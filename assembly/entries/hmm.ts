export { guessTags, learnWords } from "../hmm/guesser";
export { forwardBackward, viterbi } from "../hmm/lattice";
export { indexTransitions } from "../hmm/transitions";
