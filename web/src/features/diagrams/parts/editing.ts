// Joins a diagram to its document: the text is read afresh at each change, and an edit is one step to undo.

import { MapMode } from "@codemirror/state";
import { useEffect, useMemo, useState } from "react";
import { isRecorded } from "../../../api/names";
import type { Role } from "../../../api/types";
import { useMind } from "../../../app/scenario";
import { signal } from "../../../app/signal";
import { useAskedPlace } from "../../../documents/places";
import { applyEdits, documentOf, onEdit, useDocuments } from "../../../documents/store";
import { rangeOf } from "../../../documents/text";
import { toast } from "../../../ui";
import { Refusal } from "../refusal";
import { Draft } from "../xml/draft";
import { Malformed, parseXml, type Tag, type Xml } from "../xml/parse";

export interface Editor {
  file: string;
  xml: Xml;
  root: Tag;
  role?: Role;
  /** The innermost element at the place that is selected. */
  selected?: Tag;
  select: (tag?: Tag) => void;
  /** Selects the element that `change` gives, if it gives one. */
  edit: (change: (draft: Draft) => unknown) => void;
}

export const useText = (file: string): string => useDocuments((all) => all.get(file)?.text ?? "");
export const tagAt = (xml: Xml, at: number): Tag | undefined => xml.tags.findLast((it) => it.from <= at && at < it.to);

const [onRefusal, tellRefusal] = signal<unknown>();
export { onRefusal };

/** Makes an edit that was worked out from `text`, or says why not. */
export function attempt(file: string, text: string, edit: () => void): void {
  try {
    if (isRecorded(file)) throw new Refusal("A recorded file cannot be edited");
    if (documentOf(file)?.text !== text) throw new Refusal("The file changed meanwhile, so try that again");
    edit();
  } catch (error) {
    tellRefusal(error);
    if (error instanceof Malformed) toast("That cannot be written in XML", true);
    else if (error instanceof Refusal) toast(error.message, true);
    else throw error;
  }
}

/** An offset that moves with the text, and goes to each place of this file that the studio is asked to show. */
export function usePlace(file: string): [number | undefined, (at?: number) => void] {
  const [at, setAt] = useState<number>();
  const asked = useAskedPlace(file);
  useEffect(
    () =>
      onEdit(
        (edit) =>
          edit.file === file &&
          setAt((old) =>
            old === undefined
              ? old
              : (edit.transaction.changes.mapPos(
                  Math.min(old, edit.transaction.changes.length),
                  1,
                  MapMode.TrackAfter,
                ) ?? undefined),
          ),
      ),
    [file],
  );
  useEffect(() => {
    const text = documentOf(file)?.state.doc;
    if (!text || !asked) return;
    const start = rangeOf(text, asked).from;
    setAt(start + Math.max(0, text.sliceString(start, text.lineAt(start).to).search(/\S/)));
  }, [file, asked]);
  return [at, setAt];
}

export function useEditor(file: string, isLenient: boolean): Editor | Malformed {
  const [text, role, [at, setAt]] = [useText(file), useMind(file)?.sees, usePlace(file)];
  const xml = useMemo(() => {
    try {
      return parseXml(text, isLenient);
    } catch (error) {
      if (error instanceof Malformed) return error;
      throw error;
    }
  }, [text, isLenient]);
  if (xml instanceof Malformed) return xml;
  const edit = (change: (draft: Draft) => unknown): void =>
    attempt(file, text, () => {
      const draft = new Draft(xml);
      const made = change(draft) as Tag | undefined;
      if (!draft.changes.empty) applyEdits(file, draft.changes);
      if (made?.xml) setAt(draft.now(made).from);
    });
  return {
    file,
    xml,
    root: xml.tags[0] as Tag,
    role,
    selected: at === undefined ? undefined : tagAt(xml, at),
    select: (tag) => setAt(tag?.from),
    edit,
  };
}
