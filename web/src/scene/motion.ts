// Glides each sprite to its new place, over as long as it stood at the last, so that a world of steps looks smooth.

import type { Scene, Sprite } from "./types";

const LONGEST_MS = 220;
/** A move of more than this share of the scene is a jump, as through a tunnel. */
const JUMP = 0.25;

interface Glide {
  from: Sprite;
  to: Sprite;
  start: number;
  length: number;
}

function along({ from, to, start, length }: Glide, now: number): Sprite {
  if (now >= start + length) return to;
  const part = Math.max(0, now - start) / length;
  const turn = ((((to.angle - from.angle) % 360) + 540) % 360) - 180;
  return {
    ...to,
    x: from.x + (to.x - from.x) * part,
    y: from.y + (to.y - from.y) * part,
    angle: from.angle + turn * part,
  };
}

export class Motion {
  private glides: Glide[] = [];
  /** When all will have arrived. */
  until = 0;

  show(scene: Scene, now: number, isSmooth: boolean): void {
    const known = new Map<number, Glide | undefined>();
    // Sprites that share an id cannot be told apart.
    for (const glide of isSmooth ? this.glides : []) known.set(glide.to.id, known.has(glide.to.id) ? undefined : glide);
    const far = JUMP * Math.max(scene.width, scene.height);
    this.glides = scene.sprites.map((to) => {
      const old = known.get(to.id);
      known.delete(to.id);
      if (old && old.to.x === to.x && old.to.y === to.y && old.to.angle === to.angle) return Object.assign(old, { to });
      if (!old || Math.hypot(old.to.x - to.x, old.to.y - to.y) > far) return { from: to, to, start: now, length: 0 };
      const length = Math.min(now - old.start, LONGEST_MS);
      this.until = Math.max(this.until, now + length);
      return { from: along(old, now), to, start: now, length };
    });
  }

  at(now: number): Sprite[] {
    return this.glides.map((glide) => along(glide, now));
  }
}
