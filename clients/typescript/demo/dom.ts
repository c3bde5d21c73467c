export function find<T extends HTMLElement = HTMLElement>(within: ParentNode, selector: string): T {
  const found = within.querySelector<T>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** Returns a copy of a template's element. */
export function instantiate(template: string): HTMLElement {
  return find(find<HTMLTemplateElement>(document, template).content, "*").cloneNode(true) as HTMLElement;
}
