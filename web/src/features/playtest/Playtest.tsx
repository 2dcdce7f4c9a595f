import "./playtest.css";
import { ChartLine, Play, Square } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { call, problemsOf } from "../../api/call";
import type { Description, Diagnostic } from "../../api/types";
import { useRoute } from "../../app/route";
import { opening, refreshScenario, useScenario } from "../../app/scenario";
import {
  Button,
  Diagnostics,
  Empty,
  Failure,
  Loading,
  Notice,
  Split,
  Tabs,
  toastError,
  useIsPhone,
  useShortcuts,
} from "../../ui";
import { counted } from "../../ui/words";
import { Charts } from "./Charts";
import { Coverage } from "./Coverage";
import { Findings, Progress } from "./Findings";
import { Games } from "./Games";
import { HeatMaps } from "./HeatMaps";
import { isRunning, lookAtSweep, useJob, usePreview } from "./jobs";
import { go, usePlace } from "./place";
import { PlanForm } from "./PlanForm";
import type { Plan, Sweep } from "./types";

/** What has been typed for each scenario, while other screens are visited. */
const typedPlans = new Map<string, Plan>();

export default function Playtest(): ReactNode {
  const scenario = useRoute((route) => route.scenario ?? "");
  const { description, problems } = useScenario();
  const [sweep, look] = useJob(scenario, lookAtSweep);
  if (!scenario) return <Empty icon={ChartLine} title="Choose a scenario on the home screen" />;
  if (!description && problems.length > 0) return <Failure title="The scenario cannot be read" problems={problems} />;
  return description && sweep !== undefined ? (
    <Screen scenario={scenario} description={description} sweep={sweep} look={look} />
  ) : (
    <Loading />
  );
}

function Screen({
  scenario,
  description,
  sweep,
  look,
}: {
  scenario: string;
  description: Description;
  sweep: Sweep | null;
  look: () => void;
}): ReactNode {
  const [place, isPhone] = [usePlace(), useIsPhone()];
  const [typed, setTyped] = useState((): Plan => {
    const { parameters, seed } = useRoute.getState();
    return typedPlans.get(scenario) ?? sweep?.plan ?? { set: parameters, runs: null, seed: seed ?? null };
  });
  const isKnown = (name: string): boolean =>
    description.isExperiment || description.parameters.some((it) => it.name === name);
  const plan = {
    ...typed,
    set: Object.fromEntries(Object.entries(typed.set).filter(([name, values]) => values.trim() && isKnown(name))),
  };
  const [preview, [refusal, setRefusal], [isWaiting, setWaiting]] = [
    usePreview(plan),
    useState<Diagnostic[]>([]),
    useState(false),
  ];
  const [isBusy, isStale] = [isRunning(sweep), preview.stale.includes(sweep?.id ?? "")];
  const mustAsk = description.isGuessed && !!sweep;
  useEffect(() => {
    if (mustAsk) void refreshScenario();
  }, [mustAsk]);

  const isSame = JSON.stringify(sweep?.plan) === JSON.stringify(plan) && !isStale;
  const act = (work: Promise<unknown>): void => {
    setWaiting(true);
    void work.finally(() => {
      setWaiting(false);
      look();
    });
  };
  const start = (): void => {
    if (isWaiting) return;
    if (JSON.stringify(sweep?.outline.axes) !== JSON.stringify(preview.outline?.axes)) go({ point: "" });
    act(
      call("playtest/start", { opening: opening(), plan }).then(
        () => setRefusal([]),
        (error: unknown) => setRefusal(problemsOf(error)),
      ),
    );
  };
  const stop = (): void => act(call("playtest/stop", { id: sweep?.id }).catch(toastError));
  useShortcuts("Playtest", [
    { keys: "Mod+Enter", label: "Start, stop or resume the sweep", run: isBusy ? stop : start },
  ]);

  const outline = sweep?.outline ?? preview.outline;
  const tabs = [
    { id: "charts", label: "Charts" },
    ...(sweep?.outline.places.length ? [{ id: "maps", label: "Heat maps" }] : []),
    ...(description.isExperiment ? [] : [{ id: "coverage", label: "Coverage" }]),
  ];
  const tab = tabs.find((it) => it.id === place.tab)?.id ?? "charts";
  const point = /^\d{1,15}$/.test(place.point ?? "") ? Number(place.point) : undefined;
  const games = sweep && place.point && <Games sweep={sweep} point={point} />;
  const results = (
    <>
      <div className="sweep-top">
        <Tabs label="Results" tabs={tabs} chosen={tab} onChoose={(id) => go({ tab: id })} />
        <Button
          tone={isBusy ? "plain" : "primary"}
          icon={isBusy ? Square : Play}
          aria-busy={isWaiting}
          onClick={isBusy ? stop : start}
        >
          {isBusy ? "Stop" : isSame && sweep?.phase === "stopped" ? "Resume" : "Start"}
        </Button>
      </div>
      {tab !== "coverage" && isStale && (
        <Notice tone="warning">
          The files have changed since this sweep began. Its games still replay as they were.
        </Notice>
      )}
      {tab !== "coverage" && sweep && <Progress sweep={sweep} />}
      <div className="scroll sweep-body" tabIndex={0}>
        {refusal.length > 0 && (
          <div className="sweep-doubts" role="alert">
            <Diagnostics problems={refusal} />
          </div>
        )}
        {tab === "coverage" && (
          <Coverage scenario={scenario} plan={plan} stale={preview.stale} noun={outline?.noun ?? "game"} />
        )}
        {tab === "maps" && sweep && <HeatMaps sweep={sweep} />}
        {tab === "charts" &&
          (sweep ? (
            <>
              <Findings sweep={sweep} />
              <Charts sweep={sweep} />
              <small>Means with 95% intervals. Choose a point to list its games and watch one.</small>
            </>
          ) : (
            <Empty
              icon={ChartLine}
              title={outline ? `Ready to play ${counted(outline.games, outline.noun)}` : "Nothing has been played"}
            >
              <p>
                The charts fill as games finish, and any point leads to its games. The files go in the folder's results.
              </p>
              {outline && (
                <Button icon={Play} onClick={start}>
                  Play them
                </Button>
              )}
            </Empty>
          ))}
      </div>
    </>
  );
  const form = (
    <PlanForm
      parameters={description.parameters}
      plan={typed}
      preview={preview}
      onSubmit={start}
      onChange={(next) => {
        typedPlans.set(scenario, next);
        setTyped(next);
      }}
    />
  );
  const panes = [
    { id: "plan", label: "Sweep", size: 264, content: form },
    {
      id: "results",
      label: "Results",
      content: (
        <>
          <div className="column" hidden={isPhone && !!games}>
            {results}
          </div>
          {isPhone && games}
        </>
      ),
    },
    ...(games && !isPhone ? [{ id: "games", label: "Games", size: 330, content: games }] : []),
  ];
  return <Split id="playtest" panes={panes} showMainOn={sweep?.id} />;
}
