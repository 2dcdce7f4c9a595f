// Opens the route's game, and reloads and forks it.

import { call, problemsOf } from "../../../api/call";
import type { Description } from "../../../api/types";
import { useRoute } from "../../../app/route";
import { opening } from "../../../app/scenario";
import { recallBreakpoints } from "./breakpoints";
import { editsSoFar } from "./places";
import {
  atOf,
  change,
  endOf,
  isOver,
  NOTHING,
  runOf,
  SECOND,
  showTab,
  startOf,
  useWatch,
  watched,
  type Run,
  type Watching,
} from "./state";
import type { Opened, WhatIf } from "./types";

/** Whether playing it runs code that no limit holds, or a whole experiment at once. */
export const needsAsking = (description?: Description): boolean =>
  !!description &&
  !description.isRecording &&
  (description.isOutside || description.isExperiment || description.minds.some((it) => /\.py$/i.test(it.file)));

const close = (run: Run): void => void call("watch/close", { run: run.run }).catch(() => undefined);
useWatch.subscribe(({ runs }, old) => {
  const isAttached = (run: Run): boolean => attached.has(run.run);
  old.runs.filter((run) => !runs.some((it) => it.run === run.run) && !isAttached(run)).forEach(close);
});

/** Runs that something else opened, and will close. */
const attached = new Set<number>();
let latest = 0;
const sources = (): object => ({ opening: opening(), seed: useRoute.getState().seed, isAsked: watched().isAsked });

/** Gives nothing if another request has overtaken it. */
async function request(name: string, body: object, edits = editsSoFar()): Promise<Run | undefined> {
  const own = ++latest;
  change({ isLoading: true });
  try {
    const run = { ...(await call<Opened>(name, body)), edits };
    if (own === latest) return run;
    if (!attached.has(run.run)) close(run);
  } catch (error) {
    if (own === latest) throw error;
  } finally {
    if (own === latest) change({ isLoading: false });
  }
  return undefined;
}

/** Puts runs in the place of those that there were. The last frame stays until the next has come. */
function install(runs: Run[], more: Partial<Watching>): void {
  const { frames, runs: old, cursor, question } = watched();
  const standIn = (at: number): Watching["frames"][number] | undefined => frames[(old[at] ?? old[0])?.run ?? -1];
  change({
    runs,
    frames: Object.fromEntries(
      runs.flatMap((run, at) => [frames[run.run] ?? standIn(at) ?? []].flat().map((frame) => [run.run, frame])),
    ),
    cursor: { time: cursor.time },
    question:
      question && "run" in question
        ? runs.some((it) => it.run === question.run)
          ? question
          : undefined
        : question && { ...question, at: atOf({ time: more.cursor?.time ?? cursor.time }) },
    problems: undefined,
    isLost: false,
    report: undefined,
    hit: undefined,
    nearby: undefined,
    ...more,
  });
}

export function forget(): void {
  latest++;
  change({ ...NOTHING, speed: watched().speed }, true);
}

/** The game as the link gives it: paused at its time if it has one, and otherwise playing. */
export async function open(key: string, isAsked: boolean): Promise<void> {
  const { t = "", agent = "", run } = useRoute.getState().extra;
  const [time, isLive] = [/^\d{1,9}(\.\d+)?$/.test(t) ? Math.round(+t * SECOND) : undefined, run !== undefined];
  forget();
  recallBreakpoints();
  change({ key, isAsked, agent: /^\d{1,9}$/.test(agent) ? +agent : undefined });
  if (isLive) attached.add(Number(run));
  await load(
    { cursor: { time: time ?? 0 }, isPlaying: time === undefined, isFollowing: isLive && time === undefined },
    isLive ? Number(run) : undefined,
  );
}

export const heldRun = (): number | undefined => watched().runs.find((it) => attached.has(it.run))?.run;

async function load(more: Partial<Watching>, held = heldRun()): Promise<void> {
  try {
    const run = await (held === undefined ? request("watch/open", sources()) : request("watch/attach", { run: held }));
    if (run) install([run], { side: 0, changes: [], ...more });
  } catch (error) {
    change({ problems: problemsOf(error), isPlaying: false });
  }
}

/** From the start, with the sources as they are now. */
export const restart = (): Promise<void> => load({ cursor: { time: 0 }, isPlaying: true, isFollowing: false });
/** After a failure, at the same time. */
export const retry = (): Promise<void> => (watched().isLost ? load({}) : restart());

/** Gives the running minds their new sources, at the cursor. What cannot go on from there starts again. */
export async function reload(): Promise<void> {
  const state = watched();
  const old = runOf(state);
  // A live game takes its new minds from the server, with its next start.
  if (heldRun()) return;
  if (!old?.status.can_fork || (isOver(state) && state.cursor.time >= endOf(state))) return restart();
  try {
    const run = await request("watch/fork", { run: old.run, at: startOf(state), sources: sources() });
    // The past has not changed, but what was played meanwhile has.
    if (run)
      install(state.runs.with(state.side, run), {
        cursor: { time: state.cursor.time },
        report: run.report || undefined,
      });
  } catch (refusal) {
    await restart();
    if (!watched().problems) change({ report: `The game has started again, as ${problemsOf(refusal)[0]?.message}` });
  }
}

export interface Proposal {
  what: WhatIf;
  words: string[];
  takesEdits?: boolean;
  isFromStart?: boolean;
}

/** Forks the inspected run, and sets that beside the original. It throws if the change is refused. */
export async function fork({ what, words, takesEdits, isFromStart }: Proposal): Promise<void> {
  const state = watched();
  const [original, old] = [state.runs[0], runOf(state)];
  if (!original || !old) return;
  const at = isFromStart ? { round: 0 } : what.percepts?.length ? atOf(state.cursor) : startOf(state);
  const body = { run: old.run, at, what, sources: takesEdits ? sources() : undefined };
  const run = await request("watch/fork", body, takesEdits ? undefined : old.edits);
  if (!run) return;
  install([original, run], {
    side: 1,
    changes: [...(state.side ? state.changes : []), ...words],
    ...(isFromStart && { cursor: { time: 0 } }),
  });
  showTab("fork");
}

/** Ends the comparison. */
export function keepOnly(side: number): void {
  install(watched().runs.slice(side, side + 1), { side: 0, changes: [] });
}
