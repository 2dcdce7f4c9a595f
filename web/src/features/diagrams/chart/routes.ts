// Draws each transition in straight pieces, from its source to its label and on to its targets.
//
// Of a few dozen ways for each half, it takes the shortest that has few bends and keeps clear of what is there.

import { between, bottom, clamp, covers, grown, meet, middle, right, type Box, type Point } from "../geometry";
import type { Layout, Link, Shape } from "./layout";
import { remembered } from "./remembered";

export interface Route {
  link: Link;
  points: Point[];
  hasArrow: boolean;
}
/** A point on an outline, and the way out from it. */
interface Port extends Point {
  dx: number;
  dy: number;
}

const STUB = 12;
/** About how many comparisons of boxes a whole chart gets. A large one has rougher lines, and stays quick to edit. */
const EFFORT = 20e6;
const [BEND, CROSSING, OVERLAP, BLOCKED] = [22, 40, 400, 2000];

function portsOf(box: Box, toward: Point, spread: number[]): Port[] {
  const centre = middle(box);
  const along = (aim: number, from: number, to: number): number[] => [
    ...new Set(spread.map((by) => clamp(aim + by, from + 10, to - 10))),
  ];
  const [xs, ys] = [along(toward.x, box.x, right(box)), along(toward.y, box.y, bottom(box))];
  // A corner makes a poor place to turn into.
  if (toward.x < box.x || toward.x > right(box)) xs.unshift(centre.x);
  if (toward.y < box.y || toward.y > bottom(box)) ys.unshift(centre.y);
  return [
    ...xs.flatMap((x) => [
      { x, y: box.y, dx: 0, dy: -1 },
      { x, y: bottom(box), dx: 0, dy: 1 },
    ]),
    ...ys.flatMap((y) => [
      { x: box.x, y, dx: -1, dy: 0 },
      { x: right(box), y, dx: 1, dy: 0 },
    ]),
  ];
}

function statePorts(shape: Shape, label: Box): Port[] {
  const centre = middle(label);
  if (!covers(shape, centre)) return portsOf(shape, centre, [0, -16, 16]);
  const inside = { ...shape, y: shape.y + shape.head, height: shape.height - shape.head };
  return portsOf(inside, centre, [0]).map((port) => ({ ...port, dx: -port.dx, dy: -port.dy }));
}

function straighten(points: Point[]): Point[] {
  const kept: Point[] = [];
  for (const point of points) {
    const [a, b] = [kept.at(-2), kept.at(-1)];
    if (a && b && ((a.x === b.x && b.x === point.x) || (a.y === b.y && b.y === point.y))) kept.pop();
    if (kept.at(-1)?.x !== point.x || kept.at(-1)?.y !== point.y) kept.push(point);
  }
  return kept;
}

const leaves = (port: Port, next?: Point): boolean =>
  !!next && Math.sign(next.x - port.x) === port.dx + 0 && Math.sign(next.y - port.y) === port.dy + 0;
const piecesOf = (points: Point[]): Box[] => points.slice(1).map((point, at) => between(points[at] ?? point, point));

function best(starts: Port[], ends: Port[], walls: Box[], drawn: Box[], effort: number): Point[] {
  let [least, chosen] = [Infinity, [] as Point[]];
  const consider = (start: Port, end: Port, way: Point[]): void => {
    if (effort < 0 && chosen.length) return;
    effort -= 150;
    const points = straighten([start, ...way, end]);
    if (!leaves(start, points[1]) || !leaves(end, points.at(-2))) return;
    const pieces = piecesOf(points);
    let cost = pieces.reduce(
      (sum, it) => sum + it.width + it.height + BEND + (it.width + it.height < 9 ? BEND * 2 : 0),
      0,
    );
    for (const piece of pieces) {
      if (cost >= least) return;
      effort -= walls.length + drawn.length;
      for (const wall of walls) if (meet(piece, wall, -1)) cost += BLOCKED;
      for (const other of drawn) if (meet(piece, other, 7)) cost += !piece.width === !other.width ? OVERLAP : CROSSING;
    }
    if (cost < least) [least, chosen] = [cost, points];
  };
  const distance = ([a, b]: [Port, Port]): number => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  const pairs = starts
    .flatMap((start) => ends.map((end): [Port, Port] => [start, end]))
    .sort((a, b) => distance(a) - distance(b));
  // Ways around the walls are tried only if no plain one is clear.
  for (const detours of [[], walls]) {
    for (const [start, end] of pairs) {
      if (distance([start, end]) >= least || (effort < 0 && chosen.length)) break;
      const [a, b] = [start, end].map(({ x, y, dx, dy }) => ({ x: x + dx * STUB, y: y + dy * STUB })) as [Point, Point];
      const near = detours.filter((it) => meet(it, between(a, b), STUB)).slice(0, 12);
      for (const x of [(a.x + b.x) / 2, a.x, b.x, ...near.flatMap((it) => [it.x - 9, right(it) + 9])])
        consider(start, end, [a, { x, y: a.y }, { x, y: b.y }, b]);
      for (const y of [(a.y + b.y) / 2, a.y, b.y, ...near.flatMap((it) => [it.y - 9, bottom(it) + 9])])
        consider(start, end, [a, { x: a.x, y }, { x: b.x, y }, b]);
    }
    if (least < OVERLAP + 3 * CROSSING) break;
  }
  return chosen;
}

/** A link, with its states by their numbers. */
interface Wire {
  label: Box;
  isLoop: boolean;
  source: number;
  targets: number[];
}
type Traced = Omit<Route, "link"> & { at: number };

/** They are traced again only when a box or an edge has changed. */
export function routesOf({ shapes, links }: Layout): Route[] {
  const numbers = new Map([...shapes.keys()].map((state, at) => [state, at]));
  const wires = links.map(({ label, isLoop, source, targets }) => ({
    label,
    isLoop,
    source: numbers.get(source) ?? 0,
    targets: targets.map((it) => numbers.get(it) ?? 0),
  }));
  return traced({ shapes: [...shapes.values()], links: wires }).map(({ at, ...route }) => ({
    ...route,
    link: links[at] as Link,
  }));
}

const traced = remembered(trace);

function trace({ shapes, links }: { shapes: Shape[]; links: Wire[] }): Traced[] {
  const [routes, drawn, markers] = [[] as Traced[], [] as Box[], [] as Box[]];
  const keep = (link: Wire, points: Point[], hasArrow: boolean): void => {
    routes.push({ at: links.indexOf(link), points, hasArrow });
    drawn.push(...piecesOf(points));
  };
  for (const { x, y, width, height, isInitial } of shapes) {
    if (isInitial) markers.push({ x: x - 24, y: y + 8, width: 24, height: 14 });
    // A line along an outline would be lost in it.
    for (const side of [x, x + width]) drawn.push({ x: side, y, width: 0, height });
    for (const side of [y, y + height]) drawn.push({ x, y: side, width, height: 0 });
  }
  for (const link of links.filter((it) => it.isLoop)) {
    const [x, far, top, end] = [
      right(shapes[link.source] ?? link.label),
      link.label.x + 24,
      link.label.y - 8,
      bottom(link.label) + 8,
    ];
    keep(
      link,
      [
        { x, y: top },
        { x: far, y: top },
        { x: far, y: end },
        { x, y: end },
      ],
      true,
    );
  }
  const half = (link: Wire, state: number, hasArrow: boolean): void => {
    const [shape, { label }] = [shapes[state], link];
    if (!shape) return;
    const reach = between(
      { x: Math.min(shape.x, label.x), y: Math.min(shape.y, label.y) },
      { x: Math.max(right(shape), right(label)), y: Math.max(bottom(shape), bottom(label)) },
    );
    const isNear = (box: Box): boolean => meet(box, reach, 80);
    const walls = shapes.map((it): Box => {
      if (covers(it, middle(label))) return { ...it, height: it.head };
      return it !== shape && covers(it, shape)
        ? { ...it, width: it.head > 30 ? Math.min(it.width, 220) : 110, height: it.head }
        : it;
    });
    // Where the two face each other, a straight line can join them.
    const facing = { x: (Math.max(shape.x, label.x) + Math.min(right(shape), right(label))) / 2, y: middle(label).y };
    const ports = [...portsOf(label, middle(label), [0, -24, 24]), ...portsOf(label, facing, [0])].filter(
      (it) => it.dy || it.y === facing.y,
    );
    const points = best(
      ports,
      [...statePorts(shape, label), ...(covers(shape, facing) ? [] : portsOf(shape, facing, [0]))],
      [...walls, ...markers, ...links.map((it) => (it === link ? label : grown(it.label, 6)))].filter(isNear),
      drawn.filter(isNear),
      EFFORT / (2 * links.length),
    );
    keep(link, hasArrow ? points : points.toReversed(), hasArrow);
  };
  const halves = links
    .filter((it) => !it.isLoop)
    .flatMap((link) => [link.source, ...link.targets].map((state, at) => ({ link, state, hasArrow: at > 0 })));
  const length = ({ link: { label }, state }: { link: Wire; state: number }): number => {
    const [box, { x, y }] = [shapes[state] ?? label, middle(label)];
    return (
      Math.abs(x - clamp(x, box.x, right(box))) +
      Math.abs(y - clamp(y, box.y, bottom(box))) +
      (covers(box, { x, y }) ? 60 : 0)
    );
  };
  for (const { link, state, hasArrow } of halves.sort((a, b) => length(a) - length(b))) half(link, state, hasArrow);
  return routes;
}
