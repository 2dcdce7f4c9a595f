import { Copy, Film, RotateCcw, SlidersHorizontal } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import { call, problemsOf } from "../../api/call";
import type { Diagnostic } from "../../api/types";
import { navigate, useRoute } from "../../app/route";
import { useScenario } from "../../app/scenario";
import { refreshWorkspace } from "../../app/workspace";
import { Button, Diagnostics, Field, IconButton, toast, toastError } from "../../ui";
import { gameOf, isGeneric } from "./games";
import type { Match } from "./match";
import { setPerson, usePerson } from "./person";
import type { Ending, Kept } from "./types";
import { rounded } from "./words";

interface Props {
  match: Match;
  ending: Ending;
  onAgain: () => void;
  onLeave: () => void;
}

export function Result({ match, ending, onAgain, onLeave }: Props): ReactNode {
  const [game, heading] = [gameOf(match.offer), useRef<HTMLHeadingElement>(null)];
  const all = useScenario((state) => state.description?.metrics) ?? [];
  const [kept, setKept] = useState<Kept>();
  const hasFault = ending.faults.length > 0;
  const shown = hasFault ? [] : all.filter(({ name }, at) => game.shown?.includes(name) ?? at < 6);
  const [first] = Object.keys(match.offer.agents);
  const isAlone =
    Object.values(match.offer.agents).reduce((sum, count) => sum + count) < 2 && !useRoute.getState().extra.against;
  // Watch opens on an opponent, whose mind has reasons to give.
  const extra = { agent: isAlone || match.started.agent > 0 ? "0" : "1" };
  useEffect(() => heading.current?.focus(), [heading]);

  return (
    <section className="play-sheet" aria-label="Result">
      <h2 ref={heading} tabIndex={-1}>
        {hasFault ? "A mind has failed" : ending.timedOut ? "Out of time" : game.verdict(ending.metrics, match.offer)}
      </h2>
      {shown.length > 0 && match.offer.role !== first && (isGeneric(match.offer) || match.offer.role === "rival") && (
        <p className="muted">These figures are of the role “{first}”.</p>
      )}
      <dl className="play-figures">
        {shown.map(({ name, label, unit, yesOrNo }) => (
          <div key={name}>
            <dt>{yesOrNo ? name : label}</dt>
            <dd>{yesOrNo ? (ending.metrics[name] ? "yes" : "no") : `${rounded(ending.metrics[name] ?? 0)} ${unit}`}</dd>
          </div>
        ))}
      </dl>
      {hasFault ? (
        <Diagnostics problems={ending.faults} />
      ) : kept ? (
        <Receipt kept={kept} />
      ) : (
        <Keeper id={match.started.id} hasActed={ending.hasActed} onKept={setKept} />
      )}
      <div className="play-buttons">
        <Button tone="primary" icon={RotateCcw} onClick={onAgain}>
          Play again
        </Button>
        {kept && (
          <Button icon={Film} onClick={() => navigate({ screen: "watch", scenario: kept.recording, extra })}>
            Watch and ask why
          </Button>
        )}
        <Button aria-label="Change the game" icon={SlidersHorizontal} onClick={onLeave}>
          Change
        </Button>
      </div>
    </section>
  );
}

/** Keeps the game at once if the person has a name and has played; otherwise, or if that fails, it asks. */
function Keeper({ id, hasActed, onKept }: { id: number; hasActed: boolean; onKept: (kept: Kept) => void }): ReactNode {
  const person = usePerson();
  const [isBusy, setBusy] = useState(hasActed && !!person.trim());
  const [problems, setProblems] = useState<Diagnostic[]>([]);
  const keep = (): void => {
    call<Kept>("play/keep", { id, person }).then(
      (kept) => {
        onKept(kept);
        void refreshWorkspace();
      },
      (error) => {
        setProblems(problemsOf(error));
        setBusy(false);
      },
    );
  };
  const keepNow = useEffectEvent(keep);
  useEffect(() => {
    if (isBusy) keepNow();
  }, [isBusy]);
  if (isBusy) return <p className="muted">Keeping this game…</p>;
  return (
    <form
      className="play-keep"
      onSubmit={(event) => {
        event.preventDefault();
        setBusy(true);
      }}
    >
      <p className="muted">
        {hasActed
          ? "Give a name to keep this game, to replay it or to fit a model to it."
          : "You made no move, so this game has not been kept."}
      </p>
      <div className="row">
        <Field label="Your name">
          <input
            value={person}
            maxLength={80}
            placeholder="such as p01"
            onChange={(event) => setPerson(event.target.value)}
          />
        </Field>
        <Button type="submit">Keep this game</Button>
      </div>
      {problems.length > 0 && <Diagnostics problems={problems} />}
    </form>
  );
}

function Receipt({ kept: { file, command } }: { kept: Kept }): ReactNode {
  const copy = (text: string): void => void navigator.clipboard.writeText(text).then(() => toast("Copied"), toastError);
  return (
    <div className="play-keep" role="status">
      <p>
        Kept in <code>{file}</code>.{command && " To hold the model against your games, run this in the opened folder:"}
      </p>
      {command && (
        <div className="row play-command">
          <code className="grow">{command}</code>
          <IconButton icon={Copy} label="Copy the command" onClick={() => copy(command)} />
        </div>
      )}
    </div>
  );
}
