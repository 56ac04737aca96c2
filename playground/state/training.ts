/** Training in the background, on the confirmed sentences alone. */
import { computed, effect, signal, untracked } from "@preact/signals";
import { proxy } from "comlink";
import { counted } from "../wording.ts";
import { feedOf } from "../work/feed.ts";
import { TRAINED_NAME, USUAL_TARGET } from "../work/work.ts";
import { chosenModel } from "./models.ts";
import { complain, confirmed, failure, say, update, work } from "./store.ts";
import { redos, undos } from "./undo.ts";
import { Job } from "./workers.ts";

/** It retrains by itself once a tenth of the corpus is new, or else this many sentences. */
const MOST_WAITING = 20;
const FAILED = "Training failed";

export const training = signal<{ stage: string; fraction: number } | undefined>(undefined);
let job: Job | undefined;

/** How many confirmed sentences have changed since the model was trained. */
export const untrained = computed(() => Math.abs(work.value.edition - (work.value.trained?.edition ?? 0)));

async function trainAndScore(own: Job): Promise<void> {
  const { family, target, language, edition, trained: earlier } = work.value;
  const recipe = { family, target: target ?? USUAL_TARGET, yaml: language?.yaml };
  const corpus = confirmed.value;
  const size = counted(corpus.length, "sentence");
  const progressOf = (stage: string): ((fraction: number) => void) => {
    training.value = { stage, fraction: 0 };
    return proxy((fraction: number) => {
      if (job === own && training.value?.stage === stage) training.value = { stage, fraction };
    });
  };

  const data = await own.ask((worker) =>
    worker.trainModel(feedOf(corpus), recipe, progressOf(`Learning from ${size}`)),
  );
  if (work.value.trained?.data !== earlier?.data)
    return say("A training was set aside, as your model was replaced meanwhile by undo or by another tab.");
  const rival = chosenModel.value?.name === TRAINED_NAME ? undefined : chosenModel.value;
  const verb = earlier ? "retrained" : "trained";
  const trained = { name: TRAINED_NAME, data, family, edition, sentences: corpus.length };
  update({ trained, chosen: rival?.name ?? TRAINED_NAME });
  const use = rival
    ? `${rival.name} still suggests the tags, until you choose yours.`
    : "It now suggests the tags.";
  say(`Your model was ${verb} on ${size}. ${use}`);

  const score = await own.ask((worker) =>
    worker.scoreFamily(feedOf(corpus), recipe, rival, progressOf("Measuring accuracy")),
  );
  if (!score) return;
  const others = work.value.scores.filter(
    (old) => old.family !== family || old.sentences !== score.sentences,
  );
  update({ scores: [...others, score] });
}

export async function train(): Promise<void> {
  if (job || confirmed.value.length === 0) return;
  const { edition } = work.value;
  if (failure.value?.startsWith(FAILED)) failure.value = undefined;
  job = new Job();
  await trainAndScore(job).catch(complain(FAILED));
  endTraining();
  if (work.value.edition !== edition) trainIfDue();
}

export function endTraining(): void {
  job?.stop();
  [job, training.value] = [undefined, undefined];
}

export function stopTraining(): void {
  endTraining();
  say("Training was stopped.");
}

function trainIfDue(): void {
  const enough = Math.min(MOST_WAITING, confirmed.value.length / 10);
  if (work.value.retrainsItself && untrained.value >= enough) void train();
}

export function startTraining(): void {
  trainIfDue();
  // Only what is done in this tab counts. Another tab trains on its own changes.
  let { edition } = work.value;
  effect(() => {
    const isOwn = undos.value.length + redos.value.length > 0;
    if (isOwn && edition !== work.value.edition) untracked(trainIfDue);
    edition = work.value.edition;
  });
  addEventListener("beforeunload", (event) => {
    if (job && !work.value.retrainsItself) event.preventDefault();
  });
}
