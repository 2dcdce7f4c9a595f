// Keeps unsaved texts in the browser, over a reload, a lost connection or a restart of the server.
//
// A file has one draft, so every tab follows it. Otherwise one tab's typing would write over another's.

import { create } from "zustand";
import { keep, keysUnder, recall } from "../app/storage";
import { lookAtDisk, revert } from "./saving";
import {
  documentOf,
  isDirty,
  load,
  replaceText,
  update,
  useDocuments,
  type Contents,
  type TextDocument,
} from "./store";

interface Draft {
  text: string;
  base: Contents;
}

/** By file: whether it has edits that the browser has no room for. */
export const useUnkept = create<Record<string, boolean>>(() => ({}));
/** The text of each file's draft, when this tab last wrote or read it. */
const shared = new Map<string, string>();
let prefix: string | undefined;
let isTaking = false;

const draftOf = (file: string): Draft | undefined => recall<Draft | undefined>(`${prefix}${file}`, undefined);

function store(document: TextDocument): void {
  const { file, text, base } = document;
  let isUnkept = false;
  if (!isDirty(document)) {
    if (draftOf(file)?.text === shared.get(file)) keep(`${prefix}${file}`, undefined);
    shared.delete(file);
  } else if (keep(`${prefix}${file}`, { text, base })) shared.set(file, text);
  else isUnkept = true;
  useUnkept.setState({ [file]: isUnkept });
}

useDocuments.subscribe((all, before) => {
  if (!prefix || isTaking) return;
  for (const [file, document] of all) {
    const old = before.get(file);
    if (old && (old.text !== document.text || old.base !== document.base)) store(document);
  }
});

/** Takes a file's draft as a step that can be undone, unless this tab has edits that are nowhere else. */
async function take(file: string): Promise<void> {
  const known = await load(file).catch(() => undefined);
  // A tab out of sight may be behind with the disk.
  if (known && known.base.version !== draftOf(file)?.base.version) await lookAtDisk([]);
  const [document, draft] = [documentOf(file), draftOf(file)];
  if (!document || !draft || (isDirty(document) && document.text !== shared.get(file))) return;
  const disk = document.conflict ?? document.base;
  shared.set(file, draft.text);
  isTaking = true;
  try {
    replaceText(file, draft.text);
    update(file, { base: draft.base, conflict: disk.version === draft.base.version ? undefined : disk });
  } finally {
    isTaking = false;
  }
  if (disk.version !== null && draft.text === disk.text) revert(file);
}

/** Another tab has saved the draft or discarded it, and the disk tells which. */
async function drop(file: string): Promise<void> {
  await lookAtDisk([]);
  if (!draftOf(file) && documentOf(file)?.text === shared.get(file)) revert(file);
}

addEventListener("storage", ({ key }) => {
  if (!prefix) return;
  // The storage has been cleared, which is no wish to discard anything.
  if (key === null) return useDocuments.getState().forEach(store);
  const kept = keysUnder(prefix);
  for (const file of new Set([...kept, ...shared.keys()]))
    if (key.endsWith(prefix + file)) void (kept.includes(file) ? take(file) : drop(file));
});

addEventListener("beforeunload", (event) => {
  const isAtRisk = (it: TextDocument): boolean => isDirty(it) && draftOf(it.file)?.text !== it.text;
  if ([...useDocuments.getState().values()].some(isAtRisk)) event.preventDefault();
});

export async function restoreDrafts(root: string | undefined): Promise<void> {
  if (root === undefined) return;
  prefix = `draft:${JSON.stringify(root)}:`;
  for (const file of keysUnder(prefix)) await take(file);
}
