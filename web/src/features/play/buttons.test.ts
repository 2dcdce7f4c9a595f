import { expect, test } from "vitest";
import type { Action, Field } from "../../api/types";
import { buttonsOf } from "./buttons";

const action = (name: string, ...fields: string[][]): Action => ({
  name,
  about: "",
  arguments: fields.map((words) => ({ name: "way", words }) as Field),
});

test("each simple action gets one button, and no key is given twice", () => {
  const actions = [
    action("move", ["north", "west"]),
    action("jump", ["north"]),
    action("fire"),
    action("aim", []),
    action("wait"),
  ];
  const buttons = buttonsOf({ keys: [["1", { action: "fire", arguments: {} }]], phrases: [] }, actions);
  expect(buttons.map(({ label, key }) => `${label}: ${key}`)).toEqual([
    "fire: 1",
    "move north: up-arrow",
    "move west: left-arrow",
    "jump north: 2",
    "wait: 3",
  ]);
});
