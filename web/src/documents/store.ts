// The one text and undo history of each open file, which all of its views share.

import { history, isolateHistory, redo as redoIn, undo as undoIn } from "@codemirror/commands";
import { EditorState, type ChangeSpec, type Transaction, type TransactionSpec } from "@codemirror/state";
import { useEffect } from "react";
import { create } from "zustand";
import { call, problemsOf, useConnection } from "../api/call";
import { isRecorded } from "../api/names";
import type { Diagnostic } from "../api/types";
import { signal } from "../app/signal";
import { difference } from "./text";

/** A file that does not exist has no version. */
export interface Contents {
  text: string;
  version: string | null;
}

export interface TextDocument {
  file: string;
  text: string;
  state: EditorState;
  /** What the edits started from. */
  base: Contents;
  /** What the disk has, if it has changed under unsaved edits. */
  conflict?: Contents;
}

export const useDocuments = create<ReadonlyMap<string, TextDocument>>(() => new Map());
const useFailures = create<ReadonlyMap<string, Diagnostic[]>>(() => new Map());
const [onEdit, tellEdit] = signal<{ file: string; transaction: Transaction }>();
export { onEdit };

export const documentOf = (file: string): TextDocument | undefined => useDocuments.getState().get(file);
export const isDirty = (document: TextDocument): boolean => document.text !== document.base.text;

function put(document: TextDocument): void {
  useDocuments.setState((all) => new Map(all).set(document.file, document), true);
}

export function update(file: string, changes: Partial<TextDocument>): void {
  const document = documentOf(file);
  if (document) put({ ...document, ...changes });
}

export async function load(file: string): Promise<TextDocument> {
  const base = documentOf(file)?.base ?? (await call<Contents>("files/read", { file }));
  const document = documentOf(file) ?? {
    file,
    text: base.text,
    base,
    state: EditorState.create({ doc: base.text, extensions: history({ minDepth: 500 }) }),
  };
  if (!documentOf(file)) put(document);
  return document;
}

/** Loads the file if need be. `problems` say why it cannot be read. */
export function useDocument(file: string): { document?: TextDocument; problems?: Diagnostic[] } {
  const connection = useConnection();
  useEffect(() => {
    load(file).catch((error) => useFailures.setState((all) => new Map(all).set(file, problemsOf(error)), true));
  }, [file, connection]);
  const [document, problems] = [useDocuments((all) => all.get(file)), useFailures((all) => all.get(file))];
  return document ? { document } : { problems };
}

function commit(file: string, transaction: Transaction, also?: Partial<TextDocument>): void {
  update(file, {
    ...also,
    state: transaction.state,
    ...(transaction.docChanged && { text: transaction.newDoc.toString() }),
  });
  if (transaction.docChanged) tellEdit({ file, transaction });
}

export function dispatch(file: string, spec: TransactionSpec): void {
  const state = documentOf(file)?.state;
  if (state && !isRecorded(file)) commit(file, state.update(spec));
}

const ONE_STEP = isolateHistory.of("full");

/** Makes one step that can be undone. Offsets are into the document's present `text`. */
export function applyEdits(file: string, changes: ChangeSpec): void {
  dispatch(file, { changes, annotations: ONE_STEP });
}

export function replaceText(file: string, text: string): void {
  applyEdits(file, difference(documentOf(file)?.text ?? "", text));
}

/** Takes these contents as both its text and its base, so that it is at no moment seen to have edits. */
export function rebase(file: string, base: Contents): void {
  const document = documentOf(file);
  if (!document) return;
  const transaction = document.state.update({ changes: difference(document.text, base.text), annotations: ONE_STEP });
  commit(file, transaction, { base, conflict: undefined });
}

const stepping =
  (command: typeof undoIn) =>
  (file: string): void => {
    const state = documentOf(file)?.state;
    if (state) command({ state, dispatch: (transaction) => commit(file, transaction) });
  };
export const undo = stepping(undoIn);
export const redo = stepping(redoIn);
