// Lays a tree out from left to right, so that priority reads from the top down.

import {
  bottom,
  covers,
  LINE,
  middle,
  right,
  titleWidthOf,
  widthOf,
  type Box,
  type Point,
  type Size,
} from "../geometry";
import { after, type Spot } from "../xml/draft";
import { valueOf, type Tag } from "../xml/parse";
import { fits } from "./edits";
import { isTree, kindName } from "./kinds";

const [ACROSS, DOWN, TITLE] = [40, 10, 28];

export const titleOf = (node: Tag): string =>
  isTree(node) ? valueOf(node, "ID") || "Tree" : valueOf(node, "name") || kindName(node);

/** Its kind, if its title is a name, and its ports. */
export function linesOf(node: Tag): { verb: string; text: string }[] {
  const ports = node.attributes.filter((it) => !["ID", "name", "_description"].includes(it.name));
  return [
    ...(valueOf(node, "name") ? [{ verb: kindName(node), text: "" }] : []),
    ...ports.map((it) => ({ verb: it.name, text: it.value })),
  ];
}

export interface Layout extends Size {
  boxes: Map<Tag, Box>;
}

export function layOut(tree: Tag, isFolded: (node: Tag) => boolean): Layout {
  const boxes = new Map<Tag, Box>();
  /** Gives the boxes of a node and all that it holds, from `top` down. */
  const place = (node: Tag, x: number, top: number): Box[] => {
    const lines = linesOf(node).map((it) => `${it.verb} ${it.text}`);
    const width = Math.ceil(Math.max(titleWidthOf(titleOf(node)) + 46, widthOf(lines) + 22));
    const box = { x, y: top, width, height: TITLE + (lines.length && lines.length * LINE + 4) };
    boxes.set(node, box);
    const [below, children] = [[] as Box[], [] as Box[]];
    let next = top;
    for (const child of isFolded(node) ? [] : node.children) {
      const branch = place(child, right(box) + ACROSS, next);
      next = Math.max(...branch.map(bottom)) + (branch.length > 1 ? DOWN * 1.8 : DOWN);
      below.push(...branch);
      children.push(...branch.slice(0, 1));
    }
    const [first = box, last = box] = [children[0], children.at(-1)];
    const y = (middle(first).y + middle(last).y - box.height) / 2;
    box.y = Math.max(top, y);
    for (const it of below) it.y += box.y - y;
    return [box, ...below];
  };
  // The tree's own box stands above its first node, which saves a column.
  const own = { x: 0, y: 0, width: titleWidthOf(titleOf(tree)) + 46, height: TITLE };
  boxes.set(tree, own);
  let next = 0;
  for (const child of tree.children) next = Math.max(...place(child, 0, next).map(bottom)) + DOWN;
  const top = tree.children[0] && boxes.get(tree.children[0]);
  if (top) {
    own.y = top.y - TITLE - 20;
    own.width = Math.min(own.width, top.width + ACROSS / 3);
    const lift = Math.min(0, own.y);
    for (const box of boxes.values()) box.y -= lift;
  }
  const all = [...boxes.values()];
  return { boxes, width: Math.max(...all.map(right)) + 12, height: Math.max(...all.map(bottom)) };
}

/** Where a drop would go, and the box that shows it. */
export interface Landing {
  mark: Box;
  spot?: Spot;
  wraps?: Tag;
}

/** The middle of a node means inside it, or around it for what `canWrap`. Near its top or bottom means beside it,
 * unless it `mustWrap`, as a decorator does. */
export function landingAt(
  { boxes }: Layout,
  point: Point,
  canWrap: boolean,
  dragged?: Tag,
  mustWrap = false,
): Landing | undefined {
  const distance = (box: Box): number =>
    Math.hypot(
      Math.max(box.x - point.x, 0, point.x - right(box)),
      2 * Math.max(box.y - point.y, 0, point.y - bottom(box)),
    );
  const [node, box] = [...boxes].sort(([, a], [, b]) => distance(a) - distance(b))[0] ?? [];
  if (!node?.parent || !box || node === dragged || distance(box) > 140) return undefined;
  const share = (point.y - box.y) / box.height;
  const line = (y: number): Box => ({ x: box.x, y: y - 1, width: box.width, height: 2 });
  const beside: Landing[] = isTree(node)
    ? []
    : [
        share < 0.5
          ? { mark: line(box.y - DOWN / 2), spot: { parent: node.parent, before: node } }
          : { mark: line(bottom(box) + DOWN / 2), spot: after(node) },
      ];
  const inside: Landing = { mark: box, spot: { parent: node } };
  const around: Landing[] = canWrap && !isTree(node) && covers(box, point) ? [{ mark: box, wraps: node }] : [];
  if (mustWrap && around[0]) return around[0];
  const choices: Landing[] =
    share > 0.25 && share < 0.75 ? [inside, ...around, ...beside] : [...beside, inside, ...around];
  return choices.find(({ spot }) => !spot || fits(spot, dragged));
}
