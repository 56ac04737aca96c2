import { afterEach, expect, test, vi } from "vitest";
import { toCorpus } from "../../src/corpus/builder.ts";
import { createArena } from "../../src/runtime/loader.ts";
import { Team } from "../../src/runtime/team.ts";
import { fit } from "../../src/taggers/fitting/fit.ts";
import { Tagger } from "../../src/taggers/tagger.ts";
import { toySentences } from "../support/toy-language.ts";

const { Memory } = WebAssembly;
afterEach(() => vi.restoreAllMocks());

/** Stands in for a host that refuses some memories. Gives the list of those that it grants. */
function host(refuses = (_) => false) {
  const granted = [];
  // biome-ignore lint/complexity/useArrowFunction: it is called with `new`
  vi.spyOn(WebAssembly, "Memory").mockImplementation(function (request) {
    if (refuses(request)) throw new RangeError("Out of memory");
    granted.push(request);
    return new Memory(request);
  });
  return granted;
}

async function trainOn(threads, tagger) {
  const team = new Team(threads);
  try {
    return new Tagger(await fit(toCorpus(toySentences(200)), { tagger }, team, () => {}));
  } finally {
    team.stop();
  }
}

test.each(["hybrid", "crf", "svm", "hmm"])("%s on one thread reserves and shares nothing", async (name) => {
  const granted = host();
  expect((await trainOn(1, name)).tag(["the", "dog"])).toEqual(["DET", "NOUN"]);
  expect(new Set(granted.map((request) => JSON.stringify(request)))).toEqual(new Set(['{"initial":1}']));
});

test.each(["crf", "svm"])("%s on two threads shares as much as a phone grants", async (name) => {
  const alone = (await trainOn(1, name)).save();
  const granted = host(({ maximum }) => maximum > 5000);
  expect((await trainOn(2, name)).save()).toEqual(alone);
  expect(granted).toContainEqual({ initial: 1, maximum: 4096, shared: true });
});

test("a memory that cannot be made is a LimitError, and no fault of the model's", async () => {
  const { contents } = await trainOn(1, "hybrid");
  host(() => true);
  const limit = expect.objectContaining({ name: "LimitError", message: expect.stringMatching(/ulimit -v/) });
  expect(() => new Tagger(contents).tagText("The dog.")).toThrow(limit);
  expect(() => createArena(2)).toThrow(limit);
});

test("so is one that cannot grow", () => {
  host(({ maximum }) => maximum > 1024);
  expect(() => createArena(2).allocate(2 ** 27)).toThrow(expect.objectContaining({ name: "LimitError" }));
});
