import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { facts, isRanking } from "../state/models.ts";
import { confirmed, currentId, goTo, isInTextOrder, queue, skipped } from "../state/store.ts";
import { directionOf, textOf } from "../work/sentences.ts";
import type { Sentence } from "../work/work.ts";
import { Button, Choice } from "./controls.tsx";

const PAGE = 8;
const EXCERPT_TOKENS = 30;

const LISTS = { "To check": queue, Confirmed: confirmed, Skipped: skipped };

const shown = signal<keyof typeof LISTS>("To check");
const query = signal("");
const start = signal(0);

/** A letter with a mark has several spellings, and a keyboard may not give the text's. */
const fold = (text: string): string => text.toLowerCase().normalize();

/** The first `count` sentences with a word that holds the text, or with it as a tag. */
function search(list: readonly Sentence[], text: string, count: number): Sentence[] {
  const wanted = fold(text);
  const found: Sentence[] = [];
  for (const sentence of list) {
    if (found.length === count) break;
    if (sentence.tokens.some(({ word, tag }) => tag === text || fold(word).includes(wanted)))
      found.push(sentence);
  }
  return found;
}

function Order(): JSX.Element {
  if (!facts.value?.hasProbabilities)
    return <p class="note">In the order of the text, until a model can say which are doubtful.</p>;
  return (
    <Choice
      label="Order"
      value={isInTextOrder.value ? "text" : "doubt"}
      options={[
        ["doubt", isRanking.value ? "Least certain first (sorting…)" : "Least certain first"],
        ["text", "As in the text"],
      ]}
      onChange={(order) => {
        isInTextOrder.value = order === "text";
      }}
    />
  );
}

export function SentenceList(): JSX.Element {
  const found = search(LISTS[shown.value].value, query.value.trim(), start.value + PAGE + 1);
  const first = start.value < found.length ? start.value : 0;
  const turn = (step: number) => (): void => {
    start.value = first + step * PAGE;
  };
  return (
    <section class="card list" aria-label="Sentences" aria-busy={isRanking.value}>
      <div class="counts">
        {Object.entries(LISTS).map(([name, list]) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === shown.value}
            onClick={() => {
              [shown.value, start.value] = [name as keyof typeof LISTS, 0];
            }}
          >
            <strong>{list.value.length.toLocaleString("en")}</strong> {name}
          </button>
        ))}
      </div>
      {shown.value === "To check" && <Order />}
      <input
        type="search"
        aria-label="Find a word or tag"
        placeholder="Find a word or tag"
        dir="auto"
        value={query.value}
        onInput={({ currentTarget }) => {
          [query.value, start.value] = [currentTarget.value, 0];
        }}
      />
      <ul>
        {found.slice(first, first + PAGE).map(({ id, tokens }) => {
          const excerpt = tokens.slice(0, EXCERPT_TOKENS);
          const show = (): void => {
            goTo(id);
            document.getElementById("words")?.focus();
          };
          return (
            <li key={id}>
              <button
                type="button"
                dir={directionOf(excerpt)}
                aria-current={id === currentId.value}
                onClick={show}
              >
                <span>{textOf(excerpt)}</span>
              </button>
            </li>
          );
        })}
      </ul>
      {found.length === 0 && <p class="note">No sentences.</p>}
      {found.length > PAGE && (
        <div class="row spread">
          <Button isOff={first === 0} onClick={turn(-1)}>
            Earlier
          </Button>
          <Button isOff={found.length <= first + PAGE} onClick={turn(1)}>
            Later
          </Button>
        </div>
      )}
    </section>
  );
}
