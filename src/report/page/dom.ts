/** An element that the command is known to have written. */
export function find(parent: ParentNode, selector: string): HTMLElement {
  return parent.querySelector(selector) as HTMLElement;
}

export function create<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]> = {},
): HTMLElementTagNameMap[Name] {
  return Object.assign(document.createElement(name), properties);
}

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: `${type};charset=utf-8` }));
  create("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
