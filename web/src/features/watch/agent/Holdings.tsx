// What the picked agent perceives and holds at the cursor.

import { Brain, EyeOff } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Empty, SearchField, Tree, type TreeNode } from "../../../ui";
import { counted, matching } from "../../../ui/words";
import { proposeFork } from "../ask/ForkDialog";
import { askWhyNotOf, runOf, useWatch } from "../game/state";
import type { Item } from "../game/types";

const MOST_OBJECTS = 200;
/** A list no longer than this starts unfolded. */
const SHORT = 12;

interface Node extends TreeNode {
  choose?: () => void;
}

function Searchable({
  label,
  hint,
  nodesFor,
}: {
  label: string;
  hint: string;
  nodesFor: (search: string) => Node[];
}): ReactNode {
  const [search, setSearch] = useState("");
  const nodes = nodesFor(search);
  return (
    <>
      <div className="toolbar watch-filters">
        <SearchField
          label={`Search ${label.toLowerCase()}`}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </div>
      <div className="scroll watch-values">
        {nodes.length ? (
          <Tree key={search} label={label} nodes={nodes} onChoose={(node: Node) => node.choose?.()} />
        ) : (
          <p className="watch-aside">Nothing matches.</p>
        )}
        <p className="watch-aside">{hint}</p>
      </div>
    </>
  );
}

const rest = (id: string, many: number): Node[] =>
  many > 0 ? [{ id: `${id} rest`, label: <span className="muted">and {counted(many, "other")}</span> }] : [];

export function Percepts(): ReactNode {
  const [inspected, canFork] = [
    useWatch((state) => state.inspected),
    useWatch((state) => runOf(state)?.status.can_fork),
  ];
  const focus = inspected?.focus;
  if (!focus?.percepts.length)
    return (
      inspected && (
        <Empty icon={EyeOff} title="It perceives no object now">
          Events, sights and sounds are in the trace.
        </Empty>
      )
    );
  const nodesFor = (search: string): Node[] => {
    const matches = matching(search);
    const summed = focus.percepts.map((percept) => ({
      percept,
      summary: percept.attributes.map((it) => `${it.name} ${it.value}`).join(", "),
    }));
    const found = summed.filter(({ percept, summary }) => matches(`${percept.name} ${summary}`));
    const nodes = found.slice(0, MOST_OBJECTS).map(({ percept, summary }, at) => ({
      id: String(percept.object),
      label: <strong>{percept.name}</strong>,
      title: summary,
      isOpen: found.length <= SHORT || at === 0,
      children: percept.attributes.map(({ name, value }) => ({
        id: `${percept.object} ${name}`,
        label: name,
        detail: value,
        title: `${name}: ${value}`,
        choose: canFork ? () => proposeFork({ object: percept.object, attribute: name }) : undefined,
      })),
    }));
    return [...nodes, ...rest("", Math.max(0, found.length - MOST_OBJECTS) + focus.percepts_left_out)];
  };
  return (
    <Searchable
      label="Percepts"
      hint={canFork ? "Click a value to ask what if it were another." : ""}
      nodesFor={nodesFor}
    />
  );
}

function nodesOf(items: Item[], layer: string, path: string, matches?: (text: string) => boolean): Node[] {
  const seen = new Map<string, number>();
  return items.flatMap(({ label, value, part, children }) => {
    seen.set(label, (seen.get(label) ?? 0) + 1);
    const [id, isFound] = [`${path}\n${label}\n${seen.get(label)}`, !matches || matches(`${label} ${value}`)];
    const below = nodesOf(children, layer, id, isFound ? undefined : matches);
    if (!isFound && !below.length) return [];
    const isOpen =
      !isFound || (part === null && !path.includes("\n") && items.length <= SHORT && children.length <= SHORT);
    const shown = part === null ? label : <span className="watch-link">{label}</span>;
    return {
      id,
      label: shown,
      detail: value,
      title: `${label} ${value}`,
      children: below,
      isOpen,
      choose: part === null ? undefined : () => askWhyNotOf({ layer, id: part }),
    };
  });
}

export function Memory(): ReactNode {
  const inspected = useWatch((state) => state.inspected);
  const stores = inspected?.focus?.stores;
  if (!stores?.length) return inspected && <Empty icon={Brain} title="It holds nothing to show" />;
  const nodesFor = (search: string): Node[] =>
    stores.flatMap(({ layer, name, items, left_out }, at) => {
      const id = JSON.stringify([
        layer,
        name,
        stores.slice(0, at).filter((it) => it.layer === layer && it.name === name).length,
      ]);
      const children = nodesOf(items, layer, id, search ? matching(search) : undefined);
      if (search && !children.length) return [];
      const label = <strong>{[layer, name].filter(Boolean).join(" › ")}</strong>;
      return {
        id,
        label,
        detail: String(items.length + left_out || "empty"),
        isOpen: !!search || items.length <= 2 * SHORT,
        children: [...children, ...rest(id, left_out)],
      };
    });
  const canAsk = stores.some((store) => store.items.some((item) => item.part !== null));
  return <Searchable label="Memory" hint={canAsk ? "Click a coloured name to ask why not." : ""} nodesFor={nodesFor} />;
}
