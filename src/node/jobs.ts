/** The jobs that only Node's workers can run, reached as `#jobs`. */
import type { Job } from "../runtime/thread.ts";

export const hostJobs: Record<string, () => Promise<Job>> = {
  tagFolder: async () => (await import("./folder-share.ts")).tagShareInWorker,
};
