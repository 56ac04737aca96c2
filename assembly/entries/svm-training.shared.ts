export { numberKeys, storeKeys } from "../features/keys";
export { appendColumns, findColumns } from "../svm/expansion";
export { solveProblem } from "../svm/solver";
