import { computed, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { modelInUse } from "../state/models.ts";
import { receive } from "../state/opening.ts";
import { complain, update, work } from "../state/store.ts";
import { adviser } from "../state/workers.ts";
import { counted } from "../wording.ts";
import { directionOf } from "../work/sentences.ts";
import type { TypedText } from "../worker/model.ts";
import { Button } from "./controls.tsx";
import { ForeignHint, GlossedLine } from "./glosses.tsx";

const text = computed(() => work.value.typed);

export function TypeView(): JSX.Element {
  const tagged = useSignal<TypedText | undefined>(undefined);
  useSignalEffect(() => {
    const [typed, model] = [text.value, modelInUse.value];
    void adviser
      .ask((worker) => worker.tagTyped(typed))
      .catch(complain("The text could not be tagged"))
      .then((result) => {
        if (typed === text.value && model === modelInUse.value) tagged.value = result;
      });
  });
  const { sentences = [], furtherTokens = 0, isForeign = false } = tagged.value ?? {};
  const add = (): void => receive([new File([text.value], "Typed text")], { format: "text" });
  return (
    <section class="card">
      <h2>
        <label for="typed">Type or paste text</label>
      </h2>
      <textarea
        id="typed"
        class="large"
        rows={4}
        dir={sentences.length > 0 ? directionOf(sentences[0].tokens) : "auto"}
        spellcheck={false}
        autocapitalize="off"
        value={text.value}
        onInput={({ currentTarget }) => update({ typed: currentTarget.value })}
      />
      <div class="row">
        <Button isPrimary isOff={text.value.trim() === ""} onClick={add}>
          Add to my sentences…
        </Button>
        {!modelInUse.value && <p class="note">Choose a model above to see it tagged.</p>}
      </div>
      {isForeign && <ForeignHint model={modelInUse.value?.name} />}
      <div id="tagged">
        {sentences.map((sentence, at) => (
          <GlossedLine key={at} {...sentence} />
        ))}
      </div>
      {furtherTokens > 0 && (
        <p class="note">
          {counted(furtherTokens, "more word")} follow. Add the text to your sentences to see and export it
          all.
        </p>
      )}
    </section>
  );
}
