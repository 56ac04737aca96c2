import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { catalogue } from "../state/catalogue.ts";
import { complain, say, work } from "../state/store.ts";
import { change } from "../state/undo.ts";
import { adviser } from "../state/workers.ts";
import { counted } from "../wording.ts";
import { formatTagset, joinTagsets, parseTagset } from "../work/tagset.ts";
import { Button, Choice } from "./controls.tsx";

function edit(text: string): void {
  const tagset = parseTagset(text);
  change("editing the tagset", { tagset });
  say(`The tagset has ${counted(tagset.length, "tag")}.`);
}

async function takePack(code: string): Promise<void> {
  const { tagset, language } = await adviser.ask((worker) => worker.shippedTagset(code));
  change("taking a language pack", { tagset: joinTagsets(tagset, work.value.tagset), language });
  say(`Added the ${counted(tagset.length, "tag")} of ${language?.name}.`);
}

function Pack(): JSX.Element {
  const code = useSignal("en");
  const { language } = work.value;
  return (
    <section class="card">
      <h2>Language pack</h2>
      <p>
        A pack has a tagset, and says how the language's text is cut into words. Some also know its roots and
        affixes, which helps a small corpus. You can open one of your own as a .yaml file.
      </p>
      <div class="row">
        <Choice
          label="Language"
          value={code.value}
          options={catalogue.languages.map((each) => [each.code, each.name])}
          onChange={(chosen) => {
            code.value = chosen;
          }}
        />
        <Button onClick={() => takePack(code.value).catch(complain("The pack could not be opened"))}>
          Use this pack
        </Button>
      </div>
      {language && (
        <div class="row">
          <p>Your model is trained with the pack for {language.name}.</p>
          <Button onClick={() => change("dropping the language pack", { language: null })}>
            Keep only its tags
          </Button>
        </div>
      )}
    </section>
  );
}

export function TagsetView(): JSX.Element {
  const draft = useSignal<string | undefined>(undefined);
  function keep(): void {
    if (draft.value !== undefined) edit(draft.value);
    draft.value = undefined;
  }
  // Closing the page does not blur the box, and so would lose the draft.
  useLayoutEffect(() => {
    const warn = (event: Event): void => {
      if (draft.value !== undefined) event.preventDefault();
    };
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, []);
  return (
    <div class="halves">
      <section class="card">
        <h2>
          <label for="tagset">Your tagset</label>
        </h2>
        <p id="tagset-help">
          Write a tag on each line, then a space and its description. You can paste two columns from a
          spreadsheet. The model's own tags are offered too, and no change here alters a sentence.
        </p>
        <textarea
          id="tagset"
          rows={16}
          aria-describedby="tagset-help"
          placeholder={"N noun\nV verb\nPP postposition"}
          spellcheck={false}
          autocapitalize="off"
          value={draft.value ?? formatTagset(work.value.tagset)}
          onInput={({ currentTarget }) => {
            draft.value = currentTarget.value;
          }}
          onBlur={keep}
        />
        <div class="row">
          <Button isPrimary onClick={keep}>
            Keep the tagset
          </Button>
        </div>
      </section>
      <Pack />
    </div>
  );
}
