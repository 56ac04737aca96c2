import { formatLanguage, type LanguagePack, loadLanguage } from "tagloom";
import type { Work } from "../work/work.ts";

export async function tagsetOf(pack: LanguagePack): Promise<Pick<Work, "tagset" | "language">> {
  return {
    tagset: pack.tagset.map(({ tag, description }) => ({ tag, description })),
    language: { name: pack.name, yaml: await formatLanguage(pack) },
  };
}

export async function shippedTagset(code: string): Promise<Pick<Work, "tagset" | "language">> {
  return tagsetOf(await loadLanguage(code));
}
