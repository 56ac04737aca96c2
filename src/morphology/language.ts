import { readAddress } from "#platform";
import { InputError, UsageError } from "../errors.ts";
import shippedPacks from "../generated/languages.ts";
import type { LanguagePack } from "./pack.ts";

/** The code of a shipped pack, a pack, or the URL of its file. In Node, also that file's path. */
export type LanguageSource = string | URL | LanguagePack;

/** Reads and checks the YAML text of a language pack. Errors name `file` and the line. */
export async function parseLanguage(text: string, file?: string): Promise<LanguagePack> {
  return (await import("./pack-file.ts")).readPack(text, file);
}

/** A pack as YAML text, for editing. */
export async function formatLanguage(pack: LanguagePack): Promise<string> {
  return (await import("./pack-file.ts")).writePack(pack);
}

async function readPackText(address: string | URL): Promise<string> {
  const file = String(address);
  const choices = `give a pack's file, or one of ${[...shippedPacks.keys()].join(", ")}`;
  const bytes = await readAddress(address).catch((cause: Error) => {
    if (/^\w*$/.test(file)) throw new UsageError(`there is no language "${file}"; ${choices}`);
    throw new InputError(`cannot be read (${cause.message}); ${choices}`, { file });
  });
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError("is not UTF-8 text; save it as UTF-8", { file });
  }
}

/** Gives the checked language pack. */
export async function loadLanguage(source: LanguageSource): Promise<LanguagePack> {
  if (typeof source !== "string" && !(source instanceof URL))
    return (await import("./pack-file.ts")).checkPackObject(source);
  const shipped = shippedPacks.get(String(source).toLowerCase());
  return parseLanguage(shipped ? (await shipped()).default : await readPackText(source), String(source));
}
