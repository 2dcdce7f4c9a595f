import { useEffect } from "react";
import { navigate, useRoute } from "../../../app/route";
import { useScenario } from "../../../app/scenario";
import { lookAtDisk } from "../../../documents/saving";
import { filesOfGame, tieToEditor } from "./editor";
import { feed } from "./feeding";
import { play } from "./playing";
import { forget, needsAsking, open } from "./runs";
import { change, pick, SECOND, seek, useWatch, watched } from "./state";

useRoute.subscribe((route, old) => route.scenario !== old.scenario && forget());

/** Has the route's game open and supplied, while the component is shown. Gives false if the user must ask for it first. */
export function useGame(isAsked: boolean): boolean {
  const [scenario, isLinked] = [useRoute((route) => route.scenario), useRoute((route) => route.screen === "watch")];
  const game = useRoute(({ scenario, seed, parameters }) => JSON.stringify([scenario, seed, parameters]));
  const held = useRoute((route) => route.extra.run);
  // Only a description says which drafts are the scenario's.
  const isDescribed = useScenario((it) => it.scenario === scenario && (!!it.description || !it.isChecking));
  const [isWary, wasAsked] = [useScenario((it) => needsAsking(it.description)), useWatch((state) => state.isAsked)];
  useEffect(() => {
    if (!scenario || !isDescribed || (isWary && !isAsked && !watched().isAsked)) return;
    const { key = "", isAsked: wasAsked } = watched();
    const isSame = held === undefined ? key.startsWith(game) : key === game + held;
    // So that any change to its files from now on is noticed.
    if (!isSame) void lookAtDisk(filesOfGame());
    if (!isSame || (isWary && !wasAsked)) void open(game + (held ?? ""), isAsked || wasAsked);
    else if (isAsked) change({ isAsked });
  }, [scenario, game, held, isDescribed, isWary, isAsked]);
  useEffect(() => {
    const stops = [...feed(), ...play(), ...tieToEditor(), ...(isLinked ? tieToLink() : [])];
    return () => stops.forEach((stop) => stop());
  }, [isLinked]);
  return !isWary || isAsked || wasAsked;
}

/** The link has the time and the agent whenever the game is paused. */
function tieToLink(): (() => void)[] {
  let [timer, written] = [0, useRoute.getState().extra];
  const write = (): void => {
    const [{ cursor, agent, runs, isPlaying }, route] = [watched(), useRoute.getState()];
    if (!runs.length || route.screen !== "watch") return;
    const others = Object.entries(route.extra).filter(([key]) => key !== "t" && key !== "agent");
    written = {
      ...Object.fromEntries(others),
      ...(!isPlaying && { t: String(Math.round(cursor.time) / SECOND) }),
      ...(agent !== undefined && { agent: String(agent) }),
    };
    navigate({ extra: written }, { replace: true });
  };
  const writeSoon = (): void => {
    clearTimeout(timer);
    timer = window.setTimeout(write, 200);
  };
  writeSoon();
  return [
    useWatch.subscribe(
      (state, old) =>
        (state.agent !== old.agent ||
          state.isPlaying !== old.isPlaying ||
          (state.cursor !== old.cursor && !state.isPlaying)) &&
        writeSoon(),
    ),
    useRoute.subscribe(({ extra: { t, agent } }) => {
      if (t && t !== written.t && +t >= 0) seek({ time: Math.round(+t * SECOND) });
      if (agent !== written.agent && /^\d{1,9}$/.test(agent ?? "")) pick(Number(agent));
      written = useRoute.getState().extra;
    }),
    () => clearTimeout(timer),
  ];
}
