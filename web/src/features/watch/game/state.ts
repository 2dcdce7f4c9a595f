// The game that is watched. It outlives the screens, so that Watch and the editor share one game and one cursor.

import { create } from "zustand";
import type { Diagnostic } from "../../../api/types";
import type { At, Focus, Frame, Hit, Layer, Moment, Opened, PartName, Period } from "./types";

export interface Run extends Opened {
  /** How many edits had been made when its sources were read. */
  edits: number;
}

/** A round tells apart what happens at one time. It counts in the run that is inspected. */
export interface Cursor {
  time: number;
  round?: number;
}

export type Question = { run: number; event: string } | { agent: number; part: PartName; at: At };
export type AgentTab = "mind" | "percepts" | "memory" | "trace";
export type AskTab = "why" | "breaks" | "fork" | "outcome";
export type Tab = AgentTab | AskTab | "timeline";

export interface Watching {
  /** The scenario, seed and parameters that it was opened with. */
  key?: string;
  /** Whether the user started it, so that it may run commands and Python. */
  isAsked: boolean;
  isLoading: boolean;
  /** Why it cannot be opened, reloaded or played on. */
  problems?: Diagnostic[];
  /** Whether the server has failed to go on with these runs. */
  isLost?: boolean;
  /** The original, and its fork if it has one. */
  runs: Run[];
  /** Which of them the panels inspect. */
  side: number;
  /** What the fork changed, in words. */
  changes: string[];
  /** What the last reload dropped. */
  report?: string;
  cursor: Cursor;
  isPlaying: boolean;
  /** Whether the cursor keeps to the growing end. */
  isFollowing: boolean;
  speed: number;
  /** The breakpoint that the cursor stands at. */
  hit?: Hit;
  agent?: number;
  /** By run. */
  frames: Record<number, Frame>;
  /** While it plays, this comes less often than frames. It has no `focus` if the agent is not in the game. */
  inspected?: { at: Moment; focus: Focus | null };
  nearby?: Period;
  question?: Question;
  /** The one on a narrow screen, which shows one at a time, is `last`. */
  tabs: { agent: AgentTab; ask: AskTab; last: Tab };
}

export const NOTHING: Watching = {
  isAsked: false,
  isLoading: false,
  runs: [],
  side: 0,
  changes: [],
  cursor: { time: 0 },
  isPlaying: false,
  isFollowing: false,
  speed: 1,
  frames: {},
  tabs: { agent: "mind", ask: "why", last: "timeline" },
};
export const useWatch = create<Watching>(() => NOTHING);
export const { getState: watched, setState: change } = useWatch;

export const SECOND = 1e6;
export const runOf = (state: Watching): Run | undefined => state.runs[state.side];
export const atOf = ({ time, round }: Cursor): At => (round === undefined ? { time: Math.round(time) } : { round });
/** Where a search or a fork begins. At the very start, what happens at time 0 is still to come. */
export const startOf = ({ cursor }: Watching): At =>
  cursor.time === 0 && cursor.round === undefined ? { round: 0 } : atOf(cursor);
export const isOver = (state: Watching): boolean => state.runs.every((run) => run.status.is_over);

/** How far the cursor can go for now. */
export function endOf({ runs }: Watching): number {
  const growing = runs.filter((run) => !run.status.is_over).map((run) => run.status.end.time);
  return growing.length ? Math.min(...growing) : Math.max(0, ...runs.map((run) => run.status.end.time));
}

export function roleOf(state: Watching, agent = state.agent): string | undefined {
  return runOf(state)?.status.agents.find((member) => member.agent === agent)?.role;
}

const NO_LAYERS: Layer[] = [];
export function layersOf(state: Watching): Layer[] {
  const role = roleOf(state);
  return runOf(state)?.outlines.find((it) => it.role === role)?.outline.layers ?? NO_LAYERS;
}

export const keyOf = ({ layer, id }: PartName): string => JSON.stringify([layer, id]);

export function showTab(tab: Tab): void {
  const group = ["mind", "percepts", "memory", "trace"].includes(tab) ? "agent" : tab === "timeline" ? "last" : "ask";
  change({ tabs: { ...watched().tabs, [group]: tab, last: tab } });
}

export function pick(agent: number): void {
  if (agent !== watched().agent) change({ agent, inspected: undefined, nearby: undefined });
}

/** Pauses there. */
export function seek({ time, round }: Cursor): void {
  const cursor = { time: Math.max(0, Math.min(time, endOf(watched()))), round };
  change({ cursor, isPlaying: false, isFollowing: false, hit: undefined });
}

export function inspect(side: number): void {
  const { cursor, side: old } = watched();
  if (side !== old)
    change({ side, cursor: { time: cursor.time }, inspected: undefined, nearby: undefined, hit: undefined });
}

function ask(question: Question): void {
  change({ question, isPlaying: false, isFollowing: false });
  showTab("why");
}

export function askWhy(event: string): void {
  const run = runOf(watched())?.run;
  if (run !== undefined) ask({ run, event });
}

export function askWhyNotOf(part: PartName, agent = watched().agent): void {
  if (agent !== undefined) ask({ agent, part, at: atOf(watched().cursor) });
}
