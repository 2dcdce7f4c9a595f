// Lays a period's bars and marks out in lanes.

import type { Bar, GameEvent, Period } from "../game/types";

export const ROW = 20;
const MOST_ROWS = 4;

/** What is in sight, in microseconds. */
export interface View {
  from: number;
  span: number;
}

/** A bar, or with no length a mark. */
export interface Piece {
  id: string;
  text: string;
  part: string | null;
  lane: string;
  start: number;
  end: number;
  row: number;
  result: string | null;
}

export interface Lane {
  /** Actions are 0, percepts 1, and the mind's own lanes 2. */
  rank: number;
  layer: string;
  name: string;
  rows: number;
  /** In pixels. */
  top: number;
  pieces: Piece[];
}

const rankOf = ({ kind }: Bar | GameEvent): number => (kind === "percept" ? 1 : kind === "note" ? 2 : 0);

/** Lanes that were there before stay, in their order, so that nothing jumps as the view moves. */
export function lanesOf(period: Period, end: number, before: Lane[]): Lane[] {
  const lanes = new Map(
    before.map((lane): [string, Lane] => [JSON.stringify([lane.rank, lane.layer, lane.name]), { ...lane, pieces: [] }]),
  );
  for (const it of [...period.bars, ...period.events].sort(
    (a, b) => ("start" in a ? a.start : a.time) - ("start" in b ? b.start : b.time),
  )) {
    const [rank, { layer, lane: name, id, text, part }] = [rankOf(it), it];
    const key = JSON.stringify([rank, layer, name]);
    const lane = lanes.get(key) ?? { rank, layer, name, rows: 1, top: 0, pieces: [] };
    const where =
      "start" in it
        ? { start: it.start, end: it.end ?? end, result: it.result }
        : { start: it.time, end: it.time, result: null };
    lane.pieces.push({ id, text, part, lane: name, row: 0, ...where });
    lanes.set(key, lane);
  }
  const layers = [...new Set([...lanes.values()].map((lane) => lane.layer))];
  const sorted = [...lanes.values()].sort(
    (a, b) => a.rank - b.rank || layers.indexOf(a.layer) - layers.indexOf(b.layer),
  );
  return stacked(
    sorted.map((lane) => {
      const pieces = packed(lane.pieces, MOST_ROWS);
      return { ...lane, pieces, rows: pieces.reduce((rows, it) => Math.max(rows, it.row + 1), lane.rows) };
    }),
  );
}

/** Puts each bar in the first row that is free at its start, or else in the last. They come in the order of time. */
export function packed(pieces: Piece[], rows: number): Piece[] {
  const ends = new Array<number>(rows).fill(-Infinity);
  return pieces.map((piece) => {
    if (piece.end === piece.start) return { ...piece, row: 0 };
    const row = ends.findIndex((end, at) => end <= piece.start || at === rows - 1);
    ends[row] = Math.max(ends[row] ?? 0, piece.end);
    return { ...piece, row };
  });
}

export function stacked<Own extends Lane>(lanes: Own[]): Own[] {
  let top = 0;
  return lanes.map((lane) => ({ ...lane, top: (top += lane.rows * ROW) - lane.rows * ROW }));
}

/** Within `reach` of a time. A mark wins over the bar that it lies on, and of equals the last. */
export function pieceAt(lanes: Lane[], time: number, y: number, reach: number): Piece | undefined {
  const lane = lanes.findLast((it) => it.top <= y);
  const far = ({ start, end }: Piece): number =>
    end - start < reach ? Math.abs(time - start) : time >= start && time <= end ? reach : Infinity;
  const near = lane?.pieces.filter((it) => it.row === Math.floor((y - lane.top) / ROW) && far(it) <= reach);
  return near?.reverse().sort((a, b) => far(a) - far(b))[0];
}

/** Round times, at least `least` apart, each with its label. */
export function ticksOf({ from, span }: View, least: number): [number, string][] {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  const step = power * ([1, 2, 5].find((it) => it * power >= least) ?? 10);
  const [first, digits] = [Math.ceil(Math.max(0, from) / step), Math.max(0, 6 - Math.floor(Math.log10(step)))];
  return Array.from({ length: Math.floor((from + span) / step) - first + 1 }, (_, at) => [
    (first + at) * step,
    `${(((first + at) * step) / 1e6).toFixed(digits)} s`,
  ]);
}

/** A period that holds the view and changes only now and then as that moves. */
export function periodAround({ from, span }: View): { from: number; to: number } {
  const block = 2 ** Math.max(0, Math.ceil(Math.log2(span)) - 1);
  return {
    from: Math.max(0, Math.floor(from / block - 0.25) * block),
    to: Math.ceil((from + span) / block + 0.25) * block,
  };
}
