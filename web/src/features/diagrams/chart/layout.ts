// Places a chart's states, and its transitions' labels, from the innermost outwards.
//
// A label lies in the innermost state that holds both ends. Dagre arranges each such space, until the author places a state in it.

import {
  bottom,
  LINE,
  meet,
  right,
  shifted,
  titleWidthOf,
  widthOf,
  type Box,
  type Point,
  type Size,
} from "../geometry";
import { ancestors, holds, type Tag } from "../xml/parse";
import {
  initialsOf,
  kindOf,
  labelOf,
  linesOf,
  nameOf,
  placeOf,
  statesIn,
  statesUnder,
  targetsOf,
  transitionsOf,
} from "./model";
import { arranged } from "./ranks";

export const TITLE = 30;
const [PAD, GAP, LOOP] = [30, 16, 24];
/** The most characters in a line of a label. */
const LABEL = 25;

export interface Shape extends Box {
  /** The height of its title and lines. */
  head: number;
  /** The corner of the space for its children. */
  inside: Point;
  isInitial: boolean;
}
export interface Link {
  transition: Tag;
  source: Tag;
  targets: Tag[];
  label: Box;
  isLoop: boolean;
}
export interface Layout extends Size {
  /** Parents come before their children. The root has one too. */
  shapes: Map<Tag, Shape>;
  links: Link[];
  /** Transitions that lead nowhere, which are rows of their states. */
  rows: Map<Tag, Box>;
}

/** A guard says the most, so it may take two lines. */
export const isLong = (line: string): boolean => line.startsWith("[") && line.length > LABEL;

function labelSize(transition: Tag): Size {
  const lines = labelOf(transition);
  const isRanked = transition.parent && transitionsOf(transition.parent).length > 1;
  return {
    width: widthOf(lines, LABEL) + (isRanked ? 36 : 18),
    height: (lines.length + lines.filter(isLong).length) * LINE + 6,
  };
}

/** The free place nearest to the one wanted. */
function nearestFree(box: Box, taken: Box[], gap: number): Box {
  const isFree = (it: Box): boolean => !taken.some((other) => meet(it, other, gap));
  if (isFree(box)) return box;
  const distance = (it: Box): number => Math.hypot(it.x - box.x, it.y - box.y);
  const near = taken.filter((it) => meet(it, box, 160));
  const xs = [box.x, ...near.flatMap((it) => [right(it) + gap, it.x - gap - box.width])];
  const ys = [box.y, ...near.flatMap((it) => [bottom(it) + gap, it.y - gap - box.height])];
  const places = xs.flatMap((x) => ys.map((y) => ({ ...box, x, y }))).sort((a, b) => distance(a) - distance(b));
  return places.find(isFree) ?? { ...box, y: Math.max(...taken.map(bottom)) + gap };
}

/** A label, between two of a space's states. An end that is missing is the state around them. */
interface Span {
  link: Link;
  from?: Tag;
  to?: Tag;
}

function byDagre(boxes: Map<Tag, Box>, spans: Span[]): void {
  const numbers = new Map<Tag | undefined, number>([...boxes.keys()].map((state, at) => [state, at]));
  const sizeOf = ({ width, height }: Size): Size => ({ width, height });
  const places = arranged({
    states: [...boxes.values()].map(sizeOf),
    labels: spans.map(({ link, from, to }) => ({
      ...sizeOf(link.label),
      from: numbers.get(from),
      to: numbers.get(to),
    })),
  });
  for (const [at, box] of [...boxes.values(), ...spans.map((it) => it.link.label)].entries())
    Object.assign(box, places[at]);
}

function byAuthor(boxes: Map<Tag, Box>, spans: Span[]): void {
  const taken: Box[] = [];
  const settle = (box: Box, at: Point, gap: number): void =>
    void taken.push(Object.assign(box, nearestFree({ ...box, ...at }, taken, gap)));
  const states = [...boxes].map(([state, box]) => ({ box, place: placeOf(state) }));
  const order = ({ place }: { place?: Point }): number => (place ? place.x + place.y : 1e7);
  for (const { box, place } of states.sort((a, b) => order(a) - order(b)))
    settle(box, place ?? { x: 0, y: Math.max(0, ...taken.map(bottom)) + 70 }, PAD);
  for (const span of spans) {
    const [a, b] = [span.from, span.to].map((end) => end && boxes.get(end));
    const twins = spans.filter(
      ({ from, to }) => (from === span.from && to === span.to) || (from === span.to && to === span.from),
    );
    const { x, y, isUpright } = gapBetween(a, b);
    // The labels between the same two states stand side by side, across the way from one to the other.
    const breadth = (all: Span[]): number =>
      all.reduce((sum, { link: { label } }) => sum + (isUpright ? label.width : label.height) + GAP, 0);
    const across = breadth(twins.slice(0, twins.indexOf(span))) - (breadth(twins) - GAP) / 2;
    const { label } = span.link;
    settle(
      label,
      {
        x: Math.round(x + (isUpright ? across : -label.width / 2)),
        y: Math.round(y + (isUpright ? -label.height / 2 : across)),
      },
      GAP - 2,
    );
  }
}

/** The middle of the room between two boxes, or a point above the only one. */
function gapBetween(a?: Box, b?: Box): Point & { isUpright: boolean } {
  const only = a ?? b;
  if (!a || !b) return { x: only ? only.x + only.width / 2 : 0, y: (only?.y ?? 0) - 50, isUpright: true };
  const [left, top] = [Math.min(right(a), right(b)), Math.min(bottom(a), bottom(b))];
  const [width, height] = [Math.max(a.x, b.x) - left, Math.max(a.y, b.y) - top];
  return { x: left + width / 2, y: top + height / 2, isUpright: height > width };
}

export function layOut(root: Tag): Layout {
  const states = statesUnder(root);
  const initials = new Set([root, ...states].flatMap(initialsOf));
  const [links, rows, shapes] = [[] as Link[], new Map<Tag, Box>(), new Map<Tag, Shape>()];
  const homes = new Map<Link, Tag>();
  for (const source of states)
    for (const transition of transitionsOf(source)) {
      const [targets, label] = [targetsOf(transition, states), { x: 0, y: 0, ...labelSize(transition) }];
      const link = { transition, source, targets, label, isLoop: targets.length === 1 && targets[0] === source };
      if (targets.length) links.push(link);
      else rows.set(transition, label);
      if (targets.length && !link.isLoop)
        homes.set(
          link,
          [source, ...ancestors(source)].find((it) => targets.every((target) => holds(it, target))) ?? root,
        );
    }
  const loopsOf = (state: Tag): Link[] => links.filter((it) => it.isLoop && it.source === state);
  const rowsOf = (state: Tag): Box[] => transitionsOf(state).flatMap((it) => rows.get(it) ?? []);

  /** Gives the room that a state takes with its loops, and places its contents from its own corner. */
  const measure = (state: Tag): Size => {
    const shape = { x: 0, y: 0, width: 0, height: 0, head: 0, inside: { x: 0, y: 0 }, isInitial: initials.has(state) };
    shapes.set(state, shape);
    const children = statesIn(state).sort((a, b) => Number(initials.has(b)) - Number(initials.has(a)));
    const boxes = new Map(children.map((child) => [child, { x: 0, y: 0, ...measure(child) }]));
    const lift = (end?: Tag): Tag | undefined => end && children.find((child) => holds(child, end));
    const spans = links
      .filter((it) => homes.get(it) === state)
      .map((link) => ({ link, from: lift(link.source), to: lift(link.targets[0]) }));
    for (const span of spans) if (span.from === span.to) span.to = undefined;
    if (children.length) (children.some(placeOf) ? byAuthor : byDagre)(boxes, spans);
    for (const [child, { x, y }] of boxes) Object.assign(shapes.get(child) ?? {}, { x, y });
    const contents = [...boxes.values(), ...spans.map((it) => it.link.label)];
    const lines = linesOf(state).map((it) => `${it.verb} ${it.text}`);
    shape.head = state === root ? 0 : TITLE + (lines.length && lines.length * LINE + 8);
    for (const row of rowsOf(state)) {
      Object.assign(row, { x: 6, y: shape.head + (shape.head === TITLE ? 4 : 0) });
      shape.head = bottom(row) + 5;
    }
    const [left, top] = [Math.min(0, ...contents.map((it) => it.x)), Math.min(0, ...contents.map((it) => it.y))];
    shape.inside = { x: PAD - left, y: shape.head + PAD - 10 - top };
    let loopsEnd = 2;
    for (const { label } of loopsOf(state)) loopsEnd = (label.y = loopsEnd + 16) + label.height + 10;
    const titleWidth = titleWidthOf(nameOf(state)) + (kindOf(state) === "state" ? 24 : 54);
    shape.width =
      2 *
      Math.ceil(
        Math.max(
          100,
          titleWidth,
          widthOf(lines) + 22,
          ...rowsOf(state).map((it) => it.width + 12),
          ...contents.map((it) => shape.inside.x + right(it) + PAD),
        ) / 2,
      );
    shape.height = Math.max(
      shape.head,
      36,
      loopsEnd + 8,
      ...contents.map((it) => shape.inside.y + bottom(it) + PAD - 10),
    );
    for (const { label } of loopsOf(state)) label.x = shape.width + LOOP;
    return { width: Math.max(shape.width, ...loopsOf(state).map((it) => right(it.label))), height: shape.height };
  };
  const size = measure(root);
  for (const [state, shape] of shapes) {
    Object.assign(shape, shifted(shape, (state.parent && shapes.get(state.parent)?.inside) ?? { x: 0, y: 0 }));
    shape.inside = { x: shape.x + shape.inside.x, y: shape.y + shape.inside.y };
    for (const box of [...rowsOf(state), ...loopsOf(state).map((it) => it.label)])
      Object.assign(box, shifted(box, shape));
  }
  for (const [link, home] of homes) link.label = shifted(link.label, shapes.get(home)?.inside ?? { x: 0, y: 0 });
  return { ...size, shapes, links, rows };
}
