// What the checker and the running game say of each part of a file.

import { useShallow } from "zustand/react/shallow";
import type { Diagnostic } from "../../../api/types";
import { askWhyNot, useActivity, type Activity } from "../../../documents/activity";
import { fileOf, showText, useMarks } from "../../../documents/places";
import { useProblems } from "../../../documents/problems";
import { documentOf, useDocuments } from "../../../documents/store";
import { rangeOf } from "../../../documents/text";

export interface Status {
  problems: Diagnostic[];
  activity?: Activity;
  /** It never ran in a playtest. */
  isUnused?: boolean;
}

/** `partAt` gives the part that an offset belongs to. */
export function useStatus<T>(file: string, partAt: (at: number) => T | undefined): (part: T) => Status {
  const [problems, activity, text] = [
    useProblems(file),
    useActivity(file),
    useDocuments((all) => all.get(file)?.state.doc),
  ];
  const unused = useMarks(
    useShallow((all) =>
      Object.values(all)
        .flat()
        .filter((it) => it.kind === "unused" && fileOf(it.file) === file),
    ),
  );
  const all = new Map<T | undefined, Status>();
  const statusAt = (place: { line: number; column: number }): Status => {
    const part = text && partAt(rangeOf(text, place).from);
    const status = all.get(part) ?? { problems: [] };
    all.set(part, status);
    return status;
  };
  for (const it of problems)
    if (it.location && fileOf(it.location.file) === file) statusAt(it.location).problems.push(it);
  // A folded node shows its own outcome, and not that of what it holds.
  for (const it of activity.toSorted(
    (a, b) => +(b.activity === "active") - +(a.activity === "active") || a.line - b.line || a.column - b.column,
  ))
    statusAt(it).activity ??= it.activity;
  for (const { line } of unused)
    if (text && line <= text.lines) statusAt({ line, column: text.line(line).text.search(/\S/) + 1 }).isUnused = true;
  return (part) => all.get(part) ?? { problems: [] };
}

/** The attributes by which a part's element shows its status. */
export function marksOf({ problems, activity, isUnused }: Status): Record<string, string | undefined> {
  return {
    "data-activity": activity,
    "data-unused": isUnused ? "true" : undefined,
    "data-problem": (problems.find((it) => it.severity === "error") ?? problems[0])?.severity,
  };
}

export function placeOf(file: string, at: number): { file: string; line: number; column: number } {
  const line = documentOf(file)?.state.doc.lineAt(at);
  return { file, line: line?.number ?? 1, column: [...(line?.text.slice(0, at - line.from) ?? "")].length + 1 };
}

export const showInText = (file: string, at: number): void => showText(placeOf(file, at));

export function askAbout(file: string, at: number): void {
  const { line, column } = placeOf(file, at);
  askWhyNot(file, line, column);
}
