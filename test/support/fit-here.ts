import { toAnyCorpus } from "../../src/corpus/attribute-corpus.ts";
import { Team } from "../../src/runtime/team.ts";
import { fit } from "../../src/taggers/fit.ts";
import { Tagger } from "../../src/taggers/tagger.ts";

/** Trains on the calling thread, which spares a small test the start of a worker. */
export async function fitHere(sentences, options = {}, onProgress = undefined) {
  return new Tagger(await fit(toAnyCorpus(sentences), options, new Team(1), onProgress));
}
