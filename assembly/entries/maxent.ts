export { findMarginals } from "../taggers/maxent/marginals";
export { predict } from "../taggers/maxent/predictor";
