// The edits of a statechart. Each keeps what refers to a state in step with it.

import type { Point } from "../geometry";
import { Refusal } from "../refusal";
import { after, xmlName, type Draft, type Fresh } from "../xml/draft";
import { ancestors, holds, valueOf, type Tag } from "../xml/parse";
import {
  canHold,
  childrenOf,
  idOf,
  initialsOf,
  initialTransition,
  isState,
  kindOf,
  LAYOUT,
  nameOf,
  placeAttribute,
  prefixOf,
  rootOf,
  statesIn,
  statesUnder,
  transitionsOf,
  wordsOf,
} from "./model";

/** Adds a child, before the parent's states unless it is one. */
export function add(draft: Draft, old: Tag, fresh: Fresh): Tag {
  const parent = draft.now(old);
  const named = (it: Fresh): Fresh => ({
    ...it,
    name: prefixOf(draft.xml) + it.name,
    children: it.children?.map(named),
  });
  const kin = childrenOf(parent, fresh.name).at(-1);
  if (["state", "parallel", "final", "history"].includes(fresh.name) || !canHold(parent))
    return draft.insert({ parent }, named(fresh));
  const before = parent.children.find((it) => isState(it) || kindOf(it) === "transition");
  return draft.insert(
    kin ? after(kin) : { parent, before: fresh.name === "transition" ? statesIn(parent)[0] : before },
    named(fresh),
  );
}

/** Adds to a wrapper such as `<onentry>`, which is made if need be. */
export function addInside(draft: Draft, state: Tag, wrapper: string, fresh: Fresh): Tag {
  return add(draft, childrenOf(draft.now(state), wrapper).at(-1) ?? add(draft, state, { name: wrapper }), fresh);
}

/** Also removes a wrapper that it leaves empty. */
export function removeInside(draft: Draft, tag: Tag): void {
  draft.remove(tag);
  const wrapper = tag.parent && draft.now(tag.parent);
  if (wrapper && !wrapper.inner && ["onentry", "onexit", "datamodel", "donedata"].includes(kindOf(wrapper)))
    draft.remove(wrapper);
}

export function freeId(tag: Tag, stem: string): string {
  const taken = new Set(tag.xml.tags.map(idOf));
  let count = 1;
  while (taken.has(stem + count)) count++;
  return stem + count;
}

function checkFit(parent: Tag, kind: string): void {
  if (!canHold(parent)) throw new Refusal(`A ${kindOf(parent)} state holds no others`);
  if (kind === "history" && !parent.parent) throw new Refusal("A history goes inside the state that it remembers");
  if (kind === "final" && kindOf(parent) === "parallel")
    throw new Refusal("A final state goes inside one of the regions");
}

export function addState(draft: Draft, parent: Tag, kind: string): Tag {
  checkFit(parent, kind);
  const id = (stem: string): string => freeId(draft.now(parent), stem);
  const state = add(draft, parent, {
    name: kind,
    attributes: { id: id(kind.charAt(0).toUpperCase() + kind.slice(1)) },
  });
  for (let count = kind === "parallel" ? 2 : 0; count > 0; count--)
    add(draft, state, { name: "state", attributes: { id: id("Region") } });
  return draft.now(state);
}

/** Gives the state an id if it has none. */
export function needId(draft: Draft, old: Tag): string {
  const state = draft.now(old);
  const id = idOf(state) || freeId(state, "State");
  draft.set(state, "id", id);
  return id;
}

/** The first way out of a state that invokes something is taken when that ends. */
export function connect(draft: Draft, source: Tag, target?: Tag): Tag {
  const [kind, ways] = [kindOf(source), transitionsOf(source)];
  if (kind === "final") throw new Refusal("Nothing leads out of a final state");
  if (kind === "history" && ways.length) throw new Refusal("A history has only one transition");
  const awaits =
    childrenOf(source, "invoke").length && !ways.some((it) => valueOf(it, "event").includes("done.invoke"));
  // With no event and no guard it would be taken at once, and a loop of them for ever.
  const trigger: Record<string, string> =
    kind === "history" ? {} : awaits || !ways.length ? { event: "done.invoke" } : { cond: "false" };
  return add(draft, source, {
    name: "transition",
    attributes: { ...trigger, ...(target && { target: needId(draft, target) }) },
  });
}

/** Each attribute that lists states, with its element. */
function references(root: Tag): [Tag, string][] {
  return [root, ...statesUnder(root)].flatMap((state): [Tag, string][] => [
    [state, "initial"],
    ...[state, ...childrenOf(state, "initial")].flatMap(transitionsOf).map((it): [Tag, string] => [it, "target"]),
  ]);
}

/** Also renames it in targets, initials, `In()`, and the events that are named after it. */
export function renameState(draft: Draft, state: Tag, typed: string): void {
  const [old, id, root] = [idOf(state), xmlName(typed), rootOf(state)];
  if (id === old) return;
  const states = statesUnder(root);
  if (states.some((it) => idOf(it) === id)) throw new Refusal(`There is a state called ${id} already`);
  draft.set(state, "id", id);
  if (!old || states.some((it) => it !== state && idOf(it) === old)) return;
  const isInvokeId = root.xml.tags.some((it) => kindOf(it) === "invoke" && idOf(it) === old);
  const events = ["done.state.", ...(isInvokeId ? [] : ["done.invoke.", "error.invoke."])];
  const inEvent = (word: string): string => {
    const start = events.find((it) => word === it + old || word === `${it}${old}.*`);
    return start ? start + id + word.slice(start.length + old.length) : word;
  };
  const inCode = (code: string): string =>
    code.replace(/(\bIn\(\s*['"]?)([^'"()\s]+)/g, (all, call: string, name: string) =>
      name === old ? call + id : all,
    );
  const change = (tag: Tag, name: string, how: (value: string) => string): [Tag, string, string][] =>
    valueOf(tag, name) ? [[tag, name, how(valueOf(tag, name))]] : [];
  const own = root.xml.tags.filter((tag) => kindOf(tag) && !ancestors(tag).some((it) => kindOf(it) === "content"));
  draft.setAll([
    ...references(root).flatMap(([tag, name]) =>
      change(tag, name, (ids) => ids.replace(/\S+/g, (it) => (it === old ? id : it))),
    ),
    ...own.filter((tag) => ["raise", "send"].includes(kindOf(tag))).flatMap((tag) => change(tag, "event", inEvent)),
    ...own.flatMap((tag) =>
      tag.attributes.filter((it) => /^(cond|\w*expr)$/.test(it.name)).flatMap((it) => change(tag, it.name, inCode)),
    ),
    ...states.flatMap(transitionsOf).flatMap((tag) => change(tag, "event", (names) => names.replace(/\S+/g, inEvent))),
  ]);
  for (const script of own.filter((tag) => kindOf(tag) === "script")) draft.rewrite(script, inCode);
}

/** Takes the states out of the lists that name them. A transition that led only to them goes. */
function forget(draft: Draft, state: Tag, lists: [Tag, string][]): void {
  const ids = [state, ...statesUnder(state)].map(idOf);
  for (const [tag, name] of lists) {
    const left = wordsOf(tag, name).filter((id) => !ids.includes(id));
    if (holds(state, tag) || left.length === wordsOf(tag, name).length) continue;
    if (left.length || name === "initial") draft.set(tag, name, left.join(" ") || undefined);
    else draft.remove(tag.parent && kindOf(tag.parent) === "initial" ? tag.parent : tag);
  }
}

export function removeState(draft: Draft, state: Tag): void {
  forget(draft, state, references(rootOf(state)));
  draft.remove(state);
}

export function reparent(draft: Draft, state: Tag, parent: Tag): Tag {
  if (parent === state.parent) return state;
  if (holds(state, parent)) throw new Refusal(`${nameOf(state)} cannot go inside itself`);
  checkFit(parent, kindOf(state));
  const initials = ancestors(state)
    .filter((it) => !holds(it, parent))
    .flatMap((it): [Tag, string][] => {
      const transition = initialTransition(it);
      return [transition ? [transition, "target"] : [it, "initial"]];
    });
  forget(draft, state, initials);
  const name = placeAttribute(draft.xml);
  if (name) draft.set(state, name, undefined);
  return draft.move(state, { parent });
}

export function makeInitial(draft: Draft, state: Tag): void {
  if (!state.parent || initialsOf(state.parent).includes(state)) return;
  const transition = initialTransition(state.parent);
  draft.set(transition ?? state.parent, transition ? "target" : "initial", needId(draft, state));
}

/** Moves an element past the next of `row`, or past the one before. */
export function shift(draft: Draft, tag: Tag, row: Tag[], by: 1 | -1): Tag {
  const other = row[row.indexOf(tag) + by];
  return other?.parent ? draft.move(tag, by > 0 ? after(other) : { parent: other.parent, before: other }) : tag;
}

export function setPlaces(draft: Draft, places: [Tag, Point][]): void {
  const root = draft.xml.tags[0];
  if (root && !placeAttribute(draft.xml)) {
    let prefix = "layout";
    while (draft.xml.text.includes(`xmlns:${prefix}`)) prefix += "_";
    draft.set(root, `xmlns:${prefix}`, LAYOUT);
  }
  const name = placeAttribute(draft.xml) ?? "";
  // What is put above or left of the corner pushes the rest along.
  const [left, top] = [Math.min(0, ...places.map(([, at]) => at.x)), Math.min(0, ...places.map(([, at]) => at.y))];
  draft.setAll(places.map(([state, { x, y }]) => [state, name, `${Math.round(x - left)} ${Math.round(y - top)}`]));
}

export function clearPlaces(draft: Draft): void {
  const [name, root] = [placeAttribute(draft.xml), draft.xml.tags[0]];
  if (!name || !root) return;
  const prefix = name.slice(0, -":at".length);
  draft.setAll(draft.xml.tags.map((tag) => [tag, name, undefined]));
  const isUsed = draft.xml.tags.some((tag) => [tag, ...tag.attributes].some((it) => it.name.startsWith(`${prefix}:`)));
  if (!isUsed) draft.set(root, `xmlns:${prefix}`, undefined);
}

export function setArgument(draft: Draft, call: Tag, name: string, expr: string): void {
  const param = childrenOf(call, "param").find((it) => valueOf(it, "name") === name);
  if (!param) return void (expr && add(draft, call, { name: "param", attributes: { name, expr } }));
  if (!expr) return draft.remove(param);
  draft.set(param, valueOf(param, "location") ? "location" : "expr", expr);
}

/** The guard that held a new transition back goes, once it has an event. */
export function setEvent(draft: Draft, transition: Tag, event: string): Tag {
  draft.set(transition, "event", event || undefined);
  if (event && valueOf(draft.now(transition), "cond") === "false") draft.set(transition, "cond", undefined);
  return transition;
}
