// Follows the server's work on the scenario. The work is the server's, so it outlives the page.

import { useCallback, useEffect, useState } from "react";
import { call, problemsOf } from "../../api/call";
import type { Diagnostic } from "../../api/types";
import { opening, useScenario } from "../../app/scenario";
import type { Count, Outline, Plan, Standing, Sweep } from "./types";

const BUSY_MS = 250;
const IDLE_MS = 3000;
const TYPING_PAUSE_MS = 150;

export const isRunning = (job?: Standing | null): boolean =>
  ["loading", "playing", "searching"].includes(job?.phase ?? "");

type Look<T> = (scenario: string, old: T | null, signal: AbortSignal) => Promise<T | null>;

export const lookAtSweep: Look<Sweep> = async (scenario, old, signal) => {
  type Status = Omit<Sweep, "outline"> & { outline: Outline | null; from: number; hasMore: boolean };
  // Rows come in order, so only the last point can have changed.
  const status = await call<Status | null>(
    "playtest/status",
    { scenario, id: old?.id, from: Math.max(0, (old?.points.length ?? 0) - 1) },
    signal,
  );
  const outline = status?.outline ?? old?.outline;
  if (!status || !outline) return null;
  if (old?.id === status.id && !isRunning(old) && old.points.length === status.from + status.points.length) return old;
  const sweep = { ...status, outline, points: (old?.points ?? []).slice(0, status.from).concat(status.points) };
  return status.hasMore ? lookAtSweep(scenario, sweep, signal) : sweep;
};

export const lookAtCount: Look<Count> = async (scenario, old, signal) =>
  old && !isRunning(old) ? old : call<Count | null>("coverage/status", { scenario }, signal);

/** The scenario's job, `null` if it has none, and `undefined` until that is known; and a way to look afresh. */
export function useJob<T extends Standing>(scenario: string, look: Look<T>): [T | null | undefined, () => void] {
  const [job, setJob] = useState<T | null>();
  const [round, setRound] = useState(0);
  useEffect(() => {
    const control = new AbortController();
    let timer: number | undefined;
    const follow = async (old: T | null): Promise<void> => {
      // A lost connection has its banner.
      const now = await look(scenario, old, control.signal).catch(() => old);
      if (control.signal.aborted) return;
      setJob(now);
      timer = setTimeout(follow, isRunning(now) ? BUSY_MS : IDLE_MS, now);
    };
    void follow(null);
    return () => {
      control.abort();
      clearTimeout(timer);
    };
  }, [scenario, look, round]);
  return [job, useCallback(() => setRound((old) => old + 1), [])];
}

export interface Preview {
  outline?: Outline;
  stale: string[];
  problems: Diagnostic[];
}

/** What a plan would play, and which jobs were of other sources. */
export function usePreview(plan: Plan): Preview {
  const [preview, setPreview] = useState<Preview>({ stale: [], problems: [] });
  const [text, checked] = [JSON.stringify(plan), useScenario((state) => state.problems)];
  useEffect(() => {
    const control = new AbortController();
    const timer = setTimeout(() => {
      call<Preview>("playtest/preview", { opening: opening(), plan: JSON.parse(text) as Plan }, control.signal).then(
        (reply) => setPreview({ ...reply, problems: [] }),
        (error: unknown) =>
          control.signal.aborted || setPreview((old) => ({ stale: old.stale, problems: problemsOf(error) })),
      );
    }, TYPING_PAUSE_MS);
    return () => {
      control.abort();
      clearTimeout(timer);
    };
  }, [text, checked]);
  return preview;
}

/** The answer to a call, asked again whenever `version` changes, one at a time. The last answer stays until the next. */
export function useAnswer<T>(name: string, body: object, version: number): { answer?: T; problems?: Diagnostic[] } {
  const text = JSON.stringify(body);
  const [state, setState] = useState<{ answer?: T; problems?: Diagnostic[]; version: number }>({ version });
  const [wanted, setWanted] = useState(version);
  if (wanted !== version && state.version === wanted) setWanted(version);
  useEffect(() => {
    const control = new AbortController();
    call<T>(name, JSON.parse(text) as object, control.signal).then(
      (answer) => setState({ answer, version: wanted }),
      (error: unknown) => control.signal.aborted || setState({ problems: problemsOf(error), version: wanted }),
    );
    return () => control.abort();
  }, [name, text, wanted]);
  return state;
}
