import { useMemo } from "react";
import { describe, useBreakpoints } from "../game/breakpoints";
import { useWatch } from "../game/state";
import { seconds } from "../game/words";

const MOST_FAULTS = 20;

export interface Marker {
  time: number;
  kind: "fork" | "break" | "fault";
  title: string;
}

/** The times of forks, reloads, faults and breakpoints. */
export function useMarkers(): Marker[] {
  const [runs, side, points] = [
    useWatch((state) => state.runs),
    useWatch((state) => state.side),
    useBreakpoints((state) => state.points),
  ];
  return useMemo(
    () => [
      ...(runs.at(-1)?.status.changes ?? []).map(({ time }): Marker => ({
        time,
        kind: "fork",
        title: `Changed at ${seconds(time)}`,
      })),
      ...(runs[side]?.status.faults.slice(0, MOST_FAULTS) ?? []).map(({ at, problem }): Marker => ({
        time: at.time,
        kind: "fault",
        title: problem.message,
      })),
      ...points.flatMap((point): Marker[] =>
        "time" in point ? [{ time: point.time, kind: "break", title: describe(point) }] : [],
      ),
    ],
    [runs, side, points],
  );
}
