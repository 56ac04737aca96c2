export { forwardBackward, viterbi } from "../taggers/hmm/lattice";
export { indexTransitions } from "../taggers/hmm/transitions";
export { guessTags, learnWords } from "../words/guesser";
