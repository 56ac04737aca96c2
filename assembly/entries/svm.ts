export { classifyToken, expandAttribute, guessLabels } from "../taggers/svm/machine";
