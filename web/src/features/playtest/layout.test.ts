import { expect, test } from "vitest";
import { panelsOf, placesOf, ticks, valueAt } from "./layout";
import { number, typed } from "./words";

const axis = (name: string, values: (string | number)[]) => ({ name, label: name, unit: "", values });
const [a, b, c] = [axis("a", ["x", "y"]), axis("b", [1, 2, 3]), axis("c", [10, 20])];

test("the last axis changes fastest, and panels start where the other axes are at their first values", () => {
  expect([a, b, c].map((it) => valueAt([a, b, c], it, 9))).toEqual(["y", 2, 20]);
  expect(panelsOf([a, b, c], [a, c], 99)).toEqual([0, 1, 6, 7]);
  expect(panelsOf([a, b, c], [b], 2)).toEqual([0, 2]);
  expect(panelsOf([], [], 9)).toEqual([0]);
});

test("numbers lie in their order, and words in turn", () => {
  expect(placesOf([30, 10]).places).toEqual([
    { index: 1, x: 10 },
    { index: 0, x: 30 },
  ]);
  expect(placesOf([30, "off"]).places.map((it) => it.x)).toEqual([0, 1]);
});

test("ticks are round and cover the range, even an empty one", () => {
  expect(ticks(0, 87, 4)).toEqual([0, 50, 100]);
  expect(ticks(-0.3, 0.3, 3)).toEqual([-0.4, -0.2, 0, 0.2, 0.4]);
  expect(ticks(1, 3, 8, true)).toEqual([1, 2, 3]);
  expect(ticks(0, 0, 2)).toEqual([0, 0.5]);
});

test("values are written as they are typed, and numbers as they are read", () => {
  expect(typed([0.1, 0.2, 0.3, 0.4, 0.5])).toBe("0.1:0.5:0.1");
  expect(typed([1, 2, 3, 4, 6])).toBe("1, 2, 3, 4, 6");
  expect([12345.6, 0.12345, 1e-6].map(number)).toEqual(["12,346", "0.123", "1.00e-6"]);
});
