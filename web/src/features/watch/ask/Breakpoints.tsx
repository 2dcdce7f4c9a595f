import { CircleDot, SkipBack, SkipForward, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useScenario } from "../../../app/scenario";
import { Button, IconButton } from "../../../ui";
import { describe, has, setBreaking, toggleBreakpoint, useBreakpoints, type Breakpoint } from "../game/breakpoints";
import { jump } from "../game/playing";
import { roleOf, SECOND, useWatch, watched } from "../game/state";

export function BreakButton({ point, tabIndex }: { point: Breakpoint; tabIndex?: number }): ReactNode {
  const isOn = useBreakpoints(({ points }) => has(points, point));
  return (
    <IconButton
      className="square watch-break"
      icon={CircleDot}
      label={`Break on ${describe(point)}`}
      isOn={isOn}
      tabIndex={tabIndex}
      onClick={() => toggleBreakpoint(point)}
    />
  );
}

export function Breakpoints(): ReactNode {
  const { points, isOn, isForPicked } = useBreakpoints();
  const role = useWatch((state) => roleOf(state)) ?? "";
  const roles = useScenario((it) => it.description?.roles);
  const actions = ["*", ...(roles?.find((it) => it.name === role)?.actions.map((it) => it.name) ?? [])];
  const offered: Breakpoint[] = [...actions.map((action) => ({ role, action })), { fault: true }];
  const add = (point?: Breakpoint): void => void (point && !has(points, point) && toggleBreakpoint(point));
  return (
    <div className="scroll watch-answer">
      {points.length ? (
        <>
          <ul aria-label="Breakpoints" className="watch-points">
            {points.map((point) => (
              <li key={describe(point)} className="row">
                <CircleDot />
                <span className="grow">{describe(point)}</span>
                <IconButton icon={Trash2} label={`Remove ${describe(point)}`} onClick={() => toggleBreakpoint(point)} />
              </li>
            ))}
          </ul>
          <div className="row">
            <Button icon={SkipBack} onClick={() => jump("backwards")}>
              Previous hit
            </Button>
            <Button icon={SkipForward} onClick={() => jump("forwards")}>
              Next hit
            </Button>
          </div>
          <label className="row">
            <input type="checkbox" checked={isOn} onChange={() => setBreaking({ isOn: !isOn })} />
            Stop playing at each hit
          </label>
          <label className="row">
            <input type="checkbox" checked={isForPicked} onChange={() => setBreaking({ isForPicked: !isForPicked })} />
            Of its role, only the picked agent counts
          </label>
        </>
      ) : (
        <p className="muted">
          Playing stops at a breakpoint. Set one with the dot beside a rule, node or state, or click its line's number
          in the editor.
        </p>
      )}
      <h3 className="caption">Add one</h3>
      <select aria-label="Break on an action or fault" value="" onChange={(event) => add(offered[+event.target.value])}>
        <option value="">On an action or a fault…</option>
        {offered.map((point, at) => (
          <option key={at} value={at}>
            {describe(point)}
          </option>
        ))}
      </select>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          const typed = new FormData(event.currentTarget).get("time");
          add({ time: Math.round(typed ? Number(typed) * SECOND : watched().cursor.time) });
          event.currentTarget.reset();
        }}
      >
        <input
          name="time"
          className="grow"
          type="number"
          min={0}
          max={1e9}
          step="any"
          aria-label="Seconds"
          placeholder="Seconds, or else the cursor"
        />
        <Button type="submit">Break at a time</Button>
      </form>
    </div>
  );
}
