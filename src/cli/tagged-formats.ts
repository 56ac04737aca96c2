import { FORMAT_NAMES, type FormatName } from "../formats/format.ts";
import { formatNamed } from "../formats/index.ts";

/** The formats in which tagged words can be written. CRFsuite's has attributes in place of words. */
export const TAGGED_FORMATS: FormatName[] = FORMAT_NAMES.filter(
  (name) => formatNamed(name).holds.tags && name !== "crfsuite",
);
