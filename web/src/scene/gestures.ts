// Taps, drags and pinches on an element, in its own pixels.

import type { Point } from "./types";

/** How far a pointer may slip and still tap. */
const SLIP = 5;

export interface Gestures {
  tap: (at: Point, event: PointerEvent) => void;
  /** What was at `from` is dragged to `to`, and spread by `factor`. */
  move: (from: Point, to: Point, factor: number) => void;
  hover?: (at?: Point) => void;
  wheel?: (at: Point, event: WheelEvent) => void;
}

/** Gives a way to stop. */
export function listen(element: HTMLElement, current: () => Gestures): () => void {
  const [held, stop] = [new Map<number, Point>(), new AbortController()];
  const options = { signal: stop.signal, passive: false };
  let isMoving = false;
  const placeOf = ({ clientX, clientY }: MouseEvent): Point => {
    const box = element.getBoundingClientRect();
    return { x: clientX - box.left, y: clientY - box.top };
  };
  const far = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
  const middle = (a: Point, b = a): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  element.addEventListener(
    "pointerdown",
    (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      isMoving = held.set(event.pointerId, placeOf(event)).size > 1;
    },
    options,
  );
  element.addEventListener(
    "pointermove",
    (event) => {
      const [from, to] = [held.get(event.pointerId), placeOf(event)];
      if (!from) return current().hover?.(to);
      if (!(isMoving ||= far(from, to) > SLIP)) return;
      const other = [...held.set(event.pointerId, to)].find(([id]) => id !== event.pointerId)?.[1];
      current().move(middle(from, other), middle(to, other), other ? far(to, other) / (far(from, other) || 1) : 1);
    },
    options,
  );
  element.addEventListener(
    "pointerup",
    (event) => {
      if (held.delete(event.pointerId) && !isMoving) current().tap(placeOf(event), event);
    },
    options,
  );
  element.addEventListener("pointercancel", (event) => held.delete(event.pointerId), options);
  element.addEventListener("pointerleave", () => current().hover?.(), options);
  element.addEventListener("wheel", (event) => current().wheel?.(placeOf(event), event), options);
  return () => stop.abort();
}

/** How much a turn of the wheel, or a pinch on a touchpad, zooms. */
export const zoomOf = ({ deltaY, deltaMode, ctrlKey }: WheelEvent): number =>
  Math.exp(-Math.max(-0.5, Math.min(deltaY * (deltaMode ? 0.05 : ctrlKey ? 0.01 : 0.002), 0.5)));
