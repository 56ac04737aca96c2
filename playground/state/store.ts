/** What the page shows: the work, the user's place in it, and the latest news. */
import { batch, computed, signal } from "@preact/signals";
import { plainly } from "../wording.ts";
import { NO_WORK, type Sentence, type Status, type Work } from "../work/work.ts";

export const VIEWS = ["Correct", "Type", "Tagset", "Model", "Export"] as const;

export const work = signal(NO_WORK);
export const view = signal<(typeof VIEWS)[number]>("Correct");
/** The latest thing that happened. */
export const news = signal("");
/** The latest failure or loss, which stays in view while other things happen. */
export const failure = signal<string | undefined>(undefined);

export function say(text: string): void {
  news.value = text;
}

/** Reports what went wrong in an attempt, such as "Training failed". */
export function complain(attempt: string): (error: unknown) => undefined {
  return (error) => {
    failure.value = `${attempt}. ${plainly(error)}`;
    say("");
  };
}

export const sentences = computed(() => work.value.sentences);
const withStatus = (wanted: Status): Sentence[] => sentences.value.filter(({ status }) => status === wanted);
export const confirmed = computed(() => withStatus("confirmed"));
export const skipped = computed(() => withStatus("skipped"));
export const unchecked = computed(() => withStatus("open"));

/** Ids, least certain first. */
export const ranking = signal<readonly number[]>([]);
export const isInTextOrder = signal(false);

/** The sentences to check, in the order in which they come up. Those without a rank come last. */
export const queue = computed(() => {
  if (isInTextOrder.value) return unchecked.value;
  const left = new Map<number, Sentence>();
  for (const sentence of unchecked.value) left.set(sentence.id, sentence);
  const ranked: Sentence[] = [];
  for (const id of ranking.value) {
    const sentence = left.get(id);
    if (sentence) ranked.push(sentence);
    left.delete(id);
  }
  return [...ranked, ...left.values()];
});

export const currentId = signal<number | null>(null);
const wantedToken = signal(0);
export const currentIndex = computed(() => {
  const wanted = currentId.value;
  return sentences.value.findIndex(({ id }) => id === wanted);
});
export const current = computed((): Sentence | undefined => sentences.value[currentIndex.value]);
export const selected = computed(() =>
  Math.max(0, Math.min(wantedToken.value, (current.value?.tokens.length ?? 0) - 1)),
);

export function select(token: number): void {
  wantedToken.value = token;
}

/** Shows a sentence or, if there is no such, the first to check. */
export function goTo(id?: number | null, token = 0): void {
  batch(() => {
    currentId.value = id ?? null;
    if (!current.value) currentId.value = queue.value[0]?.id ?? null;
    select(token);
  });
}

export function nextId(all: readonly Sentence[]): number {
  return all.reduce((most, { id }) => Math.max(most, id), 0) + 1;
}

/** How many confirmed sentences are added, changed or taken away. */
function countChanges(before: readonly Sentence[], after: readonly Sentence[]): number {
  // An edit is in one place, so only what lies between the common ends need be compared.
  let [start, end] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  return Math.max(before.length, after.length) - start - end;
}

/** Changes the work without a step to undo. */
export function update(patch: Partial<Work>): void {
  batch(() => {
    const before = confirmed.value;
    work.value = { ...work.value, ...patch };
    const changes = "edition" in patch ? 0 : countChanges(before, confirmed.value);
    if (changes > 0) work.value = { ...work.value, edition: work.value.edition + changes };
  });
}
