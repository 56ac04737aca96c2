import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { FormatName } from "tagloom";
import { catalogue } from "../state/catalogue.ts";
import { download, exportModel, exportSentences, PACK_FILE, saveWork } from "../state/exporting.ts";
import { chosenModel } from "../state/models.ts";
import { startAfresh } from "../state/opening.ts";
import { confirmed, sentences, work } from "../state/store.ts";
import { training } from "../state/training.ts";
import { counted, formatName } from "../wording.ts";
import { NO_WORK, USUAL_TARGET } from "../work/work.ts";
import { Button, Choice, Dialog } from "./controls.tsx";
import { Freshness } from "./model-view.tsx";

const format = signal<FormatName>("conllu");

function Sentences(): JSX.Element {
  const [all, corpus, model] = [sentences.value, confirmed.value, chosenModel.value];
  const hasTreebank = all.some(({ conllu }) => conllu);
  return (
    <section class="card">
      <h2>Sentences</h2>
      <Choice
        label="Format"
        value={format.value}
        options={catalogue.taggedFormats.map((name) => [name, formatName(name)])}
        onChange={(chosen) => {
          format.value = chosen;
        }}
      />
      {format.value === "conllu" && (
        <p class="note">
          The tags go in {work.value.target ?? USUAL_TARGET}.
          {hasTreebank &&
            " A treebank's other columns and comments stay, except where you split, joined or removed words or sentences."}
        </p>
      )}
      {format.value !== "conllu" && hasTreebank && (
        <p class="warning">
          This format has only words and tags. Choose CoNLL-U to keep your treebank's other columns.
        </p>
      )}
      <div class="offer">
        <Button
          isPrimary
          isOff={corpus.length === 0}
          onClick={() => exportSentences("corpus", corpus, format.value)}
        >
          Export the corpus
        </Button>
        <p>Only your {counted(corpus.length, "confirmed sentence")}.</p>
        <Button isOff={all.length === 0} onClick={() => exportSentences("tagged", all, format.value, model)}>
          Export tagged text
        </Button>
        <p>
          All {counted(all.length, "sentence")}, in order.{" "}
          {model
            ? `Where you gave no tag, “${model.name}” gives one.`
            : "Words that you have not tagged stay bare."}
        </p>
      </div>
    </section>
  );
}

function Models(): JSX.Element {
  const { trained, models, target, language } = work.value;
  const command = [
    "tagloom train corpus.conllu",
    trained?.family !== NO_WORK.family && `--tagger ${trained?.family}`,
    (target ?? USUAL_TARGET) !== USUAL_TARGET && `--column ${target}`,
    language && `--lang ${PACK_FILE}`,
    "-o my.tagloom",
  ];
  return (
    <section class="card">
      <h2>Model</h2>
      <Freshness />
      <div class="row">
        <Button isPrimary isOff={!trained} onClick={() => trained && exportModel(trained)}>
          Export your model
        </Button>
        {language && (
          <Button onClick={() => download(PACK_FILE, new Blob([language.yaml]))}>
            Export the language pack
          </Button>
        )}
        {models.map((model) => (
          <Button key={model.name} onClick={() => exportModel(model)}>
            Export {model.name}
          </Button>
        ))}
      </div>
      {trained && (
        <p class="note">
          In a terminal, this trains as the page does: <code>{command.filter(Boolean).join(" ")}</code>
        </p>
      )}
    </section>
  );
}

function Everything(): JSX.Element {
  const isAsking = useSignal(false);
  const ask = (isOn: boolean) => (): void => {
    isAsking.value = isOn;
  };
  return (
    <section class="card">
      <h2>All your work</h2>
      <p>
        One file with your sentences, tagset and models, to open here later or to send to a colleague. The
        browser's own copy is lost if you clear its data or use a private window, and is not found if you move
        or rename this page.
      </p>
      <div class="row">
        <Button onClick={saveWork}>Save work to a file</Button>
        <Button onClick={ask(true)}>Start afresh…</Button>
      </div>
      {isAsking.value && (
        <Dialog title="Start afresh?" onClose={ask(false)}>
          <p>
            This removes your {counted(sentences.value.length, "sentence")}, your tagset and the model that
            you trained
            {training.value && ", and stops the training"}.
          </p>
          <div class="row end">
            <Button onClick={saveWork}>Save them first</Button>
            <Button onClick={startAfresh}>Remove them</Button>
            <Button onClick={ask(false)}>Cancel</Button>
          </div>
        </Dialog>
      )}
    </section>
  );
}

export function ExportView(): JSX.Element {
  return (
    <div class="halves">
      <Sentences />
      <div>
        <Models />
        <Everything />
      </div>
    </div>
  );
}
