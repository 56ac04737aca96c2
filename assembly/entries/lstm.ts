export { logSoftmax } from "../runtime/softmax";
export { hashFeatures, listFeatures } from "../taggers/lstm/features";
export { addWord, pickHighest, scoreSentence, softmax } from "../taggers/lstm/network";
