// The picked agent's events about the cursor, by round.

import { ChevronDown, ChevronRight, ChevronsDownUp, Terminal } from "lucide-react";
import { memo, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { IconButton, moveFocus, SearchField } from "../../../ui";
import { counted, matching } from "../../../ui/words";
import { askWhy, seek, useWatch } from "../game/state";
import type { GameEvent } from "../game/types";
import { seconds } from "../game/words";
import { laneName, roundsOf, type Round } from "./folding";

/** How many rounds are shown on each side of the cursor. */
const [BEFORE, AFTER] = [24, 8];
/** A longer run of one lane starts folded. */
const LONGEST_RUN = 3;

export function Trace(): ReactNode {
  const [nearby, now] = [useWatch((state) => state.nearby), useWatch((state) => state.inspected?.at.round ?? 0)];
  const [[search, setSearch], [only, setOnly], [isText, setText], [isFolded, setFolded]] = [
    useState(""),
    useState(""),
    useState(false),
    useState(false),
  ];
  const lanes = useMemo(() => {
    const told = nearby?.events.filter((it) => it.kind !== "text") ?? [];
    return [
      ...new Set([
        ...told.flatMap((it) => (it.layer ? `${it.layer} › ` : [])),
        ...told.map(laneName),
        ...(only ? [only] : []),
      ]),
    ].sort();
  }, [nearby, only]);
  const rounds = useMemo(() => {
    const matches = matching(search);
    const isInLane = (it: GameEvent): boolean => isText || !only || laneName(it) === only || `${it.layer} › ` === only;
    return roundsOf(
      nearby?.events.filter(
        (it) => (it.kind === "text") === isText && isInLane(it) && matches(`${it.text} ${it.part ?? ""}`),
      ) ?? [],
    );
  }, [nearby, search, only, isText]);
  const [list, here] = [useRef<HTMLDivElement>(null), rounds.findLastIndex((it) => it.round <= now)];
  const current = rounds[here]?.round;
  useLayoutEffect(() => {
    const own = list.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (list.current && own)
      list.current.scrollTop = own.offsetTop - Math.max(0, list.current.clientHeight - own.offsetHeight - 48);
  }, [list, current, isText, isFolded]);
  return (
    <>
      <div className="toolbar watch-filters">
        <SearchField label="Filter" value={search} onChange={(event) => setSearch(event.target.value)} />
        <select
          aria-label="Lane or layer"
          value={only}
          disabled={isText}
          onChange={(event) => setOnly(event.target.value)}
        >
          <option value="">All lanes</option>
          {lanes.map((name) => (
            <option key={name} value={name}>
              {name.endsWith(" › ") ? `${name}all` : name}
            </option>
          ))}
        </select>
        <IconButton icon={Terminal} label="The technique's own text" isOn={isText} onClick={() => setText(!isText)} />
        <IconButton icon={ChevronsDownUp} label="Fold all" isOn={isFolded} onClick={() => setFolded(!isFolded)} />
      </div>
      <div
        ref={list}
        className="scroll watch-trace"
        tabIndex={0}
        onKeyDown={(event) => moveFocus(event, ".watch-row", "ArrowUp", "ArrowDown")}
      >
        {rounds.slice(Math.max(0, here - BEFORE), here + 1 + AFTER).map((round) => (
          <RoundRows
            key={`${round.round} ${isFolded} ${isText}`}
            round={round}
            when={Math.sign(round.round - (current ?? 0))}
            startsFolded={isFolded}
            isFiltered={isText || !!search || !!only}
          />
        ))}
        {nearby && !rounds.length && (
          <p className="watch-aside">
            {isText && !search ? "This mind prints no trace" : "Nothing"} from {seconds(nearby.from)} to{" "}
            {seconds(nearby.to)}.
          </p>
        )}
        {nearby?.is_cut && <p className="watch-aside">This moment has more events than can be shown.</p>}
      </div>
    </>
  );
}

const RoundRows = memo(function RoundRows({
  round,
  when,
  startsFolded,
  isFiltered,
}: {
  round: Round;
  when: number;
  startsFolded: boolean;
  isFiltered: boolean;
}): ReactNode {
  const [isFolded, setFolded] = useState(startsFolded);
  const events = round.runs.flat();
  return (
    <section className={when > 0 ? "watch-later" : undefined} aria-current={when === 0}>
      <div className="watch-round">
        <IconButton
          icon={isFolded ? ChevronRight : ChevronDown}
          label={isFolded ? "Unfold" : "Fold"}
          tabIndex={when ? -1 : 0}
          onClick={() => setFolded(!isFolded)}
        />
        <button
          type="button"
          className="watch-row"
          tabIndex={-1}
          title="Go to this moment"
          onClick={() => seek({ time: round.time, round: round.round })}
        >
          <time>{seconds(round.time)}</time>
          {isFolded && (
            <>
              <span className="clip">{(events.findLast((it) => it.kind === "action") ?? events.at(-1))?.text}</span>
              <small className="watch-kind">{events.length}</small>
            </>
          )}
        </button>
      </div>
      {!isFolded &&
        round.runs.map((run) => <Run key={run[0]?.id} run={run} isLong={!isFiltered && run.length > LONGEST_RUN} />)}
    </section>
  );
});

function Run({ run, isLong }: { run: GameEvent[]; isLong: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const first = run[0];
  if (first?.kind === "text") return <pre>{run.map((it) => it.text).join("\n")}</pre>;
  return (
    <>
      {isLong && first && (
        <button
          type="button"
          className="watch-row"
          tabIndex={-1}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <small className="watch-lane clip">{laneName(first)}</small>
          <span className="muted">{counted(run.length, "event")}</span>
          {isOpen ? <ChevronDown /> : <ChevronRight />}
        </button>
      )}
      {(isOpen || !isLong) &&
        run.map((event) => (
          <button
            key={event.id}
            type="button"
            className="watch-row"
            data-kind={event.kind}
            tabIndex={-1}
            title={`${seconds(event.time)}, ${laneName(event)}. Click to ask why.`}
            onClick={() => askWhy(event.id)}
          >
            <small className="watch-lane clip">{isLong ? "" : laneName(event)}</small>
            <span className="grow">{event.text}</span>
          </button>
        ))}
    </>
  );
}
