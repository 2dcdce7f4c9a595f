// The edits of charts and trees: cases, and random runs on the built-in minds.

import dagre from "@dagrejs/dagre";
import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import * as chart from "./chart/edits";
import { layOut } from "./chart/layout";
import { canHold, idOf, initialsOf, placeOf, statesIn, statesUnder, transitionsOf, wordsOf } from "./chart/model";
import { routesOf } from "./chart/routes";
import { between, covers, meet } from "./geometry";
import { builtInMinds, randomFrom } from "../../../tests/minds";
import { Refusal } from "./refusal";
import * as tree from "./tree/edits";
import { BUILT_IN, kindOf, kindsFor, nodesUnder, treesOf } from "./tree/kinds";
import { layOut as layOutTree } from "./tree/layout";
import { after, Draft } from "./xml/draft";
import { holds, parseXml, valueOf } from "./xml/parse";

const kind = (name) => BUILT_IN.find((it) => it.name === name);
function edited(text, change) {
  const draft = new Draft(parseXml(text));
  change(draft, Object.fromEntries(draft.xml.tags.map((tag) => [idOf(tag) || tag.name, tag])));
  return draft.xml.text;
}

test("a renamed state is renamed wherever it is meant, and nowhere else", () => {
  const text = (
    id,
  ) => `<scxml initial="${id}"><state id="${id}"><invoke><content><scxml initial="a"><state id="a"/></scxml></content></invoke></state>
    <state id="ab"><transition event="a done.state.${id} done.invoke.ab" cond="In('${id}') || In('ab') || a" target="ab  ${id}"/></state></scxml>`;
  expect(edited(text("a"), (d) => chart.renameState(d, d.xml.tags[1], "on duty"))).toBe(text("on-duty"));
  for (const id of ["ab", "", "1", 'x"'])
    expect(() => edited(text("a"), (d) => chart.renameState(d, d.xml.tags[1], id))).toThrow(Refusal);
});

test("a name in any script follows its state into scripts and raised events", () => {
  const text = (id) =>
    `<scxml><state id="${id}"><onentry><script><![CDATA[x = In("${id}") && y < 1]]></script><raise event="done.state.${id}"/><send eventexpr="In('${id}') ? 'a' : 'b'"/></onentry></state></scxml>`;
  expect(edited(text("a"), (d, { a }) => chart.renameState(d, a, "पहरा"))).toBe(text("पहरा"));
});

test("a file in Groot2's manner offers what it declares, and keeps its way of writing", () => {
  const text = `<root BTCPP_format="4"><BehaviorTree ID="M"><Decorator ID="Gate"><Action ID="Open" name="開く"/></Decorator></BehaviorTree>
    <TreeNodesModel><Action ID="Open"><input_port name="door">Which &amp; why</input_port></Action><Action ID="Shut"/></TreeNodesModel></root>`;
  const xml = parseXml(text);
  const [kinds, [, , gate, open]] = [kindsFor(xml), xml.tags];
  expect(kinds.slice(0, 2)).toMatchObject([{ name: "Open", ports: [{ name: "door" }] }, { name: "Shut" }]);
  expect(kindOf(gate).most).toBe(1);
  expect(edited(text, (d) => tree.changeKind(d, d.xml.tags[3], kinds[1]))).toBe(text.replace('"Open"', '"Shut"'));
  expect(valueOf(tree.extract(new Draft(xml), open), "ID")).toBe("開く");
});

test("an edit that changes no size or edge is neither arranged nor routed again", () => {
  const drawn = (text) => routesOf(layOut(parseXml(text).tags[0]));
  const text = '<scxml><state id="a"><transition event="x" target="b"/></state><state id="b"/></scxml>';
  const [first, arranging] = [drawn(text), vi.spyOn(dagre, "layout")];
  const again = drawn(`<!-- c -->${text.replace('"x"', '"y"')}`);
  expect([arranging.mock.calls.length, valueOf(again[0].link.transition, "event")]).toEqual([0, "y"]);
  expect(again[0].points).toBe(first[0].points);
  expect(drawn(text.replace('"x"', '"a.much.longer.event"'))[0].points).not.toEqual(first[0].points);
  expect(arranging).toHaveBeenCalledOnce();
});

test("a state that goes takes the ways into it, and one that moves out is no longer initial", () => {
  const text =
    '<scxml><state id="p" initial="a"><state id="a"/><state id="b"><transition target="a"/><transition target="a b"/></state></state></scxml>';
  expect(edited(text, (d, { a }) => chart.removeState(d, a))).toBe(
    '<scxml><state id="p"><state id="b"><transition target="b"/></state></state></scxml>',
  );
  expect(edited(text, (d, { a, scxml }) => chart.reparent(d, a, scxml))).toMatch(
    /<state id="p"><state id="b">.*<state id="a"\/><\/scxml>/,
  );
});

test("places are in a namespace of their own, and can be cleared without trace", () => {
  const text =
    '<s:scxml xmlns:s="http://www.w3.org/2005/07/scxml" xmlns:layout="other"><s:state id="a" layout:at="x"/></s:scxml>';
  const placed = edited(text, (d, { a }) => chart.setPlaces(d, [[a, { x: 8, y: 16 }]]));
  expect(placeOf(parseXml(placed).tags[1])).toEqual({ x: 8, y: 16 });
  expect(edited(placed, chart.clearPlaces)).toBe(text);
  expect(edited(text, (d, { a }) => chart.addState(d, a, "final"))).toContain('<s:final id="Final1"/>');
});

test("a wrapper takes its node's score, and a subtree leaves the main tree named", () => {
  const text =
    '<root>\n <BehaviorTree ID="M">\n  <RandomChoice>\n   <a name="x" _weight="2"/>\n  </RandomChoice>\n </BehaviorTree>\n</root>';
  const wrapped = edited(text, (d, { a }) => tree.wrap(d, a, kind("Inverter")));
  expect(wrapped).toContain('\n   <Inverter _weight="2">\n    <a name="x"/>\n   </Inverter>\n');
  expect(edited(wrapped, (d, { Inverter }) => tree.unwrap(d, Inverter))).toBe(text);
  expect(() => edited(wrapped, (d, { a }) => tree.duplicate(d, a))).toThrow(Refusal);
  expect(edited(text, (d, { a }) => tree.extract(d, a))).toMatch(
    /execute="M"[^]*<SubTree ID="x" _autoremap="true" _weight="2"\/>[^]*<BehaviorTree ID="x">\n {2}<a name="x"\/>/,
  );
});

const engine = (file) =>
  fs.readFileSync(path.join(import.meta.dirname, "../../../../crates/minds/tree/src", file), "utf8");

test("the palette has the loader's nodes", () => {
  const source = engine("load/nodes.rs");
  const names = [...source.matchAll(/^ +\("(\w+)", [A-Z\d]/gm)].map((it) => it[1]);
  expect(BUILT_IN.map((it) => it.name).sort()).toEqual([...names, "Find", "TakeEvent", "WaitEvent"].sort());
});

test.each(builtInMinds("scxml"))("nothing in %s is drawn over anything else", (_, text) => {
  const layout = layOut(parseXml(text).tags[0]);
  const leaves = [...layout.shapes].filter(([state]) => !statesIn(state).length).map(([, box]) => box);
  const boxes = [...leaves, ...layout.links.map((it) => it.label)];
  for (const box of boxes) expect(boxes.filter((it) => meet(it, box))).toEqual([box]);
  for (const { points, hasArrow, link } of routesOf(layout)) {
    expect(covers(layout.shapes.get(hasArrow ? link.targets[0] : link.source), points.at(hasArrow ? -1 : 0))).toBe(
      true,
    );
    const pieces = points.slice(1).map((point, at) => between(points[at], point));
    expect(boxes.filter((box) => box !== link.label && pieces.some((it) => meet(it, box, -1)))).toEqual([]);
  }
});

test("a pair of transitions between placed states runs side by side", () => {
  for (const at of ["0 200", "300 0"]) {
    const state = (id, at, to) => `<state id="${id}" l:at="${at}"><transition event="go" target="${to}"/></state>`;
    const { tags } = parseXml(
      `<scxml xmlns:l="urn:mindwright:layout">${state("a", "0 0", "b")}${state("b", at, "a")}</scxml>`,
    );
    const routes = routesOf(layOut(tags[0]));
    expect(new Set(routes.flatMap((it) => it.points.map(({ x, y }) => `${x} ${y}`))).size).toBeGreaterThanOrEqual(8);
    expect(Math.max(...routes.map((it) => it.points.length))).toBeLessThanOrEqual(at === "0 200" ? 2 : 4);
  }
});

const TYPED = ['a < b && "c"', "it's ]]> -->", "&amp;", "x\n\ty", "😀 <!-- no -->"];
const commentsOf = ({ text, comments }) => comments.map((it) => text.slice(it.from, it.to).replace(/\s+/g, " "));
/** Each attribute as it is written, quotes and all. */
const written = (xml) => xml.tags.flatMap((tag) => tag.attributes.map((it) => xml.text.slice(it.from, it.to)));
const lacks = (old, now) => old.filter((it) => !now.includes(it) || (now.splice(now.indexOf(it), 1), false));

/** Each edit gives what it may change, and the attributes that it may drop. */
function chartEdit(d, pick) {
  const root = d.xml.tags[0];
  const [states, parents] = [statesUnder(root), [root, ...statesUnder(root)].filter(canHold)];
  const [state, parent] = [pick(states), pick(parents)];
  const way = pick(states.flatMap(transitionsOf));
  return pick([
    () => (chart.addState(d, parent, pick(["state", "parallel", "final", "history"])), [parent]),
    ...(state
      ? [
          () => (chart.connect(d, state, pick(states)), [state]),
          () => (chart.renameState(d, state, pick(["a", "b", "é.1"])), [root, /^(id|target|initial|event) ?=/]),
          () => (chart.reparent(d, state, parent), [root, /^(initial|layout:at) ?=/]),
          () => (chart.makeInitial(d, state), [state.parent, /^initial ?=/]),
          () => (chart.setPlaces(d, [[state, { x: pick([0, 50, 300]), y: pick([0, 90]) }]]), [root, /^layout:at=/]),
          () => (chart.removeState(d, state), [root, /./]),
        ]
      : []),
    ...(way
      ? [
          () => (chart.shift(d, way, transitionsOf(way.parent), pick([1, -1])), [way.parent]),
          () => (d.remove(way), [way.parent, /./]),
        ]
      : []),
  ])();
}

function treeEdit(d, pick) {
  const trees = treesOf(d.xml);
  const nodes = trees.flatMap(nodesUnder);
  const [node, other, root] = [pick(nodes), pick(nodes), d.xml.tags[0]];
  return pick([
    () => (tree.addAt(d, pick([...trees, ...nodes]), pick(BUILT_IN)), [root]),
    ...(node
      ? [
          () => (tree.wrap(d, node, kind("Timeout")), [node.parent]),
          () => (tree.move(d, node, pick([after(other), { parent: other }])), [root]),
          () => (tree.duplicate(d, node), [node.parent]),
          () => (tree.extract(d, node), [root]),
          () => (tree.unwrap(d, node), [node.parent, /./]),
          () => (d.remove(node), [node.parent, /./]),
        ]
      : []),
  ])();
}

/** Ways in which people and other editors write the same file. */
const MANNERS = [
  (text) => text,
  (text) =>
    text
      .replace(/^ +/gm, (indent) => "\t".repeat(indent.length / 2))
      .replace(/="([^"]*)"/g, (_, value) => ` = '${value.replaceAll("'", "&apos;")}'`),
  (text) => text.replace(/>\s+</g, "><"),
  (text) =>
    text.includes("<scxml")
      ? text.replace(/<(\/?)(?=[a-z])/g, "<$1sc:").replace("xmlns=", "xmlns:sc=")
      : text.replace(/<([a-z]+)( [^>]*)?\/>/g, '<Action ID="$1"$2></Action >'),
];

test.each([...builtInMinds("scxml"), ...builtInMinds("xml")])(
  "random edits of %s keep what they should",
  (name, first) => {
    const [isChart, pick] = [name.endsWith(".scxml"), randomFrom(first.length)];
    for (const manner of MANNERS) {
      let count = 0;
      const remarked = first.replace(/^( +)(<\w.*>)$/gm, (line, indent) =>
        pick([line, `${line} <!-- ${count++} -->`, `${indent}<!-- ${count++} -->\n${line}`]),
      );
      let xml = parseXml(manner(remarked));
      for (let step = 0; step < 15; step++) {
        const d = new Draft(xml);
        let [scope, mayGo] = [];
        try {
          if (step % 5) [scope, mayGo] = (isChart ? chartEdit : treeEdit)(d, pick);
          else {
            const typed = pick(TYPED);
            [scope, mayGo] = [pick(xml.tags), /^note=/];
            d.set(scope, "note", typed);
            expect(valueOf(d.now(scope), "note")).toBe(typed);
          }
        } catch (error) {
          if (error instanceof Refusal) continue;
          throw error;
        }
        const next = parseXml(d.xml.text);
        d.changes.iterChangedRanges((from, to) => expect(holds(scope, { from, to })).toBe(true));
        expect(lacks(commentsOf(xml), commentsOf(next))).toEqual([]);
        expect(lacks(written(xml), written(next)).filter((it) => !mayGo?.test(it))).toEqual([]);
        xml = next;
        const [root, states] = [xml.tags[0], statesUnder(xml.tags[0])];
        for (const way of states.flatMap(transitionsOf))
          expect(states.map(idOf)).toEqual(expect.arrayContaining(wordsOf(way, "target")));
        for (const state of [root, ...states])
          if (valueOf(state, "initial") && !state.name.endsWith("parallel")) expect(initialsOf(state)).toHaveLength(1);
      }
      const boxes = isChart
        ? routesOf(layOut(xml.tags[0])).flatMap((it) => it.points)
        : [...layOutTree(treesOf(xml)[0], () => false).boxes.values()];
      expect(boxes.filter((it) => !Number.isFinite(it.x + it.y))).toEqual([]);
      if (!isChart) for (const box of boxes) expect(boxes.filter((it) => meet(it, box))).toEqual([box]);
    }
  },
  60_000,
);
