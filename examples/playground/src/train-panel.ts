import { evaluate, type Progress, parseCorpus, type Tagger, train } from "tagloom";
import { byId, count, element, say } from "./dom.ts";
import { drawEvaluation } from "./evaluation-view.ts";
import { holdOut, type Sentence, sampleSentences, sentencesOf, textOf } from "./sentences.ts";

interface Source {
  name: string;
  read(): Promise<Sentence[]>;
}

type OnTrained = (tagger: Tagger, example: string) => void;

const picker = byId<HTMLInputElement>("corpus");
const button = byId<HTMLButtonElement>("train");
const download = byId<HTMLAnchorElement>("download");
const running = byId("running");
const status = byId("train-status");
const notices = byId("notices");
const results = byId("evaluation");

function notify(message: string): void {
  notices.append(element("li", "", message));
}

function sourceOf(file: File): Source {
  return {
    name: file.name,
    async read() {
      const bytes = new Uint8Array(await file.arrayBuffer());
      return sentencesOf(parseCorpus(bytes, { file: file.name, onNotice: notify }));
    },
  };
}

const SAMPLE: Source = {
  name: "sample",
  read() {
    notify("The sample is a short story, labelled by the English model. Real corpora are far larger.");
    return sampleSentences();
  },
};

function showProgress({ stage, fraction, passes, objective }: Progress): void {
  byId<HTMLProgressElement>("progress").value = fraction;
  const parts = [stage, passes && `pass ${passes}`, objective && `objective ${objective.toFixed(1)}`];
  say(byId("stage"), parts.filter(Boolean).join(" · "));
}

function offerDownload(tagger: Tagger, name: string): void {
  const file = new Blob([tagger.save() as Uint8Array<ArrayBuffer>]);
  URL.revokeObjectURL(download.href);
  download.href = URL.createObjectURL(file);
  download.download = `${name.replace(/\.[^.]*$/, "")}.tagloom`;
  download.textContent = `Download the model (${count(Math.ceil(file.size / 1000))} KB)`;
  download.hidden = false;
}

async function trainOn({ name, read }: Source, signal: AbortSignal, onTrained: OnTrained): Promise<void> {
  notices.replaceChildren();
  showProgress({ stage: "reading", fraction: 0 });
  say(status, `Training on ${name}…`);
  const sentences = await read();
  const isTested = byId<HTMLInputElement>("hold-out").checked;
  const { training, test } = isTested ? holdOut(sentences) : { training: sentences, test: [] };
  const start = performance.now();
  const tagger = await train(training, {
    tagger: byId<HTMLSelectElement>("family").value,
    onProgress: showProgress,
    signal,
  });
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const size = `${count(training.length)} sentences with ${tagger.labels.length} tags`;
  say(status, `Trained on ${name}, ${size}, in ${seconds} s. Try the model above.`);
  if (isTested && test.length === 0) notify("Testing needs at least ten different sentences.");
  results.replaceChildren(...(test.length > 0 ? drawEvaluation(evaluate(tagger, test)) : []));
  offerDownload(tagger, name);
  onTrained(tagger, textOf(test[0] ?? training[0]));
}

function acceptDrops(receive: (file: File) => void): void {
  const zone = byId("drop");
  // A file dropped beside the zone would otherwise replace the page, and the model with it.
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("hovered", type === "dragover");
      if (type === "drop") receive(event.dataTransfer.files[0]);
    });
  }
}

export function startTrainPanel(onTrained: OnTrained): void {
  let latest = SAMPLE;
  let run: AbortController | undefined;

  async function start(source: Source): Promise<void> {
    run?.abort();
    const own = new AbortController();
    [latest, run] = [source, own];
    Object.assign(button, { disabled: false, textContent: "Stop" });
    running.hidden = false;
    await trainOn(source, own.signal, onTrained).catch((error) => {
      if (run === own) say(status, own.signal.aborted ? "Stopped." : error);
    });
    if (run !== own) return;
    run = undefined;
    button.textContent = "Train again";
    running.hidden = true;
  }

  acceptDrops((file) => start(sourceOf(file)));
  picker.addEventListener("change", () => {
    if (picker.files?.length) void start(sourceOf(picker.files[0]));
    // So that choosing the same file again, once corrected, is a change.
    picker.value = "";
  });
  byId("sample").addEventListener("click", () => start(SAMPLE));
  button.addEventListener("click", () => (run ? run.abort() : start(latest)));
}
