import type { JSX } from "preact";
import sample from "../sample.txt";
import { isForeign } from "../state/models.ts";
import { receive } from "../state/opening.ts";
import { confirmed, current, sentences, update, view, work } from "../state/store.ts";
import { counted } from "../wording.ts";
import { Button, OpenButton } from "./controls.tsx";
import { Editor } from "./editor.tsx";
import { ForeignHint } from "./glosses.tsx";
import { SentenceList } from "./sentence-list.tsx";

function trySample(): void {
  update({ chosen: "English" });
  receive([new File([sample], "A short story")], { format: "text" });
}

function Welcome(): JSX.Element {
  const show = (name: typeof view.value) => (): void => {
    view.value = name;
  };
  return (
    <section class="card welcome">
      <h2>Build a tagger by correcting it</h2>
      <ol class="steps">
        <li>
          <strong>Open</strong> some text, a tagged corpus or a model. A list of tags is enough to start from.
        </li>
        <li>
          <strong>Correct</strong> the suggested tags. The least certain sentences come first, and a model
          learns from each one that you confirm.
        </li>
        <li>
          <strong>Export</strong> your corpus, the tagged text and the model.
        </li>
      </ol>
      <div class="row">
        <OpenButton isPrimary>Open files…</OpenButton>
        <Button onClick={show("Type")}>Type or paste text</Button>
        <Button onClick={show("Tagset")}>Start from a tagset</Button>
        <Button onClick={trySample}>Try an English sample</Button>
      </div>
      <p class="note">
        You can also drop files here. The page works offline, and nothing leaves this device.
      </p>
    </section>
  );
}

function Finished(): JSX.Element {
  return (
    <section class="card welcome">
      <h2>Nothing is left to check</h2>
      <p>
        You have {counted(confirmed.value.length, "confirmed sentence")}. Open more text, or choose a sentence
        from the list to look at it again.
      </p>
      <div class="row">
        <OpenButton isPrimary>Open more text…</OpenButton>
      </div>
    </section>
  );
}

export function CorrectView(): JSX.Element {
  if (sentences.value.length === 0) return <Welcome />;
  return (
    <>
      {isForeign.value && <ForeignHint model={work.value.chosen ?? undefined} />}
      <div class="desk">
        {current.value ? <Editor sentence={current.value} /> : <Finished />}
        <SentenceList />
      </div>
    </>
  );
}
