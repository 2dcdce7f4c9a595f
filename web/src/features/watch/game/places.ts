// Follows the places that a run names through the edits that have been made since it read its sources.

import type { ChangeDesc, Text } from "@codemirror/state";
import { fileOf } from "../../../documents/places";
import { documentOf, onEdit } from "../../../documents/store";
import { rangeOf } from "../../../documents/text";
import type { Run } from "./state";

export interface Place {
  file: string;
  line: number;
  column: number;
}

const edits: { file: string; before: Text; changes: ChangeDesc }[] = [];
onEdit(({ file, transaction }) =>
  edits.push({ file, before: transaction.startState.doc, changes: transaction.changes.desc }),
);

export const editsSoFar = (): number => edits.length;

export function placeOf(run: Run | undefined, { file: source, line, column }: Place): Place {
  const file = fileOf(source);
  const [own, text] = [edits.slice(run?.edits).filter((it) => it.file === file), documentOf(file)?.state.doc];
  if (!run || !own[0] || !text) return { file, line, column };
  const offset = own.reduce((at, { changes }) => changes.mapPos(at, 1), rangeOf(own[0].before, { line, column }).from);
  const { number, from } = text.lineAt(offset);
  return { file, line: number, column: [...text.sliceString(from, offset)].length + 1 };
}

/** Those of these files whose text is not what the run read. */
export function editedSince(run: Run, files: string[]): string[] {
  return files.filter((file) => {
    const before = edits.slice(run.edits).find((it) => it.file === file)?.before;
    return before && !documentOf(file)?.state.doc.eq(before);
  });
}
