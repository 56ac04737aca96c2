import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { catalogue } from "../state/catalogue.ts";
import { saveWork } from "../state/exporting.ts";
import {
  type Arrival,
  accepted,
  amend,
  arrivals,
  dismiss,
  obstacle,
  openAccepted,
  readWith,
} from "../state/opening.ts";
import { confirmed, sentences, work } from "../state/store.ts";
import { training } from "../state/training.ts";
import { counted, familyName, formatName, plainly } from "../wording.ts";
import type { Settings, TextReading } from "../worker/reading.ts";
import { Button, Choice, Dialog } from "./controls.tsx";
import { GlossedLine } from "./glosses.tsx";

const PREVIEW_TOKENS = 12;
const MOST_NOTICES = 4;

const ENCODINGS = [
  ["utf-8", "UTF-8"],
  ["utf-16le", "UTF-16 (“Unicode” in Windows)"],
  ["utf-16be", "UTF-16, big-endian"],
  ["windows-1252", "Western European (Windows)"],
  ["macintosh", "Western European (Mac)"],
  ["windows-1250", "Central European (Windows)"],
  ["iso-8859-2", "Central European (ISO)"],
  ["windows-1251", "Cyrillic (Windows)"],
  ["koi8-r", "Cyrillic (KOI8-R)"],
  ["windows-1253", "Greek"],
  ["windows-1254", "Turkish"],
  ["windows-1255", "Hebrew"],
  ["windows-1256", "Arabic"],
  ["windows-1257", "Baltic"],
  ["windows-1258", "Vietnamese"],
  ["windows-874", "Thai"],
  ["gb18030", "Chinese (GB 18030)"],
  ["big5", "Chinese (Big5)"],
  ["shift_jis", "Japanese (Shift JIS)"],
  ["euc-jp", "Japanese (EUC)"],
  ["euc-kr", "Korean"],
] as const;

function SettingsForm({ arrival }: { arrival: Arrival }): JSX.Element {
  const { settings } = arrival;
  const set = (name: keyof Settings) => (value: string) =>
    readWith(arrival, { ...settings, [name]: value || undefined });
  const formats = [...catalogue.formats, "tagset"].map((format) => [format, formatName(format)] as const);
  const field = (name: "column" | "separator", label: string, placeholder: string): JSX.Element => (
    <label class="field">
      {label}
      <input
        type="text"
        placeholder={placeholder}
        defaultValue={settings[name]}
        onChange={({ currentTarget }) => set(name)(currentTarget.value.trim())}
      />
    </label>
  );
  return (
    <div class="settings">
      <Choice
        label="Format"
        value={settings.format ?? ""}
        options={[["", "Recognise it"], ...formats]}
        onChange={set("format")}
      />
      <Choice
        label="Encoding"
        value={settings.encoding ?? "utf-8"}
        options={ENCODINGS}
        onChange={set("encoding")}
      />
      {field("column", "Column of tags", "As XPOS, or 3")}
      {field("separator", "Separator", "As / in word/TAG")}
      <Choice
        label="Tag starts at"
        value={settings.split ?? ""}
        options={[
          ["", "Recognise it"],
          ["first", "The first separator"],
          ["last", "The last separator"],
        ]}
        onChange={set("split")}
      />
    </div>
  );
}

function TextSummary({ arrival, reading }: { arrival: Arrival; reading: TextReading }): JSX.Element {
  const { description, doubt, notices, tags, target } = reading;
  const sizes = [
    counted(arrival.sentences.length, "sentence"),
    tags.length > 0 && counted(tags.length, "tag"),
  ];
  return (
    <>
      <p>
        {sizes.filter(Boolean).join(" and ")}, {description}.
        {target && " Its other columns are kept for when you export CoNLL-U."}
      </p>
      {doubt && <p class="warning">This does not look like a tagged corpus: {doubt}.</p>}
      <GlossedLine tokens={arrival.sentences[0]?.tokens.slice(0, PREVIEW_TOKENS) ?? []} />
      {notices.slice(0, MOST_NOTICES).map((notice) => (
        <p key={notice} class="note">
          {plainly(notice)}
        </p>
      ))}
      {notices.length > MOST_NOTICES && <p class="note">{plainly(notices.at(-1))}</p>}
    </>
  );
}

function Summary({ arrival }: { arrival: Arrival }): JSX.Element {
  const { reading } = arrival;
  switch (reading?.kind) {
    case undefined:
      return <p>Reading…</p>;
    case "text":
      return <TextSummary arrival={arrival} reading={reading} />;
    case "work":
      return <p>Saved work, with {counted(arrival.sentences.length, "sentence")}.</p>;
    case "tagset":
      return (
        <p>
          A tagset of {counted(reading.tagset.length, "tag")}:{" "}
          {reading.tagset
            .slice(0, PREVIEW_TOKENS)
            .map(({ tag }) => tag)
            .join(" ")}
          {reading.tagset.length > PREVIEW_TOKENS ? " …" : "."}
          {reading.language &&
            ` Your model will be trained with this language pack for ${reading.language.name}.`}
        </p>
      );
    case "model":
      return (
        <p>
          A model with {counted(reading.facts.tagset.length, "tag")}: {familyName(reading.facts.kind)}. It
          will suggest the tags. Your other models stay in the list.
        </p>
      );
    default:
      return <p class="error">{plainly(reading?.reason)}</p>;
  }
}

function FileCard({ arrival }: { arrival: Arrival }): JSX.Element {
  const { key, file, reading, isTaken, status, settings } = arrival;
  const kind = reading?.kind;
  const hasTags = reading?.kind === "text" && reading.tags.length > 0;
  const uses: [Arrival["status"], string][] = hasTags
    ? [
        ["confirmed", "Its tags are right: learn from them"],
        ["open", "I will check its tags first"],
      ]
    : [[status, "Open it"]];
  const isRead = kind !== undefined && kind !== "refused" && kind !== "unread";
  // Once the settings have been needed, they stay in view.
  const hasFailed = useRef(false);
  hasFailed.current ||= kind === "unread";
  const isSet = Object.keys(settings).length > 0;
  return (
    <li>
      <h3>
        <bdi>{file.name}</bdi>
      </h3>
      <div aria-live="polite">
        <Summary arrival={arrival} />
      </div>
      {isRead && (hasTags || arrivals.value.length > 1) && (
        <Choice
          label="This file"
          value={isTaken ? status : "none"}
          options={[...uses, ["none", "Leave it out"]]}
          onChange={(chosen) =>
            amend(key, chosen === "none" ? { isTaken: false } : { isTaken: true, status: chosen })
          }
        />
      )}
      {(kind === "text" || kind === "unread" || isSet) && (
        <details open={hasFailed.current}>
          <summary>Read it another way</summary>
          <SettingsForm arrival={arrival} />
        </details>
      )}
    </li>
  );
}

/** What opening the files will do to the work and the model. */
function Consequences(): JSX.Element | null {
  const { trained, retrainsItself, models, tagset, typed } = work.value;
  const hasWork = trained || [sentences.value, models, tagset, typed].some(({ length }) => length > 0);
  if (obstacle.value) return <p class="error">{obstacle.value}</p>;
  if (accepted.value[0]?.reading?.kind === "work" && hasWork) {
    return (
      <div class="warning row">
        <p>
          This replaces the work that is open, with its{" "}
          {counted(confirmed.value.length, "confirmed sentence")} and its models
          {training.value && ", and stops the training"}.
        </p>
        <Button onClick={saveWork}>Save that first</Button>
      </div>
    );
  }
  const teaches = accepted.value.some(
    ({ reading, status }) => reading?.kind === "text" && reading.tags.length > 0 && status === "confirmed",
  );
  if (!teaches || !trained || !retrainsItself) return null;
  return <p class="note">Your model will be retrained on these sentences along with those you have.</p>;
}

export function OpenDialog(): JSX.Element {
  const isReading = arrivals.value.some(({ reading }) => !reading);
  return (
    <Dialog title={`Open ${counted(arrivals.value.length, "file")}`} onClose={dismiss}>
      <ul class="files">
        {arrivals.value.map((arrival) => (
          <FileCard key={arrival.key} arrival={arrival} />
        ))}
      </ul>
      <Consequences />
      <div class="row end">
        <Button
          isPrimary
          isOff={isReading || accepted.value.length === 0 || !!obstacle.value}
          onClick={openAccepted}
        >
          Open
        </Button>
        <Button onClick={dismiss}>Cancel</Button>
      </div>
    </Dialog>
  );
}
