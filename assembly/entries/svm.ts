export { classifyToken, expandAttribute } from "../taggers/svm/machine";
