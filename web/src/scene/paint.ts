// Draws on a canvas, in its own pixels.

import { isBanner, type Lens } from "./camera";
import type { Label, Scene, Sprite } from "./types";

type Pen = CanvasRenderingContext2D;
const TURN = 2 * Math.PI;
/** Half of the wedge that a mouth lacks. */
const JAW = 0.6;
/** With a smaller radius than this, in pixels, every shape looks like a square, which is quicker to fill. */
const SPECK = 1.25;

export const colourOf = (colour: number): string => `#${(colour & 0xffffff).toString(16).padStart(6, "0")}`;

/** About a centre, with half its width and height. */
function outline(pen: Pen, shape: Sprite["shape"], x: number, y: number, w: number, h: number): void {
  const join = (...corners: [number, number][]): void => corners.forEach((it) => pen.lineTo(x + it[0], y + it[1]));
  if (shape === "ellipse") pen.ellipse(x, y, w, h, 0, 0, TURN);
  else if (shape === "diamond") join([0, -h], [w, 0], [0, h], [-w, 0]);
  else if (shape === "triangle") join([w, 0], [-w, h], [-w, -h]);
  else if (shape === "mouth") {
    pen.ellipse(x, y, w, h, 0, JAW, TURN - JAW);
    join([-w / 5, 0]);
  } else if (shape === "dome") {
    pen.ellipse(x, y, w, h, 0, TURN / 2, TURN);
    join([w, h], [-w, h]);
  } else pen.rect(x - w, y - h, 2 * w, 2 * h);
}

export function paintSprites(pen: Pen, sprites: Sprite[], { scale, x: left, y: top }: Lens): void {
  const { width, height } = pen.canvas;
  let colour = -1;
  for (const sprite of sprites) {
    const x = left + sprite.x * scale;
    const y = top + sprite.y * scale;
    const w = Math.abs(sprite.width * scale) / 2;
    const h = Math.abs(sprite.height * scale) / 2;
    if (!(x + w + h > 0 && x - w - h < width && y + w + h > 0 && y - w - h < height)) continue;
    if (sprite.colour !== colour) pen.fillStyle = colourOf((colour = sprite.colour));
    if (sprite.shape === "rectangle" && !sprite.angle && w >= 0.5 && h >= 0.5) {
      // On whole pixels, so that tiles meet with no seam.
      const [from, above] = [Math.round(x - w), Math.round(y - h)];
      pen.fillRect(from, above, Math.round(x + w) - from, Math.round(y + h) - above);
    } else if (w < SPECK && h < SPECK) pen.fillRect(x - 0.9 * w, y - 0.9 * h, 1.8 * w, 1.8 * h);
    else {
      const radians = (sprite.angle * TURN) / 360;
      if (radians) pen.setTransform(Math.cos(radians), Math.sin(radians), -Math.sin(radians), Math.cos(radians), x, y);
      pen.beginPath();
      outline(pen, sprite.shape, radians ? 0 : x, radians ? 0 : y, w, h);
      pen.fill();
      if (radians) pen.resetTransform();
    }
  }
}

export function paintBackdrop(pen: Pen, scene: Scene, lens: Lens): void {
  pen.fillStyle = colourOf(scene.background);
  pen.fillRect(...boundsOf(scene, lens));
  paintSprites(pen, scene.backdrop ?? [], lens);
}

export function boundsOf({ width, height }: Scene, { x, y, scale }: Lens): [number, number, number, number] {
  return [Math.round(x), Math.round(y), Math.round(width * scale), Math.round(height * scale)];
}

const fontOf = (size: number, family: string): string => `500 ${size}px ${family}`;

export function paintLabels(pen: Pen, labels: Label[], { x, y, scale }: Lens, font: string): void {
  [pen.textAlign, pen.textBaseline] = ["center", "middle"];
  for (const label of labels) {
    pen.font = fontOf(label.size * scale, font);
    pen.fillStyle = colourOf(label.colour);
    pen.fillText(label.text, x + label.x * scale, y + label.y * scale);
  }
}

/** A light ring on a dark one, which shows on any ground. It breaks off for the labels that cross it. */
export function paintRing(
  pen: Pen,
  sprite: Sprite,
  { x, y, scale }: Lens,
  ratio: number,
  labels: Label[],
  font: string,
): void {
  const [w, h] = [Math.abs(sprite.width * scale) / 2, Math.abs(sprite.height * scale) / 2];
  const [across, down, gap] = [x + sprite.x * scale, y + sprite.y * scale, 2 * ratio];
  const radius = 1.2 * Math.max(w, h) + gap;
  pen.save();
  for (const label of isBanner(sprite) ? [] : labels) {
    const [middle, level, size] = [x + label.x * scale, y + label.y * scale, label.size * scale];
    if (Math.abs(level - down) > radius + size || Math.abs(middle - across) > radius + size * label.text.length)
      continue;
    pen.font = fontOf(size, font);
    const length = pen.measureText(label.text).width + gap;
    pen.beginPath();
    pen.rect(0, 0, pen.canvas.width, pen.canvas.height);
    pen.rect(middle - length / 2, level - size / 2, length, size);
    pen.clip("evenodd");
  }
  pen.beginPath();
  if (isBanner(sprite)) pen.roundRect(across - w, down - h, 2 * w, 2 * h, gap);
  else pen.arc(across, down, radius, 0, TURN);
  for (const [colour, width] of [
    ["#000a", 3],
    ["#fff", 1.5],
  ] as const) {
    [pen.strokeStyle, pen.lineWidth] = [colour, width * ratio];
    pen.stroke();
  }
  pen.restore();
}
