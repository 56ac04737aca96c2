export { predict } from "../taggers/maxent/predictor";
