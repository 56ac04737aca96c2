import { batch, signal } from "@preact/signals";
import type { Work } from "../work/work.ts";
import { currentId, goTo, say, selected, update, work } from "./store.ts";

const MOST_UNDOS = 200;

interface Step {
  /** What was done, as in "tagging “bank” as NOUN". */
  name: string;
  patch: Partial<Work>;
  id: number | null;
  token: number;
}

export const undos = signal<readonly Step[]>([]);
export const redos = signal<readonly Step[]>([]);

/** The step that would take a patch back. */
function inverseOf(name: string, patch: Partial<Work>): Step {
  const old = Object.entries(work.value).filter(([field]) => field in patch);
  return { name, patch: Object.fromEntries(old), id: currentId.value, token: selected.value };
}

/** Changes the work as one step of undo. */
export function change(name: string, patch: Partial<Work>): void {
  batch(() => {
    undos.value = [...undos.value.slice(1 - MOST_UNDOS), inverseOf(name, patch)];
    redos.value = [];
    update(patch);
  });
}

function replay(from: typeof undos, to: typeof undos, verb: string): void {
  const step = from.value.at(-1);
  if (!step) return;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, inverseOf(step.name, step.patch)];
    update(step.patch);
    goTo(step.id, step.token);
    say(`${verb} ${step.name}.`);
  });
}

export const undo = (): void => replay(undos, redos, "Undid");
export const redo = (): void => replay(redos, undos, "Redid");
