// What an SCXML file's elements mean to the diagram.

import type { Point } from "../geometry";
import { textOf, valueOf, type Tag, type Xml } from "../xml/parse";

export const LAYOUT = "urn:mindwright:layout";
const STATES = ["state", "parallel", "final", "history"];

/** The prefix of the chart's own elements, such as `sc:`. Most charts have none. */
export const prefixOf = (xml: Xml): string => /^.*:/.exec(xml.tags[0]?.name ?? "")?.[0] ?? "";
/** Empty for an element of another namespace. */
export function kindOf(tag: Tag): string {
  const prefix = prefixOf(tag.xml);
  const kind = tag.name.startsWith(prefix) ? tag.name.slice(prefix.length) : tag.name;
  return kind.includes(":") || /^(?!http:\/\/www\.w3\.org\/2005\/07\/scxml$)./.test(valueOf(tag, "xmlns")) ? "" : kind;
}

export const childrenOf = (tag: Tag, ...kinds: string[]): Tag[] =>
  tag.children.filter((it) => kinds.includes(kindOf(it)));
export const isState = (tag: Tag): boolean => STATES.includes(kindOf(tag));
export const canHold = (tag: Tag): boolean => ["scxml", "state", "parallel"].includes(kindOf(tag));
export const statesIn = (tag: Tag): Tag[] => tag.children.filter(isState);
/** The states of a chart that is written inside an `<invoke>` are not among them. */
export const statesUnder = (tag: Tag): Tag[] => statesIn(tag).flatMap((it) => [it, ...statesUnder(it)]);
export const transitionsOf = (state: Tag): Tag[] => childrenOf(state, "transition");
export const idOf = (state: Tag): string => valueOf(state, "id");
export const nameOf = (state: Tag): string => idOf(state) || (state.parent ? `unnamed ${kindOf(state)}` : "the chart");
export const wordsOf = (tag: Tag | undefined, name: string): string[] =>
  valueOf(tag, name).split(/\s+/).filter(Boolean);
export const rootOf = (tag: Tag): Tag => tag.xml.tags[0] ?? tag;
export const initialTransition = (state: Tag): Tag | undefined =>
  childrenOf(state, "initial").flatMap(transitionsOf)[0];

export function targetsOf(transition: Tag, states: Tag[]): Tag[] {
  return wordsOf(transition, "target").flatMap((id) => states.find((it) => idOf(it) === id) ?? []);
}

export function initialsOf(parent: Tag): Tag[] {
  if (kindOf(parent) === "parallel") return [];
  const ids = [...wordsOf(parent, "initial"), ...wordsOf(initialTransition(parent), "target")];
  return ids.length
    ? statesUnder(parent).filter((it) => ids.includes(idOf(it)))
    : childrenOf(parent, "state", "parallel", "final").slice(0, 1);
}

/** The attribute that holds a state's place, if the file has declared its namespace. */
export function placeAttribute(xml: Xml): string | undefined {
  const declared = xml.tags[0]?.attributes.find((it) => it.name.startsWith("xmlns:") && it.value === LAYOUT);
  return declared && `${declared.name.slice("xmlns:".length)}:at`;
}

/** Where the author has put a state, from the corner of the space inside its parent. */
export function placeOf(state: Tag): Point | undefined {
  const [x = NaN, y = NaN] = wordsOf(state, placeAttribute(state.xml) ?? "").map(Number);
  return Math.abs(x) + Math.abs(y) < 1e6 ? { x: Math.max(0, x), y: Math.max(0, y) } : undefined;
}

/** The attribute that names the world's action, if this element starts one. */
export function actionAttribute(tag: Tag): string | undefined {
  return valueOf(tag, "type") === "action" ? { invoke: "src", send: "event" }[kindOf(tag)] : undefined;
}

/** A few words for an `<invoke>`, or for a piece of executable content. */
export function summary(tag: Tag): string {
  const [kind, action] = [kindOf(tag), actionAttribute(tag)];
  const first = (...names: string[]): string => names.map((name) => valueOf(tag, name)).find(Boolean) ?? "";
  const values = childrenOf(tag, "param").map((it) => valueOf(it, "expr") || valueOf(it, "location"));
  if (action) return `${first(action, `${action}expr`)}(${values.join(", ")})`;
  if (kind === "assign") return `${first("location")} = ${first("expr")}`;
  if (kind === "script") return first("src") || textOf(tag).trim();
  const words = [kind === "invoke" ? "chart" : kind, first("event", "src", "sendid", "cond", "array", "expr", "label")];
  return [...words, ...(first("delay") ? ["in", first("delay")] : [])].join(" ").trim();
}

export const commandsOf = (block: Tag): Tag[] => block.children.filter(kindOf);

export function linesOf(state: Tag): { verb: string; text: string }[] {
  const lines = (verb: string, tags: Tag[]): { verb: string; text: string }[] =>
    tags.map((it) => ({ verb, text: summary(it) }));
  return [
    ...lines("entry", childrenOf(state, "onentry").flatMap(commandsOf)),
    ...lines("do", childrenOf(state, "invoke")),
    ...lines("exit", childrenOf(state, "onexit").flatMap(commandsOf)),
  ];
}

/** As `event`, `[guard]` and `/ action`. */
export function labelOf(transition: Tag): string[] {
  const [event, guard] = [valueOf(transition, "event"), valueOf(transition, "cond")];
  const isDefault = transition.parent && kindOf(transition.parent) === "history";
  const head = [event, guard && `[${guard}]`].filter(Boolean);
  return [
    ...(head.length ? head : [isDefault ? "at first" : "always"]),
    ...commandsOf(transition).map((it) => `/ ${summary(it)}`),
  ];
}
