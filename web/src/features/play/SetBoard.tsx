import { useState, type CSSProperties, type ReactNode } from "react";
import { keep, recall } from "../../app/storage";
import { useShortcuts } from "../../ui";
import { CardFace, spoken, Trio } from "./CardFace";
import { useKeys } from "./keys";
import type { BoardProps } from "./match";
import { Scores } from "./Scores";
import type { Seen } from "./types";
import { clock } from "./words";

const SPREAD = 12;

export function SetBoard({ match, frame, events, phase }: BoardProps): ReactNode {
  const percepts = frame.view?.percepts ?? [];
  const { offer, started } = match;
  const cards = percepts
    .filter((it) => it.kind === "card")
    .sort((a, b) => Number(a.attributes.place) - Number(b.attributes.place));
  const [own, table] = ["self", "table"].map((kind) => percepts.find((it) => it.kind === kind)?.attributes);
  const keys = started.keys
    .filter(([, it]) => it.action === "pick-at")
    .map(([key, it]) => ({ key, place: it.arguments.place }));
  const keyOf = (card: Seen): string | undefined => keys.find(({ place }) => place === card.attributes.place)?.key;
  // Picks show at once, and stand until the server has answered them.
  const [early, setEarly] = useState<{ id: number; isPicked: boolean }[]>([]);
  const [hasLetters, setLetters] = useState(() => recall("play:letters", false));
  const isPicked = (card: Seen): boolean =>
    early.findLast(({ id }) => id === card.id)?.isPicked ?? !!card.attributes.picked;
  const pick = (card?: Seen): void => {
    if (!card || phase !== "running" || own?.locked) return;
    const guess = { id: card.id, isPicked: !isPicked(card) };
    setEarly((all) => [...all, guess]);
    void match
      .send({ act: { action: "pick", arguments: { card: { link: card.id } } } })
      .then(() => setEarly((all) => all.filter((it) => it !== guess)));
  };
  useKeys(
    (key) => phase === "running" && keys.some((it) => it.key === key),
    (key) => pick(cards.find((card) => keyOf(card) === key)),
  );
  useShortcuts("Play", [{ keys: "Q A Z, W S X…", label: "Pick a card, or put it back" }]);

  const claims = events.filter((it) => it.kind === "claimed");
  const seats = Array.from({ length: offer.numbers.players ?? 1 }, (_, seat) => seat);
  const nameOf = (seat: unknown): string =>
    seat === started.agent ? "You" : seats.length > 2 ? `Seat ${Number(seat) + 1}` : "Opponent";
  const scoreOf = (seat: number): number =>
    claims.reduce(
      (sum, { attributes: it }) => sum + (it.seat !== seat ? 0 : it.right ? 1 : -(offer.numbers.penalty ?? 1)),
      0,
    );
  const isProblem = !!offer.numbers.difficulty;
  return (
    <div className="play-set">
      <div className="play-set-main">
        {!isProblem && (
          <Scores
            figures={[
              ...seats.map((seat): [string, number] => [nameOf(seat), scoreOf(seat)]),
              ["Deck", String(table?.deck ?? "–")],
            ]}
          />
        )}
        <div className="play-felt">
          <div
            className="play-cards"
            role="group"
            aria-label="Cards on the table"
            data-locked={!!own?.locked}
            style={{ "--columns": Math.max(4, Math.ceil(cards.length / 3)) } as CSSProperties}
          >
            {!frame.view &&
              Array.from({ length: SPREAD }, (_, at) => <span key={at} className="play-card play-back" />)}
            {cards.map((card, at) => (
              <button
                key={at}
                type="button"
                className="play-card"
                aria-label={spoken(card.attributes)}
                aria-pressed={isPicked(card)}
                aria-keyshortcuts={keyOf(card)}
                aria-disabled={!!own?.locked}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => pick(card)}
              >
                <CardFace key={card.id} card={card.attributes} />
                <span className="play-key">{keyOf(card)}</span>
                {hasLetters && <span className="play-letter">{String(card.attributes.colour)}</span>}
              </button>
            ))}
          </div>
          <p className="play-penalty" role="status" hidden={!own?.locked}>
            That is not a set. Wait a moment.
          </p>
        </div>
        <label className="row muted">
          <input
            type="checkbox"
            checked={hasLetters}
            onChange={({ target }) => {
              setLetters(target.checked);
              keep("play:letters", target.checked);
              target.blur();
            }}
          />
          Name each card's colour
        </label>
      </div>
      {!isProblem && (
        <section className="play-finds" aria-label="Sets taken">
          <h2 className="caption">Sets taken</h2>
          {!claims.length && <p className="muted">None yet.</p>}
          <ol aria-live="polite">
            {claims
              .map(({ attributes, gone, seconds }, at) => (
                <li key={at} data-own={attributes.seat === started.agent}>
                  <span className="row">
                    <strong className="grow">{nameOf(attributes.seat)}</strong>
                    <small>{clock(seconds)}</small>
                  </span>
                  {attributes.right ? (
                    <Trio cards={gone.slice(-3).map((card) => card.attributes)} />
                  ) : (
                    <span className="muted">A wrong claim</span>
                  )}
                </li>
              ))
              .slice(-6)
              .reverse()}
          </ol>
        </section>
      )}
    </div>
  );
}
