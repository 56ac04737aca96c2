/** The script of every worker thread: the jobs that a Thread can be asked to run. */
import { hostJobs } from "#jobs";
import { ownerPort } from "#platform";
import { assist } from "./runtime/crew.ts";
import { serve } from "./runtime/thread.ts";

const trainers = (): Promise<typeof import("./taggers/fitting/training-job.ts")> =>
  import("./taggers/fitting/training-job.ts");

serve(ownerPort(), {
  ...hostJobs,
  async prepare() {
    await trainers();
    return () => {};
  },
  assist: async () => assist,
  train: async () => (await trainers()).trainInWorker,
  jackknife: async () => (await trainers()).describeFoldsInWorker,
  async descend() {
    const { descendRuns } = await import("./training/margin.ts");
    return (request) => descendRuns(request);
  },
  embed: async () => (await import("./formats/resources/embedding-job.ts")).embedInWorker,
  tag: async () => (await import("./formats/streaming/workers.ts")).tagInWorker,
  trial: async () => (await import("./evaluation/trial-job.ts")).runTrial,
});
