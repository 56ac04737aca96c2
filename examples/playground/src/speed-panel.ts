import type { Speed, Tagger } from "tagloom";
import { byId, count, figures, say } from "./dom.ts";

function measureInWorker(tagger: Tagger): Promise<Speed> {
  const worker = new Worker(new URL("./speed-worker.ts", import.meta.url), { type: "module" });
  return new Promise<Speed>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) =>
      reject(new Error(message ?? "the measuring script could not be loaded"));
    worker.postMessage(tagger.save());
  }).finally(() => worker.terminate());
}

const millions = (rate: number): string => `${(rate / 1e6).toFixed(2)} M`;

export function startSpeedPanel(chosenTagger: () => Promise<Tagger>): void {
  const button = byId("measure");
  const status = byId("speed-status");
  button.addEventListener("click", async () => {
    // Unlike `disabled`, this keeps the keyboard's focus.
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    say(status, "Measuring…");
    try {
      const speed = await measureInWorker(await chosenTagger());
      byId("speed").replaceChildren(
        figures([
          ["the decoder alone", millions(speed.decode)],
          ["from strings, in bulk", millions(speed.tagAll)],
          ["a sentence at a time", millions(speed.tag)],
          ["first pass, all words new", millions(speed.first)],
        ]),
      );
      say(
        status,
        `Tokens a second on one thread, over ${count(speed.tokens)} tokens drawn from the model's vocabulary.`,
      );
    } catch (error) {
      say(status, error);
    }
    button.ariaDisabled = null;
  });
}
