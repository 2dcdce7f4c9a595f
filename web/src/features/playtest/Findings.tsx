import type { ReactNode } from "react";
import { Badge, Diagnostics } from "../../ui";
import { counted } from "../../ui/words";
import { isRunning } from "./jobs";
import { go } from "./place";
import type { Filter, Sweep } from "./types";
import { number } from "./words";

function progressOf({ phase, done, outline: { games, noun }, search }: Sweep): string {
  const share = `${number(done)} of ${counted(games, noun)}`;
  return {
    loading: "Loading the minds",
    playing: share,
    searching: `Searching for the goal: group ${search[0] + 1} of ${search[1]}, ${counted(search[2], noun)} more`,
    done: `Done: ${counted(done, noun)}`,
    stopped: done < games ? `Stopped at ${share}` : "Stopped in the search for the goal",
    failed: `Failed at ${share}`,
  }[phase];
}

/** How far it has come. Each count leads to its games. */
export function Progress({ sweep }: { sweep: Sweep }): ReactNode {
  const { phase, points, search, folder, resumed, done, outline } = sweep;
  const count = (key: "timedOut" | "faulted", filter: Filter, tone: "warning" | "danger"): ReactNode => {
    const total = points.reduce((sum, point) => sum + point[key], 0);
    return (
      total > 0 && (
        <button type="button" onClick={() => go({ point: "all", filter })}>
          <Badge tone={tone}>
            {number(total)} {filter.replace("-", " ")}
          </Badge>
        </button>
      )
    );
  };
  return (
    <div className="sweep-progress">
      <strong role={isRunning(sweep) ? undefined : "status"}>{progressOf(sweep)}</strong>
      {done > 0 && (
        <button type="button" onClick={() => go({ point: "all", filter: "" })}>
          <Badge tone="accent">List all</Badge>
        </button>
      )}
      {count("timedOut", "timed-out", "warning")}
      {count("faulted", "faulted", "danger")}
      <small className="grow">
        {resumed > 0 && `${number(resumed)} kept from before, in `}
        {folder}
      </small>
      {phase !== "done" && (
        <progress aria-label="Progress" value={phase === "searching" ? search[0] / search[1] : done / outline.games} />
      )}
    </div>
  );
}

/** The answer in words, and whatever puts it in doubt. */
export function Findings({ sweep: { conclusion, problems, outline } }: { sweep: Sweep }): ReactNode {
  const { goal, notes = [], warnings = [] } = conclusion ?? {};
  const doubts = warnings.map((message) => ({ severity: "warning" as const, message, help: null, location: null }));
  const grouping = outline.axes.filter((axis) => axis.name !== outline.goal?.vary);
  return (
    <>
      {(goal ?? notes.length > 0) && (
        <section className="sweep-answer-card" aria-label="Answer">
          {goal && <h3>{goal.question}</h3>}
          {[goal?.conclusion, ...notes].map((text, at) => text && <p key={at}>{text}</p>)}
          {goal && goal.answers.length > 1 && (
            <details>
              <summary>Every group</summary>
              <table>
                <thead>
                  <tr>
                    {[...grouping.map((axis) => axis.label), "answer"].map((text, at) => (
                      <th key={at}>{text}</th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {goal.answers.map(({ group, text }, at) => (
                    <tr key={at}>
                      {grouping.map((axis) => (
                        <td key={axis.name}>{String(group[axis.name])}</td>
                      ))}
                      <td>{text}</td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </details>
          )}
        </section>
      )}
      {problems.length + doubts.length > 0 && (
        <div className="sweep-doubts" tabIndex={0}>
          <Diagnostics
            problems={[
              ...problems.filter((it) => it.severity === "error"),
              ...doubts,
              ...problems.filter((it) => it.severity !== "error"),
            ]}
          />
        </div>
      )}
    </>
  );
}
