export { followChain } from "../taggers/ngram/chain";
