// When a part runs, and what stopped it when it did not.

import type { ReactNode } from "react";
import { Button, Diagnostics, Loading, withCode } from "../../../ui";
import { capitalised, counted } from "../../../ui/words";
import { askWhy, askWhyNotOf, atOf, change, roleOf, runOf, useWatch } from "../game/state";
import type { At, Hit, Miss, PartName, WhyNot as Account } from "../game/types";
import { useAnswer } from "../game/useAnswer";
import { seconds } from "../game/words";
import { BreakButton } from "./Breakpoints";
import { Conditions, When, Where } from "./pieces";

export function WhyNot({ agent, part, at }: { agent: number; part: PartName; at: At }): ReactNode {
  const [run, isOver, role = "agent"] = [
    useWatch((state) => runOf(state)?.run),
    useWatch((state) => runOf(state)?.status.is_over),
    useWatch((state) => roleOf(state, agent)),
  ];
  const hasMoved = useWatch(
    ({ cursor, isPlaying }) => !isPlaying && JSON.stringify(atOf(cursor)) !== JSON.stringify(at),
  );
  const { answer, problems, isStale } = useAnswer<Account>("watch/why-not", { run, agent, part, at }, isOver);
  if (problems) return <Diagnostics problems={problems} />;
  if (!answer) return <Loading />;
  const { runs, last_run, next_run, nearest_miss: nearest, latest_miss: latest, misses, searched } = answer;
  const isSame = JSON.stringify(latest) === JSON.stringify(nearest);
  const blame = (miss: Miss): void => {
    if (miss.blame !== null)
      change({ question: { agent, part: { layer: part.layer, id: miss.blame }, at: { round: miss.round } } });
  };
  // Of a part that runs at other times, the question is why not now.
  const cards = [
    latest && !isSame && (
      <Missed key="latest" title="Latest miss" about="up to the cursor" miss={latest} onBlame={blame} />
    ),
    nearest && (
      <Missed
        key="nearest"
        title={isSame ? "Nearest and latest miss" : "Nearest miss"}
        about={isSame ? "" : "when it came closest"}
        miss={nearest}
        onBlame={blame}
      />
    ),
  ];
  return (
    <div className="scroll watch-answer" tabIndex={0} aria-busy={isStale}>
      <header className="row">
        <h3 className="grow">
          <small>
            Why not, for {role} {agent}
            {part.layer && ` › ${part.layer}`}
          </small>
          {answer.part?.kind} {answer.part?.label || part.id}
        </h3>
        <Where at={answer.part?.at} />
        <BreakButton point={{ role, part }} />
      </header>
      <p>
        {runs ? `It runs ${runs === 1 ? "once" : counted(runs, "time")}` : <strong>It never runs</strong>}{" "}
        {isOver ? "in this game." : "in the game so far."}
        <Run label="Last" hit={last_run} />
        <Run label="Next" hit={next_run} />
      </p>
      {runs ? cards : cards.toReversed()}
      <p className="muted">
        {misses
          ? `It missed ${misses === 1 ? "one chance" : counted(misses, "chance")}`
          : "The mind tells of no chance that it missed"}
        {answer.is_whole ? "." : `, from ${seconds(searched[0])} to ${seconds(searched[1])}.`}
      </p>
      {hasMoved && <Button onClick={() => askWhyNotOf(part, agent)}>Ask again at the cursor</Button>}
    </div>
  );
}

function Run({ label, hit }: { label: string; hit: Hit | null }): ReactNode {
  const event = hit?.event;
  return (
    hit && (
      <>
        {" "}
        {label} at <When at={hit.at} />
        {event && (
          <>
            {" "}
            <button type="button" className="watch-link" onClick={() => askWhy(event)}>
              (why?)
            </button>
          </>
        )}
        .
      </>
    )
  );
}

function Missed({
  title,
  about,
  miss,
  onBlame,
}: {
  title: string;
  about: string;
  miss: Miss;
  onBlame: (miss: Miss) => void;
}): ReactNode {
  return (
    <section className="watch-card" aria-label={title}>
      <h4 className="row">
        <span className="caption">{title}</span>
        <small className="grow clip">{about}</small>
        <When at={{ time: miss.time, round: miss.round }} />
      </h4>
      <p>{withCode(miss.summary.replace(/^(it|the|an?|its|no) /, capitalised))}</p>
      <Conditions conditions={miss.conditions} />
      {miss.blame !== null && (
        <Button onClick={() => onBlame(miss)}>
          <span className="clip">Ask about {miss.blame}</span>
        </Button>
      )}
    </section>
  );
}
