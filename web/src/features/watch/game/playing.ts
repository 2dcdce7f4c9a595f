// Moves the cursor: with the clock as far as the next breakpoint, or by steps.

import { call } from "../../../api/call";
import { toast, toastError } from "../../../ui";
import { soughtIn, useBreakpoints } from "./breakpoints";
import { supply } from "./feeding";
import {
  askWhy,
  atOf,
  change,
  endOf,
  isOver,
  pick,
  runOf,
  seek,
  startOf,
  useWatch,
  watched,
  type Watching,
} from "./state";
import type { At, Hit, Moment, Sought } from "./types";
import { seconds } from "./words";

type Direction = "forwards" | "backwards";
export const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 64];
/** A longer wait between two of the screen's frames, as in a hidden tab, counts as this. */
const LONGEST_TICK_MS = 250;

const find = (from: At, direction: Direction, sought: Sought[]): Promise<Hit | null> =>
  call("watch/find", { run: runOf(watched())?.run, from, direction, sought });

function stopAt(hit: Hit): void {
  // A time lies after its round, and would be found again from there.
  seek(hit.agent === null && hit.at.time > 0 ? { time: hit.at.time } : hit.at);
  if (hit.agent !== null) pick(hit.agent);
  change({ hit });
  if (hit.event) change({ question: { run: runOf(watched())?.run ?? 0, event: hit.event } });
}

export function play(): (() => void)[] {
  /** How far playing may go: to a hit, or to what had been recorded when it last looked for one. */
  let ahead: { key: string; hit: Hit | null; end: Moment } | undefined;
  let [request, last, plays] = [0, 0, 0];
  const keyOf = (state: Watching): string | undefined =>
    useBreakpoints.getState().isOn && useBreakpoints.getState().points.length
      ? JSON.stringify([runOf(state)?.run, soughtIn(state)])
      : undefined;
  const look = (state: Watching): Promise<unknown> | undefined => {
    const [key, end] = [keyOf(state), runOf(state)?.status.end];
    if (!state.isPlaying || ahead?.key !== key) ahead = undefined;
    if (!state.isPlaying || !key || !end || ahead?.hit || ahead?.end.round === end.round) return undefined;
    const looked = find(ahead ? { round: ahead.end.round } : startOf(state), "forwards", soughtIn(state));
    const own = plays;
    return looked.then((hit) => (ahead = own === plays ? { key, hit, end } : undefined));
  };
  const tick = (now: number): void => {
    const state = watched();
    const [{ cursor, speed }, key, end] = [state, keyOf(state), endOf(state)];
    const known = ahead?.key === key ? ahead : undefined;
    const isClear =
      !key ||
      (known && !known.hit && runOf(state)?.status.is_over && known.end.round === runOf(state)?.status.end.round);
    const limit = isClear ? end : Math.min(end, (known?.hit?.at ?? known?.end ?? cursor).time);
    const time = cursor.time + Math.min(Math.max(0, now - last), LONGEST_TICK_MS) * 1000 * speed;
    [request, last] = [requestAnimationFrame(tick), now];
    if (known?.hit && time >= known.hit.at.time) stopAt(known.hit);
    else if (isClear && time >= end && isOver(state)) seek({ time: end });
    else if (limit > cursor.time) change({ cursor: { time: Math.min(time, limit) } });
  };
  const follow = ({ isPlaying }: Watching): void => {
    if (isPlaying === (request !== 0)) return;
    cancelAnimationFrame(request);
    [request, last, ahead] = [isPlaying ? requestAnimationFrame(tick) : 0, performance.now(), undefined];
    plays++;
  };
  follow(watched());
  return [
    useWatch.subscribe(follow),
    supply(look),
    useBreakpoints.subscribe(() => change({})),
    () => cancelAnimationFrame(request),
  ];
}

export function togglePlaying(): void {
  const state = watched();
  const isAtEnd = isOver(state) && state.cursor.time >= endOf(state) && !state.isPlaying;
  change({
    isPlaying: !state.isPlaying && state.runs.length > 0,
    isFollowing: false,
    hit: undefined,
    ...(isAtEnd && { cursor: { time: 0 } }),
  });
}

export const goToEnd = (): void =>
  change({ cursor: { time: endOf(watched()) }, isPlaying: true, isFollowing: true, hit: undefined });
export const skip = (length: number): void => seek({ time: watched().cursor.time + length });

export function changeSpeed(by: number): void {
  change(({ speed }) => ({ speed: SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed }));
}

/** Each step starts where the one before has led, however fast the keys come. */
let steps: Promise<unknown> = Promise.resolve();
function inTurn(work: (state: Watching) => Promise<void>): void {
  change({ isPlaying: false, isFollowing: false });
  steps = steps.then(() => work(watched())).catch(toastError);
}

/** To the picked agent's next or previous event. */
export function step(direction: Direction): void {
  inTurn(async (state) => {
    const hit = await find(atOf(state.cursor), direction, [{ agent: state.agent, anything: true }]);
    seek(hit?.at ?? { time: direction === "forwards" ? endOf(state) : 0 });
  });
}

export function jump(direction: Direction): void {
  inTurn(async (state) => {
    const hit = await find(startOf(state), direction, soughtIn(state));
    if (hit) stopAt(hit);
    else toast(`No breakpoint is hit ${direction === "forwards" ? "after" : "before"} this.`);
  });
}

/** Asks about the picked agent's last action, or else its next. */
export function askAboutAction(): void {
  inTurn(async (state) => {
    const [sought, round] = [
      [{ agent: state.agent, actions: ["*"] }],
      state.frames[runOf(state)?.run ?? -1]?.at.round ?? 0,
    ];
    const last = await find({ round: round + 1 }, "backwards", sought);
    const hit = last ?? (await find({ round: 0 }, "forwards", sought));
    if (hit && !last) toast(`It has not acted yet. This is its first action, at ${seconds(hit.at.time)}.`);
    if (hit?.event) askWhy(hit.event);
    else toast(isOver(state) ? "This agent takes no action." : "This agent has taken no action so far.");
  });
}
