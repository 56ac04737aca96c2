export { classifyTokens, expandAttribute } from "../taggers/svm/machine";
