/** The sentence at hand: its words, the keys that act on them, and the tools that cut it anew. */
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import {
  clearTag,
  confirm,
  guesses,
  inTurn,
  joinNextSentence,
  joinWords,
  moveOn,
  neighbourOf,
  reopen,
  rewrite,
  selectDoubtful,
  skip,
  startSentence,
  takeChoice,
} from "../state/correcting.ts";
import { advice } from "../state/models.ts";
import { currentIndex, select, selected, sentences } from "../state/store.ts";
import { directionOf, textOf } from "../work/sentences.ts";
import type { Sentence, Token } from "../work/work.ts";
import { Button, Dialog } from "./controls.tsx";
import { Gloss, standingOf } from "./glosses.tsx";
import { TagPicker } from "./tag-picker.tsx";

/** A longer sentence is drawn in parts of this many tokens. */
const PART = 150;
const CONTEXT_TOKENS = 14;

const STATUS_NAMES = { open: "To check", confirmed: "Confirmed", skipped: "Skipped" };

type Action = Parameters<typeof inTurn>[0];

function actionOf(key: string, forward: 1 | -1): Action | undefined {
  if (/^[1-5]$/.test(key)) return (sentence, token) => takeChoice(sentence, token, Number(key) - 1);
  const actions: Record<string, Action> = {
    ArrowRight: (_, token) => select(token + forward),
    ArrowLeft: (_, token) => select(token - forward),
    ArrowDown: (sentence, token) => selectDoubtful(sentence, token, 1),
    ArrowUp: (sentence, token) => selectDoubtful(sentence, token, -1),
    Home: () => select(0),
    End: ({ tokens }) => select(tokens.length - 1),
    PageDown: (sentence) => moveOn(sentence, 1),
    PageUp: (sentence) => moveOn(sentence, -1),
    Backspace: clearTag,
    Delete: clearTag,
    Enter: confirm,
  };
  return actions[key];
}

const focusOn = (id: string): void => document.getElementById(id)?.focus();

/** On a phone the tags to choose from may be below the screen. The words stay above them. */
function pointAt(token: number): void {
  inTurn(() => select(token));
  document.getElementById("find-tag")?.scrollIntoView({ block: "nearest" });
}

function Words({ sentence: { id, tokens } }: { sentence: Sentence }): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const first = selected.value - (selected.value % PART);
  const end = Math.min(first + PART, tokens.length);
  const direction = directionOf(tokens.slice(0, PART));
  useLayoutEffect(() => list.current?.focus({ preventScroll: true }), []);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [id, selected.value]);

  function onKeyDown(event: KeyboardEvent): void {
    const { key, code, ctrlKey, metaKey, altKey, shiftKey, repeat } = event;
    if (ctrlKey || metaKey || altKey) return;
    // The row of digits goes by place, as many keyboards have other signs there.
    const name = (!shiftKey && /^Digit([1-5])$/.exec(code)?.[1]) || key;
    const action = actionOf(name, direction === "rtl" ? -1 : 1);
    if (action) event.preventDefault();
    // A held key must not confirm sentences that nobody has read.
    if (action && !(repeat && key === "Enter")) inTurn(action);
    // The letter then lands in the field.
    if (!action && /^\S$/u.test(key)) focusOn("find-tag");
  }

  return (
    <>
      <div
        ref={list}
        id="words"
        class={advice.value?.sentence.tokens === tokens ? "tokens" : "tokens waiting"}
        role="listbox"
        aria-label="Words of the sentence"
        aria-orientation="horizontal"
        aria-describedby="sentence-text"
        aria-activedescendant={`word-${id}-${selected.value}`}
        tabIndex={0}
        dir={direction}
        onKeyDown={onKeyDown}
      >
        {tokens.slice(first, end).map((token, offset) => {
          const at = first + offset;
          return (
            // biome-ignore lint/a11y: the list takes the focus and the keys for its options
            <div
              key={`${id}-${at}`}
              id={`word-${id}-${at}`}
              class={`token ${standingOf(token, guesses.value[at])}`}
              role="option"
              aria-selected={at === selected.value}
              onClick={() => pointAt(at)}
            >
              <Gloss token={token} guess={guesses.value[at]} />
            </div>
          );
        })}
      </div>
      <p id="sentence-text" hidden>
        {textOf(tokens.slice(first, end))}
      </p>
      {tokens.length > PART && (
        <div class="row note">
          Words {first + 1} to {end} of {tokens.length}
          <Button isOff={first === 0} onClick={() => select(first - PART)}>
            Earlier words
          </Button>
          <Button isOff={end === tokens.length} onClick={() => select(end)}>
            Later words
          </Button>
        </div>
      )}
    </>
  );
}

function Context({ label, tokens }: { label: string; tokens?: Token[] }): JSX.Element | null {
  if (!tokens) return null;
  return (
    <p class="context">
      <span>{label}</span> <bdi dir={directionOf(tokens)}>{textOf(tokens)}</bdi>
    </p>
  );
}

function WordDialog({ token, onClose }: { token: Token; onClose(): void }): JSX.Element {
  const text = useSignal(token.word);
  function apply(): void {
    inTurn((sentence, at) => rewrite(sentence, at, text.value));
    onClose();
  }
  return (
    <Dialog title="Split or respell a word" onClose={onClose}>
      <label class="stack">
        Press Enter where it should split. Each line becomes a word, and an empty box removes it.
        <textarea
          class="large"
          rows={3}
          dir={directionOf([token])}
          spellcheck={false}
          autocapitalize="off"
          value={text.value}
          onInput={({ currentTarget }) => {
            text.value = currentTarget.value;
          }}
        />
      </label>
      <div class="row end">
        <Button isPrimary onClick={apply}>
          Apply
        </Button>
        <Button onClick={onClose}>Cancel</Button>
      </div>
    </Dialog>
  );
}

function Tools({ sentence }: { sentence: Sentence }): JSX.Element {
  const isEditing = useSignal(false);
  const edit = (isOn: boolean) => (): void => {
    isEditing.value = isOn;
  };
  const isLastSentence = currentIndex.value + 1 === sentences.value.length;
  return (
    <div class="row tools">
      <Button onClick={edit(true)}>Split or respell word…</Button>
      <Button isOff={selected.value + 1 === sentence.tokens.length} onClick={() => inTurn(joinWords)}>
        Join with next word
      </Button>
      <Button isOff={selected.value === 0} onClick={() => inTurn(startSentence)}>
        Start a sentence here
      </Button>
      <Button isOff={isLastSentence} onClick={() => inTurn(joinNextSentence)}>
        Join with next sentence
      </Button>
      {isEditing.value && <WordDialog token={sentence.tokens[selected.value]} onClose={edit(false)} />}
    </div>
  );
}

const KEYS = [
  ["← →", "Word before or after"],
  ["↑ ↓", "Doubtful word before or after"],
  ["1 to 5", "Take one of the likeliest tags"],
  ["Letters", "Find a tag, then Enter"],
  ["Delete", "Leave the tag to the model"],
  ["Enter", "Confirm the sentence"],
  ["Page Up, Page Down", "Another sentence"],
  ["Ctrl+Z, Ctrl+Y", "Undo, redo"],
];

export function Editor({ sentence }: { sentence: Sentence }): JSX.Element {
  const [all, index] = [sentences.value, currentIndex.value];
  const act = (action: Action) => (): void => {
    inTurn(action);
    focusOn("words");
  };
  const isOpen = sentence.status === "open";
  return (
    <section class="card editor" aria-labelledby="sentence-heading">
      <div class="row spread">
        <h2 id="sentence-heading">
          Sentence {(index + 1).toLocaleString("en")}{" "}
          <span class={`badge ${sentence.status}`}>{STATUS_NAMES[sentence.status]}</span>
        </h2>
        <div class="row">
          <Button isOff={!neighbourOf(sentence, -1)} onClick={act((now) => moveOn(now, -1))}>
            Previous
          </Button>
          <Button isOff={!neighbourOf(sentence, 1)} onClick={act((now) => moveOn(now, 1))}>
            Next
          </Button>
          <Button onClick={act(isOpen ? skip : reopen)}>{isOpen ? "Skip" : "Reopen"}</Button>
          <Button isPrimary isOff={sentence.status === "confirmed"} onClick={act(confirm)}>
            Confirm
          </Button>
        </div>
      </div>
      <Context label="Before" tokens={all[index - 1]?.tokens.slice(-CONTEXT_TOKENS)} />
      <Words sentence={sentence} />
      <Context label="After" tokens={all[index + 1]?.tokens.slice(0, CONTEXT_TOKENS)} />
      <TagPicker token={sentence.tokens[selected.value]} onDone={() => focusOn("words")} />
      <Tools sentence={sentence} />
      <details class="keys">
        <summary>Keys and marks</summary>
        <p>A dashed outline marks a tag that the model doubts, and ✓ one that a person gave.</p>
        <dl>
          {KEYS.map(([keys, effect]) => (
            <div key={keys}>
              <dt>{keys}</dt>
              <dd>{effect}</dd>
            </div>
          ))}
        </dl>
      </details>
    </section>
  );
}
