import { ListChecks, Square } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { call } from "../../api/call";
import { baseName } from "../../api/names";
import { opening } from "../../app/scenario";
import { openAt } from "../../documents/places";
import { Badge, Button, Diagnostics, Empty, Loading, toastError } from "../../ui";
import { counted } from "../../ui/words";
import { isRunning, lookAtCount, useJob } from "./jobs";
import { markUnused } from "./marks";
import type { Covered, Plan } from "./types";
import { number } from "./words";

const AT_FIRST = 8;

export function Coverage({
  scenario,
  plan,
  stale,
  noun,
}: {
  scenario: string;
  plan: Plan;
  stale: string[];
  noun: string;
}): ReactNode {
  const [count, look] = useJob(scenario, lookAtCount);
  const coverage = count?.coverage;
  useEffect(() => {
    if (coverage) void markUnused(true);
  }, [coverage]);
  const start = (): unknown => call("coverage/start", { opening: opening(), plan }).then(look, toastError);
  if (count === undefined) return <Loading />;
  if (count && isRunning(count))
    return (
      <Empty icon={ListChecks} title="Counting what runs">
        <progress aria-label="Counted" value={count.done} max={count.games} />
        {number(count.done)} of {counted(count.games, noun)}
        <Button icon={Square} onClick={() => call("coverage/stop", { id: count.id }).then(look, toastError)}>
          Stop counting
        </Button>
      </Empty>
    );
  if (!count || !coverage)
    return (
      <Empty icon={ListChecks} title="What never ran?">
        This plays the sweep, and counts each rule, node and state of every mind.
        {count && <Diagnostics problems={count.problems} />}
        <Button tone="primary" onClick={start}>
          Count what runs
        </Button>
      </Empty>
    );
  const minds = new Map<string, Covered[]>();
  for (const part of coverage.parts) {
    const key = JSON.stringify([part.role, part.mind]);
    if (!minds.get(key)?.push(part)) minds.set(key, [part]);
  }
  return (
    <>
      <div className="sweep-legend">
        <p className="grow">
          <strong>
            {number(coverage.parts.filter((it) => it.runs > 0).length)} of {counted(coverage.parts.length, "part")} ran
          </strong>{" "}
          in {counted(coverage.games, noun)}.{" "}
          <span className="muted">
            The editor marks the lines that never did.{count.folder && ` Saved as ${count.folder}/coverage.csv.`}
          </span>
        </p>
        {stale.includes(count.id) && <Badge tone="warning">The files have changed since</Badge>}
        <Button onClick={start}>Count again</Button>
      </div>
      {[...minds].map(([key, parts]) => (
        <Mind key={key} parts={parts} noun={noun} />
      ))}
    </>
  );
}

function Mind({ parts, noun }: { parts: Covered[]; noun: string }): ReactNode {
  const [ran, never] = [
    parts.filter((it) => it.runs > 0).sort((a, b) => b.runs - a.runs),
    parts.filter((it) => it.runs === 0),
  ];
  return (
    <section className="sweep-mind" aria-label={parts[0]?.mind}>
      <div className="sweep-legend">
        <h3>{parts[0]?.mind}</h3>
        <small>as {parts[0]?.role}</small>
        <Badge tone={never.length ? "warning" : "good"}>
          {number(ran.length)} of {number(parts.length)} ran
        </Badge>
      </div>
      <div className="sweep-grid-of">
        <Parts heading="Never ran" parts={never} noun={noun} />
        <Parts heading="Ran most" parts={ran} noun={noun} />
      </div>
    </section>
  );
}

function Parts({ heading, parts, noun }: { heading: string; parts: Covered[]; noun: string }): ReactNode {
  const [most, setMost] = useState(AT_FIRST);
  return (
    <div role="group" aria-label={heading}>
      <div className="caption">{heading}</div>
      {parts.length === 0 && <p className="muted sweep-part">Nothing</p>}
      {parts.slice(0, most).map(({ at, layer, id, label, kind, runs, games, of_games: all }, index) => (
        <button
          key={index}
          type="button"
          className="sweep-part"
          disabled={!at}
          onClick={() => at && openAt(at)}
          title={runs ? `In ${number(games)} of ${counted(all, noun)}` : undefined}
        >
          {runs > 0 && <i style={{ width: `${(100 * runs) / (parts[0]?.runs ?? runs)}%` }} />}
          <span className="clip">
            {layer && `${layer}: `}
            {label || id}
          </span>
          <small className="grow clip">
            {kind}
            {at && `, ${baseName(at.file)}:${at.line}`}
          </small>
          {runs > 0 && <span>{number(runs)}</span>}
        </button>
      ))}
      {parts.length > most && (
        <Button tone="quiet" onClick={() => setMost(most + 200)}>
          {number(parts.length - most)} more
        </Button>
      )}
    </div>
  );
}
