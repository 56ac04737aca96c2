import { render } from "preact";
import { startModels } from "./state/models.ts";
import { receive } from "./state/opening.ts";
import { startSaving } from "./state/saving.ts";
import { startTraining } from "./state/training.ts";
import { redo, undo } from "./state/undo.ts";
import { App } from "./views/app.tsx";

/** Anywhere on the page, since a file that is dropped beside a target would take the page's place. */
function acceptDrops(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop") receive(event.dataTransfer.files);
}

function undoByKey(event: KeyboardEvent): void {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey, target } = event;
  // On a keyboard for another script, the key goes by its place.
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "");
  if (!(ctrlKey || metaKey) || altKey || (letter !== "Z" && letter !== "Y")) return;
  if ((target as Element).closest("textarea, input, dialog")) return;
  event.preventDefault();
  if (shiftKey || letter === "Y") redo();
  else undo();
}

addEventListener("dragover", acceptDrops);
addEventListener("drop", acceptDrops);
addEventListener("keydown", undoByKey);

void startSaving().then(() => {
  startModels();
  startTraining();
  render(<App />, document.getElementById("app") as HTMLElement);
});
