export { embedTokens, findGradient, readTokens, scoreTokens, update } from "../taggers/lstm/learner";
