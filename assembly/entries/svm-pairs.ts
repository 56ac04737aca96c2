export { tagSentence } from "../taggers/svm/pairs";
