// What each world's game looks like, and how it is told. Any other world has the last of these.

import type { ComponentType } from "react";
import { GenericBoard } from "./GenericBoard";
import type { BoardProps } from "./match";
import { PacmanBoard } from "./PacmanBoard";
import { RpsBoard } from "./RpsBoard";
import { SetBoard } from "./SetBoard";
import type { Ending, Offer } from "./types";

export interface Game {
  Board: ComponentType<BoardProps>;
  rules: (offer: Offer) => string[];
  verdict: (metrics: Ending["metrics"], offer: Offer) => string;
  /** The metrics to show at the end; by default the first few. */
  shown?: string[];
  /** What parameters are called to a player. */
  labels?: Record<string, string>;
  /** Whether its players have the whole scene in view. */
  isOpenToView?: boolean;
  /** Another built-in way to play it. */
  sibling?: (offer: Offer) => { scenario: string; label: string };
}

/** `lead` is the first role's, and so is turned round for a rival. */
function race(lead: number, { role }: Offer): string {
  const own = role === "rival" ? -lead : lead;
  return own > 0 ? "You win!" : own < 0 ? "Your opponent wins" : "A draw";
}

const GAMES: Record<string, Game> = {
  set: {
    Board: SetBoard,
    rules: ({ numbers: { difficulty, penalty = 1 } }) => [
      "Three cards are a set if their colours are all alike or all different, and so are their shapes, shadings and numbers.",
      difficulty
        ? "There is just one set among the twelve. Find it as fast as you can."
        : `A set earns a point, and a wrong claim costs ${penalty}. Play until the deck runs out.`,
      "Click or tap three cards, or press their keys.",
    ],
    verdict: ({ found, seconds = 0, score = 0, rival_score = 0 }, offer) =>
      found === undefined
        ? race(score - rival_score, offer)
        : found
          ? `Found in ${seconds.toFixed(1)} s`
          : "Out of time",
    shown: ["score", "rival_score", "seconds", "wrong_claims"],
    labels: { rival: "Opponent's skill", skill: "Your own experience", difficulty: "Difficulty" },
    sibling: ({ numbers }) =>
      numbers.difficulty
        ? { scenario: "builtin:set-game", label: "Race through a whole deck" }
        : { scenario: "builtin:set", label: "Solve twelve-card problems" },
  },
  pacman: {
    Board: PacmanBoard,
    rules: ({ role }) => [
      role === "ghost"
        ? "You are the ghost in the ring. Catch Pac-Man before he eats every pellet."
        : "Eat every pellet before a ghost catches you.",
      "Steer with the arrows, W A S D, a swipe or the pad. You keep going, and take a turn as soon as it opens.",
    ],
    verdict: ({ won }, { role }) =>
      role === "ghost" ? (won ? "Pac-Man got away" : "Caught him!") : won ? "Board cleared!" : "Caught!",
    shown: ["pellets", "seconds"],
    labels: { player: "Pac-Man's speed", strategy: "Pac-Man's strategy" },
    isOpenToView: true,
  },
  rps: {
    Board: RpsBoard,
    rules: ({ numbers: { rounds = 300, move_ms = 10000 } }) => [
      "Rock beats scissors, scissors beat paper, and paper beats rock.",
      `There are ${rounds} rounds, with ${move_ms / 1000} s for each move. A win scores 3, and a loss costs 1.`,
      "Click or tap your move, or press R, P or S.",
    ],
    verdict: ({ net_wins = 0 }, offer) => race(net_wins, offer),
    shown: ["score", "net_wins", "win_rate", "rt_p50_ms"],
    labels: { opponent: "Bot" },
  },
};

const ANY: Game = {
  Board: GenericBoard,
  rules: ({ role }) => [
    `You take the role “${role}”, with its percepts and its actions.`,
    "Act with the buttons beside the game, or with the keys that they show.",
  ],
  verdict: () => "Game over",
};

export const gameOf = ({ world }: Offer): Game => (Object.hasOwn(GAMES, world) && GAMES[world]) || ANY;
export const isGeneric = (offer: Offer): boolean => gameOf(offer) === ANY;
