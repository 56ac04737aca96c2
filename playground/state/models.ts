/** The models on offer, and what the chosen one says of the sentences. */
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { feedOf } from "../work/feed.ts";
import { joinTagsets } from "../work/tagset.ts";
import { type Model, NO_WORK, type Sentence, TRAINED_NAME } from "../work/work.ts";
import type { ModelFacts, Suggestion } from "../worker/model.ts";
import { catalogue } from "./catalogue.ts";
import {
  complain,
  current,
  currentId,
  goTo,
  ranking,
  selected,
  unchecked,
  update,
  view,
  work,
} from "./store.ts";
import { adviser, Job } from "./workers.ts";

export const models = computed(() => {
  const { trained, models } = work.value;
  return [...(trained ? [trained] : []), ...models, ...catalogue.models];
});
export const chosenModel = computed(() => models.value.find(({ name }) => name === work.value.chosen));

/** The model that the adviser was last given, and what it has found that to be. */
export const modelInUse = signal<Model | undefined>(undefined);
export const facts = signal<ModelFacts | undefined>(undefined);

const ownTagset = computed(() => work.value.tagset);
export const tagset = computed(() => joinTagsets(ownTagset.value, facts.value?.tagset ?? []));

/** A list with the model in it, under a name of its own. No model ever takes another's place. */
export function withModel(
  list: readonly Model[],
  { name, data }: Model,
): { models: Model[]; chosen: string } {
  const same = list.find((model) => model.data === data);
  if (same) return { models: [...list], chosen: same.name };
  const taken = [TRAINED_NAME, ...[...list, ...catalogue.models].map((model) => model.name)];
  let chosen = name;
  for (let copy = 2; taken.includes(chosen); copy++) chosen = `${name} (${copy})`;
  return { models: [...list, { name: chosen, data }], chosen };
}

export const advice = signal<(Suggestion & { sentence: Sentence; token: number }) | undefined>(undefined);

/** Brings `advice` up to date with the sentence and token at hand. */
export async function advise(): Promise<void> {
  const [sentence, token] = [current.value, selected.value];
  if (!sentence) return;
  const suggestion = await adviser
    .ask((worker) => worker.suggest(sentence.tokens, token))
    .catch(complain("The model could not tag this sentence"));
  advice.value = { guesses: [], choices: [], ...suggestion, sentence, token };
}

export const isRanking = signal(false);
export const isForeign = signal(false);
let ranker: Job | undefined;
/** The user's keys and clicks so far. */
let inputCount = 0;

/** Puts the least certain sentences first. With `moves` it shows the first, unless the user has got to work. */
export async function rank(moves = false): Promise<void> {
  ranker?.stop();
  const model = chosenModel.value;
  const inputsBefore = inputCount;
  isRanking.value = model !== undefined && unchecked.value.length > 0;
  if (!isRanking.value) {
    [ranking.value, isForeign.value] = [[], false];
    return;
  }
  ranker = new Job();
  const result = await ranker
    .finish(async (worker) => {
      await worker.useModel(model?.data);
      return worker.rank(feedOf(unchecked.value));
    })
    .catch(complain("The sentences could not be put in order"));
  batch(() => {
    const ids = result?.ids ?? [];
    // Even a tag that is half typed is meant for the sentence at hand.
    const mayMove = moves && ids.length > 0 && inputCount === inputsBefore;
    const first = mayMove ? ids[0] : currentId.value;
    ranking.value = first === null || ids.length === 0 ? ids : [first, ...ids];
    [isRanking.value, isForeign.value] = [false, result?.isForeign ?? false];
    if (mayMove) goTo(first);
  });
}

/** The model that the page was made for joins the work, so as to be saved with it. It displaces no choice. */
function takeUpCarriedModel(): void {
  const { given } = catalogue;
  if (typeof given === "string" && work.value === NO_WORK) update({ chosen: given });
  if (typeof given !== "object" || work.value.models.some(({ data }) => data === given.data)) return;
  const added = withModel(work.value.models, given);
  update({ ...added, chosen: work.value.chosen ?? added.chosen });
}

/** The adviser is told first, so whatever reacts to `modelInUse` asks the right model. */
function putToUse(model: Model | undefined): void {
  if (model === modelInUse.value) return;
  void adviser
    .ask((worker) => worker.useModel(model?.data))
    .catch(complain(`${model?.name} could not be opened`))
    .then((found) => {
      if (model === modelInUse.value) facts.value = found;
    });
  modelInUse.value = model;
}

export function startModels(): void {
  takeUpCarriedModel();
  for (const event of ["keydown", "click"]) addEventListener(event, () => inputCount++, { capture: true });

  // A retrained model waits for the next sentence. Tags that the user has read must not change unseen.
  let lastId: number | null = null;
  effect(() => {
    const [model, id, isCorrecting] = [chosenModel.value, currentId.value, view.value === "Correct"];
    if (!isCorrecting || id === null || id !== lastId || model?.name !== modelInUse.peek()?.name)
      untracked(() => putToUse(model));
    lastId = id;
  });
  effect(() => {
    void modelInUse.value;
    void advise();
  });
  const chosenData = computed(() => chosenModel.value?.data);
  effect(() => {
    void chosenData.value;
    untracked(rank);
  });
}
