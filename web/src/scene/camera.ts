// Which part of a scene a box shows.

import type { Point, Sprite } from "./types";

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are the middle of the view, as fractions of the scene. At a zoom of 1 all of it fits. */
export interface Camera extends Point {
  zoom: number;
}

/** A place in the box is a place in the scene times `scale`, plus `x` and `y`. */
export interface Lens extends Point {
  scale: number;
}

export const WHOLE: Camera = { x: 0.5, y: 0.5, zoom: 1 };
const MOST_ZOOM = 64;
const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

export function lensOf({ x, y, zoom }: Camera, scene: Size, box: Size): Lens {
  const fit = Math.min(box.width / scene.width, box.height / scene.height);
  const scale = zoom * (fit > 0 && fit < Infinity ? fit : 1);
  const offset = (middle: number, length: number, room: number): number =>
    length * scale <= room
      ? (room - length * scale) / 2
      : clamp(room / 2 - middle * length * scale, room - length * scale, 0);
  return { scale, x: offset(x, scene.width, box.width), y: offset(y, scene.height, box.height) };
}

export const intoScene = (lens: Lens, at: Point): Point => ({
  x: (at.x - lens.x) / lens.scale,
  y: (at.y - lens.y) / lens.scale,
});

/** Zooms by a factor, and brings what was at one place of the box to another. */
export function moved(camera: Camera, scene: Size, box: Size, from: Point, to: Point, factor: number): Camera {
  const [lens, zoom] = [lensOf(camera, scene, box), clamp(camera.zoom * factor, 1, MOST_ZOOM)];
  const [held, scale] = [intoScene(lens, from), (lens.scale * zoom) / camera.zoom];
  return {
    zoom,
    x: (held.x + (box.width / 2 - to.x) / scale) / scene.width,
    y: (held.y + (box.height / 2 - to.y) / scale) / scene.height,
  };
}

/** A long, level sprite, such as a player's name plate. */
export const isBanner = ({ width, height, angle }: Sprite): boolean =>
  !angle && Math.max(width, height) > 2 * Math.min(width, height);

/** Of the agents' sprites that are within `reach` of a place, the nearest. Of equals, the one on top. */
export function agentAt(sprites: Sprite[], at: Point, reach: number): Sprite | undefined {
  let [best, least]: [Sprite | undefined, number] = [undefined, Infinity];
  for (const sprite of sprites) {
    const [across, down] = [Math.abs(sprite.x - at.x), Math.abs(sprite.y - at.y)];
    const far = Math.hypot(across, down);
    const outside = isBanner(sprite)
      ? Math.max(across - sprite.width / 2, down - sprite.height / 2)
      : far - Math.max(sprite.width, sprite.height) / 2;
    if (sprite.agent !== null && outside <= reach && far <= least) [best, least] = [sprite, far];
  }
  return best;
}
