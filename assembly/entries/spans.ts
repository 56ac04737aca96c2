export { rehashSpans } from "../spans";
