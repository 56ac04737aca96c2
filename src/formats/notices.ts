import { locate, type Place } from "../errors.ts";

export type Notify = (reason: string, place: Place) => void;

/** Passes on each notice once, with the first place that it is about, so that a folder does not bury the rest. */
export function withoutRepeats(listener?: (message: string) => void): Notify {
  const said = new Set<string>();
  return (reason, place) => {
    if (!said.has(reason)) listener?.(locate(reason, place));
    said.add(reason);
  };
}
