import { GitFork, RefreshCw, X } from "lucide-react";
import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { baseName } from "../../api/names";
import { useDocuments } from "../../documents/store";
import { Button, Diagnostics, Failure, IconButton, Loading, Notice } from "../../ui";
import { counted } from "../../ui/words";
import { proposeFork } from "./ask/ForkDialog";
import { filesOfGame } from "./game/editor";
import { editedSince } from "./game/places";
import { heldRun, reload, retry } from "./game/runs";
import { change, runOf, seek, showTab, useWatch } from "./game/state";
import { seconds } from "./game/words";

export function Unopened(): ReactNode {
  const problems = useWatch((state) => state.problems);
  return problems ? (
    <Failure title="This game cannot start" problems={problems} onRetry={retry} />
  ) : (
    <Loading label="Starting the game" />
  );
}

/** The files that have been edited since the inspected run read them. */
export function useEdited(): string[] {
  useDocuments();
  return useWatch(
    useShallow((state) =>
      state.runs.slice(state.side, state.side + 1).flatMap((run) => editedSince(run, filesOfGame())),
    ),
  );
}

/** What should not wait to be asked for: faults, a failed or lossy reload, and edits that the game lacks. */
export function Notices({ isNarrow }: { isNarrow?: boolean }): ReactNode {
  const { problems, report, isLost, isLoading } = useWatch(
    useShallow(({ problems, report, isLost, isLoading }) => ({ problems, report, isLost, isLoading })),
  );
  const [faults, edited] = [useWatch((state) => runOf(state)?.status.faults), useEdited()];
  const [fault, more] = [faults?.[0], (faults?.length ?? 0) - 1];
  return (
    <div className="watch-notices">
      {problems && (
        <div role="alert">
          <Notice tone="danger" action={<Button onClick={retry}>Run again</Button>}>
            {isLost ? "This game cannot go on." : "The new sources do not load, so the old game stays."}
          </Notice>
          <Diagnostics problems={problems} />
        </div>
      )}
      {fault && (
        <div role="alert">
          <Notice
            tone="danger"
            action={
              <>
                <Button onClick={() => seek(fault.at)}>Go there</Button>
                {more > 0 && !isNarrow && <Button onClick={() => showTab("outcome")}>{counted(more, "other")}</Button>}
              </>
            }
          >
            {fault.agent === null ? "The world" : `Agent ${fault.agent}`} faults at {seconds(fault.at.time)}.
          </Notice>
          <Diagnostics problems={[fault.problem]} />
        </div>
      )}
      {report && (
        <Notice action={<IconButton icon={X} label="Dismiss" onClick={() => change({ report: undefined })} />}>
          <span className="watch-report">{report.trim()}</span>
        </Notice>
      )}
      {edited.length > 0 && !problems && !isLoading && !heldRun() && (
        <Notice
          action={
            <>
              {!isNarrow && (
                <Button icon={GitFork} onClick={() => proposeFork()}>
                  Compare
                </Button>
              )}
              <Button icon={RefreshCw} onClick={reload}>
                Reload
              </Button>
            </>
          }
        >
          {isNarrow
            ? "It lacks your latest edits."
            : `This game lacks your edits to ${edited.map(baseName).join(", ")}.`}
        </Notice>
      )}
    </div>
  );
}
