// What `mindwright_replay` says, under its own names. Times are whole microseconds.

import type { Choice, Diagnostic, Location } from "../../../api/types";
import type { Scene } from "../../../scene";

export type At = { time: number } | { round: number };
export interface Moment {
  round: number;
  time: number;
}
export interface Reading {
  name: string;
  unit: string;
  value: number | null;
}
export interface Member {
  agent: number;
  role: string;
  joined: Moment;
}
export interface Status {
  seed: string;
  parameters: Record<string, Choice>;
  end: Moment;
  is_over: boolean;
  outcome: "playing" | "finished" | "timed-out" | "faulted";
  metrics: Reading[];
  agents: Member[];
  faults: { at: Moment; agent: number | null; problem: Diagnostic }[];
  warnings: Diagnostic[];
  changes: Moment[];
  can_fork: boolean;
  limitation: string | null;
}

export interface PartName {
  layer: string;
  id: string;
}
export interface Part {
  id: string;
  kind: string;
  label: string;
  parent: string | null;
  at: Location | null;
}
export interface Layer {
  name: string;
  technique: string;
  parts: Part[];
}
export interface Opened {
  run: number;
  status: Status;
  outlines: { role: string; outline: { layers: Layer[] } }[];
  report: string;
}

interface Happening {
  /** As `120.0.n3`: its round, its agent, and which it is among theirs. */
  id: string;
  kind: "percept" | "note" | "text" | "action" | "ending";
  layer: string;
  lane: string;
  text: string;
  part: string | null;
}
export interface GameEvent extends Happening, Moment {
  attempt: "ran" | "succeeded" | "failed" | "skipped";
}
export interface Bar extends Happening {
  row: number;
  start: number;
  end: number | null;
  result: string | null;
}
export interface Period {
  from: number;
  to: number;
  events: GameEvent[];
  bars: Bar[];
  is_cut: boolean;
  is_coarse: boolean;
  density: number[];
}

export interface Item {
  label: string;
  value: string;
  part: string | null;
  children: Item[];
}
export interface Percept {
  object: number;
  kind: string;
  name: string;
  attributes: { name: string; value: string }[];
}
export interface Focus {
  agent: number;
  percepts: Percept[];
  percepts_left_out: number;
  stores: { layer: string; name: string; items: Item[]; left_out: number }[];
  active: PartName[];
  running: Bar[];
}
export interface Frame {
  at: Moment;
  game: number;
  scene: Scene | null;
  stopped: number[];
  metrics: Reading[];
}

export interface Sought {
  agent?: number;
  role?: string;
  anything?: boolean;
  parts?: PartName[];
  actions?: string[];
  faults?: boolean;
  times?: number[];
}
export interface Hit {
  at: Moment;
  agent: number | null;
  event: string | null;
  text: string;
}

export interface Condition {
  text: string;
  holds: boolean;
  actual: string;
  at: Location | null;
}
export interface Candidate {
  label: string;
  part: string | null;
  is_chosen: boolean;
  score: number | null;
  terms: [string, string][];
}
export interface Reason {
  measure: string;
  candidates: Candidate[];
  conditions: Condition[];
}
export interface Cause {
  event: GameEvent;
  at: Location | null;
  reason: Reason | null;
  causes: number[];
}
export interface Why {
  steps: Cause[];
  is_cut: boolean;
}
export interface Miss extends Moment {
  summary: string;
  conditions: Condition[];
  blame: string | null;
}
export interface WhyNot {
  name: PartName;
  part: Part | null;
  runs: number;
  last_run: Hit | null;
  next_run: Hit | null;
  latest_miss: Miss | null;
  nearest_miss: Miss | null;
  misses: number;
  searched: [number, number];
  is_whole: boolean;
}

export interface PerceptChange {
  agent: number;
  object: number;
  attribute?: string;
  value?: string;
  is_lasting: boolean;
}
export interface WhatIf {
  percepts?: PerceptChange[];
  parameters?: Record<string, string>;
}
export interface Deed {
  id: string;
  agent: number;
  time: number;
  text: string;
}
export interface Difference {
  time: number;
  actions: [Deed | null, Deed | null];
}
