// What a chart's fields offer, from the world's interface and the chart's own names.

import type { Action, Field, Percept, Role } from "../../../api/types";
import type { Fresh } from "../xml/draft";
import { valueOf, type Tag } from "../xml/parse";
import { childrenOf, idOf, kindOf, rootOf, statesIn, statesUnder } from "./model";

const key = (name: string): string => name.replaceAll("-", "_");
const quote = (word: string): string => `'${word.replace(/['\\]/g, "\\$&")}'`;
const percepts = (role: Role | undefined, count: Percept["count"]): Percept[] =>
  role?.percepts.filter((it) => it.count === count) ?? [];
export const dataOf = (tag: Tag): string[] => tag.xml.tags.filter((it) => kindOf(it) === "data").map(idOf);

export function events(tag: Tag, role?: Role): string[] {
  const own = tag.xml.tags.filter((it) => ["raise", "send"].includes(kindOf(it)) && valueOf(it, "type") !== "action");
  return [
    "done.invoke",
    "error.invoke",
    "done.invoke error.invoke",
    ...percepts(role, "event").map((it) => it.name),
    ...own.map((it) => valueOf(it, "event")),
    ...statesUnder(rootOf(tag))
      .filter((it) => childrenOf(it, "final").length || (kindOf(it) === "parallel" && statesIn(it).length))
      .map((it) => `done.state.${idOf(it)}`),
    ...percepts(role, "many").flatMap((it) => [`appear.${it.name}`, `vanish.${it.name}`]),
    ...percepts(role, "one").flatMap((kind) => kind.attributes.map((it) => `change.${kind.name}.${it.name}`)),
    "reward",
  ];
}

function test(owner: string, field: Field): string {
  const [path, word] = [`${owner}.${key(field.name)}`, field.words[0]];
  if (word !== undefined) return field.isSeveral ? `${path}.includes(${quote(word)})` : `${path} == ${quote(word)}`;
  return field.type === "number" ? `${path} > 0` : path;
}

export function guards(tag: Tag, role?: Role): string[] {
  const heard = percepts(role, "event").filter((it) => it.name === valueOf(tag, "event"));
  return [
    ...heard.flatMap((kind) => kind.attributes.map((it) => test("_event.data", it))),
    ...percepts(role, "one").flatMap((kind) => kind.attributes.map((it) => test(key(kind.name), it))),
    ...percepts(role, "many").flatMap((kind) => [
      `${key(kind.name)}.length > 0`,
      ...kind.attributes.map((it) => `${key(kind.name)}.some(it => ${test("it", it)})`),
    ]),
    ...dataOf(tag),
  ];
}

/** Expressions of the type that an argument takes. */
export function values(field: Field, role?: Role): string[] {
  const fits = (it: Field): boolean =>
    it.type === field.type && it.linksTo === field.linksTo && it.words[0] === field.words[0];
  const paths = (count: Percept["count"], owner: (kind: string) => string): string[] =>
    percepts(role, count).flatMap((kind) =>
      kind.attributes.filter(fits).map((it) => `${owner(key(kind.name))}.${key(it.name)}`),
    );
  const linked =
    field.type === "link" ? percepts(role, "many").filter((it) => it.name === (field.linksTo ?? it.name)) : [];
  return [
    ...field.words.map(quote),
    ...(field.type === "flag" ? ["true", "false"] : field.type === "number" ? ["1"] : []),
    ...linked.map((it) => `anyOf(${key(it.name)})`),
    ...paths("one", (kind) => kind),
    ...paths("many", (kind) => `anyOf(${kind})`),
  ];
}

/** Its required arguments start with a value that loads. */
export function callOf(action: Action, name: "invoke" | "send", role?: Role): Fresh {
  const children = action.arguments
    .filter((it) => !it.isOptional)
    .map((it) => ({ name: "param", attributes: { name: it.name, expr: values(it, role)[0] ?? "''" } }));
  return { name, attributes: { type: "action", [name === "invoke" ? "src" : "event"]: action.name }, children };
}
