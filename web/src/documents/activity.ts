// What the running game is doing at the cursor, for the views of a file. Watch fills it in and answers the questions.

import { useShallow } from "zustand/react/shallow";
import { create } from "zustand";
import { signal } from "../app/signal";

/** A node that runs or a state that holds is active. The rest have only just been tried. */
export type Activity = "active" | "ran" | "succeeded" | "failed" | "skipped";

/** Its place is where it began in the text that the game was loaded from. In XML that is its element's `<`. */
export interface ActivePart {
  file: string;
  line: number;
  column: number;
  layer: string;
  id: string;
  activity: Activity;
}

const useActivities = create<ActivePart[]>(() => []);

/** A part that has not changed stays the same object, so that a file's views are drawn again only for news. */
export function setActivity(parts: ActivePart[]): void {
  const known = new Map(useActivities.getState().map((part) => [JSON.stringify(part), part]));
  useActivities.setState(
    parts.map((part) => known.get(JSON.stringify(part)) ?? part),
    true,
  );
}

export const useActivity = (file: string): ActivePart[] =>
  useActivities(useShallow((parts) => parts.filter((part) => part.file === file)));

const [onWhyNot, tellWhyNot] = signal<{ file: string; line: number; column: number }>();
export { onWhyNot };

/** Shows what kept the part that begins at this place from running. */
export const askWhyNot = (file: string, line: number, column: number): void => tellWhyNot({ file, line, column });
