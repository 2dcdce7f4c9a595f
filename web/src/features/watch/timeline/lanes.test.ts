import { expect, test } from "vitest";
import { folded } from "./groups";
import { labelOf } from "./labels";
import { lanesOf, periodAround, pieceAt, ticksOf } from "./lanes";

const bar = (id, kind, layer, lane, start, end) => ({ id, kind, layer, lane, start, end });
const names = (lanes) => lanes.map((lane) => `${lane.layer}/${lane.name} ${lane.top}`);
const bars = [
  bar("a", "action", "", "go", 0, null),
  bar("b", "note", "x", "p", 1, 50),
  bar("c", "note", "y", "p", 2, 9),
  bar("d", "note", "x", "q", 3, 9),
  bar("e", "note", "x", "p", 0, 5),
];
const lanes = lanesOf({ bars, events: [{ id: "m", kind: "action", layer: "", lane: "go", time: 40 }] }, 100, []);

test("lanes are grouped by layer with actions first, and stay when they empty", () => {
  expect(names(lanes)).toEqual(["/go 0", "x/p 20", "x/q 60", "y/p 80"]);
  expect(names(lanesOf({ bars: [bars[2]], events: [] }, 100, lanes))).toEqual(names(lanes));
});

test("a click finds a mark before the bar under it, and a bar that still runs reaches the end", () => {
  const clicks = [
    [41, 5],
    [99, 5],
    [20, 45],
    [20, 25],
    [20, 105],
  ];
  expect(clicks.map(([time, y]) => pieceAt(lanes, time, y, 2)?.id)).toEqual(["m", "a", "b", undefined, undefined]);
});

test("ticks are round, and the period that is fetched holds the view", () => {
  expect(ticksOf({ from: 900_000, span: 1_200_000 }, 300_000).map(([, label]) => label)).toEqual([
    "1.0 s",
    "1.5 s",
    "2.0 s",
  ]);
  for (let from = 0; from < 1e7; from += 123_457) {
    const period = periodAround({ from, span: 1000 + from / 3 });
    expect(period.from <= from && period.to >= from + 1000 + from / 3).toBe(true);
  }
});

test("bars that only touch share a row", () => {
  const touching = [bar("a", "note", "", "p", 0, 5), bar("b", "note", "", "p", 5, 9)];
  expect(lanesOf({ bars: touching, events: [] }, 9, [])[0].rows).toBe(1);
});

test("a layer folds when the lanes do not fit, unless the user has opened it", () => {
  expect(names(folded(lanes, 100, {}))).toEqual(names(lanes));
  const tight = folded(lanes, 99, {});
  expect(names(tight)).toEqual(["/go 0", "x/x 20", "y/p 40"]);
  expect(tight[1].pieces.map((it) => it.id)).toEqual(["e", "b", "d"]);
  expect(names(folded(lanes, 99, { [tight[1].group.key]: false }))).toEqual(names(lanes));
});

test("a label loses what says least, and is never a stump", () => {
  const within = (letters, text, lane, part = null, heading = lane) =>
    labelOf({ text, lane, part }, heading, (it) => it.length <= letters);
  expect([19, 9, 4, 3].map((letters) => within(letters, "move direction=west", "move"))).toEqual([
    "move direction=west",
    "move west",
    "west",
    undefined,
  ]);
  expect(within(4, "move direction=west", "move", null, "actions")).toBe("move");
  expect(
    [15, 10, 6].map((letters) => within(letters, "fires look-for-danger", "production", "look-for-danger")),
  ).toEqual(["look-for-danger", "look-for…", undefined]);
  expect(within(12, "investigate fails", "checks", "investigate")).toBeUndefined();
  expect(within(24, "holds kind ghost, value ghost, color red", "visual")).toBe("holds kind ghost, value…");
});
