import { decodeBase64, readAddress } from "#platform";
import { isSameName, namesIn } from "./corpus/targets.ts";
import embeddedModels from "./generated/models.ts";
import { isModelFile } from "./model/file.ts";
import type { ModelContents } from "./taggers/contents.ts";
import { loadCodeFor } from "./taggers/lazy-code.ts";
import { readModel } from "./taggers/stored.ts";
import { type ColumnOptions, Tagger } from "./taggers/tagger.ts";
import type { Columns } from "./taggers/tagging/columns.ts";

/** The name of an embedded model ("en" or "hi"), a model file's bytes, or its URL. In Node, also its path. */
export type ModelSource = string | URL | Uint8Array | ArrayBuffer;

async function bytesOf(source: ModelSource): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source)) return source;
  if (typeof source !== "string" && !(source instanceof URL)) return new Uint8Array(source);
  const embedded = embeddedModels.get(String(source));
  return embedded ? decodeBase64((await embedded()).default) : readAddress(source);
}

/** An embedded model keeps its targets after UPOS apart, so that only a caller who asks for them downloads them. */
async function furtherBytesOf(source: ModelSource, columns: Columns = []): Promise<Uint8Array | undefined> {
  const isWanted = typeof source === "string" && namesIn(columns).some((name) => !isSameName("UPOS", name));
  return isWanted && embeddedModels.has(`${source}_further`) ? bytesOf(`${source}_further`) : undefined;
}

async function readForeign(bytes: Uint8Array): Promise<ModelContents> {
  const contents = (await import("./compat/foreign-model.ts")).readForeignModel(bytes);
  await loadCodeFor(contents);
  return contents;
}

/** Opens a model of tagloom's, CRF++'s or CRFsuite's. The tokens of its `tagText` then have the `columns` named here. */
export async function load(source: ModelSource, { columns }: ColumnOptions = {}): Promise<Tagger> {
  const [bytes, further] = await Promise.all([bytesOf(source), furtherBytesOf(source, columns)]);
  const contents = await (isModelFile(bytes) ? readModel(bytes, further) : readForeign(bytes));
  return new Tagger(contents, columns);
}
