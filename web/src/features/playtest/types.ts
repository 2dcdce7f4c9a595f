import type { Choice, Diagnostic, Location, Metric } from "../../api/types";
import type { Scene } from "../../scene";

/** What the command's options would say. A parameter's values are as `--set` takes them. */
export interface Plan {
  set: Record<string, string>;
  runs: number | null;
  seed: number | null;
}
export interface Axis {
  name: string;
  label: string;
  unit: string;
  values: Choice[];
}
export interface Curve {
  label: string;
  across: string;
  steps: [name: string, metric: number][];
}

export interface Outline {
  noun: "game" | "series" | "run";
  runs: number;
  seed: number;
  games: number;
  command: string;
  /** The last changes fastest from point to point. */
  axes: Axis[];
  metrics: Metric[];
  curves: Curve[];
  places: string[];
  goal: { metric: number; target: number; vary: string } | null;
}

export interface Estimate {
  mean: number;
  low: number | null;
  high: number | null;
}
export interface Point {
  games: number;
  timedOut: number;
  faulted: number;
  means: (Estimate | null)[];
  people: (number | null)[];
}
export interface Answer {
  group: Record<string, Choice>;
  value: Estimate | null;
  text: string;
}
export interface Conclusion {
  goal: { question: string; conclusion: string; answers: Answer[] } | null;
  notes: string[];
  warnings: string[];
}

export interface Standing {
  id: string;
  phase: "loading" | "playing" | "searching" | "done" | "stopped" | "failed";
  done: number;
  resumed: number;
  search: [done: number, groups: number, games: number];
  folder: string | null;
  problems: Diagnostic[];
}

export interface Sweep extends Standing {
  plan: Plan;
  outline: Outline;
  points: Point[];
  conclusion: Conclusion | null;
}

export type Filter = "all" | "yes" | "no" | "timed-out" | "faulted";
export interface Histogram {
  from: number;
  width: number;
  isWhole: boolean;
  counts: number[];
  percentiles: [number, number, number];
}
export interface Game {
  row: number;
  point: number;
  seed: number;
  status: "finished" | "timed-out" | "faulted";
  metrics: (number | null)[];
  fault: string | null;
  drawn: Record<string, Choice>;
}
export interface GameList {
  flag: number | null;
  counts: Record<Filter, number>;
  histogram: Histogram | null;
  total: number;
  games: Game[];
}
export interface HeatMap {
  caption: string;
  scene: Scene;
  side: number;
  cells: [cell: [number, number], games: number][];
}

export interface Covered {
  role: string;
  mind: string;
  layer: string;
  id: string;
  kind: string;
  label: string;
  at: Location | null;
  runs: number;
  games: number;
  of_games: number;
}
export interface Count extends Standing {
  games: number;
  coverage: { games: number; parts: Covered[] } | null;
}
