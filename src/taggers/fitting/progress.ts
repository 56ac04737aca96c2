import type { Progress } from "./trainer.ts";

type Report = (progress: Progress) => void;

/** Passes on the progress of one part of a run, from 0 to 1, as running from `start` to `end`. */
export function during(report: Report | undefined, start: number, end: number): Report {
  return (progress) => report?.({ ...progress, fraction: start + (end - start) * progress.fraction });
}
