export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Strings become text nodes, so nothing that a user types is ever read as markup. */
export function element(name: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

export function say(status: HTMLElement, news: unknown): void {
  status.textContent = news instanceof Error ? news.message : String(news);
  status.classList.toggle("error", news instanceof Error);
}

/** A row of large figures, each over its caption. */
export function figures(entries: [caption: string, value: string][]): HTMLElement {
  const cards = entries.map(([caption, value]) =>
    element("div", "", element("dt", "note", caption), element("dd", "", value)),
  );
  return element("dl", "figures", ...cards);
}

export function table(caption: string, columns: string[], rows: string[][]): HTMLElement {
  const row = (cell: string, texts: string[]): HTMLElement =>
    element("tr", "", ...texts.map((text) => element(cell, "", text)));
  return element(
    "table",
    "",
    element("caption", "", caption),
    element("thead", "", row("th", columns)),
    element("tbody", "", ...rows.map((texts) => row("td", texts))),
  );
}

export const count = (value: number): string => value.toLocaleString("en");
export const percent = (share: number | null): string =>
  share === null ? "–" : `${(100 * share).toFixed(1)}%`;
