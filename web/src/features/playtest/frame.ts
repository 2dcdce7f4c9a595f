// What one panel of a chart holds, and where that goes.

import type { Metric } from "../../api/types";
import type { Estimate, Point } from "./types";

export const [HEIGHT, TOP, RIGHT, BOTTOM, LEFT] = [200, 10, 16, 40, 46];
/** A letter's width, roughly, and how many a word along the bottom may have. */
export const [LETTER, MOST_LETTERS] = [6.5, 26];

/** `place` is its turn from the left. */
export interface Dot {
  place: number;
  point: number;
  metric: number;
  estimate: Estimate;
  at: Point;
}
export interface Line {
  name: string;
  dots: Dot[];
  answer?: Estimate | null;
}
export interface Frame {
  metric: Metric;
  noun: string;
  across: string;
  isNumeric: boolean;
  /** From the left. */
  places: { x: number; name: string }[];
  /** The ticks up the side. */
  levels: number[];
  target?: number;
}

export interface Scale {
  x: (value: number) => number;
  y: (value: number) => number;
  dot: (dot: Dot, line: number) => number;
  ends: [number, number];
  room: number;
  /** The height that words along the bottom need besides, if they must be slanted to fit. */
  slant: number;
}

export function scaleOf({ places, levels, isNumeric }: Frame, width: number, lines: number): Scale {
  const [first, last, inner] = [places[0]?.x ?? 0, places.at(-1)?.x ?? 0, width - LEFT - RIGHT];
  const margin = isNumeric && last > first ? (last - first) * 0.03 : 0.5;
  const [low, high, room] = [levels[0] ?? 0, levels.at(-1) ?? 1, inner / places.length];
  const x = (value: number): number => LEFT + ((value - first + margin) / (last - first + 2 * margin)) * inner;
  const longest = Math.min(
    MOST_LETTERS,
    places.reduce((most, it) => Math.max(most, it.name.length), 0),
  );
  const aside = isNumeric ? 0 : Math.min(12, (room * 0.7) / lines);
  return {
    x,
    y: (value) => TOP + (1 - Math.max(0, Math.min(1, (value - low) / (high - low)))) * (HEIGHT - TOP - BOTTOM),
    dot: (dot, line) => x(places[dot.place]?.x ?? 0) + (line - (lines - 1) / 2) * aside,
    ends: [first, last],
    room,
    slant: isNumeric || longest * LETTER < room ? 0 : Math.round(longest * LETTER * 0.62),
  };
}
