/** The worker's side of reading raw text or vectors. Each source has a worker of its own, whose end frees its memory. */
import type { Sentences } from "../../corpus/corpus.ts";
import type { Conventions } from "../../text/conventions.ts";
import { normalize } from "../../text/normalize.ts";
import { type Embedding, embed } from "../../words/embedding/embedding.ts";
import type { Taken, Window } from "./block-source.ts";
import { RawTextReader } from "./raw-text.ts";
import { VectorReader } from "./vectors.ts";

export interface Reading {
  isNormalized: boolean;
  /** For raw text. Without it, the source is vectors. */
  raw?: { conventions: Partial<Conventions>; labels: readonly string[] };
}

export type EmbeddingRequest =
  | (Reading & { step: "open" })
  | (Window & { step: "take" })
  | { step: "add"; sentences: Sentences }
  | { step: "finish" };

let reader: RawTextReader | VectorReader;

export function embedInWorker(request: EmbeddingRequest): Taken | Embedding | undefined {
  if (request.step === "take") return reader.take(request);
  if (request.step === "finish") return embed(reader.finish());
  if (request.step === "add") (reader as RawTextReader).add(request.sentences);
  else {
    const { isNormalized, raw } = request;
    const spell = isNormalized ? normalize : String;
    reader = raw ? new RawTextReader(spell, raw.conventions, raw.labels) : new VectorReader(spell);
  }
}
