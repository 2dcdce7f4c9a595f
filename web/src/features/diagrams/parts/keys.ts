// Where the focus goes in a diagram, and the keys that both diagrams have.

import type { Shortcut } from "../../../ui";
import type { Tag } from "../xml/parse";
import type { Editor } from "./editing";
import { askAbout, showInText } from "./live";

const focusOn = (selector: string) => (): void => document.querySelector<HTMLElement>(selector)?.focus();

export function focusSelected(): void {
  const canvas = document.querySelector<HTMLElement>(".dg-canvas");
  (canvas?.querySelector<HTMLElement>("[aria-current=true]") ?? canvas)?.focus({ preventScroll: true });
}

export function focusFields(): void {
  const first = document.querySelector<HTMLTextAreaElement>(".dg-inspector textarea");
  first?.focus();
  first?.select();
}

export function commonShortcuts({ file, selected }: Editor, tag: Tag, remove: () => void): Shortcut[] {
  return [
    { keys: "A", label: "Add from the palette", run: focusOn(".dg-palette input") },
    { keys: "Enter", label: "Edit its fields; Escape comes back", run: focusFields },
    { keys: "Delete", label: "Delete", run: () => selected && remove() },
    { keys: "W", label: "Why not?", run: () => askAbout(file, tag.from) },
    { keys: "T", label: "Show in the text", run: () => showInText(file, tag.from) },
  ];
}
