import "./quick.css";
import { Ghost, Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { formatRoute } from "../../app/hash";
import { useWorkspace } from "../../app/workspace";
import { CardFace } from "./CardFace";

const GAMES: {
  scenario: string;
  title: string;
  about: string;
  picture: ReactNode;
  parameters: Record<string, string>;
}[] = [
  {
    scenario: "builtin:set-game",
    title: "Play Set!",
    about: "Race a model of a beginner",
    parameters: { rival: "beginner" },
    picture: <CardFace card={{ colour: "red", shape: "wiggle", filling: "shaded", number: 2 }} />,
  },
  {
    scenario: "builtin:pacman-arcade",
    title: "Play Pac-Man",
    about: "Outrun two ACT-R ghosts",
    parameters: {},
    picture: <Ghost />,
  },
  {
    scenario: "builtin:rps",
    title: "Play rock-paper-scissors",
    about: "Thirty rounds against a bot that learns",
    parameters: { opponent: "opponent_transitions", rounds: "30" },
    picture: <Scissors />,
  },
];

/** Home's row of games, each of which starts at a click. */
export function QuickPlay(): ReactNode {
  const builtIns = useWorkspace((state) => state.workspace?.builtIns);
  return (
    <nav className="play-quick" aria-label="Games to play">
      {GAMES.filter((game) => builtIns?.some((it) => it.scenario === game.scenario)).map(
        ({ scenario, title, about, picture, parameters }) => (
          <a key={scenario} href={formatRoute({ screen: "play", scenario, parameters, extra: { go: "1" } })}>
            <span className="play-quick-picture">{picture}</span>
            <span className="grow">
              <strong>{title}</strong>
              <small>{about}</small>
            </span>
          </a>
        ),
      )}
    </nav>
  );
}
