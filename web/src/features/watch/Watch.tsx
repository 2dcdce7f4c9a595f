import "./watch.css";
import type { ReactNode } from "react";
import { useRoute } from "../../app/route";
import { useScenario } from "../../app/scenario";
import { Boundary, Empty, Split, Tabs, useIsPhone } from "../../ui";
import { Gamepad2 } from "lucide-react";
import { AgentPicker } from "./agent/AgentPicker";
import { Memory, Percepts } from "./agent/Holdings";
import { Outline } from "./agent/Outline";
import { Trace } from "./agent/Trace";
import { Answer } from "./ask/Answer";
import { Breakpoints } from "./ask/Breakpoints";
import { Comparison } from "./ask/Comparison";
import { ForkDialog } from "./ask/ForkDialog";
import { Outcome } from "./ask/Outcome";
import { showTab, useWatch, type Tab } from "./game/state";
import { useGame } from "./game/useGame";
import { useKeys } from "./keys";
import { OwnGame } from "./live/OwnGame";
import { Log } from "./Log";
import { Notices, Unopened } from "./Notices";
import { Stages } from "./Stages";
import { Timeline } from "./timeline/Timeline";
import { Transport } from "./timeline/Transport";

const PANELS: Record<Tab, [string, () => ReactNode]> = {
  timeline: ["Timeline", Timeline],
  mind: ["Mind", Outline],
  percepts: ["Percepts", Percepts],
  memory: ["Memory", Memory],
  trace: ["Trace", Trace],
  why: ["Why", Answer],
  fork: ["What if", Comparison],
  breaks: ["Breakpoints", Breakpoints],
  outcome: ["Outcome", Outcome],
};

export default function Watch(): ReactNode {
  const own = useScenario(
    ({ scenario, description }) => description?.isOutside && !description.isRecording && scenario,
  );
  return own ? (
    <OwnGame scenario={own}>
      <Watched />
    </OwnGame>
  ) : (
    <Watched />
  );
}

function Watched(): ReactNode {
  useGame(true);
  const [isOpen, hasScenario] = [useWatch((state) => state.runs.length > 0), useRoute((route) => !!route.scenario)];
  const isExperiment = useScenario((it) => it.description?.isExperiment);
  if (!hasScenario)
    return (
      <Empty icon={Gamepad2} title="No scenario is open">
        <a href="#/">Choose one</a>
      </Empty>
    );
  if (!isOpen) return <Unopened />;
  return (
    <>
      <Notices />
      <ForkDialog />
      {isExperiment ? (
        <Split
          id="experiment"
          panes={[
            { id: "log", label: "Output", content: <Log /> },
            { id: "outcome", label: "Outcome", size: 360, content: <Outcome /> },
          ]}
        />
      ) : (
        <Game />
      )}
    </>
  );
}

function Game(): ReactNode {
  const [tabs, isPhone] = [useWatch((state) => state.tabs), useIsPhone()];
  useKeys();
  if (isPhone)
    return (
      <div className="column watch-phone">
        <Stages />
        <Transport />
        <AgentPicker />
        <Panels
          label="Panels"
          tabs={["timeline", "why", "mind", "percepts", "memory", "trace", "fork", "breaks", "outcome"]}
          chosen={tabs.last}
        />
      </div>
    );
  const agent = (
    <>
      <AgentPicker />
      <Panels label="Agent" tabs={["mind", "percepts", "memory", "trace"]} chosen={tabs.agent} />
    </>
  );
  const above = (
    <Split
      id="watch-above"
      panes={[
        { id: "agent", label: "Agent", size: 330, content: agent },
        { id: "stage", label: "Stage", content: <Stages /> },
      ]}
    />
  );
  const below = (
    <>
      <Transport />
      <Timeline />
    </>
  );
  const game = (
    <Split
      id="watch-game"
      isVertical
      panes={[
        { id: "above", label: "Stage", content: above },
        { id: "timeline", label: "Timeline", size: 290, content: below },
      ]}
    />
  );
  const questions = <Panels label="Questions" tabs={["why", "fork", "breaks", "outcome"]} chosen={tabs.ask} />;
  return (
    <Split
      id="watch"
      panes={[
        { id: "game", label: "Game", content: game },
        { id: "ask", label: "Questions", size: 380, content: questions },
      ]}
    />
  );
}

function Panels({ label, tabs, chosen }: { label: string; tabs: Tab[]; chosen: Tab }): ReactNode {
  const [name, Panel] = PANELS[chosen];
  return (
    <>
      <Tabs label={label} tabs={tabs.map((id) => ({ id, label: PANELS[id][0] }))} chosen={chosen} onChoose={showTab} />
      <div className="column" role="tabpanel" aria-label={name}>
        <Boundary key={chosen}>
          <Panel />
        </Boundary>
      </div>
    </>
  );
}
