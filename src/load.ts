import { decodeBase64, readAddress } from "#platform";
import embeddedModels from "./generated/models.ts";
import { isModelFile } from "./model/file.ts";
import { readModel } from "./taggers/stored.ts";
import { Tagger } from "./taggers/tagger.ts";

/** The name of an embedded model ("en" or "hi"), a model file's bytes, or its URL. In Node, also its path. */
export type ModelSource = string | URL | Uint8Array | ArrayBuffer;

async function bytesOf(source: ModelSource): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source)) return source;
  if (typeof source !== "string" && !(source instanceof URL)) return new Uint8Array(source);
  const embedded = embeddedModels.get(String(source));
  return embedded ? decodeBase64((await embedded()).default) : readAddress(source);
}

/** Opens a model of tagloom's, CRF++'s or CRFsuite's. */
export async function load(source: ModelSource): Promise<Tagger> {
  const bytes = await bytesOf(source);
  if (isModelFile(bytes)) return new Tagger(await readModel(bytes));
  return (await import("./compat/foreign-model.ts")).openForeignModel(bytes);
}
