import { token } from "../../../app/theme";
import type { Period } from "../game/types";
import { labelOf } from "./labels";
import { ROW, ticksOf, type Lane, type Piece, type View } from "./lanes";

/** In pixels: between two ticks, and the narrowest bar that gets words. */
export const TICK_GAP = 72;
const LEGIBLE = 14;

export const colourOfLane = ({ rank }: Lane, at: number): string =>
  rank === 1 ? "--muted" : rank === 0 ? "--accent" : `--category-${(at + 1) % 8}`;

export interface Picture {
  view: View;
  lanes: Lane[];
  /** If it has too much to show each thing. */
  dense?: Period;
  asked?: string;
  breaks: (lane: Lane, piece: Piece) => boolean;
}

export function paintLanes(canvas: HTMLCanvasElement, { view, lanes, dense, asked, breaks }: Picture): void {
  const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
  const pen = Object.assign(canvas, {
    width: Math.round(width * ratio),
    height: Math.round(height * ratio),
  }).getContext("2d");
  if (!pen || !width) return;
  const [line, ink, danger] = [token("--line"), token("--text"), token("--danger")];
  const x = (time: number): number =>
    Math.round(Math.max(-8, Math.min(((time - view.from) / view.span) * width, width + 8)));
  const fill = (colour: string, alpha: number, ...box: [number, number, number, number]): void => {
    [pen.fillStyle, pen.globalAlpha] = [colour, alpha];
    pen.fillRect(...box);
  };
  pen.scale(ratio, ratio);
  [pen.font, pen.textBaseline] = [`11px ${token("--font")}`, "middle"];
  for (const [time] of ticksOf(view, (view.span * TICK_GAP) / width)) fill(line, 0.7, x(time), 0, 1, height);
  if (dense) {
    const [most, step, colour] = [
      Math.max(...dense.density, 1e-9),
      (dense.to - dense.from) / dense.density.length,
      token("--accent"),
    ];
    const room = Math.min(height, 120);
    dense.density.forEach((events, at) => {
      const [left, tall] = [x(dense.from + at * step), (events / most) * (room - 28)];
      fill(colour, 0.45, left, room - tall, x(dense.from + (at + 1) * step) - left, tall);
    });
    return;
  }
  lanes.forEach((lane, at) => {
    const colour = token(colourOfLane(lane, at));
    fill(line, 0.7, 0, lane.top + lane.rows * ROW - 1, width, 1);
    const seen = lane.pieces.filter((it) => it.end >= view.from && it.start <= view.from + view.span);
    const covered: number[] = [];
    seen.forEach((piece, index) => {
      const [left, right, top] = [x(piece.start), x(piece.end), lane.top + piece.row * ROW + 2];
      const [own, isBar] = [piece.result === "failed" ? danger : colour, right - left > 3];
      // What lies on a bar keeps below that bar's words.
      const isFree = Math.max(left, 0) + 5 > (covered[piece.row] ?? 0);
      const [down, tall] = !isFree ? [ROW - 7, 3] : isBar ? [0, ROW - 5] : [2, ROW - 9];
      if (isBar) fill(own, 0.2, left, top + down, right - left - 1, tall);
      fill(own, 1, left, top + down, 2, tall);
      if (breaks(lane, piece)) {
        pen.beginPath();
        pen.arc(left + 1, top + 1, 3, 0, 2 * Math.PI);
        pen.fillStyle = danger;
        pen.fill();
      }
      if (piece.id === asked) {
        [pen.strokeStyle, pen.lineWidth] = [ink, 1.5];
        pen.strokeRect(left - 1.5, top - 1, Math.max(right - left, 3) + 2, ROW - 3);
      }
      // A mark's words take the room up to whatever comes next.
      const next = seen.slice(index + 1, index + 9).find((it) => it.row === piece.row);
      const [from, to] = [Math.max(left, 0) + 5, (isBar ? right : next ? x(next.start) : width) - 3];
      covered[piece.row] = Math.max(covered[piece.row] ?? 0, right);
      if (to - from < LEGIBLE || !isFree) return;
      pen.fillStyle = isBar ? ink : own;
      const label = labelOf(piece, lane.name, (text) => pen.measureText(text).width <= to - from);
      if (label) pen.fillText(label, from, top + ROW / 2 - 2);
    });
  });
}
