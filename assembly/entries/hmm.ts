export { forwardBackward, viterbi } from "../hmm-lattice";
export { indexTransitions } from "../hmm-transitions";
