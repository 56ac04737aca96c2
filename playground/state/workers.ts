import { type Remote, wrap } from "comlink";
import type { Services } from "../worker/main.ts";

/** Data that the page's file carries. */
export function embedded<Data>(id: string): Data {
  return JSON.parse(document.getElementById(id)?.textContent ?? "");
}

const address = URL.createObjectURL(new Blob([embedded<string>("worker")], { type: "text/javascript" }));

/** A worker of its own for something slow, which can then be stopped. */
export class Job {
  readonly #worker = new Worker(address);
  readonly #services = wrap<Services>(this.#worker);
  /** A worker that dies would otherwise leave its callers waiting. */
  readonly #death = new Promise<never>((_, reject) => {
    this.#worker.onerror = () =>
      reject(new Error("the browser stopped the task, perhaps for lack of memory"));
  });

  /** It never settles once the job is stopped. */
  ask<Result>(question: (services: Remote<Services>) => Promise<Result>): Promise<Result> {
    return Promise.race([question(this.#services), this.#death]);
  }

  /** Asks one thing, and stops. */
  finish<Result>(question: (services: Remote<Services>) => Promise<Result>): Promise<Result> {
    return this.ask(question).finally(() => this.stop());
  }

  stop(): void {
    this.#worker.terminate();
  }
}

/** It holds the model in use, and is given only what it can answer at once. */
export const adviser: Job = new Job();
