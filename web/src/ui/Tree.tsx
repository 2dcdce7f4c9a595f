import { ChevronDown, ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { moveFocus } from "./Tabs";

/** An `id` is unique in the whole tree. `isOpen` is how it starts. */
export interface TreeNode {
  id: string;
  label: ReactNode;
  detail?: ReactNode;
  title?: string;
  isOpen?: boolean;
  children?: TreeNode[];
}

interface Props {
  label: string;
  nodes: TreeNode[];
  chosen?: string;
  onChoose?: (node: TreeNode) => void;
}

export function Tree({ label, nodes, chosen, onChoose }: Props): ReactNode {
  const [folds, setFolds] = useState(new Map<string, boolean>());
  const [focused, setFocused] = useState(chosen);
  const isOpen = (node: TreeNode): boolean | undefined =>
    node.children?.length ? (folds.get(node.id) ?? node.isOpen ?? false) : undefined;
  const flatten = (nodes: TreeNode[], level: number): { node: TreeNode; level: number }[] =>
    nodes.flatMap((node) => [{ node, level }, ...(isOpen(node) ? flatten(node.children ?? [], level + 1) : [])]);
  const rows = flatten(nodes, 1);
  const stop = (rows.find((row) => row.node.id === focused) ?? rows[0])?.node;
  const fold = (node: TreeNode, open: boolean): void => setFolds(new Map(folds).set(node.id, open));
  const pick = (node: TreeNode): void => {
    fold(node, !isOpen(node));
    onChoose?.(node);
  };
  return (
    <div
      role="tree"
      aria-label={label}
      className="tree"
      onKeyDown={(event) => moveFocus(event, "[role=treeitem]", "ArrowUp", "ArrowDown")}
    >
      {rows.map(({ node, level }) => (
        <div
          key={node.id}
          role="treeitem"
          aria-level={level}
          aria-expanded={isOpen(node)}
          aria-selected={node.id === chosen}
          title={node.title}
          tabIndex={node === stop ? 0 : -1}
          style={{ paddingLeft: level * 12 - 8 }}
          onFocus={() => setFocused(node.id)}
          onClick={() => pick(node)}
          onKeyDown={(event) => {
            if (event.key === "Enter" || event.key === " ") pick(node);
            else if (event.key === "ArrowLeft" || event.key === "ArrowRight") fold(node, event.key === "ArrowRight");
            else return;
            event.preventDefault();
          }}
        >
          <span className="twist">
            {isOpen(node) === undefined ? null : isOpen(node) ? <ChevronDown /> : <ChevronRight />}
          </span>
          <span className="clip">{node.label}</span>
          {node.detail && <span className="detail clip">{node.detail}</span>}
        </div>
      ))}
    </div>
  );
}
