// Keeps unsaved texts in the browser, over a reload, a lost connection or a restart of the server.

import { keep, keysUnder, recall } from "../app/storage";
import { isDirty, load, replaceText, update, useDocuments, type Contents } from "./store";

let prefix: string | undefined;
const unkept = new Set<string>();

useDocuments.subscribe((all, before) => {
  for (const [file, document] of all) {
    const old = before.get(file);
    if (!prefix || !old || (old.text === document.text && old.base === document.base)) continue;
    if (
      keep(prefix + file, isDirty(document) ? { text: document.text, base: document.base } : undefined) ||
      !isDirty(document)
    )
      unkept.delete(file);
    else unkept.add(file);
  }
});

// Leaving loses something only if the browser has no room for a draft.
addEventListener("beforeunload", (event) => unkept.size > 0 && event.preventDefault());

export async function restoreDrafts(root: string | undefined): Promise<void> {
  if (root === undefined) return;
  prefix = `draft:${JSON.stringify(root)}:`;
  for (const file of keysUnder(prefix)) {
    const document = await load(file).catch(() => undefined);
    const draft = recall<{ text: string; base: Contents } | null>(prefix + file, null);
    if (!document || !draft || isDirty(document)) continue;
    if (draft.text === document.text) {
      keep(prefix + file, undefined);
      continue;
    }
    replaceText(file, draft.text);
    if (draft.base.version !== document.base.version) update(file, { base: draft.base, conflict: document.base });
  }
}
