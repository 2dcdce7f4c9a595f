import { Network, Plus } from "lucide-react";
import { useEffect, useMemo, useState, type ReactNode } from "react";
import { onEdit } from "../../../documents/store";
import { Button, Empty, Tabs, type Shortcut } from "../../../ui";
import type { Point } from "../geometry";
import { Canvas } from "../parts/Canvas";
import { tagAt, type Editor } from "../parts/editing";
import { Inspector } from "../parts/Inspector";
import { commonShortcuts } from "../parts/keys";
import { marksOf, useStatus, type Status } from "../parts/live";
import { Palette, type Item } from "../parts/Palette";
import { Workbench } from "../parts/Workbench";
import { ancestors, valueOf, type Tag } from "../xml/parse";
import { Drawing, lookOf } from "./Drawing";
import { addAt, addTree, duplicate, insert, mainId, removeTree, unwrap, wrap } from "./edits";
import { NodeFields, takeStep, TreeFields, WAYS } from "./Fields";
import { isTree, kindsFor, treesOf } from "./kinds";
import { landingAt, layOut, titleOf, type Landing } from "./layout";

export default function TreeView({ file }: { file: string }): ReactNode {
  return <Workbench file={file} rootName="root" isLenient diagram={Trees} />;
}

function Trees({ editor }: { editor: Editor }): ReactNode {
  const [trees, [last, setLast]] = [treesOf(editor.xml), useState<number>()];
  const chosen = editor.selected && [editor.selected, ...ancestors(editor.selected)].find(isTree);
  if (chosen && trees.indexOf(chosen) !== last) setLast(trees.indexOf(chosen));
  const tree = chosen ?? trees[last ?? -1] ?? trees.find((it) => valueOf(it, "ID") === mainId(editor.root)) ?? trees[0];
  if (tree) return <Tree editor={editor} tree={tree} selected={(chosen && editor.selected) ?? tree} />;
  return (
    <Empty icon={Network} title="This file has no tree">
      <Button icon={Plus} onClick={() => editor.edit((draft) => addTree(draft, editor.root, "Main"))}>
        New tree
      </Button>
    </Empty>
  );
}

/** The offsets of the folded nodes, which move with the text. */
function useFolds(file: string): [number[], (folds: number[]) => void] {
  const [folds, setFolds] = useState<number[]>([]);
  useEffect(
    () =>
      onEdit(
        (edit) => edit.file === file && setFolds((all) => all.map((at) => edit.transaction.changes.mapPos(at, 1))),
      ),
    [file],
  );
  return [folds, setFolds];
}

function Tree({ editor, tree, selected }: { editor: Editor; tree: Tag; selected: Tag }): ReactNode {
  const { file, xml, root, role, edit, select } = editor;
  const [[folds, setFolds], [landing, setLanding]] = [useFolds(file), useState<Landing>()];
  // What holds the selection is open.
  const closed = folds.filter((at) => !ancestors(selected).some((it) => it.from === at)).join();
  const layout = useMemo(() => layOut(tree, (node) => closed.split(",").includes(`${node.from}`)), [tree, closed]);
  const [kinds, trees, { boxes }] = [useMemo(() => kindsFor(xml, role), [xml, role]), treesOf(xml), layout];
  const isFolded = (node: Tag): boolean => node.children.some((it) => !boxes.has(it));
  const statusOf: (tag: Tag) => Status = useStatus(file, (at) => {
    const tag = tagAt(xml, at);
    return tag && [tag, ...ancestors(tag)].find((it) => boxes.has(it) || isTree(it));
  });
  const fold = (node: Tag): void => {
    select(node);
    setFolds(isFolded(node) ? folds.filter((at) => at !== node.from) : [...folds, node.from]);
  };
  const items = kinds
    .filter((it) => it.group !== "Subtrees" || it.name !== valueOf(tree, "ID"))
    .map((kind): Item => {
      const at = (point: Point): Landing | undefined =>
        landingAt(layout, point, kind.most > 0, undefined, kind.most === 1);
      return {
        name: kind.name,
        group: kind.group,
        about: kind.about,
        ...lookOf(kind),
        add: () => edit((draft) => addAt(draft, selected, kind)),
        onMove: (point) => setLanding(point && at(point)),
        onDrop: (point) => {
          const { spot, wraps } = at(point) ?? {};
          edit((draft) => (wraps ? wrap(draft, wraps, kind) : spot && insert(draft, spot, kind)));
        },
      };
    });
  const remove = (): void =>
    edit((draft) => {
      const siblings = selected.parent?.children ?? [];
      if (selected === tree) return removeTree(draft, tree);
      draft.remove(selected);
      return siblings[siblings.indexOf(selected) + 1] ?? siblings.at(-2) ?? selected.parent;
    });
  const order = [...boxes.keys()];
  const neighbours = {
    Up: order[order.indexOf(selected) - 1],
    Down: order[order.indexOf(selected) + 1],
    Left: selected === tree ? tree : selected.parent,
    Right: selected.children[0],
  };
  const onNode = (run: () => void) => (): void => (selected === tree ? undefined : run());
  const shortcuts: Shortcut[] = [
    ...commonShortcuts(editor, selected, remove),
    {
      keys: "Shift+Delete",
      label: "Delete it, and keep its children",
      run: onNode(() => edit((draft) => unwrap(draft, selected))),
    },
    { keys: "Mod+D", label: "Duplicate", run: onNode(() => edit((draft) => duplicate(draft, selected))) },
    { keys: "Space", label: "Fold or unfold", run: onNode(() => fold(selected)) },
    ...Object.entries(neighbours).map(([way, next]) => ({
      keys: `Arrow${way}`,
      label: `Select ${{ Up: "the node before", Down: "the next node", Left: "its parent" }[way] ?? "its first child"}`,
      run: () => select(next ?? selected),
    })),
    ...WAYS.map(([way, arrow, label]) => ({
      keys: `Alt+Arrow${arrow}`,
      label,
      run: () => takeStep(editor, selected, way),
    })),
  ];
  const tabs = trees.map((it, at) => ({
    id: `${at}`,
    label: (
      <span className="dg-tab" {...marksOf(it === tree ? { problems: [] } : statusOf(it))}>
        {titleOf(it)}
      </span>
    ),
  }));
  const tools = (
    <>
      <Tabs
        label="Trees"
        look="segmented"
        tabs={tabs}
        chosen={`${trees.indexOf(tree)}`}
        onChoose={(at) => select(trees[Number(at)])}
      />
      <Button tone="quiet" icon={Plus} aria-label="New tree" onClick={() => edit((draft) => addTree(draft, root))}>
        Tree
      </Button>
    </>
  );
  return (
    <>
      <Palette items={items} />
      <Canvas
        label="Behaviour tree"
        size={layout}
        fitOn={trees.indexOf(tree)}
        focus={editor.selected && boxes.get(selected)}
        shortcuts={shortcuts}
        tools={tools}
        onClear={() => select()}
      >
        <Drawing {...{ editor, tree, selected, layout, kinds, landing, setLanding, statusOf, isFolded, fold }} />
      </Canvas>
      <Inspector
        editor={editor}
        tag={selected}
        title={selected === tree ? "Tree" : "Node"}
        status={statusOf(selected)}
        canAsk={selected !== tree}
        onRemove={remove}
      >
        {selected === tree ? (
          <TreeFields editor={editor} tag={tree} />
        ) : (
          <NodeFields editor={editor} tag={selected} kinds={kinds} />
        )}
      </Inspector>
    </>
  );
}
