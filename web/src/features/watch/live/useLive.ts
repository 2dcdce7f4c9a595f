// Follows the studio's door for the scenario's own game, and keeps the link on the game that is watched.

import { useEffect, useEffectEvent, useState } from "react";
import { call } from "../../../api/call";
import type { Diagnostic } from "../../../api/types";
import { navigate, useRoute } from "../../../app/route";
import { refreshScenario, useScenario } from "../../../app/scenario";
import { toastError } from "../../../ui";
import { endOf, isOver, watched } from "../game/state";

const LOOK_EVERY_MS = 300;

export interface Options {
  holds: boolean;
  restartsOnSave: boolean;
}
export interface Live {
  /** Nothing if it is not listening. */
  port: number | null;
  callers: number;
  options: Options;
  games: { number: number; seed: number; isOver: boolean }[];
  watched: [game: number, run: number] | null;
  problems: Diagnostic[];
}

export interface Attached {
  /** `null` if the studio has never listened for it. */
  live?: Live | null;
  /** Makes a call about this scenario, and looks again. It gives nothing if that is refused. */
  ask: <T>(name: string, body?: object) => Promise<T | undefined>;
  choose: (game: number) => void;
  startNext: () => void;
}

export function useLive(scenario: string): Attached {
  const [[live, setLive], [round, setRound]] = [useState<Live | null>(), useState(0)];
  /** The game after which the next is shown at once. With 0 it is shown when the cursor has seen this one out, and with none never. */
  const [after, setAfter] = useState<number | undefined>(0);
  const ask = async <T>(name: string, body: object = {}): Promise<T | undefined> => {
    const reply = await call<T>(`live/${name}`, { scenario, ...body }).catch(
      (error: unknown) => void toastError(error),
    );
    setRound((old) => old + 1);
    return reply;
  };
  const toShow = useEffectEvent((now: Live, isFirst: boolean): number | undefined => {
    const [newest, state] = [now.games.at(-1)?.number, watched()];
    if (!now.watched || !newest) return newest;
    const hasSeenOut =
      state.runs[0]?.run === now.watched[1] && isOver(state) && state.cursor.time >= endOf(state) && !state.question;
    if (after !== undefined && newest > Math.max(after, now.watched[0]) && (after > 0 || hasSeenOut)) {
      setAfter(0);
      return newest;
    }
    // Its timeline may have been dropped since.
    return isFirst ? now.watched[0] : undefined;
  });
  useEffect(() => {
    const control = new AbortController();
    let timer: number | undefined;
    const look = async (isFirst: boolean): Promise<void> => {
      const now = await call<Live | null>("live/status", { scenario }, control.signal);
      const game = now && toShow(now, isFirst);
      if (game) now.watched = [game, await call<number>("live/watch", { scenario, game }, control.signal)];
      const run = now?.watched?.[1].toString();
      if (run !== useRoute.getState().extra.run) navigate({ extra: run ? { run } : {} }, { replace: true });
      if (game && useScenario.getState().description?.isGuessed) void refreshScenario();
      setLive(now);
    };
    // A lost connection has its banner, and a game that is no longer kept has a successor.
    const follow = (isFirst: boolean): void =>
      void look(isFirst)
        .catch(() => undefined)
        .then(() => {
          if (!control.signal.aborted) timer = setTimeout(follow, LOOK_EVERY_MS, false);
        });
    follow(true);
    return () => {
      control.abort();
      clearTimeout(timer);
    };
  }, [scenario, round, setLive]);
  const newest = live?.games.at(-1)?.number ?? 0;
  return {
    live,
    ask,
    choose(game) {
      setAfter(game === newest ? 0 : undefined);
      void ask("watch", { game });
    },
    startNext() {
      setAfter(newest);
      void ask("next");
    },
  };
}
