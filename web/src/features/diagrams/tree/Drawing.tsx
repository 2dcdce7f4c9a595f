import {
  ArrowRight,
  Check,
  ChevronsRight,
  CircleHelp,
  Diamond,
  Dices,
  Equal,
  Eye,
  Flag,
  Gauge,
  Leaf,
  Network,
  Split,
  X,
  Zap,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { category } from "../../../app/theme";
import { bottom, middle, pathOf, right, type Box, type Point } from "../geometry";
import { Lines, styleOf } from "../parts/Canvas";
import { useDrag } from "../parts/drag";
import type { Editor } from "../parts/editing";
import { focusFields } from "../parts/keys";
import { marksOf, type Status } from "../parts/live";
import { tinted } from "../parts/Palette";
import { valueOf, type Tag } from "../xml/parse";
import { move } from "./edits";
import { calledBy } from "./Fields";
import { kindName, kindOf, nodesUnder, type Group, type Kind } from "./kinds";
import { landingAt, linesOf, titleOf, type Landing, type Layout } from "./layout";

const OUTCOMES: Record<string, [LucideIcon, string]> = {
  succeeded: [Check, "Succeeded"],
  failed: [X, "Failed"],
  skipped: [ChevronsRight, "Was skipped"],
};

/** None is green, which marks what runs. */
const LOOKS: Record<Group, [LucideIcon, string]> = {
  Actions: [Zap, category(0)],
  Conditions: [Eye, category(3)],
  Composites: [Split, "var(--muted)"],
  Decorators: [Diamond, category(7)],
  Leaves: [Leaf, category(6)],
  Subtrees: [Network, "var(--accent)"],
};
const COMPOSITES: [RegExp, LucideIcon][] = [
  [/Sequence/, ArrowRight],
  [/Fallback/, CircleHelp],
  [/Parallel/, Equal],
  [/Utility/, Gauge],
  [/Random/, Dices],
];

export function lookOf({ group, element }: Kind): { icon: LucideIcon; colour: string } {
  const [icon, colour] =
    LOOKS[group === "Leaves" && /Find|Event|Condition|Updated/.test(element) ? "Conditions" : group];
  return { icon: (group === "Composites" && COMPOSITES.find(([name]) => name.test(element))?.[1]) || icon, colour };
}

function wireOf(parent: Box, child: Box, isTop: boolean): string {
  if (isTop)
    return pathOf([
      { x: child.x + 16, y: bottom(parent) },
      { x: child.x + 16, y: child.y },
    ]);
  const [from, to, x] = [{ x: right(parent), y: middle(parent).y }, { x: child.x, y: middle(child).y }, child.x - 15];
  return pathOf([from, { x, y: from.y }, { x, y: to.y }, to]);
}

interface Props {
  editor: Editor;
  tree: Tag;
  selected: Tag;
  layout: Layout;
  kinds: Kind[];
  landing?: Landing;
  setLanding: (landing?: Landing) => void;
  statusOf: (node: Tag) => Status;
  isFolded: (node: Tag) => boolean;
  fold: (node: Tag) => void;
}

export function Drawing(props: Props): ReactNode {
  const { editor, tree, selected, layout, kinds, landing, setLanding, statusOf, isFolded, fold } = props;
  const [{ edit, select }, { boxes }, drag] = [editor, layout, useDrag()];
  const isRunning = (node: Tag): boolean => statusOf(node).activity === "active";
  return (
    <>
      <svg className="dg-wires" aria-hidden>
        {[...boxes]
          .toSorted(([a], [b]) => +isRunning(a) - +isRunning(b))
          .map(([node, box], at) => {
            const parent = node.parent && boxes.get(node.parent);
            return (
              parent && (
                <g key={at} data-activity={isRunning(node) ? "active" : undefined}>
                  <path d={wireOf(parent, box, node.parent === tree)} />
                </g>
              )
            );
          })}
      </svg>
      {[...boxes].map(([node, box], at) => {
        const [{ icon, colour }, status] = [lookOf(kindOf(node, kinds)), statusOf(node)];
        const [Icon, spotAt] = [
          node === tree ? Flag : icon,
          (point: Point): Landing | undefined => landingAt(layout, point, false, node),
        ];
        const [Outcome, said] = OUTCOMES[status.activity ?? ""] ?? [];
        const onDrop = (point: Point): void => {
          const spot = spotAt(point)?.spot;
          if (spot) edit((draft) => move(draft, node, spot));
        };
        return (
          <div
            key={at}
            className="dg-part dg-node"
            style={{ ...styleOf(box), ...tinted(colour) }}
            data-top={node === tree}
            data-selected={node === selected && !!editor.selected}
            {...marksOf(status)}
          >
            <button
              type="button"
              className="dg-head nopan"
              aria-current={node === selected}
              tabIndex={node === selected ? 0 : -1}
              aria-label={node === tree ? `Tree ${titleOf(node)}` : `${kindName(node)} ${valueOf(node, "name")}`.trim()}
              title={status.problems.map((it) => it.message).join("\n") || undefined}
              onFocus={() => select(node)}
              onClick={() => select(node)}
              onDoubleClick={() => (calledBy(node) ? select(calledBy(node)) : focusFields())}
              onPointerDown={(press) =>
                node !== tree &&
                drag(press, { ghost: titleOf(node), onMove: (point) => setLanding(point && spotAt(point)), onDrop })
              }
            >
              <span className="dg-title">
                <Icon />
                <span className="clip">{titleOf(node)}</span>
              </span>
              {node !== tree && <Lines lines={linesOf(node)} />}
            </button>
            {Outcome && (
              <span className="dg-outcome" role="img" aria-label={said}>
                <Outcome />
              </span>
            )}
            {node !== tree && node.children.length > 0 && (
              <button
                type="button"
                className="dg-fold nopan"
                tabIndex={-1}
                aria-label={`Fold ${titleOf(node)}`}
                aria-pressed={isFolded(node)}
                onClick={() => fold(node)}
              >
                {isFolded(node) ? nodesUnder(node).length : "−"}
              </button>
            )}
          </div>
        );
      })}
      {landing && <div className="dg-landing" style={styleOf(landing.mark)} />}
    </>
  );
}
