import type { Action } from "../../api/types";
import type { Input, Named, Started } from "./types";
import { written } from "./words";

export interface Control {
  label: string;
  key?: string;
  input: Input;
}

const ARROWS = new Map(
  Object.entries({ up: "north forward", down: "south backward", left: "west left", right: "east right" }).flatMap(
    ([arrow, words]) => words.split(" ").map((word) => [word, `${arrow}-arrow`]),
  ),
);

/** Whether an action takes nothing, or only one of a few words, so that each of its forms can have a button. */
export function isSimple({ arguments: [first, ...rest] }: Action): boolean {
  return !first || (!rest.length && first.words.length > 0 && first.words.length <= 8);
}

const labelOf = (named: Named): string => [named.action, ...Object.values(named.arguments).map(written)].join(" ");

/** The console's keys and phrases, and then each simple action that those lack, with an arrow or a digit if one is free. */
export function buttonsOf({ keys, phrases }: Pick<Started, "keys" | "phrases">, actions: Action[]): Control[] {
  const buttons: Control[] = [
    ...keys.map(([key, named]) => ({ label: labelOf(named), key: key.toLowerCase(), input: { key } })),
    ...phrases.map((say) => ({ label: `say “${say}”`, input: { say } })),
  ];
  for (const {
    name: action,
    arguments: [field],
  } of actions.filter(isSimple))
    for (const word of field?.words ?? [""]) {
      const act = { action, arguments: field ? { [field.name]: word } : {} };
      const key = [ARROWS.get(word), ..."1234567890"].find((free) => free && buttons.every((it) => it.key !== free));
      if (buttons.every((it) => it.label !== labelOf(act))) buttons.push({ label: labelOf(act), key, input: { act } });
    }
  return buttons;
}
