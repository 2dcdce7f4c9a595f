import type { Diagnostic } from "../../api/types";
import type { Scene } from "../../scene";

export type Value = string | number | boolean | { link: number } | Value[];
export type Attributes = Record<string, Value>;

export interface Seen {
  id: number;
  kind: string;
  attributes: Attributes;
}
export interface Sight extends Seen {
  centre: [number, number];
  size: [number, number];
  colour: string;
  value: Value | null;
}
export interface View {
  percepts: Seen[];
  sights: Sight[];
}
/** `gone` are the percepts that went in the same news. */
export interface Happening {
  seconds: number;
  kind: string;
  attributes: Attributes;
  gone: Seen[];
}
export interface Named {
  action: string;
  arguments: Attributes;
}

export type Input =
  | { pause: boolean }
  | { act: Named }
  | { steer: (Named & { needs: Omit<Seen, "id"> }) | null }
  | { key: string }
  | { say: string }
  | { click: [number, number] };

export interface Ending {
  metrics: Record<string, number>;
  timedOut: boolean;
  hasActed: boolean;
  faults: Diagnostic[];
}
export interface Frame {
  version: number;
  seconds: number;
  isPaused: boolean;
  view: View | null;
  scene: Scene | null;
  from: number;
  events: Happening[];
  ending: Ending | null;
}
export interface Started {
  id: number;
  agent: number;
  keys: [string, Named][];
  phrases: string[];
  takesAnyKey: boolean;
  hasScreen: boolean;
  frame: Frame;
}
export interface Offer {
  role: string;
  world: string;
  /** By role. */
  agents: Record<string, number>;
  minds: Record<string, string[]>;
  choosing: Record<string, string[]>;
  conditions: string[];
  /** The world's settings. */
  numbers: Record<string, number>;
}
export interface Kept {
  file: string;
  recording: string;
  command: string | null;
}
