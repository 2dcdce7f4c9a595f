// The inspector's fields for a tree and for a node.

import {
  ArrowDown,
  ArrowUp,
  Copy,
  CornerUpLeft,
  ExternalLink,
  IndentIncrease,
  Scissors,
  Star,
  Ungroup,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Role } from "../../../api/types";
import { Button, IconButton } from "../../../ui";
import type { Editor } from "../parts/editing";
import { AttributeField, ChoiceField, Picker, Section, TextField } from "../parts/fields";
import { xmlName } from "../xml/draft";
import { valueOf, type Tag } from "../xml/parse";
import { changeKind, duplicate, extract, mainId, move, renameTree, step, unwrap, wrap, type Way } from "./edits";
import { BUILT_IN, CONDITIONS, kindName, kindOf, testsOf, treesOf, type Kind, type Port } from "./kinds";

export const WAYS = [
  ["up", "Up", "Move up", ArrowUp],
  ["down", "Down", "Move down", ArrowDown],
  ["out", "Left", "Move out of its parent", CornerUpLeft],
  ["in", "Right", "Move into its neighbour", IndentIncrease],
] as const;

export function takeStep({ edit }: Editor, node: Tag, way: Way): void {
  const spot = step(node, way);
  if (spot) edit((draft) => move(draft, node, spot));
}

export const calledBy = (node: Tag): Tag | undefined =>
  node.name === "SubTree" ? treesOf(node.xml).find((it) => valueOf(it, "ID") === valueOf(node, "ID")) : undefined;

export function TreeFields({ editor: { root, edit }, tag }: { editor: Editor; tag: Tag }): ReactNode {
  const id = valueOf(tag, "ID");
  return (
    <>
      <TextField label="Name" value={id} onCommit={(typed) => edit((draft) => renameTree(draft, tag, typed))} />
      {id !== mainId(root) && (
        <Button icon={Star} onClick={() => edit((draft) => draft.set(root, "main_tree_to_execute", id))}>
          Make it the main tree
        </Button>
      )}
      <p className="muted">
        Drag from the palette to where a node should go, or select a node and click. A decorator wraps the node.
      </p>
    </>
  );
}

/** A node's ports, with what the world and the file's entries offer for each. */
function portsOf(node: Tag, kind: Kind, role?: Role): Port[] {
  const percepts = role?.percepts ?? [];
  const isQuery = kind.ports.some((it) => it.name === "where") && kind.group === "Leaves";
  const fields = (isQuery && percepts.find((it) => it.name === valueOf(node, "kind"))?.attributes) || [];
  const numbers = fields.filter((it) => it.type === "number").map((it) => it.name.replaceAll("-", "_"));
  const tests = percepts.flatMap((it) => (it.count === "one" ? testsOf(it.attributes, `${it.name}.`) : []));
  const entries = node.xml.tags.flatMap((tag) =>
    tag.attributes.flatMap(({ name, value }) => {
      const found = name === "into" ? percepts.find((it) => it.name === valueOf(tag, "kind")) : undefined;
      return /^\{[^{}=]+\}$/.test(value)
        ? [value, ...(found?.attributes.map((it) => `${value.slice(0, -1)}.${it.name.replaceAll("-", "_")}}`) ?? [])]
        : [];
    }),
  );
  const offered: Record<string, string[]> = {
    kind: percepts.filter((it) => (it.count === "event") !== (kind.name === "Find")).map((it) => it.name),
    where: testsOf(fields),
    lowest: numbers,
    highest: numbers,
    if: tests,
    code: kind.name === "Script" ? [] : tests,
  };
  const isOwn = kind.group !== "Actions";
  const score = { UtilitySelector: ["_utility"], RandomChoice: ["_weight"] }[kindName(node.parent ?? node)] ?? [];
  const ports: Port[] = [
    ...kind.ports.map((port) => ({
      ...port,
      choices: (isOwn && offered[port.name]) || [...(port.choices ?? []), ...entries],
    })),
    ...score.map((name) => ({ name })),
    ...fields.map(({ name }) => ({ name, hint: "An entry, as {key}, to keep it in" })),
    ...CONDITIONS.map((port, at) => ({ ...port, choices: at < 4 ? tests : [] })),
    ...node.attributes
      .filter((it) => !["name", "ID"].includes(it.name))
      .map(({ name }) => ({ name, choices: entries })),
  ];
  return ports.filter((port, at) => ports.findIndex((it) => it.name === port.name) === at);
}

export function NodeFields({ editor, tag, kinds }: { editor: Editor; tag: Tag; kinds: Kind[] }): ReactNode {
  const [{ role, xml, edit, select }, kind, called] = [editor, kindOf(tag, kinds), calledBy(tag)];
  const ports = portsOf(tag, kind, role);
  const isCondition = (port: Port): boolean => CONDITIONS.some((it) => it.name === port.name);
  const field = (port: Port): ReactNode => <AttributeField key={port.name} editor={editor} tag={tag} {...port} />;
  const others = kinds.filter(
    (it) =>
      it.group === kind.group && (it.element === it.name || it.element === tag.name) && it.most >= tag.children.length,
  );
  const wrappers = (group: string): string[] => BUILT_IN.filter((it) => it.group === group).map((it) => it.name);
  const withKind =
    (among: Kind[], change: (kind: Kind) => void) =>
    (name: string): void =>
      among
        .filter((it) => it.name === name)
        .slice(0, 1)
        .forEach(change);
  const addPort = (typed: string): void =>
    edit((draft) => {
      const name = xmlName(typed);
      if (!valueOf(tag, name)) draft.set(tag, name, "{=}");
    });
  return (
    <>
      <div className="row dg-tools">
        {WAYS.map(([way, , label, icon]) => (
          <IconButton
            key={way}
            icon={icon}
            label={label}
            disabled={!step(tag, way)}
            onClick={() => takeStep(editor, tag, way)}
          />
        ))}
        <IconButton icon={Copy} label="Duplicate" onClick={() => edit((draft) => duplicate(draft, tag))} />
        <IconButton
          icon={Ungroup}
          label="Put its children in its place"
          disabled={!tag.children.length}
          onClick={() => edit((draft) => unwrap(draft, tag))}
        />
        <IconButton icon={Scissors} label="Make it a subtree" onClick={() => edit((draft) => extract(draft, tag))} />
      </div>
      {kind.about && <p className="muted">{kind.about}</p>}
      {tag.name === "SubTree" ? (
        <AttributeField
          editor={editor}
          tag={tag}
          name="ID"
          label="Tree"
          choices={treesOf(xml).map((it) => valueOf(it, "ID"))}
        />
      ) : (
        <ChoiceField
          label="Node"
          value={kind.name}
          choices={others.map((it) => it.name)}
          onPick={withKind(others, (next) => edit((draft) => changeKind(draft, tag, next, kind)))}
        />
      )}
      {called && (
        <Button icon={ExternalLink} onClick={() => select(called)}>
          Open that tree
        </Button>
      )}
      {!ports.some((it) => it.name === "name") && <AttributeField editor={editor} tag={tag} name="name" label="Name" />}
      {ports.filter((it) => !isCondition(it)).map(field)}
      {(kind.group === "Subtrees" || (kind.group === "Actions" && role?.isOpen !== false)) && (
        <TextField label="Port" hint="The name of a new one" value="" onCommit={addPort} />
      )}
      <details open={CONDITIONS.some((it) => valueOf(tag, it.name))}>
        <summary>Pre- and post-conditions</summary>
        <div className="dg-section">{ports.filter(isCondition).map(field)}</div>
      </details>
      <Section
        title="Wrap"
        tools={
          <Picker
            label="Wrap in"
            text="Choose"
            choices={{ Decorators: wrappers("Decorators"), Composites: wrappers("Composites") }}
            onPick={withKind(BUILT_IN, (wrapper) => edit((draft) => wrap(draft, tag, wrapper)))}
          />
        }
      />
    </>
  );
}
