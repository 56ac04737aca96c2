/**
 * Stored forms. A form gives a value the shape that it has in the model file, and checks that shape on the way
 * back: a checksum shows that a file is as it was written, but not that what was written is a model. The kernels
 * check nothing, so a form must establish all that its decoder takes for granted.
 */
import { damagedModel } from "../errors.ts";

export interface Form<Value> {
  write(value: Value): unknown;
  /** Throws a ModelError unless it is given what `write` could give. */
  read(stored: unknown): Value;
}

function ensure(isSound: boolean): asserts isSound {
  if (!isSound) throw damagedModel();
}

/** A value that is stored as it stands. */
function plain<Value>(isSound: (stored: unknown) => boolean): Form<Value> {
  return {
    write: (value) => value,
    read(stored) {
      ensure(isSound(stored));
      return stored as Value;
    },
  };
}

const isText = (stored: unknown): boolean => typeof stored === "string";
const isObject = (stored: unknown): stored is Record<string, unknown> =>
  typeof stored === "object" && stored !== null && !Array.isArray(stored);

export const text: Form<string> = plain(isText);
export const texts: Form<string[]> = plain((stored) => Array.isArray(stored) && stored.every(isText));
export const flag: Form<boolean> = oneOf(true, false);
export const amount: Form<number> = plain((stored) => Number.isFinite(stored) && (stored as number) >= 0);

export function integer(least = 0, most = Number.MAX_SAFE_INTEGER): Form<number> {
  return plain((stored) => Number.isInteger(stored) && least <= Number(stored) && Number(stored) <= most);
}

export function oneOf<const Value>(...choices: Value[]): Form<Value> {
  return plain((stored) => choices.includes(stored as Value));
}

export function array<Values>(type: new (length: number) => Values): Form<Values> {
  return plain((stored) => stored instanceof type);
}

/** Any names, with values of these types. */
export function dictionary<Value>(...types: string[]): Form<Record<string, Value>> {
  return plain(
    (stored) => isObject(stored) && Object.values(stored).every((value) => types.includes(typeof value)),
  );
}

export function optional<Value>(form: Form<Value>): Form<Value | undefined> {
  return {
    write: (value) => (value === undefined ? value : form.write(value)),
    read: (stored) => (stored === undefined ? stored : form.read(stored)),
  };
}

export function list<Item>(item: Form<Item>): Form<Item[]> {
  return {
    write: (items) => items.map(item.write),
    read(stored) {
      ensure(Array.isArray(stored));
      return stored.map(item.read);
    },
  };
}

/** For each field in memory, its name in the file and its form. A field that is left out does not compile. */
export type Fields<Value> = {
  [Name in keyof Required<Value>]: [storedName: string, form: Form<Value[Name]>];
};

/** `isConsistent` checks the fields against each other, once each has been read. */
export function record<Value>(
  fields: Fields<Value>,
  isConsistent: (value: Value) => boolean = () => true,
): Form<Value> {
  const entries = Object.entries(fields) as [keyof Value, [string, Form<Value[keyof Value]>]][];
  return {
    write: (value) =>
      Object.fromEntries(entries.map(([name, [key, form]]) => [key, form.write(value[name])])),
    read(stored) {
      ensure(isObject(stored));
      const value = {} as Value;
      for (const [name, [key, form]] of entries) {
        const field = form.read(stored[key]);
        if (field !== undefined) value[name] = field;
      }
      ensure(isConsistent(value));
      return value;
    },
  };
}
