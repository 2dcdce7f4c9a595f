// Which stretch of time the lanes show. It turns the page when the cursor leaves it.

import { create } from "zustand";
import { endOf, isOver, SECOND, useWatch, watched } from "../game/state";
import type { View } from "./lanes";

const NARROWEST = 1000;
/** The share of the view that stays behind the cursor when a page is turned. */
const LEAD = 0.1;
/** The share of the view beyond which a page is turned. */
export const EDGE = 0.98;
/** A new game's view has room for at most about this many of its agent's rounds, and of its usual bars. */
const [ROUNDS_IN_SIGHT, BARS_IN_SIGHT] = [12, 40];

export const useView = create<View & { isChosen: boolean }>(() => ({ from: 0, span: 4 * SECOND, isChosen: false }));

function show(from: number, span: number): void {
  const last = Math.max(endOf(watched()), watched().cursor.time);
  useView.setState({ span, from: Math.max(-0.01 * span, Math.min(from, last - (1 - 2 * LEAD) * span)) });
}

/** Zooms in by a factor, and brings the time at one share of the view to another. */
export function moveView(from: number, to: number, factor: number): void {
  const old = useView.getState();
  const span = Math.max(NARROWEST, Math.min(old.span / factor, Math.max(1.25 * endOf(watched()), SECOND, old.span)));
  useView.setState({ isChosen: true });
  show(old.from + from * old.span - to * span, span);
}

export function zoomAtCursor(factor: number): void {
  const { from, span } = useView.getState();
  const share = Math.max(0, Math.min((watched().cursor.time - from) / span, 1));
  moveView(share, share, factor);
}

export function showWhole(): void {
  useView.setState({ isChosen: true });
  show(-Infinity, Math.max(1.03 * endOf(watched()), NARROWEST));
}

useWatch.subscribe((state, old) => {
  if (state.key !== old.key) useView.setState({ from: 0, isChosen: false });
  if (state.nearby?.events.length && !old.nearby?.events.length && !useView.getState().isChosen) {
    const times = [...new Map(state.nearby.events.map((it) => [it.round, it.time])).values()];
    const usual = ((times.at(-1) ?? 0) - (times[0] ?? 0)) / (times.length - 1);
    const lengths = state.nearby.bars.flatMap(({ start, end }) => (end && end > start ? end - start : []));
    const bar = lengths.sort((a, b) => a - b)[lengths.length >> 1] ?? Infinity;
    const room = Math.max(2 * SECOND, Math.min((usual || SECOND) * ROUNDS_IN_SIGHT, bar * BARS_IN_SIGHT, 30 * SECOND));
    const span = Math.max(
      SECOND / 2,
      Math.min((room * innerWidth) / 1366, isOver(state) ? 1.1 * endOf(state) : Infinity),
    );
    show(state.cursor.time - span / 2, span);
  }
  const [{ from, span }, { time }] = [useView.getState(), state.cursor];
  if (time === old.cursor.time || (time >= from && time <= from + EDGE * span)) return;
  show(time - span * (state.isPlaying ? LEAD : 0.5), span);
});
