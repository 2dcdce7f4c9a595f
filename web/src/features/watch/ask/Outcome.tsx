// How the runs end: their outcomes, metrics, faults and warnings.

import type { ReactNode } from "react";
import { useScenario } from "../../../app/scenario";
import { Badge, Diagnostics } from "../../../ui";
import { counted, spaced } from "../../../ui/words";
import { pick, runOf, useWatch } from "../game/state";
import type { Status } from "../game/types";
import { reading, seconds } from "../game/words";
import { When } from "./pieces";

const MOST_FAULTS = 50;
const OUTCOMES = {
  playing: ["Still playing", ""],
  finished: ["Finished", "good"],
  "timed-out": ["Timed out", "warning"],
  faulted: ["Faulted", "danger"],
} as const;

export function OutcomeBadge({ status }: { status: Status }): ReactNode {
  const [label, tone] = OUTCOMES[status.is_over ? status.outcome : "playing"];
  return <Badge tone={tone}>{label}</Badge>;
}

/** A column for each run. Rows that differ stand out. */
export function Results({ statuses }: { statuses: Status[] }): ReactNode {
  const metrics = useScenario((it) => it.description?.metrics);
  const names = [...new Set(statuses.flatMap((status) => status.metrics.map((it) => it.name)))];
  const rows = names.map((name) => {
    const metric = metrics?.find((it) => it.name === name);
    return [
      spaced(name),
      ...statuses.map((status) =>
        reading(status.metrics.find((it) => it.name === name) ?? { name, unit: "", value: null }, metric),
      ),
    ];
  });
  if (statuses.some((status) => status.end.time > 0))
    rows.unshift(["Played to", ...statuses.map((status) => seconds(status.end.time))]);
  return (
    <table className="watch-table" aria-label="Results">
      {statuses.length > 1 && (
        <thead>
          <tr>
            <td />
            <th>Original</th>
            <th>Fork</th>
          </tr>
        </thead>
      )}
      <tbody>
        <tr>
          <th scope="row">Outcome</th>
          {statuses.map((status, at) => (
            <td key={at}>
              <OutcomeBadge status={status} />
            </td>
          ))}
        </tr>
        {rows.map(([label, ...values], at) => (
          <tr key={at} data-differs={new Set(values).size > 1}>
            <th scope="row">{label}</th>
            {values.map((value, at) => (
              <td key={at}>{value}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Outcome(): ReactNode {
  const status = useWatch((state) => runOf(state)?.status);
  if (!status) return null;
  const { faults, warnings, limitation } = status;
  return (
    <div className="scroll watch-answer" tabIndex={0}>
      <Results statuses={[status]} />
      {faults.length > 0 && <h3 className="caption">{counted(faults.length, "fault")}</h3>}
      {faults.slice(0, MOST_FAULTS).map(({ at, agent, problem }, index) => (
        <div key={index} className="watch-card">
          <p>
            {agent === null ? (
              "The world"
            ) : (
              <button type="button" className="watch-link" onClick={() => pick(agent)}>
                Agent {agent}
              </button>
            )}{" "}
            at <When at={at} />
          </p>
          <Diagnostics problems={[problem]} />
        </div>
      ))}
      {warnings.length > 0 && (
        <>
          <h3 className="caption">{counted(warnings.length, "warning")}</h3>
          <Diagnostics problems={warnings} />
        </>
      )}
      <h3 className="caption">Played with</h3>
      <table className="watch-table" aria-label="Parameters">
        <tbody>
          {[["seed", status.seed], ...Object.entries(status.parameters)].map(([name, value], at) => (
            <tr key={at}>
              <th scope="row">{name}</th>
              <td>{String(value)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {limitation && <p className="muted">{limitation}</p>}
    </div>
  );
}
