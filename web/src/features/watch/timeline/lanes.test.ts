import { expect, test } from "vitest";
import { lanesOf, periodAround, pieceAt, ticksOf } from "./lanes";

const bar = (id, kind, layer, lane, start, end, row = 0) => ({ id, kind, layer, lane, start, end, row });
const names = (lanes) => lanes.map((lane) => `${lane.layer}/${lane.name} ${lane.top}`);
const bars = [
  bar("a", "action", "", "go", 0, null),
  bar("b", "note", "x", "p", 1, 50, 1),
  bar("c", "note", "y", "p", 2, 9),
  bar("d", "note", "x", "q", 3, 9),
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
