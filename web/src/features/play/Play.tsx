import "./play.css";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { call, problemsOf } from "../../api/call";
import { isBuiltIn } from "../../api/names";
import type { Diagnostic } from "../../api/types";
import { navigate, useRoute } from "../../app/route";
import { opening, useScenario } from "../../app/scenario";
import { Button, Failure, Loading } from "../../ui";
import { gameOf } from "./games";
import { Lobby, opponentOf } from "./Lobby";
import { Match } from "./match";
import { Table } from "./Table";
import type { Offer, Started } from "./types";

async function begin(offer: Offer): Promise<Match> {
  const { seed = 1 + Math.floor(Math.random() * 1e9), extra } = useRoute.getState();
  const [asked, opponent] = [opening(), opponentOf(offer)];
  const minds = opponent && extra.against ? { [opponent.role]: extra.against } : {};
  const parameters = { ...asked.parameters, ...(extra.against && opponent?.parameters) };
  const seesAll = gameOf(offer).isOpenToView ?? !!extra.all;
  return new Match(
    await call<Started>("play/start", { opening: { ...asked, parameters }, seed, role: offer.role, minds, seesAll }),
    offer,
  );
}

export default function Play(): ReactNode {
  const { scenario = "", parameters, extra } = useRoute();
  const { description, problems: faults, isChecking } = useScenario();
  const [offer, setOffer] = useState<Offer>();
  const [match, setMatch] = useState<Match>();
  const [problems, setProblems] = useState<Diagnostic[]>([]);
  const [isStarting, setStarting] = useState(false);
  const start = (terms: Offer): void => {
    setStarting(true);
    setProblems([]);
    begin(terms)
      .then(setMatch, (error) => {
        setMatch(undefined);
        setProblems(problemsOf(error));
      })
      .finally(() => setStarting(false));
  };
  const offered = useEffectEvent((terms: Offer): void => {
    setOffer(terms);
    setProblems([]);
    if (!extra.go) return;
    navigate({ extra: {} }, { replace: true });
    // A link alone starts nothing of the folder's.
    if (isBuiltIn(scenario) && !extra.against) start(terms);
  });
  const isDescribed = !!description;
  useEffect(() => {
    if (!isDescribed) return;
    const control = new AbortController();
    call<Offer>("play/offer", { opening: opening(), role: extra.role }, control.signal).then(
      (terms) => offered(terms),
      (error) => control.signal.aborted || setProblems(problemsOf(error)),
    );
    return () => control.abort();
  }, [isDescribed, parameters, extra.role]);
  useEffect(() => {
    void match?.resume();
    return () => match?.leave();
  }, [match]);

  if (!description)
    return isChecking || !faults.length ? (
      <Loading />
    ) : (
      <Failure title="This scenario cannot be opened" problems={faults} />
    );
  if (match)
    return (
      <Table
        key={match.started.id}
        match={match}
        onAgain={() => isStarting || start(offer ?? match.offer)}
        onLeave={() => setMatch(undefined)}
      />
    );
  if (offer)
    return (
      <Lobby
        description={description}
        offer={offer}
        problems={problems}
        isStarting={isStarting}
        onStart={() => start(offer)}
      />
    );
  if (!problems.length) return <Loading />;
  const isChanged = Object.keys({ ...parameters, ...extra }).length > 0;
  return (
    <Failure title="This scenario cannot be played" problems={problems}>
      {isChanged && <Button onClick={() => navigate({ parameters: {}, extra: {} })}>Use its own settings</Button>}
    </Failure>
  );
}
