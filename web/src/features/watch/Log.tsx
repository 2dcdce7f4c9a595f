import type { ReactNode } from "react";
import { Diagnostics, Loading, Panel } from "../../ui";
import { runOf, useWatch } from "./game/state";
import { useAnswer } from "./game/useAnswer";

/** All that an experiment prints. */
export function Log(): ReactNode {
  const run = useWatch(runOf);
  const { answer, problems } = useAnswer<string>("watch/log", run?.status.is_over ? { run: run.run } : undefined);
  return (
    <Panel title="Output">
      {problems ? (
        <Diagnostics problems={problems} />
      ) : answer === undefined ? (
        <Loading label="Running the experiment" />
      ) : (
        <pre className="watch-log">{answer || "It prints nothing."}</pre>
      )}
    </Panel>
  );
}
