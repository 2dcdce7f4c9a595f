// The edits of a behaviour tree.

import { Refusal } from "../refusal";
import { after, type Draft, type Spot } from "../xml/draft";
import { ancestors, holds, valueOf, type Tag } from "../xml/parse";
import { isTree, kindName, kindOf, nodesUnder, treesOf, type Kind } from "./kinds";

const hasRoom = (node: Tag): boolean => node.children.length < kindOf(node).most;
/** Whether a node, or a new one, can be put there. */
export const fits = ({ parent }: Spot, node?: Tag): boolean =>
  !(node && holds(node, parent)) && (hasRoom(parent) || node?.parent === parent);

function check(spot: Spot, node?: Tag): void {
  if (node && holds(node, spot.parent)) throw new Refusal("A node cannot go inside itself");
  if (!fits(spot, node))
    throw new Refusal(
      `${kindOf(spot.parent).name} has no room for another child. Wrap a child in a Sequence to make some.`,
    );
}

export function insert(draft: Draft, spot: Spot, kind: Kind): Tag {
  check(spot);
  return draft.insert(spot, { name: kind.element, attributes: kind.attributes });
}

/** A score belongs to whichever node is its chooser's child. */
function passScore(draft: Draft, from: Tag, to: Tag): void {
  for (const name of ["_utility", "_weight"].filter((it) => valueOf(from, it)))
    draft.setAll([
      [from, name, undefined],
      [to, name, valueOf(from, name)],
    ]);
}

export function wrap(draft: Draft, node: Tag, kind: Kind): Tag {
  const wrapper = draft.insert(after(node), { name: kind.element, attributes: kind.attributes });
  passScore(draft, node, wrapper);
  draft.move(node, { parent: wrapper });
  return draft.now(wrapper);
}

/** Puts its children in its place. */
export function unwrap(draft: Draft, node: Tag): Tag | undefined {
  const [parent, first] = [node.parent, node.children[0]];
  if (!parent || !first) return node;
  if (parent.children.length - 1 + node.children.length > kindOf(parent).most)
    throw new Refusal(`${kindOf(parent).name} has no room for all its children`);
  if (node.children.length === 1) passScore(draft, node, first);
  const [moved] = node.children.map((child) => draft.move(child, { parent, before: node }));
  draft.remove(node);
  return moved && draft.now(moved);
}

/** What a click on the palette does: a decorator wraps the node, and the rest go in it or as soon after it as there is room. */
export function addAt(draft: Draft, node: Tag, kind: Kind): Tag {
  const top = isTree(node) ? (node.children[0] ?? node) : node;
  if (kind.most === 1 && !isTree(top)) return wrap(draft, top, kind);
  const spot = [{ parent: top }, ...[top, ...ancestors(top)].filter((it) => it.parent?.parent).map(after)].find((it) =>
    fits(it),
  );
  if (spot) return insert(draft, spot, kind);
  if (kind.most) return wrap(draft, top, kind);
  const sequence = wrap(draft, top, { ...kind, element: "Sequence", attributes: {} });
  return insert(draft, { parent: sequence }, kind);
}

export function move(draft: Draft, node: Tag, spot: Spot): Tag {
  check(spot, node);
  return draft.move(node, spot);
}

export type Way = "up" | "down" | "out" | "in";

/** Where one step takes a node, if it can go there. */
export function step(node: Tag, way: Way): Spot | undefined {
  const { parent } = node;
  if (!parent || isTree(node)) return undefined;
  const at = parent.children.indexOf(node);
  const [last, next] = [parent.children[at - 1], parent.children[at + 1]];
  const spots = {
    up: [last && { parent, before: last }],
    down: [next && after(next)],
    out: [isTree(parent) ? undefined : after(parent)],
    in: [last && { parent: last }, next && { parent: next, before: next.children[0] }],
  };
  return spots[way].find((spot) => spot && fits(spot, node));
}

export function duplicate(draft: Draft, node: Tag): Tag {
  check(after(node));
  return draft.copy(node, after(node));
}

/** Ports that the new kind does not have go. */
export function changeKind(draft: Draft, node: Tag, kind: Kind, old = kindOf(node)): void {
  const dropped = old.ports.filter((port) => !kind.ports.some((it) => it.name === port.name));
  draft.setAll(dropped.map((port) => [node, port.name, undefined]));
  if (kindName(node) === node.name) draft.rename(node, kind.element);
  else draft.set(node, "ID", kind.name);
  for (const [name, value] of Object.entries(kind.attributes)) if (!valueOf(node, name)) draft.set(node, name, value);
}

export const mainId = (root: Tag): string =>
  valueOf(root, "main_tree_to_execute") || valueOf(treesOf(root.xml)[0], "ID");

/** The tree that was the only one stays the main one. */
export function addTree(draft: Draft, root: Tag, stem = "Tree"): Tag {
  const trees = treesOf(root.xml);
  let id = stem;
  for (let count = 2; trees.some((it) => valueOf(it, "ID") === id); count++) id = stem + count;
  if (trees[0] && !mainId(root)) draft.set(trees[0], "ID", "Main");
  if (trees.length) draft.set(root, "main_tree_to_execute", mainId(draft.now(root)));
  const last = trees.at(-1);
  return draft.insert(last ? after(last) : { parent: root }, { name: "BehaviorTree", attributes: { ID: id } });
}

/** Moves a node to a tree of its own, which shares the blackboard, and calls that in its place. */
export function extract(draft: Draft, node: Tag): Tag {
  const tree = addTree(
    draft,
    node.xml.tags[0] ?? node,
    valueOf(node, "name").replace(/[^\p{L}\p{M}\p{N}_]+/gu, "_") || "Tree",
  );
  const call = draft.insert(after(node), {
    name: "SubTree",
    attributes: { ID: valueOf(tree, "ID"), _autoremap: "true" },
  });
  passScore(draft, node, call);
  draft.move(node, { parent: tree });
  return draft.now(call);
}

export function renameTree(draft: Draft, tree: Tag, typed: string): void {
  const [old, id, root] = [valueOf(tree, "ID"), typed.trim(), tree.parent ?? tree];
  if (id === old) return;
  if (!id) throw new Refusal("A tree needs a name");
  if (treesOf(tree.xml).some((it) => valueOf(it, "ID") === id))
    throw new Refusal(`There is a tree called ${id} already`);
  const uses = nodesUnder(root).filter((it) => it.name === "SubTree" && valueOf(it, "ID") === old);
  draft.setAll([tree, ...uses].map((it) => [it, "ID", id]));
  if (old && valueOf(root, "main_tree_to_execute") === old) draft.set(root, "main_tree_to_execute", id);
}

export function removeTree(draft: Draft, tree: Tag): void {
  const [root, other] = [tree.parent ?? tree, treesOf(tree.xml).find((it) => it !== tree)];
  if (!other) throw new Refusal("A file needs a tree");
  if (valueOf(root, "main_tree_to_execute") === valueOf(tree, "ID"))
    draft.set(root, "main_tree_to_execute", valueOf(other, "ID"));
  draft.remove(tree);
}
