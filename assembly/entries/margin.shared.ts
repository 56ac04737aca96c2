export { descendWithMargin } from "../margin-descent";
