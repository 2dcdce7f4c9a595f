// Saves documents, and notices what others do to their files.

import { create } from "zustand";
import { call } from "../api/call";
import { baseName, isBuiltIn, isOnDisk } from "../api/names";
import { navigate, useRoute } from "../app/route";
import { signal } from "../app/signal";
import { refreshWorkspace } from "../app/workspace";
import { toast, toastError } from "../ui/Toasts";
import { documentOf, isDirty, load, rebase, replaceText, update, useDocuments, type Contents } from "./store";

const [onSaved, tellSaved] = signal<{ file: string; by: "studio" | "disk" }>();
/** A file has new contents on the disk: saved here, or by another program. */
export { onSaved };

/** The file whose conflict is being shown. */
export const useComparing = create<{ file?: string }>(() => ({}));

useDocuments.subscribe((all) => {
  const { file } = useComparing.getState();
  if (file && !all.get(file)?.conflict) useComparing.setState({ file: undefined });
});

/** The version on the disk when each file was last looked at. */
const seen = new Map<string, string | null>();

/** Saves and looks take turns, so that neither acts on what the other has outdated. */
let queue: Promise<unknown> = Promise.resolve();
function inTurn(work: () => Promise<void>): Promise<void> {
  const done = queue.then(work);
  queue = done.catch(() => undefined);
  return done;
}

async function write(file: string): Promise<void> {
  const document = documentOf(file);
  if (!document || !isOnDisk(file) || !(isDirty(document) || document.conflict || document.base.version === null))
    return;
  const { text, base } = document;
  const reply = await call<{ saved: { version: string; becameUtf8: boolean } } | { conflict: Contents }>("files/save", {
    file,
    text,
    version: base.version,
  });
  // The disk may have this very text already, from another tab or from a save whose answer was lost.
  if ("conflict" in reply && (reply.conflict.version === null || reply.conflict.text !== text)) {
    update(file, { conflict: reply.conflict });
    return useComparing.setState({ file });
  }
  const { version } = "saved" in reply ? reply.saved : reply.conflict;
  update(file, { base: { text, version }, conflict: undefined });
  seen.set(file, version);
  if ("saved" in reply && reply.saved.becameUtf8)
    toast(`${baseName(file)} is now UTF-8, since its old encoding lacks a character.`);
  tellSaved({ file, by: "studio" });
}

/** Copies the built-in scenario of a file into the folder, with its edits and their history, and goes there. */
async function copyOut(file: string): Promise<void> {
  const copy = await call<{ scenario: string; files: Record<string, string> }>("create/copy", { scenario: file });
  await refreshWorkspace();
  const opened = Object.entries(copy.files).filter(([old]) => documentOf(old));
  await Promise.all(opened.map(([, name]) => load(name)));
  // Nothing is awaited until the editor shows the copy, so no typing is left behind.
  for (const [old, name] of opened) {
    const edited = documentOf(old);
    if (!edited || !isDirty(edited)) continue;
    update(name, { text: edited.text, state: edited.state });
    revert(old);
  }
  navigate({ ...useRoute.getState(), scenario: copy.scenario, file: copy.files[file] });
  for (const [, name] of opened) await write(name);
  toast(`Copied to ${copy.scenario.split("/")[0]}/`);
}

/** A built-in file is saved by copying its scenario into the folder. */
export function save(file: string): Promise<void> {
  return inTurn(async () => {
    if (!isBuiltIn(file)) await write(file);
    else if (file.startsWith(`${useRoute.getState().scenario}/`)) await copyOut(file);
  }).catch(toastError);
}

/** Takes the saved text in place of the edits. That can be undone. */
export function revert(file: string): void {
  const document = documentOf(file);
  if (!document) return;
  const { base, conflict } = document;
  // Of a file that has been deleted, the text that was last saved may be the only copy.
  if (conflict?.version === null) replaceText(file, base.text);
  else rebase(file, conflict ?? base);
}

/** Saves over the contents that the user has been shown, and no later ones. */
export function overwrite(file: string, shown: Contents): Promise<void> {
  update(file, { base: shown });
  return save(file);
}

/** Looks at the open files and these others. It also shows whether the server is there. */
export function lookAtDisk(others: string[]): Promise<void> {
  return inTurn(async () => {
    const files = [...new Set([...useDocuments.getState().keys(), ...others])].filter(isOnDisk);
    const versions = await call<(string | null)[]>("files/versions", { files });
    for (const [at, file] of files.entries()) {
      const [version, open] = [versions[at] ?? null, documentOf(file)];
      const known = open ? (open.conflict ?? open.base).version : seen.get(file);
      seen.set(file, version);
      if (known === undefined || known === version) continue;
      const disk = open && (await call<Contents>("files/read", { file }).catch(() => undefined));
      const document = documentOf(file);
      if (open && !disk) continue;
      if (document && disk) {
        update(file, { conflict: disk.version === document.base.version ? undefined : disk });
        if (disk.version !== null && (!isDirty(document) || disk.text === document.text)) revert(file);
      }
      tellSaved({ file, by: "disk" });
    }
  }).catch(() => undefined);
}
