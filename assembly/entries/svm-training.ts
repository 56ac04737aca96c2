export { numberKeys, storeKeys } from "../features/keys";
export { appendColumns, findColumns } from "../taggers/svm/expansion";
export { solveProblem } from "../taggers/svm/solver";
