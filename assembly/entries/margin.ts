export { descendWithMargin } from "../training/margin-descent";
