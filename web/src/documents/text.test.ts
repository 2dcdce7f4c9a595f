import { Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { difference, rangeOf } from "./text";

test.each([
  ["abc", "aXc", "X"],
  ["aa", "aaa", "a"],
  ["aba", "a", ""],
  ["", "x", "x"],
])("%j becomes %j", (old, text, insert) => {
  const change = difference(old, text);
  expect([change.insert, old.slice(0, change.from) + insert + old.slice(change.to)]).toEqual([insert, text]);
});

test("columns count characters, and a place past the end stays in the text", () => {
  const text = Text.of(["a", "😀 go"]);
  expect(rangeOf(text, { line: 2, column: 3, length: 2 })).toEqual({ from: 5, to: 7 });
  expect(rangeOf(text, { line: 9, column: 99 })).toEqual({ from: 7, to: 7 });
});
