// Arranges a sweep's points into small charts: one axis across, one as the lines, and the others as panels.

import type { Choice } from "../../api/types";
import type { Axis, Outline } from "./types";

export const MOST_LINES = 8;

/** How many points lie between two neighbouring values of an axis. */
export const strideOf = (axes: Axis[], axis: Axis): number => sizeOf(axes.slice(axes.indexOf(axis) + 1));
export const sizeOf = (axes: Axis[]): number => axes.reduce((size, axis) => size * axis.values.length, 1);
export const valueAt = (axes: Axis[], axis: Axis, point: number): Choice | undefined =>
  axis.values[Math.floor(point / strideOf(axes, axis)) % axis.values.length];

/** The one that is named, or else as in the report: the goal's, the last of numbers, or the last. */
export function acrossOf({ axes, goal }: Outline, name?: string): Axis | undefined {
  const named = (wanted?: string): Axis | undefined => axes.find((axis) => axis.name === wanted);
  return named(name) ?? named(goal?.vary) ?? axes.findLast((axis) => typeof axis.values[0] === "number") ?? axes.at(-1);
}

export const mayBeLines = (axes: Axis[], across?: Axis): Axis[] =>
  axes.filter((axis) => axis !== across && axis.values.length <= MOST_LINES);

/** The first point of each of the first panels, which differ in `others`. */
export function panelsOf(axes: Axis[], others: Axis[], most: number): number[] {
  const start = (panel: number): number =>
    others.reduce(
      (sum, axis) => sum + (Math.floor(panel / strideOf(others, axis)) % axis.values.length) * strideOf(axes, axis),
      0,
    );
  return Array.from({ length: Math.min(most, sizeOf(others)) }, (_, panel) => start(panel));
}

/** Where some values lie across a chart, from the left: at their numbers if all have one, and otherwise in turn. */
export function placesOf(values: Choice[]): { isNumeric: boolean; places: { index: number; x: number }[] } {
  const isNumeric = values.every((value) => typeof value === "number");
  return {
    isNumeric,
    places: values.map((value, index) => ({ index, x: isNumeric ? Number(value) : index })).sort((a, b) => a.x - b.x),
  };
}

/** Round numbers, about `count` steps apart, from one at or below `low` to one at or above `high`. */
export function ticks(low: number, high: number, count: number, isWhole = false): number[] {
  const rough = (high - low || Math.abs(high) || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(isWhole ? 1 : 0, power * ([1, 2, 5].find((times) => times * power >= rough * 0.999) ?? 10));
  const first = Math.floor(low / step + 1e-9);
  const steps = Math.max(1, Math.ceil(high / step - 1e-9) - first);
  return Array.from({ length: Math.min(steps, 50) + 1 }, (_, at) => Number(((first + at) * step).toPrecision(12)));
}
