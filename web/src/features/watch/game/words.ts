import type { Metric } from "../../../api/types";
import type { Reading } from "./types";

/** To the millisecond, or finer if it must be. */
export const seconds = (time: number): string =>
  `${(time / 1e6).toFixed(Math.round(time) % 1000 && time < 1000 ? 6 : 3)} s`;

export const number = (value: number): string => String(Number.isInteger(value) ? value : +value.toPrecision(4));

export function reading({ name, value, unit }: Reading, metric?: Metric): string {
  if (value === null) return "–";
  // Over a series it is a share of the games.
  if (metric?.yesOrNo && value > 0 && value < 1) return `${+(100 * value).toFixed(1)}%`;
  return metric?.yesOrNo && (value === 0 || value === 1)
    ? value
      ? "yes"
      : "no"
    : `${number(value)} ${name === "seconds" || name.endsWith(`_${unit}`) ? "" : unit}`.trim();
}
