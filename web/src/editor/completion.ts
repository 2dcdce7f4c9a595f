import type { Completion } from "@codemirror/autocomplete";
import { extensionOf } from "../api/names";
import type { Role } from "../api/types";

/** The roles' names as this file would spell them. After `KIND.`, only that kind's attributes; after `act.`, only actions. */
export function namesFor(roles: Role[], file: string, before = ""): Completion[] {
  const gap = { lua: "_", py: "_", xml: "_", scxml: "_", rules: " " }[extensionOf(file)] ?? "-";
  const spell = (name: string): string => name.replaceAll("-", gap);
  const option = (it: { name: string; about: string }, type: string, detail: string): Completion => ({
    label: spell(it.name),
    type,
    detail,
    info: it.about,
  });
  const [percepts, actions] = [roles.flatMap((role) => role.percepts), roles.flatMap((role) => role.actions)];
  const owner = /([\w-]+)\.$/.exec(before)?.[1];
  const kind = percepts.find((it) => spell(it.name) === owner);
  const fields = kind?.attributes ?? [
    ...percepts.flatMap((it) => it.attributes),
    ...actions.flatMap((it) => it.arguments),
  ];
  const [ofFields, ofActions] = [
    fields.map((it) => option(it, "property", it.holds)),
    actions.map((it) => option(it, "function", "action")),
  ];
  const values = fields.flatMap((field) =>
    field.words.map((label) => ({ label, type: "enum", detail: field.name, boost: -1 })),
  );
  const all = kind
    ? ofFields
    : owner === "act"
      ? ofActions
      : [...values, ...ofFields, ...percepts.map((it) => option(it, "class", "percept")), ...ofActions];
  return [...new Map(all.map((it) => [it.label, it])).values()];
}
