/** The base of every error that tagloom raises on purpose. Its message names the cause and the remedy. */
export class TagloomError extends Error {
  override name = "TagloomError";
}

/** Where in the user's input something is. Lines count from 1. */
export interface Place {
  file?: string;
  line?: number;
}

/** A corpus, template, lexicon or language pack that cannot be read as it stands. */
export class InputError extends TagloomError {
  override name = "InputError";
  /** The message without its place. */
  readonly reason: string;
  readonly file?: string;
  readonly line?: number;

  constructor(reason: string, place: Place = {}) {
    super(locate(reason, place));
    this.reason = reason;
    this.file = place.file;
    this.line = place.line;
  }
}

/** An option or argument that makes no sense, whatever the data. */
export class UsageError extends TagloomError {
  override name = "UsageError";
}

/** A model file that is damaged, foreign or newer than this release. */
export class ModelError extends TagloomError {
  override name = "ModelError";
}

export function damagedModel(cause?: unknown): ModelError {
  return new ModelError("the model file is damaged or incomplete; copy it again, or train it again", {
    cause,
  });
}

/** Input past one of the stated limits. */
export class LimitError extends TagloomError {
  override name = "LimitError";
}

/** Refuses an option that is not a whole number of at least `least`. */
export function checkCount(name: string, value: number, least = 1): void {
  if (!Number.isInteger(value) || value < least)
    throw new UsageError(`${name} must be a whole number, ${least} or more`);
}

/** Prefixes a message with `file:line: `, or with as much of that as is known. */
export function locate(message: string, { file, line }: Place): string {
  if (file === undefined) return line === undefined ? message : `line ${line}: ${message}`;
  return line === undefined ? `${file}: ${message}` : `${file}:${line}: ${message}`;
}
