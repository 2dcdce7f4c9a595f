import { memo, type ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Metric } from "../../api/types";
import { useScenario } from "../../app/scenario";
import { SceneView } from "../../scene";
import { Badge, Loading } from "../../ui";
import { spaced } from "../../ui/words";
import { OutcomeBadge } from "./ask/Outcome";
import { askWhy, inspect, pick, useWatch } from "./game/state";
import type { Reading } from "./game/types";
import { reading } from "./game/words";

const MOST_READINGS = 6;

/** The original, and its fork beside it. With `isSmall`, only the one that is inspected. */
export function Stages({ isSmall }: { isSmall?: boolean }): ReactNode {
  const sides = useWatch(useShallow(({ runs, side }) => (isSmall ? [side] : runs.map((_, at) => at))));
  return (
    <div className="watch-stages">
      {sides.map((side) => (
        <Stage key={side} side={side} isSmall={isSmall} />
      ))}
    </div>
  );
}

function Stage({ side, isSmall }: { side: number; isSmall?: boolean }): ReactNode {
  const { frame, status, agent, isPair, isInspected, hasEnded } = useWatch(
    useShallow(({ runs, frames, agent, cursor, side: inspected }) => {
      const run = runs[side];
      const hasEnded = !!run?.status.is_over && cursor.time >= run.status.end.time;
      return {
        frame: frames[run?.run ?? -1],
        status: run?.status,
        agent,
        isPair: runs.length > 1,
        isInspected: side === inspected,
        hasEnded,
      };
    }),
  );
  const name = isPair ? (side ? "Fork" : "Original") : "Stage";
  const choose = (agent: number): void => {
    inspect(side);
    pick(agent);
  };
  return (
    <section className="column watch-stage" aria-label={name}>
      {(isPair || !isSmall || hasEnded) && (
        <header className="row">
          {isPair && (
            <button
              type="button"
              className="watch-side"
              aria-pressed={isInspected}
              title="Show this run in the panels"
              onClick={() => inspect(side)}
            >
              {name}
            </button>
          )}
          {frame && frame.game > 1 && <Badge>Game {frame.game}</Badge>}
          <Readings readings={frame?.metrics ?? []} hasEnded={hasEnded} />
          {status && hasEnded && <OutcomeBadge status={status} />}
        </header>
      )}
      {!frame ? (
        <Loading />
      ) : frame.scene ? (
        <SceneView
          scene={frame.scene}
          label={`${name}: the game at the cursor`}
          selected={isInspected ? agent : undefined}
          onPick={choose}
          canZoom={!isSmall}
        />
      ) : (
        <Undrawn isInspected={isInspected} />
      )}
    </section>
  );
}

const Readings = memo(function Readings({ readings, hasEnded }: { readings: Reading[]; hasEnded: boolean }): ReactNode {
  const metrics = useScenario((it) => it.description?.metrics);
  const metricOf = (name: string): Metric | undefined => metrics?.find((it) => it.name === name);
  // A game that goes on is not lost yet, and the transport has its clock. Outcome lists each game of a series.
  const isNews = ({ name, value }: Reading): boolean =>
    value !== null &&
    !readings.some((it) => it.name === /^(.+)_\d+$/.exec(name)?.[1]) &&
    (hasEnded || (name !== "seconds" && !(metricOf(name)?.yesOrNo && value === 0)));
  return (
    <dl className="grow watch-readings">
      {readings
        .filter(isNews)
        .slice(0, MOST_READINGS)
        .map((it) => (
          <div key={it.name}>
            <dt>{spaced(it.name)}</dt>
            <dd>{reading(it, metricOf(it.name))}</dd>
          </div>
        ))}
    </dl>
  );
});

/** For a world with no scene: what the picked agent last perceived and did. */
function Undrawn({ isInspected }: { isInspected: boolean }): ReactNode {
  const [round, events] = [
    useWatch((state) => state.inspected?.at.round ?? 0),
    useWatch((state) => state.nearby?.events),
  ];
  const latest = (kind: string): ReactNode =>
    events
      ?.filter((it) => it.kind === kind && it.round <= round)
      .slice(-5)
      .map((it) => (
        <button
          key={it.id}
          type="button"
          className="watch-row"
          disabled={kind === "percept"}
          onClick={() => askWhy(it.id)}
        >
          {it.text}
        </button>
      ));
  return (
    <div className="scroll watch-undrawn" tabIndex={0}>
      <p className="muted">This world draws no scene.</p>
      {isInspected && (
        <>
          <h3 className="caption">Last perceived</h3>
          {latest("percept")}
          <h3 className="caption">Last actions</h3>
          {latest("action")}
        </>
      )}
    </div>
  );
}
