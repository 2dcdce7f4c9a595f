/** Lines and columns count from 1, in characters. */
export interface Location {
  file: string;
  line: number;
  column: number;
  length: number;
  excerpt: string;
}
export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  help: string | null;
  location: Location | null;
}
export type Choice = string | number | boolean;

/** What the server's `Studio::open` takes. */
export interface Opening {
  scenario: string;
  parameters: Record<string, string>;
  drafts: Record<string, string>;
}

export interface Field {
  name: string;
  about: string;
  type: "any" | "flag" | "number" | "word" | "text" | "array" | "link";
  words: string[];
  linksTo: string | null;
  isSeveral: boolean;
  isOptional: boolean;
  /** Its type, as a phrase. */
  holds: string;
}
export interface Percept {
  name: string;
  about: string;
  count: "one" | "many" | "part" | "event";
  attributes: Field[];
}
export interface Action {
  name: string;
  about: string;
  arguments: Field[];
}
export interface Role {
  name: string;
  isOpen: boolean;
  percepts: Percept[];
  actions: Action[];
}

export interface Parameter {
  name: string;
  label: string;
  unit: string;
  default: Choice;
  choices: string[];
  least: number | null;
  most: number | null;
  /** Its values in the sweep, if it is an axis. */
  axis: Choice[];
  isDrawn: boolean;
}
export interface Metric {
  name: string;
  label: string;
  unit: string;
  yesOrNo: boolean;
}
export interface Mind {
  file: string;
  role: string;
  layer: string | null;
  /** False if only another choice of a parameter casts it. */
  isPlaying: boolean;
  sees: Role;
}
export interface Description {
  name: string;
  title: string;
  seed: number;
  isRecording: boolean;
  isExperiment: boolean;
  isOutside: boolean;
  /** Whether its game has yet to run, and so to say what its roles have. */
  isGuessed: boolean;
  parameters: Parameter[];
  values: Record<string, Choice>;
  metrics: Metric[];
  roles: Role[];
  minds: Mind[];
  /** The scenario's own is first. `source` is what locations call a file, and `path` is from the scenario's folder. */
  files: { file: string; source: string; path: string }[];
}

export interface Card {
  scenario: string;
  title: string;
  about: string;
  world: string;
  techniques: string[];
}
export interface Workspace {
  root: string;
  files: string[];
  isWhole: boolean;
  scenarios: Card[];
  recordings: string[];
  builtIns: Card[];
  techniques: { label: string; about: string; extensions: string[] }[];
  starters: { world: string; label: string; about: string }[];
}
