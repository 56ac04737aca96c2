import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { clearTag, inTurn, setTag } from "../state/correcting.ts";
import { advice, tagset } from "../state/models.ts";
import { chance, counted } from "../wording.ts";
import { cleanTag } from "../work/tagset.ts";
import type { Tag, Token } from "../work/work.ts";
import { Button } from "./controls.tsx";
import { TagName } from "./glosses.tsx";

const MOST_SHOWN = 60;

/** The tag itself, then tags that start so, then those that hold the text in their name or description. */
function findTags(all: readonly Tag[], query: string): Tag[] {
  const wanted = query.toLowerCase();
  const tests = [
    ({ tag }: Tag) => tag === query,
    ({ tag }: Tag) => tag.toLowerCase() === wanted,
    ({ tag }: Tag) => tag.toLowerCase().startsWith(wanted),
    ({ tag, description }: Tag) => `${tag} ${description}`.toLowerCase().includes(wanted),
  ];
  return [...new Set(tests.flatMap((test) => all.filter(test)))];
}

export function TagPicker({ token, onDone }: { token: Token; onDone(): void }): JSX.Element {
  const typed = useSignal("");
  const highlighted = useSignal(0);
  const query = cleanTag(typed.value);
  const found = findTags(tagset.value, query);
  const options = found.slice(0, MOST_SHOWN);
  // In CoNLL-U a lone underscore is the lack of a tag.
  const isNew = query !== "" && query !== "_" && found[0]?.tag !== query;
  if (isNew) options.push({ tag: query, description: "add as a new tag" });

  function type(text: string): void {
    [typed.value, highlighted.value] = [text, 0];
  }

  function pick(tag?: string): void {
    if (tag !== undefined) inTurn((sentence, at) => setTag(sentence, at, tag));
    type("");
    onDone();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    if (!step) pick(event.key === "Enter" ? options[highlighted.value]?.tag : undefined);
    else {
      highlighted.value = Math.max(0, Math.min(highlighted.value + step, options.length - 1));
      document.getElementById(`tag-${highlighted.value}`)?.scrollIntoView({ block: "nearest" });
    }
  }

  const choices = advice.value?.choices ?? [];
  return (
    <section class="picker" aria-labelledby="picker-heading">
      <div class="row spread">
        <h3 id="picker-heading">
          Tag for <bdi class="word">{token.word}</bdi>
        </h3>
        <Button isOff={token.tag === undefined} onClick={() => inTurn(clearTag)}>
          Clear tag
        </Button>
      </div>
      {choices.length > 0 && (
        <ol class="choices" aria-label="Likeliest tags">
          {choices.map(({ tag, probability }, at) => (
            <li key={at}>
              <button
                type="button"
                aria-pressed={tag === token.tag}
                aria-keyshortcuts={String(at + 1)}
                style={{ "--share": chance(probability ?? 0) }}
                onClick={() => pick(tag)}
              >
                <kbd>{at + 1}</kbd> <TagName tag={tag} />{" "}
                {probability !== undefined && <span class="chance">{chance(probability)}</span>}{" "}
                <bdi class="description">{tagset.value.find((each) => each.tag === tag)?.description}</bdi>
              </button>
            </li>
          ))}
        </ol>
      )}
      <input
        id="find-tag"
        type="text"
        role="combobox"
        aria-label="Find or add a tag"
        aria-controls="all-tags"
        aria-expanded={options.length > 0}
        aria-activedescendant={options.length > 0 ? `tag-${highlighted.value}` : undefined}
        placeholder="Find or add a tag"
        dir="auto"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={typed.value}
        onInput={({ currentTarget }) => type(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div id="all-tags" role="listbox" aria-label="Tagset" hidden={options.length === 0} tabIndex={-1}>
        {options.map(({ tag, description }, at) => (
          // biome-ignore lint/a11y: the field takes the focus and the keys for these options
          <div
            key={tag}
            id={`tag-${at}`}
            role="option"
            aria-selected={at === highlighted.value}
            onClick={() => pick(tag)}
          >
            <TagName tag={tag} /> <bdi class="description">{description}</bdi>
          </div>
        ))}
      </div>
      {found.length > MOST_SHOWN && <p class="note">Type to find any of {counted(found.length, "tag")}.</p>}
      {tagset.value.length === 0 && (
        <p class="note">There are no tags yet. Type one here, or list them under Tagset.</p>
      )}
    </section>
  );
}
