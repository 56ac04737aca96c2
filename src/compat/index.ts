export { type ExportFormat, exportModel } from "./export.ts";
