import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Square } from "lucide-react";
import { useRef, useState, type PointerEvent, type ReactNode } from "react";
import { SceneView } from "../../scene";
import { useShortcuts } from "../../ui";
import { useKeys } from "./keys";
import type { BoardProps } from "./match";

/** How far a finger moves, in pixels, to make a swipe. */
const SWIPE = 18;
const WAYS = [
  { way: "north", label: "Up", icon: ArrowUp, keys: ["w", "up-arrow"] },
  { way: "west", label: "Left", icon: ArrowLeft, keys: ["a", "left-arrow"] },
  { way: "", label: "Stand still", icon: Square, keys: ["space"] },
  { way: "east", label: "Right", icon: ArrowRight, keys: ["d", "right-arrow"] },
  { way: "south", label: "Down", icon: ArrowDown, keys: ["s", "down-arrow"] },
];

export function PacmanBoard({ match, frame, phase }: BoardProps): ReactNode {
  const [wanted, setWanted] = useState<string>();
  const finger = useRef<{ x: number; y: number }>(undefined);
  const isLive = phase === "running" || phase === "counting";
  const steer = (direction: string): void => {
    setWanted(direction);
    const needs = { kind: "way", attributes: { direction, open: true } };
    void match.send({ steer: direction ? { action: "move", arguments: { direction }, needs } : null });
  };
  const wayOf = (key: string): string | undefined => WAYS.find(({ keys }) => keys.includes(key))?.way;
  useKeys(
    (key) => isLive && wayOf(key) !== undefined,
    (key) => steer(wayOf(key) ?? ""),
  );
  useShortcuts("Play", [
    { keys: "Arrows, W A S D", label: "Steer" },
    { keys: "Space", label: "Stand still" },
  ]);
  const drag = ({ clientX: x, clientY: y, buttons }: PointerEvent): void => {
    if (!finger.current || !buttons) return;
    const [right, down] = [x - finger.current.x, y - finger.current.y];
    if (Math.hypot(right, down) < SWIPE) return;
    finger.current = { x, y };
    const direction = Math.abs(right) > Math.abs(down) ? (right > 0 ? "east" : "west") : down > 0 ? "south" : "north";
    if (direction !== wanted) steer(direction);
  };
  const { scene } = frame;
  return (
    <div className="play-pacman">
      <div
        className="play-maze"
        onPointerDown={({ clientX: x, clientY: y }) => (finger.current = { x, y })}
        onPointerMove={drag}
        onPointerUp={() => (finger.current = undefined)}
      >
        {scene && (
          <SceneView
            scene={scene}
            label={["The maze", ...scene.labels.map((it) => it.text)].join(", ")}
            selected={match.offer.role === "ghost" ? match.started.agent : undefined}
          />
        )}
      </div>
      <div className="play-pad" role="group" aria-label="Pad">
        {WAYS.map(({ way, label, icon: Icon }) => (
          <button
            key={way}
            type="button"
            aria-label={label}
            aria-pressed={wanted === way}
            style={{ gridArea: way || "still" }}
            onPointerDown={(event) => {
              event.preventDefault();
              steer(way);
            }}
            onClick={({ detail }) => detail || steer(way)}
          >
            <Icon />
          </button>
        ))}
      </div>
    </div>
  );
}
