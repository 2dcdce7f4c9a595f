import { LogOut, Pause, Play } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { useStore } from "zustand";
import { Button, Diagnostics, useShortcuts } from "../../ui";
import { gameOf } from "./games";
import type { Match } from "./match";
import { Result } from "./Result";
import { Rules } from "./Rules";
import { clock } from "./words";

/** A game under way: its board, and over that the countdown, the pause or the result. */
export function Table({
  match,
  onAgain,
  onLeave,
}: {
  match: Match;
  onAgain: () => void;
  onLeave: () => void;
}): ReactNode {
  const [state, { Board, rules }] = [useStore(match.store), gameOf(match.offer)];
  const { phase, count, frame, problems } = state;
  const toggle = (): void => void (phase === "paused" ? match.resume() : match.pause());
  useShortcuts("Play", [
    { keys: "Escape", label: "Pause, or go on", run: toggle },
    {
      keys: "Enter",
      label: "Skip the countdown, or play again",
      run: () => (phase === "over" ? onAgain() : match.hurry()),
    },
  ]);
  useEffect(() => {
    const hide = (): void => void (document.hidden && match.pause());
    hide();
    document.addEventListener("visibilitychange", hide);
    return () => document.removeEventListener("visibilitychange", hide);
  }, [match]);
  const isCovered = phase === "paused" || phase === "over";
  return (
    <div className="column play-table" data-phase={phase}>
      <div className="toolbar">
        <span className="play-clock" role="timer" aria-label="Time played">
          {clock(frame.seconds)}
        </span>
        <span className="grow clip muted play-hint">{rules(match.offer)[0]}</span>
        <Button
          tone="quiet"
          icon={Pause}
          disabled={isCovered}
          onClick={(event) => {
            event.currentTarget.blur();
            match.pause();
          }}
        >
          Pause <kbd className="play-key">Esc</kbd>
        </Button>
      </div>
      <div className="play-stage">
        <div className="play-board" inert={isCovered}>
          <Board {...state} match={match} />
        </div>
        {phase === "counting" && (
          <div className="play-cover play-counting">
            <div className="play-sheet">
              <strong key={count} className="play-count" role="status">
                {count}
              </strong>
              {frame.seconds === 0 && <Rules offer={match.offer} />}
              <Button tone="quiet" onClick={() => match.hurry()}>
                Start now <kbd className="play-key">Enter</kbd>
              </Button>
            </div>
          </div>
        )}
        {phase === "paused" && (
          <div className="play-cover">
            <section className="play-sheet" aria-label="Paused">
              <h2>Paused</h2>
              {problems.length > 0 ? <Diagnostics problems={problems} /> : <Rules offer={match.offer} />}
              <div className="play-buttons">
                <Button tone="primary" icon={Play} autoFocus onClick={toggle}>
                  Go on
                </Button>
                <Button icon={LogOut} onClick={onLeave}>
                  Leave this game
                </Button>
              </div>
            </section>
          </div>
        )}
        {frame.ending && (
          <div className="play-cover play-ended">
            <Result match={match} ending={frame.ending} onAgain={onAgain} onLeave={onLeave} />
          </div>
        )}
      </div>
    </div>
  );
}
