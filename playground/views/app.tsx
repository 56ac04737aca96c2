import type { JSX } from "preact";
import { saveWork } from "../state/exporting.ts";
import { chosenModel, models } from "../state/models.ts";
import { arrivals } from "../state/opening.ts";
import { isKept, takeOtherTabsWork, trouble } from "../state/saving.ts";
import { failure, news, say, update, VIEWS, view } from "../state/store.ts";
import { stopTraining, training } from "../state/training.ts";
import { redo, redos, undo, undos } from "../state/undo.ts";
import { Button, Choice, OpenButton } from "./controls.tsx";
import { CorrectView } from "./correct-view.tsx";
import { ExportView } from "./export-view.tsx";
import { ModelView } from "./model-view.tsx";
import { OpenDialog } from "./open-dialog.tsx";
import { TagsetView } from "./tagset-view.tsx";
import { TypeView } from "./type-view.tsx";

const PAGES = {
  Correct: CorrectView,
  Type: TypeView,
  Tagset: TagsetView,
  Model: ModelView,
  Export: ExportView,
};

const TROUBLES = {
  unavailable: "This browser does not let the page keep your work. Save it to a file before you leave.",
  full: "This browser's storage is full, so your latest changes are not kept. Save your work to a file before you leave.",
  conflict:
    "Your work was changed in another tab at the same time. So as not to overwrite that, this tab's changes are not kept.",
};

function Toolbar(): JSX.Element {
  const [last, next] = [undos.value.at(-1), redos.value.at(-1)];
  const saving = isKept.value ? "Kept in this browser" : "Keeping…";
  return (
    <div class="row">
      <span id="kept" class="note">
        {trouble.value ? "Not kept" : saving}
      </span>
      <Button onClick={undo} isOff={!last} title={last && `Undo ${last.name}`}>
        Undo
      </Button>
      <Button onClick={redo} isOff={!next} title={next && `Redo ${next.name}`}>
        Redo
      </Button>
      <OpenButton>Open…</OpenButton>
      <Button onClick={saveWork}>Save work</Button>
    </div>
  );
}

function ModelChoice(): JSX.Element {
  return (
    <Choice
      label="Tags suggested by"
      value={chosenModel.value?.name ?? ""}
      options={[["", "No model"], ...models.value.map(({ name }) => [name, name] as const)]}
      onChange={(name) => {
        update({ chosen: name || null });
        say(`${name || "No model"} now suggests the tags.`);
      }}
    />
  );
}

function Trouble(): JSX.Element | null {
  if (!trouble.value) return null;
  return (
    <div class="warning row" role="alert">
      <p>{TROUBLES[trouble.value]}</p>
      <Button onClick={saveWork}>Save this work to a file</Button>
      {trouble.value === "conflict" && <Button onClick={takeOtherTabsWork}>Take the other tab's work</Button>}
    </div>
  );
}

function StatusBar(): JSX.Element {
  return (
    <aside class="status-bar" aria-label="Status">
      <p id="news" role="status">
        {news.value}
      </p>
      {failure.value && (
        <div id="failure" class="row error" role="alert">
          <p>{failure.value}</p>
          <Button
            onClick={() => {
              failure.value = undefined;
            }}
          >
            Dismiss
          </Button>
        </div>
      )}
      {training.value && (
        <div id="training" class="row">
          <label>
            {training.value.stage} <progress value={training.value.fraction} />
          </label>
          <Button onClick={stopTraining}>Stop</Button>
        </div>
      )}
    </aside>
  );
}

function Arrivals(): JSX.Element | null {
  return arrivals.value.length > 0 ? <OpenDialog /> : null;
}

export function App(): JSX.Element {
  const Page = PAGES[view.value];
  return (
    <>
      <header>
        <div class="row spread">
          <h1>
            tagloom <span>playground</span>
          </h1>
          <Toolbar />
        </div>
        <div class="row spread">
          <nav aria-label="Views">
            {VIEWS.map((name) => (
              <button
                key={name}
                type="button"
                aria-current={name === view.value ? "page" : undefined}
                onClick={() => {
                  view.value = name;
                }}
              >
                {name}
              </button>
            ))}
          </nav>
          <ModelChoice />
        </div>
      </header>
      <main>
        <Trouble />
        <Page />
      </main>
      <StatusBar />
      <Arrivals />
    </>
  );
}
