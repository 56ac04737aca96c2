import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { receive } from "../state/opening.ts";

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
