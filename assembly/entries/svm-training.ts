export { appendColumns, findColumns } from "../taggers/svm/expansion";
export { solveProblem } from "../taggers/svm/solver";
export { numberKeys, storeKeys } from "../words/keys";
