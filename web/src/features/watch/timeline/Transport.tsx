import { GitFork, Pause, Play, Radio, RotateCcw, SkipBack, SkipForward, StepBack, StepForward } from "lucide-react";
import type { PointerEvent, ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { Badge, IconButton } from "../../../ui";
import { proposeFork } from "../ask/ForkDialog";
import { useBreakpoints } from "../game/breakpoints";
import { goToEnd, jump, skip, SPEEDS, step, togglePlaying } from "../game/playing";
import { restart } from "../game/runs";
import { change, endOf, isOver, runOf, SECOND, seek, useWatch } from "../game/state";
import { seconds } from "../game/words";
import { useMarkers } from "./markers";

export function Transport({ isSmall }: { isSmall?: boolean }): ReactNode {
  const { isPlaying, isFollowing, speed, isGrowing, hit, canFork } = useWatch(
    useShallow((state) => {
      const { isPlaying, isFollowing, speed, hit } = state;
      return { isPlaying, isFollowing, speed, hit, isGrowing: !isOver(state), canFork: runOf(state)?.status.can_fork };
    }),
  );
  const hasPoints = useBreakpoints(({ points }) => points.length > 0);
  return (
    <div className={`toolbar watch-transport ${isSmall ? "watch-small" : ""}`} role="group" aria-label="Transport">
      <IconButton icon={RotateCcw} label="Run again from the start" onClick={restart} />
      {hasPoints && !isSmall && (
        <IconButton icon={SkipBack} label="Previous breakpoint hit" onClick={() => jump("backwards")} />
      )}
      <IconButton icon={StepBack} label="Previous event" onClick={() => step("backwards")} />
      <IconButton
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? "Pause" : "Play"}
        tone="primary"
        onClick={togglePlaying}
      />
      <IconButton icon={StepForward} label="Next event" onClick={() => step("forwards")} />
      {hasPoints && !isSmall && (
        <IconButton icon={SkipForward} label="Next breakpoint hit" onClick={() => jump("forwards")} />
      )}
      <select aria-label="Speed" value={speed} onChange={(event) => change({ speed: +event.target.value })}>
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
      <Scrubber />
      {hit && (
        <span className="watch-hit" role="status">
          <Badge tone="danger">Breakpoint: {hit.text}</Badge>
        </span>
      )}
      {isGrowing && (
        <IconButton
          icon={Radio}
          label="Follow the end as it is played"
          isOn={isFollowing}
          onClick={isFollowing ? togglePlaying : goToEnd}
        />
      )}
      {!isSmall && canFork && <IconButton icon={GitFork} label="Fork at the cursor" onClick={() => proposeFork()} />}
    </div>
  );
}

/** Calls `to` with the share of the element's width that the pointer is at, for as long as it is pressed. */
export function scrubbing(
  to: (share: number) => void,
): Record<"onPointerDown" | "onPointerMove", (event: PointerEvent) => void> {
  const onPointerMove = ({ currentTarget: own, pointerId, clientX }: PointerEvent): void => {
    const { left, width } = own.getBoundingClientRect();
    if (own.hasPointerCapture(pointerId)) to((clientX - left) / width);
  };
  return {
    onPointerMove,
    onPointerDown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      onPointerMove(event);
    },
  };
}

/** The whole game. The screen's own arrows, Home and End move it. */
function Scrubber(): ReactNode {
  const [time, end, markers] = [useWatch((state) => state.cursor.time), useWatch(endOf), useMarkers()];
  const share = (time: number): string => `${Math.min(100, (100 * time) / (end || 1))}%`;
  const keys: Record<string, () => void> = {
    ArrowLeft: () => step("backwards"),
    ArrowRight: () => step("forwards"),
    ArrowDown: () => skip(-SECOND),
    ArrowUp: () => skip(SECOND),
    Home: () => seek({ time: 0 }),
    End: goToEnd,
  };
  return (
    <div className="row watch-scrubbing">
      <time role="timer" aria-label="Cursor">
        {seconds(time)}
      </time>
      <div
        role="slider"
        className="grow watch-scrubber"
        tabIndex={0}
        aria-label="Time"
        aria-valuemin={0}
        aria-valuemax={end / SECOND}
        aria-valuenow={Math.round(time) / SECOND}
        aria-valuetext={seconds(time)}
        {...scrubbing((share) => seek({ time: Math.round((share * end) / 1000) * 1000 + (share >= 1 ? 1000 : 0) }))}
        onKeyDown={(event) => {
          if (!keys[event.key] || event.shiftKey) return;
          event.preventDefault();
          keys[event.key]?.();
        }}
      >
        <span style={{ width: share(time) }} />
        {markers.map(({ time, kind, title }, at) => (
          <i key={at} data-kind={kind} title={title} style={{ left: share(time) }} />
        ))}
        <b style={{ left: share(time) }} />
      </div>
      <time className="muted">{seconds(end)}</time>
    </div>
  );
}
