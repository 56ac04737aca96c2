import type { Command } from "commander";
import type { Corpus } from "../corpus/corpus.ts";
import { readCorpus } from "../node/read-corpus.ts";

/** The values of the options that `addCorpusOptions` adds. */
export type CorpusFlags = object;

/** Adds the options that say how to read a corpus. */
export function addCorpusOptions(command: Command): Command {
  return command;
}

/** Reads files as one corpus, with notices on standard error. */
export function readCorpusArguments(paths: string[], _flags: CorpusFlags): Promise<Corpus> {
  return readCorpus(paths);
}
