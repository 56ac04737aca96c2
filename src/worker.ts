/** The script of every worker thread: the jobs that a Thread can be asked to run. */
import { ownerPort } from "#platform";
import { serve } from "./threads/thread.ts";
import { assist } from "./wasm/team.ts";

serve(ownerPort(), {
  prepare: async () => () => {},
  assist: async () => assist,
  train: async () => (await import("./taggers/training-job.ts")).trainInWorker,
  tag: async () => (await import("./streaming/tagging-job.ts")).tagInWorker,
  trial: async () => (await import("./evaluation/trial-job.ts")).runTrial,
});
