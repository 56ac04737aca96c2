import { load, type TaggedToken, type Tagger } from "tagloom";
import { byId, count, element, say } from "./dom.ts";

/** Drawing the tokens costs far more than tagging them. */
const MOST_CHARACTERS = 10_000;
const DOUBTFUL_BELOW = 0.8;

const choice = byId<HTMLSelectElement>("model");
const text = byId<HTMLTextAreaElement>("text");
const output = byId("tagged");
const status = byId("tag-status");

const taggers = new Map<string, Promise<Tagger>>();
const examples = new Map([
  ["en", "Time flies like an arrow. Dr. Rao can't book a room, so she reads a book."],
  ["hi", "बच्चे शाम को नदी के किनारे खेल रहे थे। कल हम दिल्ली जाएँगे।"],
]);
let isEdited = false;

export function chosenTagger(): Promise<Tagger> {
  const name = choice.value;
  const tagger = taggers.get(name) ?? load(name);
  taggers.set(name, tagger);
  tagger.catch(() => taggers.delete(name));
  return tagger;
}

function drawToken(token: TaggedToken & { confidence?: number }, labels: readonly string[]): HTMLElement {
  const { text, tag, confidence } = token;
  const chip = element("span", "token", element("bdi", "word", text), " ", element("span", "tag", tag), " ");
  // Steps of the golden angle keep any number of hues apart.
  chip.style.setProperty("--hue", String(labels.indexOf(tag) * 137.5));
  if (confidence !== undefined) {
    chip.append(element("span", "confidence", `${Math.floor(100 * confidence)}% `));
    chip.classList.toggle("doubtful", confidence < DOUBTFUL_BELOW);
  }
  return chip;
}

async function refresh(): Promise<void> {
  const name = choice.value;
  if (!isEdited) text.value = examples.get(name) ?? "";
  if (!taggers.has(name)) say(status, "Loading the model…");
  try {
    const tagger = await chosenTagger();
    if (name !== choice.value) return;
    const confidence = ["crf", "hybrid", "hmm"].includes(tagger.kind);
    const sentences = tagger.tagText(text.value.slice(0, MOST_CHARACTERS), { confidence });
    const rows = sentences.map((tokens) => {
      const row = element("p", "sentence");
      row.append(...tokens.map((token) => drawToken(token, tagger.labels)));
      return row;
    });
    output.replaceChildren(...rows);
    output.dir = getComputedStyle(text).direction;
    const notes = [
      text.value.length > MOST_CHARACTERS
        ? `Only the first ${count(MOST_CHARACTERS)} characters are shown.`
        : "",
      confidence
        ? `Under each tag is its probability; a dashed outline marks those below ${100 * DOUBTFUL_BELOW}%.`
        : `The ${tagger.kind} tagger gives no probabilities.`,
      tagger.contents.credit ?? "",
    ];
    say(status, notes.join(" ").trim());
  } catch (error) {
    output.replaceChildren();
    say(status, error);
  }
}

/** Offers a newly trained model, and switches to it. */
export function adoptModel(tagger: Tagger, example: string): void {
  taggers.set("trained", Promise.resolve(tagger));
  examples.set("trained", example);
  const option = choice.options[choice.options.length - 1];
  Object.assign(option, { disabled: false, selected: true, text: `Yours (${tagger.kind})` });
  void refresh();
}

export function startTagPanel(): void {
  choice.addEventListener("change", refresh);
  text.addEventListener("input", () => {
    isEdited = true;
    void refresh();
  });
  void refresh();
}
