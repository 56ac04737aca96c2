/** Pieces that several views share. */
import { computed } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { isDoubtful } from "../state/correcting.ts";
import { tagset } from "../state/models.ts";
import { receive } from "../state/opening.ts";
import { chance } from "../wording.ts";
import { directionOf } from "../work/sentences.ts";
import type { Token } from "../work/work.ts";
import type { Guess } from "../worker/model.ts";

/** Steps of this angle keep any number of hues apart. */
const GOLDEN_ANGLE = 137.5;

const hues = computed(() => new Map(tagset.value.map(({ tag }, at) => [tag, at * GOLDEN_ANGLE + 250])));

export function TagName({ tag }: { tag: string }): JSX.Element {
  return (
    <bdi class="tag" style={{ "--hue": String(hues.value.get(tag) ?? 250) }}>
      {tag}
    </bdi>
  );
}

/** Whose tag a token has, as a class of the style sheet. */
export function standingOf({ tag }: Token, guess?: Guess): string {
  if (tag !== undefined) return "given";
  return isDoubtful(guess) ? "doubtful" : "likely";
}

/** A word with its tag under it. */
export function Gloss({ token, guess }: { token: Token; guess?: Guess }): JSX.Element {
  const tag = token.tag ?? guess?.tag;
  const probability = token.tag === undefined ? guess?.probability : undefined;
  return (
    <>
      <bdi class="word">{token.word}</bdi>{" "}
      {tag === undefined ? (
        <span class="blank" role="img" aria-label="no tag">
          ?
        </span>
      ) : (
        <TagName key={tag} tag={tag} />
      )}{" "}
      <span class="chance" dir="ltr">
        {token.tag === undefined ? (
          probability !== undefined && chance(probability)
        ) : (
          <span role="img" aria-label="checked">
            ✓
          </span>
        )}
      </span>
    </>
  );
}

export function GlossedLine({ tokens, guesses }: { tokens: Token[]; guesses?: Guess[] }): JSX.Element {
  return (
    <p class="tokens small" dir={directionOf(tokens)}>
      {tokens.map((token, at) => (
        <span key={at} class={`token ${guesses ? standingOf(token, guesses[at]) : "plain"}`}>
          <Gloss token={token} guess={guesses?.[at]} />
        </span>
      ))}
    </p>
  );
}

interface ButtonProps {
  onClick(): unknown;
  children: ComponentChildren;
  isPrimary?: boolean;
  /** Unlike a disabled button, it keeps the keyboard's focus. */
  isOff?: boolean;
  title?: string;
}

export function Button({ onClick, children, isPrimary, isOff, title }: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class={isPrimary ? "primary" : undefined}
      aria-disabled={isOff}
      title={title}
      onClick={() => isOff || onClick()}
    >
      {children}
    </button>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, name: string])[];
  onChange(value: Value): void;
}

export function Choice<Value extends string>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<Value>): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {/* Left to itself, a browser would bring back an old choice on returning to the page. */}
      <select
        id={id}
        autocomplete="off"
        value={value}
        onChange={({ currentTarget }) => onChange(currentTarget.value as Value)}
      >
        {options.map(([option, name]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}

export function OpenButton({
  children,
  isPrimary,
}: Pick<ButtonProps, "children" | "isPrimary">): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  function take({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    receive(currentTarget.files ?? []);
    // So that choosing the same file again, once mended, is a change.
    currentTarget.value = "";
  }
  return (
    <>
      <Button isPrimary={isPrimary} onClick={() => picker.current?.click()}>
        {children}
      </Button>
      <input ref={picker} type="file" multiple hidden onChange={take} />
    </>
  );
}

interface DialogProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** It is modal for as long as it is drawn, and then gives the focus back. */
export function Dialog({ title, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onCancel={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
    </dialog>
  );
}

export function ForeignHint({ model }: { model?: string }): JSX.Element {
  return (
    <p class="warning" role="status">
      “{model}” knows almost none of these letters, so its tags mean little. Choose another above.
    </p>
  );
}
