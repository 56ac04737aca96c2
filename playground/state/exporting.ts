import type { Remote } from "comlink";
import type { FormatName } from "tagloom";
import { feedOf } from "../work/feed.ts";
import { type Model, type Sentence, TRAINED_NAME, USUAL_TARGET } from "../work/work.ts";
import type { Services } from "../worker/main.ts";
import { filed } from "./saving.ts";
import { complain, say, work } from "./store.ts";
import { Job } from "./workers.ts";

/** Any other format's name is its extension. */
const EXTENSIONS = new Map([
  ["inline", "txt"],
  ["columns", "tsv"],
  ["vertical", "vrt"],
]);
/** Long enough for a browser to ask where the file should go. */
const LINK_MILLISECONDS = 600_000;

export const PACK_FILE = "language.yaml";

export function download(name: string, contents: Blob): void {
  const link = document.createElement("a");
  // With no type, some browsers would add ".txt" to the name.
  link.href = URL.createObjectURL(contents.slice(0, contents.size, "application/octet-stream"));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_MILLISECONDS);
  say(`Sent ${name} to your downloads.`);
}

async function write(name: string, make: (worker: Remote<Services>) => Promise<Blob>): Promise<boolean> {
  say(`Writing ${name}…`);
  const contents = await new Job().finish(make).catch(complain(`${name} could not be written`));
  if (contents) download(name, contents);
  return contents !== undefined;
}

/** `model` tags the words that no person has. */
export function exportSentences(
  stem: string,
  sentences: readonly Sentence[],
  format: FormatName,
  model?: Model,
): void {
  void write(`${stem}.${EXTENSIONS.get(format) ?? format}`, async (worker) => {
    await worker.useModel(model?.data);
    return worker.writeSentences(feedOf(sentences), format, work.value.target ?? USUAL_TARGET);
  });
}

export function exportModel({ name, data }: Model): void {
  const stem = name === TRAINED_NAME ? "my" : name.replace(/\.tagloom(\.gz)?$/, "");
  void write(`${stem}.tagloom`, (worker) => worker.writeModel(data));
}

export async function saveWork(): Promise<void> {
  const whole = work.value;
  const { sentences, ...rest } = whole;
  if (await write("tagloom-work.json", (worker) => worker.writeWork(rest, feedOf(sentences))))
    filed.value = whole;
}
