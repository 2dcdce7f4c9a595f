// Numbers and values as the report writes them.

import type { Choice, Metric } from "../../api/types";
import { capitalised, spaced } from "../../ui/words";
import type { Axis, Estimate, Outline } from "./types";

const [rounded, whole] = [
  new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }),
  new Intl.NumberFormat("en", { maximumFractionDigits: 0 }),
];

export function number(x: number): string {
  const size = Math.abs(x);
  if (x !== 0 && (size < 1e-4 || size >= 1e15)) return x.toExponential(2);
  return (size >= 100 ? whole : rounded).format(x + 0);
}

export const withUnit = ({ label, unit }: { label: string; unit: string }): string =>
  unit ? `${label} (${unit})` : label;
export const valueOf = (axis: Axis, value?: Choice): string =>
  `${String(value)} ${typeof value === "number" ? axis.unit : ""}`.trimEnd();

export function measure(metric: Metric, value: number): string {
  return metric.yesOrNo ? `${number(Math.round(value * 1000) / 10)}%` : `${number(value)} ${metric.unit}`.trimEnd();
}

export function interval(metric: Metric, { low, high }: Estimate): string {
  return low === null || high === null ? "" : `${measure(metric, low)} to ${measure(metric, high)}`;
}

/** "game length" goes with its unit, and "pellets" will do for "number of pellets eaten". */
export const brief = ({ name, label, unit, yesOrNo }: Metric): string =>
  unit || yesOrNo || label.length <= name.length ? label : spaced(name);

/** What a single game's yes or no is called. */
export function verdict(metric: Metric, isYes: boolean): string {
  const name = spaced(metric.name);
  return capitalised(isYes ? name : name === "won" ? "lost" : `not ${name}`);
}

/** Whether a single row's value is a yes or a no. That of a series is a share of its games. */
export const isFlag = (outline: Outline, metric: Metric): boolean => metric.yesOrNo && outline.noun === "game";

/** As one would type them: evenly spaced numbers as `FROM:TO:STEP`. */
export function typed(values: Choice[]): string {
  const [first, second] = values;
  if (values.length > 4 && typeof first === "number" && typeof second === "number" && second > first) {
    const step = Number((second - first).toPrecision(12));
    if (values.every((value, at) => typeof value === "number" && Math.abs(value - first - at * step) < step * 1e-9))
      return `${first}:${String(values.at(-1))}:${step}`;
  }
  return values.join(", ");
}
