// Keeps the state supplied from the server: the recording ahead of the cursor, the frames at it, the events about it.

import { call, problemsOf, useConnection } from "../../../api/call";
import type { Sprite } from "../../../scene";
import { atOf, change, endOf, isOver, runOf, SECOND, useWatch, watched, type Run, type Watching } from "./state";
import type { Focus, Frame, Period, Status } from "./types";

/** While it plays. Sprites glide between frames, and nobody reads faster than this. */
const [FRAME_MS, FOCUS_MS] = [30, 150];
/** After recording for this long, it keeps only a little ahead of the cursor, as a game may never end. */
const [EAGER_MS, AHEAD] = [5000, 10 * SECOND];
const WIDEST_REACH = 30 * SECOND;

const rest = (ms: number): Promise<void> => new Promise((wake) => setTimeout(wake, ms));
const isOpen = (run: Run): boolean => watched().runs.some((it) => it.run === run.run);

/** Does `work` whenever the state changes, one at a time, for as long as that finds something to do. Gives a way to stop. */
export function supply(work: (state: Watching) => Promise<unknown> | undefined): () => void {
  let [isBusy, isStopped] = [false, false];
  const go = async (): Promise<void> => {
    if (isBusy) return;
    isBusy = true;
    while (!isStopped && !watched().isLost && useConnection.getState() === "connected") {
      const state = watched();
      const job = work(state);
      if (!job) break;
      try {
        await job;
      } catch (error) {
        // A lost connection has its own banner, and a run that has been replaced does not matter.
        if (useConnection.getState() !== "connected" || !state.runs.every(isOpen)) continue;
        change({ problems: problemsOf(error), isPlaying: false, isLost: true });
      }
    }
    isBusy = false;
  };
  const stops = [useWatch.subscribe(go), useConnection.subscribe(go)];
  void go();
  return () => {
    isStopped = true;
    stops.forEach((stop) => stop());
  };
}

function recording(): () => void {
  const spent = new Map<number, number>();
  const advance = async (run: Run): Promise<void> => {
    const start = performance.now();
    const status = await call<Status>("watch/advance", { run: run.run });
    spent.set(run.run, (spent.get(run.run) ?? 0) + performance.now() - start);
    change(({ runs }) => ({ runs: runs.map((it) => (it.run === run.run ? { ...it, status } : it)) }));
    // A game that grows from outside may have nothing new.
    if (status.end.round === run.status.end.round) await rest(50);
  };
  return supply((state) => {
    const { runs, cursor, speed, isFollowing, agent } = state;
    const [members, end] = [runOf(state)?.status.agents ?? [], endOf(state)];
    if (members[0] && (agent === undefined || (isOver(state) && !members.some((it) => it.agent === agent))))
      change({ agent: members[0].agent });
    if (runs.length && (isFollowing ? cursor.time !== end : isOver(state) && cursor.time > end))
      change({ cursor: { time: end } });
    const isWanted = ({ run, status }: Run): boolean =>
      isFollowing || (spent.get(run) ?? 0) < EAGER_MS || status.end.time < cursor.time + AHEAD * speed;
    const behind = runs
      .filter((run) => !run.status.is_over && isWanted(run))
      .sort((a, b) => a.status.end.time - b.status.end.time)[0];
    return behind && advance(behind);
  });
}

/** What a request about `time` depends on, of a recording that may still be growing. */
const growth = ({ status }: Run, time: number): number => (status.end.time <= time ? status.end.round : -1);

type Packed = [number, Sprite["shape"], number, number, number, number, number, number, number | null];
type Shown = Frame & { sprites: Packed[]; backdrop: [number, Packed[] | null]; focus: Focus | null };

const unpack = (it: Packed): Sprite => ({
  id: it[0],
  shape: it[1],
  x: it[2],
  y: it[3],
  width: it[4],
  height: it[5],
  angle: it[6],
  colour: it[7],
  agent: it[8],
  fixed: false,
});

function framing(): () => void {
  const known = new Map<number, { backdrop: number; sprites: Sprite[]; frame: Frame }>();
  let [shown, focusedAt] = ["", 0];
  const fetchFrame = async (run: Run, state: Watching): Promise<void> => {
    const [isInspected, old, start] = [run === runOf(state), known.get(run.run), performance.now()];
    const agent =
      isInspected && (!state.isPlaying || !state.inspected || start > focusedAt + FOCUS_MS) ? state.agent : undefined;
    const at = atOf(isInspected ? state.cursor : { time: state.cursor.time });
    const asked = { run: run.run, at, agent, backdrop: old?.backdrop, round: old?.frame.at.round };
    const { backdrop, sprites: moving, focus, ...own } = await call<Shown>("watch/frame", asked);
    if (!isOpen(run)) return;
    const [sprites, now] = [backdrop[1]?.map(unpack) ?? old?.sprites ?? [], watched()];
    const scene = own.scene && { ...own.scene, backdrop: sprites, sprites: moving.map(unpack) };
    const frame = old?.frame.at.round === own.at.round ? old.frame : { ...own, scene };
    const isFocused = agent !== undefined && agent === now.agent && run.run === runOf(now)?.run;
    known.set(run.run, { backdrop: backdrop[0], sprites, frame });
    if (isFocused) focusedAt = start;
    change({ frames: { ...now.frames, [run.run]: frame }, ...(isFocused && { inspected: { at: own.at, focus } }) });
  };
  return supply((state) => {
    const { runs, cursor, agent, side, isPlaying } = state;
    const key = JSON.stringify([
      runs.map((run) => [run.run, growth(run, cursor.time)]),
      cursor,
      agent,
      side,
      isPlaying,
    ]);
    if (key === shown) return undefined;
    shown = key;
    for (const run of known.keys()) if (!runs.some((it) => it.run === run)) known.delete(run);
    return Promise.all([...runs.map((run) => fetchFrame(run, state)), isPlaying && rest(FRAME_MS)]).catch((error) => {
      if (useConnection.getState() !== "connected") shown = "";
      throw error;
    });
  });
}

function listening(): () => void {
  let [asked, reach] = ["", WIDEST_REACH];
  return supply((state) => {
    const [run, { agent, nearby }, time] = [runOf(state), state, Math.round(state.cursor.time)];
    if (!run || agent === undefined) return undefined;
    const keyAt = (to: number): string => JSON.stringify([run.run, agent, growth(run, to)]);
    const margin = reach / 2;
    const isWithin =
      nearby &&
      (nearby.from === 0 || time >= nearby.from + margin) &&
      (time <= nearby.to - margin || nearby.to > run.status.end.time);
    if (isWithin && asked === keyAt(nearby.to)) return undefined;
    const body = { run: run.run, agent, time, reach: Math.min(Math.max(2 * reach, 1000), WIDEST_REACH) };
    return call<Period>("watch/nearby", nearby ? body : { ...body, reach: WIDEST_REACH }).then((nearby) => {
      [asked, reach] = [keyAt(nearby.to), nearby.to - time];
      if (agent === watched().agent && run.run === runOf(watched())?.run) change({ nearby });
      return rest(run.status.is_over && !state.isPlaying ? 0 : FOCUS_MS);
    });
  });
}

export const feed = (): (() => void)[] => [recording(), framing(), listening()];
