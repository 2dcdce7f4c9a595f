// Leads to places in files, and marks their lines.

import { useMemo } from "react";
import { create } from "zustand";
import { call } from "../api/call";
import { navigate, useRoute } from "../app/route";
import { useScenario } from "../app/scenario";
import { signal } from "../app/signal";

/** The document that a location's `file` means. */
export function fileOf(source: string): string {
  return useScenario.getState().description?.files.find((it) => it.source === source)?.file ?? source;
}

/** Counts the requests to show a place, so that asking for the same one twice still scrolls to it. */
const useReveals = create<number>(() => 0);

/** The place in this file that the studio is asked to show. It is another object for each request. */
export function useAskedPlace(file: string): { line: number; column?: number } | undefined {
  const [route, request] = [useRoute(), useReveals()];
  const { line, column } = route.file === file ? route : { line: undefined, column: undefined };
  return useMemo(() => (line ? { line, column, request } : undefined), [line, column, request]);
}

export function openAt({ file, line, column }: { file: string; line?: number; column?: number }): void {
  navigate({ screen: "edit", file: fileOf(file), line, column });
  useReveals.setState((count) => count + 1, true);
}

/** Asks the editor for a file's text, in place of its diagram or form. */
const [onShowText, tellShowText] = signal<string>();
export { onShowText };

export function showText(place: { file: string; line: number; column: number }): void {
  tellShowText(place.file);
  openAt(place);
}

/** Opens any file of the folder, in the scenario that uses it if there is one. */
export async function openFile(file: string, options: { replace?: boolean } = {}): Promise<void> {
  const isOwn = useScenario.getState().description?.files.some((it) => it.file === file);
  const owner = isOwn ? null : await call<string | null>("scenario/owner", { file }).catch(() => null);
  navigate(
    { screen: "edit", scenario: owner ?? useRoute.getState().scenario, file, line: undefined, column: undefined },
    options,
  );
}

export interface Mark {
  file: string;
  line: number;
  kind: "running" | "ran" | "failed" | "unused" | "breakpoint";
  title?: string;
}

/** By their owners. */
export const useMarks = create<Record<string, Mark[]>>(() => ({}));
/** Replaces all of one owner's marks. */
export const setMarks = (owner: string, marks: Mark[]): void => useMarks.setState({ [owner]: marks });

/** A click on a line's number. */
export const [onGutterClick, tellGutterClick] = signal<{ file: string; line: number }>();
