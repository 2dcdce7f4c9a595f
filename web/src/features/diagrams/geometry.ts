export interface Point {
  x: number;
  y: number;
}
export interface Size {
  width: number;
  height: number;
}
export type Box = Point & Size;

export const right = (box: Box): number => box.x + box.width;
export const bottom = (box: Box): number => box.y + box.height;
export const middle = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));
export const shifted = (box: Box, by: Point): Box => ({ ...box, x: box.x + by.x, y: box.y + by.y });
export const grown = ({ x, y, width, height }: Box, by: number): Box => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});
export const covers = (box: Box, { x, y }: Point): boolean =>
  box.x <= x && x <= right(box) && box.y <= y && y <= bottom(box);

/** Whether two boxes come nearer than `gap`. */
export const meet = (a: Box, b: Box, gap = 0): boolean =>
  a.x < right(b) + gap && b.x < right(a) + gap && a.y < bottom(b) + gap && b.y < bottom(a) + gap;

export const between = (a: Point, b: Point): Box => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

/** An SVG path through the points, with round corners. */
export function pathOf(points: Point[]): string {
  const toward = (from: Point, to: Point): string => {
    const share = Math.min(0.5, 8 / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  const steps = points.map((point, at) => {
    const [last, next] = [points[at - 1], points[at + 1]];
    return last && next
      ? `L${toward(point, last)}Q${point.x} ${point.y} ${toward(point, next)}`
      : `${last ? "L" : "M"}${point.x} ${point.y}`;
  });
  return steps.join("");
}

/** In characters, of which Chinese, Japanese and Korean ones count twice. */
const lengthOf = (text: string): number => text.replace(/[\u2e80-\ud7a3\uff01-\uff60]/g, "..").length;

/** Room for a title, whose type is bold and of no fixed width. */
export const titleWidthOf = (title: string): number => Math.ceil(Math.min(lengthOf(title), 28) * 8.4) + 8;

/** Room for lines of the diagrams' fixed-width type. Longer lines are clipped. */
export const widthOf = (lines: string[], most = 30): number =>
  Math.ceil(Math.min(most, Math.max(0, ...lines.map(lengthOf))) * 6.7);
export const LINE = 16;
