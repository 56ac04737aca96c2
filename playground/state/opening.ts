/** Files are read and shown first. They change the work only when the user says so. */
import { batch, computed, signal } from "@preact/signals";
import { counted, plainly } from "../wording.ts";
import { drain } from "../work/feed.ts";
import { isTagged } from "../work/sentences.ts";
import { joinTagsets, undescribed } from "../work/tagset.ts";
import { NO_WORK, type Sentence, USUAL_TARGET, type Work } from "../work/work.ts";
import type { Reading, Settings } from "../worker/reading.ts";
import { chosenModel, facts, rank, withModel } from "./models.ts";
import { goTo, nextId, say, view, work } from "./store.ts";
import { endTraining, training } from "./training.ts";
import { change } from "./undo.ts";
import { Job } from "./workers.ts";

export interface Arrival {
  key: number;
  file: File;
  settings: Settings;
  /** Whether it is to be opened, which each reading settles anew. */
  isTaken: boolean;
  /** That of its fully tagged sentences. Only the user changes it. */
  status: "confirmed" | "open";
  /** Absent while it is being read. */
  reading?: Reading | { kind: "unread"; reason: string };
  sentences: Sentence[];
}

export const arrivals = signal<readonly Arrival[]>([]);
let reader: Job | undefined;
let turns: Promise<unknown> = Promise.resolve();
let lastKey = 0;

export function amend(key: number, patch: Partial<Arrival>): void {
  arrivals.value = arrivals.value.map((arrival) =>
    arrival.key === key ? { ...arrival, ...patch } : arrival,
  );
}

/** The column that the work corrects or, before that is settled, the one that the model tags. */
function likelyTarget(): string | null {
  const own = facts.value?.target;
  return work.value.target ?? (own === "XPOS" || own === "FEATS" ? own : null);
}

async function read(job: Job, { key, file }: Arrival, settings: Settings): Promise<Partial<Arrival>> {
  const context = { target: likelyTarget(), language: work.value.language };
  try {
    const reading = await job.ask<Reading>((worker) => worker.readFile(key, file, settings, context));
    const sentences = await job.ask(async (worker) => drain(await worker.sentencesRead(key)));
    const isUnfit = reading.kind === "refused" || (reading.kind === "text" && reading.doubt !== undefined);
    return { reading, sentences, isTaken: !isUnfit };
  } catch (error) {
    return { reading: { kind: "unread", reason: plainly(error) }, sentences: [] };
  }
}

export function readWith(arrival: Arrival, settings: Settings): void {
  if (!reader) {
    reader = new Job();
    // A model that will not open has been reported already, and text can be cut without it.
    turns = reader.ask((worker) => worker.useModel(chosenModel.value?.data)).catch(() => {});
  }
  const job = reader;
  amend(arrival.key, { settings, reading: undefined, isTaken: false });
  turns = turns.then(async () => {
    const result = await read(job, arrival, settings);
    if (arrivals.value.some((each) => each.settings === settings)) amend(arrival.key, result);
  });
}

export function receive(files: Iterable<File>, settings: Settings = {}): void {
  const added = Array.from(
    files,
    (file): Arrival => ({
      key: ++lastKey,
      file,
      settings,
      isTaken: false,
      status: "confirmed",
      sentences: [],
    }),
  );
  batch(() => {
    arrivals.value = [...arrivals.value, ...added];
    for (const arrival of added) readWith(arrival, { ...settings });
  });
}

export function dismiss(): void {
  reader?.stop();
  [reader, arrivals.value] = [undefined, []];
}

/** The files to open. Saved work comes first, since the others add to it. */
export const accepted = computed(() => {
  const taken = arrivals.value.filter(({ isTaken }) => isTaken);
  const isWork = ({ reading }: Arrival): number => Number(reading?.kind === "work");
  return taken.sort((first, second) => isWork(second) - isWork(first));
});

/** Why the files cannot be opened together, if they cannot. */
export const obstacle = computed(() => {
  const saved = accepted.value.flatMap(({ reading, sentences }) =>
    reading?.kind === "work" ? { ...reading.work, sentences } : [],
  );
  if (saved.length > 1) return "Only one file of saved work can be open. Leave out the others.";
  const { sentences, target } = saved[0] ?? work.value;
  const targets = new Set(
    accepted.value.flatMap(({ reading }) => (reading?.kind === "text" && reading.target) || []),
  );
  if (target && sentences.some(({ conllu }) => conllu)) targets.add(target);
  if (targets.size < 2) return undefined;
  return `The page corrects one column of CoNLL-U, but here are ${[...targets].join(" and ")}. Set “Column of tags” to the same for all.`;
});

function patchFor(old: Work, { file, reading, sentences, status }: Arrival): Partial<Work> {
  switch (reading?.kind) {
    case "work":
      return { ...reading.work, sentences };
    case "model":
      return withModel(old.models, { name: file.name, data: reading.data });
    case "tagset":
      return { tagset: joinTagsets(reading.tagset, old.tagset), language: reading.language ?? old.language };
    case "text": {
      const first = nextId(old.sentences);
      const added = sentences.map(
        (sentence, at): Sentence => ({
          ...sentence,
          id: first + at,
          status: isTagged(sentence.tokens) ? status : "open",
        }),
      );
      return {
        sentences: old.sentences.concat(added),
        tagset: joinTagsets(old.tagset, undescribed(reading.tags.toSorted())),
        target: reading.target ?? old.target ?? likelyTarget() ?? USUAL_TARGET,
      };
    }
    default:
      return {};
  }
}

/** Ends any training of work that is about to be replaced, and gives the words to say so. */
function leaveWork(): string {
  const notice = training.value ? " Training was stopped." : "";
  endTraining();
  return notice;
}

export function openAccepted(): void {
  const files = accepted.value;
  const isReplaced = files[0].reading?.kind === "work";
  const stopped = isReplaced ? leaveWork() : "";
  const patch: Partial<Work> = {};
  for (const arrival of files) Object.assign(patch, patchFor({ ...work.value, ...patch }, arrival));
  // Sentences that come along with saved work are new to its model.
  if (patch.edition !== undefined)
    for (const { sentences } of files.slice(1)) patch.edition += sentences.length;
  const names = files.length === 1 ? files[0].file.name : counted(files.length, "file");
  batch(() => {
    change(`opening ${names}`, patch);
    dismiss();
    if (patch.sentences) {
      view.value = "Correct";
      goTo(patch.place);
    }
    say(`Opened ${names}.${patch.chosen ? ` ${patch.chosen} now suggests the tags.` : ""}${stopped}`);
  });
  if (patch.sentences) void rank(!isReplaced);
}

/** Opened models stay, since they are no part of the corpus. */
export function startAfresh(): void {
  const stopped = leaveWork();
  const { models, chosen } = work.value;
  batch(() => {
    change("starting afresh", {
      ...NO_WORK,
      models,
      chosen: models.some(({ name }) => name === chosen) ? chosen : null,
    });
    goTo();
    view.value = "Correct";
    say(`Started afresh. Undo brings your work back, until you leave the page.${stopped}`);
  });
}
