import { CircleDashed, Hand, HandFist, Scissors, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useShortcuts } from "../../ui";
import { useKeys } from "./keys";
import type { BoardProps } from "./match";
import { Scores } from "./Scores";
import type { Attributes, Value } from "./types";
import { plain } from "./words";

const ICONS: Record<string, LucideIcon> = { rock: HandFist, paper: Hand, scissors: Scissors };
const OUTCOMES: Record<string, string> = { win: "You win", tie: "A tie", loss: "You lose" };
/** How many rounds the history shows. */
const RECENT = 30;

function Sign({ move }: { move?: Value }): ReactNode {
  const Icon = ICONS[String(move)] ?? CircleDashed;
  return <Icon aria-hidden />;
}

const told = (round: Attributes): string =>
  `${round["own-move"]} against ${round["other-move"]}`.replaceAll("none", "no move");

export function RpsBoard({ match, frame, events, phase }: BoardProps): ReactNode {
  const game = frame.view?.percepts.find((it) => it.kind === "game")?.attributes;
  const [rounds, { rounds: total = 300, move_ms = 10000 }] = [
    events.filter((it) => it.kind === "reveal"),
    match.offer.numbers,
  ];
  const [last, { keys }] = [rounds.at(-1), match.started];
  const play = (move?: Value): void =>
    void (move && phase === "running" && match.send({ act: { action: "play", arguments: { move } } }));
  const moveOf = (key: string): Value | undefined => keys.find(([own]) => own === key)?.[1].arguments.move;
  useKeys(
    (key) => phase === "running" && !!moveOf(key),
    (key) => play(moveOf(key)),
  );
  useShortcuts("Play", [{ keys: "R P S, J K L", label: "Rock, paper, scissors" }]);
  const tally = Object.keys(OUTCOMES).map((outcome) => rounds.filter((it) => it.attributes.outcome === outcome).length);
  const left = Math.max(0, 1 - ((frame.seconds - (last?.seconds ?? 0)) * 1000) / move_ms);
  return (
    <div className="play-rps">
      <Scores
        figures={[
          ["You", String(game?.["own-score"] ?? "–")],
          ["Round", `${Math.min(rounds.length + 1, total)} of ${total}`],
          ["Opponent", String(game?.["other-score"] ?? "–")],
        ]}
      />
      <div className="play-reveal" data-outcome={last?.attributes.outcome}>
        <span key={`own ${rounds.length}`} className="play-hand">
          <Sign move={last?.attributes["own-move"]} />
        </span>
        <p role="status">
          <strong>{game?.waiting ? "Waiting…" : last ? OUTCOMES[String(last.attributes.outcome)] : "Your move"}</strong>
          {last && <span className="muted">{told(last.attributes)}</span>}
        </p>
        <span key={`other ${rounds.length}`} className="play-hand">
          <Sign move={last?.attributes["other-move"]} />
        </span>
      </div>
      <div className="play-time" aria-hidden>
        <div key={rounds.length} style={{ scale: `${left} 1` }} />
      </div>
      <div className="play-moves">
        {Object.keys(ICONS).map((move) => (
          <button
            key={move}
            type="button"
            aria-label={plain(move)}
            aria-keyshortcuts={move[0]}
            aria-disabled={!!game?.waiting}
            onClick={() => play(move)}
          >
            <Sign move={move} />
            {plain(move)}
            <kbd className="play-key">{move[0]}</kbd>
          </button>
        ))}
      </div>
      <section aria-label="History">
        <div className="row">
          <h2 className="caption grow">{rounds.length ? "Latest first, yours on top" : "No rounds yet"}</h2>
          <span className="muted">
            {tally[0]} won · {tally[1]} tied · {tally[2]} lost
          </span>
        </div>
        <ol className="play-history">
          {rounds
            .map(({ attributes: it }, at) => ({ it, at }))
            .slice(-RECENT)
            .reverse()
            .map(({ it, at }) => (
              <li key={at} data-outcome={it.outcome} aria-label={`Round ${at + 1}: ${told(it)}, a ${it.outcome}`}>
                <Sign move={it["own-move"]} />
                <b aria-hidden>{String(it.outcome)[0]}</b>
                <Sign move={it["other-move"]} />
              </li>
            ))}
        </ol>
      </section>
    </div>
  );
}
