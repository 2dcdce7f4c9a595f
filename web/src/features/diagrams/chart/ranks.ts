// Arranges one space of a chart with Dagre. That is slow, so it is done again only when a size or an edge has changed.

import dagre from "@dagrejs/dagre";
import { bottom, right, type Box, type Point, type Size } from "../geometry";
import { remembered } from "./remembered";

export interface Graph {
  /** The initial one is first. */
  states: Size[];
  /** Each between two states, by their numbers. An end that is missing is the state around them. */
  labels: (Size & { from?: number; to?: number })[];
}

/** The states' boxes, and then the labels'. */
function inRanks({ states, labels }: Graph, rankdir: "TB" | "LR"): Box[] {
  const graph = new dagre.graphlib.Graph({ multigraph: true }).setGraph({
    rankdir,
    nodesep: 36,
    ranksep: rankdir === "TB" ? 44 : 60,
    edgesep: 16,
  });
  // Dagre breaks loops from the first node on, which puts the initial state at the top.
  for (const [at, size] of states.entries()) graph.setNode(`s${at}`, { ...size });
  const edges = labels.map(({ from, to, width, height }, at) => {
    const [v, w] = [from, to].map((end) => (end === undefined ? `label${at}` : `s${end}`)) as [string, string];
    const isBetween = from !== undefined && to !== undefined;
    if (!isBetween) graph.setNode(`label${at}`, { width, height });
    if (v !== w) graph.setEdge(v, w, isBetween ? { width, height, labelpos: "c" } : {}, `${at}`);
    return { v, w, name: `${at}`, width, height };
  });
  dagre.layout(graph);
  const centred = ({ width, height }: Size, { x, y }: Point): Box => ({
    x: x - width / 2,
    y: y - height / 2,
    width,
    height,
  });
  const all = [
    ...states.map((size, at) => centred(size, graph.node(`s${at}`))),
    ...edges.map((edge, at) => centred(edge, graph.node(`label${at}`) ?? graph.edge(edge))),
  ];
  const [left, top] = [Math.min(...all.map((it) => it.x)), Math.min(...all.map((it) => it.y))];
  return all.map((box) => ({ ...box, x: Math.round(box.x - left), y: Math.round(box.y - top) }));
}

/** The height of a view that would show them all. */
const viewOf = (all: Box[]): number => Math.max(...all.map((it) => Math.max(right(it) / 1.25, bottom(it))));

/** From the top down, unless a few states make that long and from the left is more compact. */
export const arranged = remembered((graph: Graph): Box[] => {
  const down = inRanks(graph, "TB");
  const across = viewOf(down) > 640 && graph.states.length <= 16 ? inRanks(graph, "LR") : down;
  return viewOf(across) > viewOf(down) ? down : across;
});
