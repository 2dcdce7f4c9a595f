// The running game, beside the editor.

import "./watch.css";
import { Gamepad2, Play } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { linkTo } from "../../app/route";
import { useScenario } from "../../app/scenario";
import { Button, Empty, Tabs, useShortcuts } from "../../ui";
import { AgentPicker } from "./agent/AgentPicker";
import { Memory } from "./agent/Holdings";
import { Outline } from "./agent/Outline";
import { Trace } from "./agent/Trace";
import { Answer } from "./ask/Answer";
import { Outcome } from "./ask/Outcome";
import { pickFor } from "./game/editor";
import { step, togglePlaying } from "./game/playing";
import { runOf, showTab, useWatch } from "./game/state";
import { useGame } from "./game/useGame";
import { Notices, Unopened } from "./Notices";
import { Stages } from "./Stages";
import { Transport } from "./timeline/Transport";

const TABS = [
  { id: "mind", label: "Mind", Panel: Outline },
  { id: "memory", label: "Memory", Panel: Memory },
  { id: "trace", label: "Trace", Panel: Trace },
  { id: "why", label: "Why", Panel: Answer },
] as const;

export default function Beside({ file }: { file: string }): ReactNode {
  const [isAsked, setAsked] = useState(false);
  const [mayRun, isOutside] = [useGame(isAsked), useScenario((it) => it.description?.isOutside)];
  const [members, last] = [
    useWatch((state) => runOf(state)?.status.agents.length),
    useWatch((state) => state.tabs.last),
  ];
  const isExperiment = useScenario((it) => it.description?.isExperiment);
  const hasMembers = !!members;
  useEffect(() => pickFor(file), [file, hasMembers]);
  useShortcuts("Game", [
    { keys: "F8", label: "Play or pause", run: togglePlaying },
    { keys: "F10", label: "Next event", run: () => step("forwards") },
    { keys: "F9", label: "Previous event", run: () => step("backwards") },
  ]);
  const { id, label, Panel } = TABS.find((tab) => tab.id === last) ?? TABS[0];
  return (
    <section className="column watch-beside" aria-label="Game">
      {!mayRun && isOutside ? (
        <Empty icon={Gamepad2} title="This game is another program">
          <a href={linkTo({ screen: "watch" })}>Attach to it in Watch</a>
        </Empty>
      ) : !mayRun ? (
        <Empty icon={Gamepad2} title={isExperiment ? "This is an experiment" : "This game runs a command or Python"}>
          <Button icon={Play} onClick={() => setAsked(true)}>
            Run it
          </Button>
        </Empty>
      ) : members === undefined ? (
        <Unopened />
      ) : isExperiment ? (
        <>
          <Notices isNarrow />
          <Outcome />
        </>
      ) : (
        <>
          <Stages isSmall />
          <Transport isSmall />
          <Notices isNarrow />
          <AgentPicker />
          <Tabs label="Agent" tabs={TABS} chosen={id} onChoose={showTab} />
          <div className="column" role="tabpanel" aria-label={label}>
            <Panel />
          </div>
        </>
      )}
    </section>
  );
}
