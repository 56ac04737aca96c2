export { backward, forward, scoreChoices } from "../taggers/hmm/forward-backward";
export { indexTransitions } from "../taggers/hmm/index-transitions";
export { countCells, viterbi } from "../taggers/hmm/lattice";
