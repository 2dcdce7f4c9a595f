// The chain that led to an event. Each step comes after those that it led to.

import { useState, type ReactNode } from "react";
import { Badge, Button, Diagnostics, Loading, withCode } from "../../../ui";
import { counted } from "../../../ui/words";
import { askWhyNotOf, roleOf, useWatch } from "../game/state";
import type { Cause, Why as Chain } from "../game/types";
import { useAnswer } from "../game/useAnswer";
import { BreakButton } from "./Breakpoints";
import { Candidates, Conditions, When, Where } from "./pieces";

const [FIRST_STEPS, MOST_STEPS] = [10, 200];
/** How many choices start unfolded. */
const UNFOLDED = 3;

export function Why({ run, event }: { run: number; event: string }): ReactNode {
  const [steps, setSteps] = useState(FIRST_STEPS);
  const { answer, problems } = useAnswer<Chain>("watch/why", { run, event, steps });
  const agent = Number(event.split(".")[1]);
  const role = useWatch((state) => roleOf(state, agent)) ?? "agent";
  const first = answer?.steps[0]?.event;
  if (problems) return <Diagnostics problems={problems} />;
  if (!answer || !first) return <Loading />;
  // A choice among rivals tells most. Without one, the first conditions do.
  const choices = answer.steps.filter(({ reason }) => reason && reason.candidates.length > 1).slice(0, UNFOLDED);
  const tested = choices.length ? undefined : answer.steps.find(({ reason }) => reason?.conditions.length);
  return (
    <div className="scroll watch-answer" tabIndex={0}>
      <header className="row">
        <h3 className="grow">
          <small>
            Why, for {role} {agent}
          </small>
          {withCode(first.text)}
        </h3>
        {first.kind === "action" && <BreakButton point={{ role, action: first.lane }} />}
        {first.part !== null && <BreakButton point={{ role, part: { layer: first.layer, id: first.part } }} />}
      </header>
      <ol className="watch-chain" aria-label="Chain of causes">
        {answer.steps.map((step, at) => (
          <Step
            key={step.event.id}
            {...{ step, agent }}
            isChoice={choices.includes(step)}
            isTested={step === tested}
            effects={answer.steps.flatMap((it, effect) => (it.causes.includes(at) ? effect + 1 : []))}
          />
        ))}
      </ol>
      {answer.steps.length === 1 && (
        <p className="muted">
          {first.kind === "percept" ? "The world told it so." : "The mind gives no earlier cause."}
        </p>
      )}
      {answer.is_cut && answer.steps.length >= steps && steps < MOST_STEPS && (
        <Button onClick={() => setSteps(Math.min(3 * steps, MOST_STEPS))}>Go further back</Button>
      )}
    </div>
  );
}

function Step({
  step: { event, at, reason },
  agent,
  effects,
  isChoice,
  isTested,
}: {
  step: Cause;
  agent: number;
  effects: number[];
  isChoice: boolean;
  isTested: boolean;
}): ReactNode {
  const ask = (id: string): void => askWhyNotOf({ layer: event.layer, id }, agent);
  const [conditions, failures] = [reason?.conditions ?? [], reason?.conditions.filter((it) => !it.holds).length];
  return (
    <li>
      <p>{withCode(event.text)}</p>
      <div className="watch-facts">
        <When at={{ time: event.time, round: event.round }} />
        {event.layer && <Badge tone="accent">{event.layer}</Badge>}
        <span>{event.kind === "action" ? "action" : event.lane}</span>
        {effects.length > 0 && <span>led to {effects.join(", ")}</span>}
        <Where at={at} />
      </div>
      {reason && reason.candidates.length > 0 && (
        <details open={isChoice}>
          <summary>
            {reason.candidates.length > 1 ? counted(reason.candidates.length, "candidate") : "The only candidate"}
            {reason.measure &&
              reason.candidates.length > 1 &&
              reason.candidates.some((it) => it.score !== null) &&
              `, by ${reason.measure}`}
          </summary>
          <Candidates reason={reason} onAsk={ask} />
        </details>
      )}
      {conditions.length > 0 && (
        <details open={isTested || !!failures}>
          <summary>
            {counted(conditions.length, "condition")}
            {failures ? `, ${failures} not met` : " met"}
          </summary>
          <Conditions conditions={conditions} />
        </details>
      )}
    </li>
  );
}
