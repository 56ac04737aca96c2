import { load } from "tagloom";
import { toAnyCorpus } from "../../src/corpus/attribute-corpus.ts";
import { Team } from "../../src/runtime/team.ts";
import { fit } from "../../src/taggers/fitting/fit.ts";
import { fitWhole } from "../../src/taggers/fitting/fit-whole.ts";
import { toFitOptions } from "../../src/taggers/options/library-options.ts";
import { writeModel } from "../../src/taggers/stored.ts";
import { Tagger } from "../../src/taggers/tagger.ts";

/** Trains on the calling thread, which spares a small test the start of a worker. */
export async function fitHere(sentences, options = {}, onProgress = undefined) {
  return new Tagger(await fit(toAnyCorpus(sentences), options, new Team(1), onProgress));
}

/** The same with the library's options, targets and tokenizer. It gives a tagger of the build, as `train` would. */
export async function trainHere(sentences, { tokenizer = undefined, ...options } = {}) {
  const fitOptions = { ...(await toFitOptions(options)), tokenizer };
  return load(writeModel(await fitWhole(toAnyCorpus(sentences), fitOptions, new Team(1), () => {})));
}
