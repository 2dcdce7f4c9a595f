import { useReactFlow } from "@xyflow/react";
import { Bell, Square, WandSparkles, Zap } from "lucide-react";
import { useMemo, useState, type PointerEvent, type ReactNode } from "react";
import { category } from "../../../app/theme";
import { Button, type Shortcut } from "../../../ui";
import { covers, middle, type Point } from "../geometry";
import { Canvas } from "../parts/Canvas";
import { useDrag } from "../parts/drag";
import { tagAt, type Editor } from "../parts/editing";
import { useStatus } from "../parts/live";
import { Palette, type Item } from "../parts/Palette";
import { Inspector } from "../parts/Inspector";
import { commonShortcuts } from "../parts/keys";
import { Workbench } from "../parts/Workbench";
import { Refusal } from "../refusal";
import type { Draft } from "../xml/draft";
import { ancestors, holds, type Tag } from "../xml/parse";
import { Drawing, ICONS, type Preview } from "./Drawing";
import {
  add,
  addInside,
  addState,
  clearPlaces,
  connect,
  makeInitial,
  removeState,
  reparent,
  setEvent,
  setPlaces,
  shift,
} from "./edits";
import { ChartFields, StateFields, TransitionFields } from "./Fields";
import { layOut } from "./layout";
import { canHold, isState, kindOf, placeAttribute, statesIn, transitionsOf } from "./model";
import { routesOf } from "./routes";
import { callOf } from "./suggestions";

export default function ChartView({ file }: { file: string }): ReactNode {
  return <Workbench file={file} rootName="scxml" diagram={Chart} />;
}

const STATES = {
  state: "A state, which may hold others",
  parallel: "Regions that are all active together",
  final: "Ends its parent, or the chart",
  history: "Leads back to where its parent was",
};
const GRID = 8;

function Chart({ editor }: { editor: Editor }): ReactNode {
  const { file, xml, root, role, edit, select } = editor;
  const layout = useMemo(() => layOut(root), [root]);
  const routes = useMemo(() => routesOf(layout), [layout]);
  const [[preview, setPreview], [tidied, setTidied], drag, flow] = [
    useState<Preview>({}),
    useState(0),
    useDrag(),
    useReactFlow(),
  ];
  const { shapes, links, rows } = layout;
  const boxes = useMemo(
    () => new Map([...shapes, ...rows, ...links.map((it) => [it.transition, it.label] as const)]),
    [shapes, rows, links],
  );
  const partOf = (tag?: Tag): Tag => (tag && [tag, ...ancestors(tag)].find((it) => boxes.has(it))) ?? root;
  const [selected, statusOf] = [partOf(editor.selected), useStatus(file, (at) => partOf(tagAt(xml, at)))];
  const isTransition = kindOf(selected) === "transition";

  const partAt = (point: Point, test: (tag: Tag) => boolean): Tag =>
    [...boxes].findLast(([tag, box]) => test(tag) && covers(box, point))?.[0] ?? root;
  /** Puts a state's corner at a point. Its siblings stay where they are seen to be. */
  const put = (draft: Draft, parent: Tag, state: Tag, corner: Point, was?: Tag): Tag => {
    const inside = shapes.get(parent)?.inside ?? corner;
    const within = ({ x, y }: Point): Point => ({ x: x - inside.x, y: y - inside.y });
    const siblings = statesIn(parent)
      .filter((it) => it !== was)
      .map((it): [Tag, Point] => [it, within(shapes.get(it) ?? inside)]);
    // It lines up with a sibling whose middle is nearly its own.
    const [own, { x, y }] = [(was && shapes.get(was)?.width) ?? 100, within(corner)];
    const lined = siblings
      .map(([it, at]) => at.x + ((shapes.get(it)?.width ?? 0) - own) / 2)
      .find((it) => Math.abs(it - x) < GRID);
    const at = { x: lined ?? x, y: siblings.find(([, it]) => Math.abs(it.y - y) < GRID)?.[1].y ?? y };
    if (siblings.length) setPlaces(draft, [...siblings, [state, at]]);
    const view = flow.getViewport();
    if (parent === root && siblings.length)
      void flow.setViewport({
        ...view,
        x: view.x + Math.min(0, at.x) * view.zoom,
        y: view.y + Math.min(0, at.y) * view.zoom,
      });
    return state;
  };
  const dropState = (draft: Draft, kind: string, point: Point): Tag => {
    const parent = partAt(point, canHold);
    return put(draft, parent, addState(draft, parent, kind), { x: point.x - 50, y: point.y - 18 });
  };
  const onMove = (press: PointerEvent, state: Tag): void => {
    const parentAt = (point: Point): Tag => partAt(point, (it) => canHold(it) && !holds(state, it));
    const { x = 0, y = 0 } = shapes.get(state) ?? {};
    drag(press, {
      onMove: (point, start) =>
        setPreview(
          point ? { over: parentAt(point), moving: { state, by: { x: point.x - start.x, y: point.y - start.y } } } : {},
        ),
      onDrop: (point, start) =>
        edit((draft) =>
          put(
            draft,
            parentAt(point),
            reparent(draft, state, parentAt(point)),
            { x: x + point.x - start.x, y: y + point.y - start.y },
            state,
          ),
        ),
    });
  };
  const onJoin = (press: PointerEvent, source: Tag): void => {
    /** The empty space around the source is no target: a new state goes there. */
    const targetAt = (point: Point): Tag | undefined => {
      const state = partAt(point, isState);
      const shape = shapes.get(state);
      return state === root || (ancestors(source).includes(state) && shape && point.y > shape.y + shape.head)
        ? undefined
        : state;
    };
    drag(press, {
      onMove: (point, start) => setPreview(point ? { over: targetAt(point), wire: [start, point] } : {}),
      onDrop: (point) => edit((draft) => connect(draft, source, targetAt(point) ?? dropState(draft, "state", point))),
    });
  };

  const item = (own: Omit<Item, "add" | "onMove" | "onDrop">, give: (draft: Draft, tag: Tag) => Tag): Item => {
    const to = (tag: Tag): void =>
      edit((draft) => {
        if (tag === root || kindOf(tag) === "history")
          throw new Refusal(`Select a state or a transition first, or drag ${own.name} onto one`);
        return give(draft, tag);
      });
    return {
      ...own,
      add: () => to(selected),
      onMove: (point) => setPreview({ over: point && partAt(point, () => true) }),
      onDrop: (point) => to(partAt(point, () => true)),
    };
  };
  const home = [selected, ...ancestors(selected)].find((it) => canHold(it) && statesIn(it).length) ?? root;
  const items: Item[] = [
    ...Object.entries(STATES).map(([kind, about]): Item => ({
      name: kind.charAt(0).toUpperCase() + kind.slice(1),
      group: "States",
      about,
      icon: ICONS[kind] ?? Square,
      colour: "var(--muted)",
      add: () => edit((draft) => addState(draft, home, kind)),
      onMove: (point) => setPreview({ over: point && partAt(point, canHold) }),
      onDrop: (point) => edit((draft) => dropState(draft, kind, point)),
    })),
    ...(role?.actions ?? []).map((action) =>
      item(
        { name: action.name, group: "Actions", about: action.about, icon: Zap, colour: category(0) },
        (draft, tag) => {
          if (kindOf(tag) === "final") addInside(draft, tag, "onentry", callOf(action, "send", role));
          else add(draft, tag, callOf(action, isState(tag) ? "invoke" : "send", role));
          return tag;
        },
      ),
    ),
    ...[
      { name: "done.invoke", about: "The state's action has ended" },
      { name: "error.invoke", about: "The state's action has failed" },
      ...(role?.percepts.filter((it) => it.count === "event") ?? []),
    ].map(({ name, about }) =>
      item({ name, group: "Events", about, icon: Bell, colour: category(1) }, (draft, tag) =>
        setEvent(draft, isState(tag) ? connect(draft, tag) : tag, name),
      ),
    ),
  ];

  const remove = (): void =>
    edit((draft) => {
      if (isTransition) draft.remove(selected);
      else if (selected !== root) removeState(draft, selected);
      return selected.parent;
    });
  const arrows = Object.entries({ Up: [0, -1], Down: [0, 1], Left: [-1, 0], Right: [1, 0] } as const);
  const look = (dx: number, dy: number): void => {
    const spot = (tag: Tag): Point => middle({ x: 0, y: 0, width: 0, ...boxes.get(tag), height: 0 });
    const cost = (tag: Tag): number => {
      const [x, y] = [spot(tag).x - spot(selected).x, spot(tag).y - spot(selected).y];
      return tag !== root && x * dx + y * dy > 0 ? x * dx + y * dy + 2 * Math.abs(x * dy + y * dx) : Infinity;
    };
    const next = [...boxes.keys()].filter((it) => cost(it) < Infinity).sort((a, b) => cost(a) - cost(b))[0];
    if (next) select(next);
  };
  const nudge = (dx: number, dy: number): void => {
    const [{ parent }, shape] = [selected, shapes.get(selected)];
    if (parent && shape)
      edit((draft) =>
        put(draft, parent, selected, { x: shape.x + dx * 2 * GRID, y: shape.y + dy * 2 * GRID }, selected),
      );
    else if (parent && dy) edit((draft) => shift(draft, selected, transitionsOf(parent), dy > 0 ? 1 : -1));
  };
  const shortcuts: Shortcut[] = [
    ...commonShortcuts(editor, selected, remove),
    {
      keys: "I",
      label: "Start in this state",
      run: () => isState(selected) && edit((draft) => makeInitial(draft, selected)),
    },
    ...arrows.map(([way, [dx, dy]]) => ({
      keys: `Arrow${way}`,
      label: `Select ${way.toLowerCase()}wards`,
      run: () => look(dx, dy),
    })),
    ...arrows.map(([way, [dx, dy]]) => ({
      keys: `Alt+Arrow${way}`,
      label: `Move a state ${way.toLowerCase()}${dy ? ", or a transition's priority" : ""}`,
      run: () => nudge(dx, dy),
    })),
  ];
  const tidy = (): void => {
    edit(clearPlaces);
    setTidied(tidied + 1);
  };
  const Fields = selected === root ? ChartFields : isTransition ? TransitionFields : StateFields;
  return (
    <>
      <Palette items={items} />
      <Canvas
        label="Statechart"
        size={layout}
        fitOn={tidied}
        focus={selected === root ? undefined : boxes.get(selected)}
        shortcuts={shortcuts}
        onClear={() => select()}
        tools={
          <Button
            tone="quiet"
            icon={WandSparkles}
            title="Forget the places that you set"
            disabled={!placeAttribute(xml)}
            onClick={tidy}
          >
            Arrange
          </Button>
        }
      >
        <Drawing {...{ layout, routes, selected, preview, statusOf, select, onMove, onJoin }} />
      </Canvas>
      <Inspector
        editor={editor}
        tag={selected}
        title={selected === root ? "Chart" : kindOf(selected)}
        status={statusOf(selected)}
        canAsk={selected !== root}
        onRemove={selected === root ? undefined : remove}
      >
        <Fields editor={editor} tag={selected} />
      </Inspector>
    </>
  );
}
