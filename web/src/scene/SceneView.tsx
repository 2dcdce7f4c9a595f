import "./scene.css";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { IconButton } from "../ui";
import { agentAt, intoScene, lensOf, moved, WHOLE, type Camera } from "./camera";
import { listen, zoomOf, type Gestures } from "./gestures";
import { Painter } from "./painter";
import type { Point, Scene, Sprite } from "./types";

/** How near to a sprite a click must be, in pixels. */
const REACH = 10;
const PANS: Record<string, [number, number]> = {
  ArrowLeft: [60, 0],
  ArrowRight: [-60, 0],
  ArrowUp: [0, 60],
  ArrowDown: [0, -60],
};

interface Props {
  scene: Scene;
  /** For those who cannot see it. */
  label?: string;
  /** The agent to ring. */
  selected?: number;
  /** A click on an agent's sprite. */
  onPick?: (agent: number, sprite: Sprite) => void;
  /** Any click, in the scene's own units. */
  onPoint?: (at: Point) => void;
  canZoom?: boolean;
  /** Whether sprites glide to their new places. */
  isSmooth?: boolean;
}

/** Draws any scene, as large as fits. It grows to fill a flex box. */
export function SceneView({
  scene,
  label = "The game",
  selected,
  onPick,
  onPoint,
  canZoom,
  isSmooth = true,
}: Props): ReactNode {
  const [canvas, painter] = [useRef<HTMLCanvasElement>(null), useRef<Painter>(null)];
  const [isZoomed, setZoomed] = useState(false);
  const look = (camera: Camera): void => {
    if (!painter.current || !canZoom) return;
    painter.current.camera = camera;
    painter.current.drawSoon();
    setZoomed(camera.zoom > 1);
  };
  const move = (from: Point, to: Point, factor: number): void => {
    if (painter.current) look(moved(painter.current.camera, scene, painter.current.box, from, to, factor));
  };
  const nudge = (factor: number, [right, down] = [0, 0]): void => {
    const { width = 0, height = 0 } = painter.current?.box ?? {};
    move({ x: width / 2, y: height / 2 }, { x: width / 2 + right, y: height / 2 + down }, factor);
  };
  const under = (at: Point): [Point, Sprite?] => {
    const { camera = WHOLE, box = scene, sprites = [] } = painter.current ?? {};
    const lens = lensOf(camera, scene, box);
    return [intoScene(lens, at), agentAt(sprites, intoScene(lens, at), REACH / lens.scale)];
  };
  const gestures = useEffectEvent((): Gestures => ({
    move,
    tap(at) {
      const [point, sprite] = under(at);
      if (sprite?.agent != null) onPick?.(sprite.agent, sprite);
      onPoint?.(point);
    },
    hover: (at) => canvas.current?.classList.toggle("scene-over", !!(at && onPick && under(at)[1])),
    wheel(at, event) {
      if (canZoom) event.preventDefault();
      move(at, at, zoomOf(event));
    },
  }));
  useEffect(() => {
    if (!canvas.current) return;
    const [own, stop] = [new Painter(canvas.current), listen(canvas.current, () => gestures())];
    painter.current = own;
    return () => {
      stop();
      own.close();
    };
  }, [canvas, painter]);
  useEffect(() => {
    if (!painter.current) return;
    painter.current.selected = selected;
    painter.current.show(scene, isSmooth);
  }, [painter, scene, selected, isSmooth]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isZoomed || !PANS[event.key]) return;
    event.preventDefault();
    nudge(1, PANS[event.key]);
  };
  return (
    <div className={`scene ${canZoom ? "scene-zooms" : ""} ${isZoomed ? "scene-zoomed" : ""}`} onKeyDown={onKeyDown}>
      <canvas ref={canvas} role="img" aria-label={label} />
      {canZoom && (
        <div className="scene-tools">
          <IconButton icon={ZoomIn} label="Zoom in" onClick={() => nudge(1.5)} />
          <IconButton icon={ZoomOut} label="Zoom out" onClick={() => nudge(1 / 1.5)} />
          <IconButton icon={Maximize} label="Show the whole scene" onClick={() => look(WHOLE)} />
        </div>
      )}
    </div>
  );
}
