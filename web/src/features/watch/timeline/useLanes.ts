// Fetches the stretch of an agent's lanes that is in sight.

import { useState } from "react";
import { endOf, runOf, useWatch, watched } from "../game/state";
import type { Period } from "../game/types";
import { useAnswer } from "../game/useAnswer";
import { lanesOf, periodAround, type Lane } from "./lanes";
import { useView } from "./view";

export function useLanes(agent?: number): { lanes: Lane[]; period?: Period; isStale: boolean } {
  const [run, wanted] = [useWatch((state) => runOf(state)?.run), periodAround(useView())];
  const end = useWatch((state) => Math.min(runOf(state)?.status.end.time ?? 0, wanted.to));
  const { answer, isStale } = useAnswer<Period>(
    "watch/lanes",
    agent === undefined ? undefined : { run, agent, ...wanted },
    end,
  );
  const [laid, setLaid] = useState<{ lanes: Lane[]; period?: Period }>({ lanes: [] });
  if (answer && answer !== laid.period)
    setLaid({
      period: answer,
      lanes: lanesOf(answer, Math.max(end, Math.min(endOf(watched()), answer.to)), laid.lanes),
    });
  return { ...laid, isStale };
}
