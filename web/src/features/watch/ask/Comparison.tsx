// The original beside its fork: what was changed, where they part, and how each ends.

import { GitFork } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Diagnostics, Empty } from "../../../ui";
import { keepOnly } from "../game/runs";
import { askWhy, inspect, pick, roleOf, seek, useWatch, watched } from "../game/state";
import type { Deed, Difference } from "../game/types";
import { useAnswer } from "../game/useAnswer";
import { seconds } from "../game/words";
import { proposeFork } from "./ForkDialog";
import { Results } from "./Outcome";
import { When } from "./pieces";

/** Null if the runs agree so far, and undefined if that is not yet known. Its actions are the original's and the fork's. */
export function useDifference(): {
  difference?: Difference | null;
  problems?: ReturnType<typeof useAnswer>["problems"];
} {
  const runs = useWatch((state) => state.runs);
  const numbers = runs.map((it) => it.run);
  // While they grow, it looks again whenever one has doubled.
  const growth = runs.map(({ status }) => status.is_over || Math.ceil(Math.log2(status.end.round + 1)));
  const { answer, problems } = useAnswer<Difference | null>(
    "watch/compare",
    runs.length > 1 ? { runs: numbers.toSorted((a, b) => a - b) } : undefined,
    growth,
  );
  const isSwapped = (numbers[0] ?? 0) > (numbers[1] ?? 0);
  return {
    difference: answer && isSwapped ? { ...answer, actions: [answer.actions[1], answer.actions[0]] } : answer,
    problems,
  };
}

export function Comparison(): ReactNode {
  const [runs, changes, { difference, problems }] = [
    useWatch((state) => state.runs),
    useWatch((state) => state.changes),
    useDifference(),
  ];
  if (runs.length < 2)
    return (
      <Empty icon={GitFork} title="What if?">
        <p>
          {runs[0]?.status.can_fork
            ? "Fork the game at the cursor with another percept, parameter or rule, and watch the two side by side."
            : runs[0]?.status.limitation}
        </p>
        {runs[0]?.status.can_fork && <Button onClick={() => proposeFork()}>Fork here</Button>}
      </Empty>
    );
  const isOver = runs.every((run) => run.status.is_over);
  return (
    <div className="scroll watch-answer">
      <h3 className="caption">In the fork</h3>
      <ul className="watch-changes">
        {changes.map((words, at) => (
          <li key={at}>{words}</li>
        ))}
      </ul>
      {runs[1]?.report && <p className="muted watch-report">{runs[1].report.trim()}</p>}
      <section className="watch-card" aria-label="First difference">
        <h4 className="row">
          <span className="caption grow">First different action</span>
          {difference && <When at={{ time: difference.time }} />}
        </h4>
        {problems && <Diagnostics problems={problems} />}
        {difference === null && <p>{isOver ? "None: every action is the same." : "None so far."}</p>}
        {difference?.actions.map((deed, side) => (
          <Action key={side} {...{ deed, side }} />
        ))}
      </section>
      <Results statuses={runs.map((run) => run.status)} />
      <div className="row watch-wrap">
        <Button icon={GitFork} onClick={() => proposeFork()}>
          Fork again
        </Button>
        <Button onClick={() => keepOnly(1)}>Keep the fork</Button>
        <Button onClick={() => keepOnly(0)}>Drop it</Button>
      </div>
    </div>
  );
}

function Action({ deed, side }: { deed: Deed | null; side: number }): ReactNode {
  const ask = ({ id, agent, time }: Deed): void => {
    inspect(side);
    pick(agent);
    seek({ time });
    askWhy(id);
  };
  return (
    <p className="row">
      <span className="grow">
        <small className="watch-over">
          {side ? "Fork" : "Original"}
          {deed && `: ${roleOf(watched(), deed.agent) ?? "agent"} ${deed.agent} at ${seconds(deed.time)}`}
        </small>
        {deed?.text ?? "It takes no more actions."}
      </span>
      {deed && <Button onClick={() => ask(deed)}>Why?</Button>}
    </p>
  );
}
