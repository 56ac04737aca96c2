export { classifyTokens, expandAttribute } from "../svm/machine";
