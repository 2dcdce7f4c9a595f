// The actions' lanes, and each layer's, fold into one, so that a busy mind fits the timeline's height.

import { packed, ROW, stacked, type Lane } from "./lanes";

export interface Shown extends Lane {
  /** On the first lane of a group that can fold. */
  group?: { key: string; name: string; lanes: number; isFolded: boolean };
}

/** `room` is in pixels. What the user has folded or opened stays so. Otherwise the largest fold first, and the actions last. */
export function folded(lanes: Lane[], room: number, chosen: Record<string, boolean>): Shown[] {
  const members = new Map<string, [Lane, ...Lane[]]>();
  for (const lane of lanes) {
    const key = `${lane.rank} ${lane.layer}`;
    members.set(key, [...(members.get(key) ?? []), lane] as [Lane, ...Lane[]]);
  }
  const rowsOf = (own: Lane[]): number => own.reduce((sum, lane) => sum + lane.rows, 0);
  const groups = [...members].map(([key, own]) => {
    const name = own[0].layer || (own[0].rank === 0 ? "actions" : "");
    return { key, own, name, canFold: !!name && own.length > 1, isFolded: false };
  });
  let rows = rowsOf(lanes);
  for (const group of groups.toSorted((a, b) => b.own[0].rank - a.own[0].rank || rowsOf(b.own) - rowsOf(a.own))) {
    // Opening one group must not fold another.
    const isCrowded = group.canFold && rows * ROW > room;
    if (isCrowded) rows -= rowsOf(group.own) - 1;
    group.isFolded = group.canFold && (chosen[group.key] ?? isCrowded);
  }
  return stacked(
    groups.flatMap(({ key, own, name, canFold, isFolded }): Shown[] => {
      const [first, ...others] = own;
      const group = canFold ? { key, name, lanes: own.length, isFolded } : undefined;
      if (!isFolded) return [{ ...first, group }, ...others];
      const pieces = own.flatMap((lane) => lane.pieces).sort((a, b) => a.start - b.start);
      return [{ ...first, name, group, rows: 1, pieces: packed(pieces, 1) }];
    }),
  );
}
