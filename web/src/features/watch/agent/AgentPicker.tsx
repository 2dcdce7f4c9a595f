import { ChevronLeft, ChevronRight } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { Badge, IconButton } from "../../../ui";
import { pick, runOf, useWatch, watched } from "../game/state";

/** With more agents than this, one can also be picked by typing its number. */
const FEW = 12;

export function pickNext(by: number): void {
  const members = runOf(watched())?.status.agents ?? [];
  const next = members.at((members.findIndex((it) => it.agent === watched().agent) + by) % members.length);
  if (next) pick(next.agent);
}

export function AgentPicker(): ReactNode {
  const [agent, run, many] = [
    useWatch((state) => state.agent),
    useWatch((state) => runOf(state)?.run),
    useWatch((state) => runOf(state)?.status.agents.length ?? 0),
  ];
  const state = useWatch(({ inspected, frames }) =>
    inspected?.focus === null ? "not in the game" : frames[run ?? -1]?.stopped.includes(agent ?? -1) && "stopped",
  );
  const options = useMemo(
    () =>
      watched()
        .runs.find((it) => it.run === run)
        ?.status.agents.slice(0, many)
        .map((it) => <option key={it.agent} value={it.agent}>{`${it.role} ${it.agent}`}</option>),
    [run, many],
  );
  const type = (text: string): void => {
    if (text && runOf(watched())?.status.agents.some((it) => it.agent === +text)) pick(+text);
  };
  return (
    <div className="toolbar watch-picker">
      <select
        className="grow"
        aria-label="Agent"
        value={agent ?? ""}
        disabled={!many}
        onChange={(event) => pick(+event.target.value)}
      >
        {many ? options : <option>No agents</option>}
      </select>
      {many > FEW && (
        <input
          type="number"
          min={0}
          max={many - 1}
          aria-label="Agent's number"
          placeholder={`0–${many - 1}`}
          onChange={(event) => type(event.target.value)}
        />
      )}
      {state && <Badge tone="warning">{state}</Badge>}
      {many > 1 && (
        <>
          <IconButton icon={ChevronLeft} label="Previous agent" onClick={() => pickNext(-1)} />
          <IconButton icon={ChevronRight} label="Next agent" onClick={() => pickNext(1)} />
        </>
      )}
    </div>
  );
}
