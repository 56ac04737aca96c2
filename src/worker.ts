/** The script of every worker thread: the jobs that a Thread can be asked to run. */
import { ownerPort } from "#platform";
import { assist } from "./runtime/team.ts";
import { serve } from "./runtime/thread.ts";

serve(ownerPort(), {
  prepare: async () => () => {},
  assist: async () => assist,
  train: async () => (await import("./taggers/training-job.ts")).trainInWorker,
  tag: async () => (await import("./formats/streaming/tagging-job.ts")).tagInWorker,
  trial: async () => (await import("./evaluation/trial-job.ts")).runTrial,
});
