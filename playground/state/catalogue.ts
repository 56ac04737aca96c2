/** What `tagloom playground` wrote into the page: the library's lists, and the models that the page carries. */
import type { FormatName } from "tagloom";
import type { Model } from "../work/work.ts";
import { embedded } from "./workers.ts";

interface Catalogue {
  families: string[];
  formats: FormatName[];
  /** Those in which tags can be written. */
  taggedFormats: FormatName[];
  languages: { code: string; name: string }[];
  /** The library's own. */
  models: Model[];
  /** The model that the page was made for: the name of one of those, or another. */
  given?: string | Model;
}

export const catalogue: Catalogue = embedded("catalogue");
