// Groups a trace into rounds, and within them the runs of one lane.

import type { GameEvent } from "../game/types";

export interface Round {
  round: number;
  time: number;
  runs: GameEvent[][];
}

export const laneName = ({ layer, lane, kind }: Pick<GameEvent, "layer" | "lane" | "kind">): string =>
  kind === "action" || kind === "ending" ? "actions" : [layer, lane].filter(Boolean).join(" › ");

export function roundsOf(events: GameEvent[]): Round[] {
  const rounds: Round[] = [];
  for (const event of events) {
    if (rounds.at(-1)?.round !== event.round) rounds.push({ round: event.round, time: 0, runs: [] });
    const round = rounds[rounds.length - 1] as Round;
    const run = round.runs.at(-1);
    round.time = Math.max(round.time, event.time);
    if (run?.[0] && laneName(run[0]) === laneName(event)) run.push(event);
    else round.runs.push([event]);
  }
  return rounds;
}
