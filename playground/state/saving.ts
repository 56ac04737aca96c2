/** Keeps the browser's copy of the work up to date, and this tab in step with others. */
import { batch, computed, effect, signal } from "@preact/signals";
import { WorkStorage } from "../work/storage.ts";
import type { Work } from "../work/work.ts";
import { currentId, goTo, say, selected, work } from "./store.ts";
import { change, redos, undos } from "./undo.ts";

/** Some browsers give all local files one storage, and each copy of the page should have its own work. */
const NAME = `tagloom playground ${location.pathname}`;

const storage = new WorkStorage(NAME);
const tabs = new BroadcastChannel(NAME);
const kept = signal(storage.kept);
/** The work as it was last saved to a file. */
export const filed = signal<Work | undefined>(undefined);
export const trouble = signal<"unavailable" | "full" | "conflict" | undefined>(undefined);
export const isKept = computed(() => work.value === kept.value);

let turns: Promise<void> = Promise.resolve();

/** Reads and writes take turns. */
function inTurn(task: () => Promise<void>): Promise<void> {
  turns = turns.then(task).catch((error) => {
    trouble.value = error?.name === "QuotaExceededError" ? "full" : "unavailable";
  });
  return turns;
}

async function write(): Promise<void> {
  if (isKept.value) return;
  const isWritten = await storage.write(work.value);
  kept.value = storage.kept;
  trouble.value = isWritten ? undefined : "conflict";
  if (isWritten) tabs.postMessage("written");
}

/** Takes up what another tab wrote, unless that would cost a change made here. */
function follow(): Promise<void> {
  return storage.read((theirs) => {
    if (!isKept.value) return false;
    batch(() => {
      [work.value, kept.value, undos.value, redos.value] = [theirs, theirs, [], []];
      goTo(currentId.value ?? theirs.place, selected.value);
    });
    return true;
  });
}

/** Ends a conflict. This tab's work can be had back by undo. */
export function takeOtherTabsWork(): Promise<void> {
  return inTurn(() =>
    storage.read((theirs) => {
      batch(() => {
        change("taking up the other tab's work", theirs);
        [kept.value, trouble.value] = [work.value, undefined];
        goTo(theirs.place);
        say("This tab now has the other tab's work.");
      });
      return true;
    }),
  );
}

export async function startSaving(): Promise<void> {
  await inTurn(follow);
  effect(() => {
    if (work.value !== kept.peek()) void inTurn(write);
  });
  const catchUp = (): void => {
    if (!document.hidden) void inTurn(follow);
  };
  tabs.onmessage = catchUp;
  for (const event of ["visibilitychange", "pageshow"]) addEventListener(event, catchUp);
  addEventListener("beforeunload", (event) => {
    if (!isKept.value && work.value !== filed.value) event.preventDefault();
  });
}
