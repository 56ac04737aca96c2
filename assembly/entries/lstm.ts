export { logSoftmax } from "../runtime/softmax";
export { addWord, pickHighest, scoreSentence } from "../taggers/lstm/network";
