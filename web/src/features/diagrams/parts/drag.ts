// Dragging by mouse, pen or finger: from the palette, of a node, or of a new transition.

import { useReactFlow } from "@xyflow/react";
import type { PointerEvent as ReactPointerEvent } from "react";
import { create } from "zustand";
import { covers, type Point } from "../geometry";

/** Points are the diagram's own, and there is none off the canvas. */
export interface Drag {
  /** What to show at the pointer. */
  ghost?: string;
  /** It is last called with no point. */
  onMove: (point: Point | undefined, start: Point) => void;
  onDrop: (point: Point, start: Point) => void;
}

export const useGhost = create<{ ghost?: Point & { text: string } }>(() => ({}));

/** A press that hardly moves stays a click. Escape calls a drag off. */
export function useDrag(): (press: ReactPointerEvent, drag: Drag) => void {
  const flow = useReactFlow();
  return (press, { ghost, onMove, onDrop }) => {
    if (press.button || !press.isPrimary) return;
    const [pressed, listening] = [{ x: press.clientX, y: press.clientY }, new AbortController()];
    const [start, options] = [flow.screenToFlowPosition(pressed), { signal: listening.signal, capture: true }];
    let hasMoved = false;
    const pointOf = ({ clientX: x, clientY: y }: PointerEvent): Point | undefined => {
      const canvas = document.querySelector(".dg-canvas .react-flow")?.getBoundingClientRect();
      return canvas && covers(canvas, { x, y }) ? flow.screenToFlowPosition({ x, y }) : undefined;
    };
    const end = (): void => {
      listening.abort();
      useGhost.setState({ ghost: undefined });
      onMove(undefined, start);
    };
    const move = (event: PointerEvent): void => {
      hasMoved ||= Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > 5;
      if (hasMoved && ghost) useGhost.setState({ ghost: { x: event.clientX, y: event.clientY, text: ghost } });
      if (hasMoved) onMove(pointOf(event), start);
    };
    const release = (event: PointerEvent): void => {
      end();
      if (!hasMoved) return;
      const swallow = (click: Event): void => click.stopPropagation();
      addEventListener("click", swallow, true);
      setTimeout(() => removeEventListener("click", swallow, true));
      const point = pointOf(event);
      if (point) onDrop(point, start);
    };
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", end, options);
    addEventListener("keydown", (event) => event.key === "Escape" && end(), options);
  };
}
