import { join } from "node:path";

/** Whether TAGLOOM_DATA names the folder of real corpora. Tests that need it are skipped otherwise. */
export const hasData = Boolean(process.env.TAGLOOM_DATA);

export const dataPath = (...parts) => join(process.env.TAGLOOM_DATA ?? "", ...parts);
