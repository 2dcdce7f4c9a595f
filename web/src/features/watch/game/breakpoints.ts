// Where playing stops. They are kept in the browser, for each scenario.

import { create } from "zustand";
import { useRoute } from "../../../app/route";
import { keep, recall } from "../../../app/storage";
import { useWorkspace } from "../../../app/workspace";
import { roleOf, type Watching } from "./state";
import type { PartName, Sought } from "./types";
import { seconds } from "./words";

export type Breakpoint =
  { role: string; part: PartName } | { role: string; action: string } | { time: number } | { fault: true };

interface Breaking {
  points: Breakpoint[];
  isOn: boolean;
  /** Whether the others of the picked agent's role pass its breakpoints by. */
  isForPicked: boolean;
}

const NONE: Breaking = { points: [], isOn: true, isForPicked: false };
export const useBreakpoints = create<Breaking>(() => NONE);

const shelf = (): string =>
  `breakpoints:${JSON.stringify([useWorkspace.getState().workspace?.root, useRoute.getState().scenario])}`;
export const recallBreakpoints = (): void => useBreakpoints.setState(recall(shelf(), NONE));

export function setBreaking(changes: Partial<Breaking>): void {
  useBreakpoints.setState(changes);
  keep(shelf(), useBreakpoints.getState().points.length ? useBreakpoints.getState() : undefined);
}

export function describe(point: Breakpoint): string {
  if ("part" in point) return `${point.role}: ${[point.part.layer, point.part.id].filter(Boolean).join(" › ")}`;
  if ("action" in point) return `${point.role}: ${point.action === "*" ? "any action" : `the action ${point.action}`}`;
  return "time" in point ? `At ${seconds(point.time)}` : "Any fault";
}

export const has = (points: Breakpoint[], point: Breakpoint): boolean =>
  points.some((it) => describe(it) === describe(point));

export function toggleBreakpoint(point: Breakpoint): void {
  const { points } = useBreakpoints.getState();
  if (has(points, point)) setBreaking({ points: points.filter((it) => !has([it], point)) });
  else setBreaking({ points: [...points, point], isOn: true });
}

export function soughtIn(state: Watching): Sought[] {
  const { points, isForPicked } = useBreakpoints.getState();
  return points.map((point) => {
    if (!("role" in point)) return "time" in point ? { times: [point.time] } : { faults: true };
    const who = isForPicked && point.role === roleOf(state) ? { agent: state.agent } : { role: point.role };
    return "part" in point ? { ...who, parts: [point.part] } : { ...who, actions: [point.action] };
  });
}
