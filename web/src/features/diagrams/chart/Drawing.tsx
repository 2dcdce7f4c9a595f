import { CircleDot, Columns2, History, Square, type LucideIcon } from "lucide-react";
import type { PointerEvent, ReactNode } from "react";
import { pathOf, shifted, type Box, type Point } from "../geometry";
import { Lines, styleOf } from "../parts/Canvas";
import { marksOf, type Status } from "../parts/live";
import { focusFields } from "../parts/keys";
import { holds, valueOf, type Tag } from "../xml/parse";
import { isLong, type Layout } from "./layout";
import { kindOf, labelOf, linesOf, nameOf, statesIn, transitionsOf } from "./model";
import type { Route } from "./routes";

export const ICONS: Record<string, LucideIcon> = {
  state: Square,
  parallel: Columns2,
  final: CircleDot,
  history: History,
};

/** What a drag under way shows. */
export interface Preview {
  over?: Tag;
  moving?: { state: Tag; by: Point };
  wire?: Point[];
}

interface Props {
  layout: Layout;
  routes: Route[];
  selected: Tag;
  preview: Preview;
  statusOf: (tag: Tag) => Status;
  select: (tag: Tag) => void;
  onMove: (press: PointerEvent, state: Tag) => void;
  onJoin: (press: PointerEvent, state: Tag) => void;
}

function arrowOf(points: Point[]): string {
  const [from, tip] = points.slice(-2);
  if (!from || !tip) return "";
  const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
  return `M${tip.x} ${tip.y}${[-0.42, 0.42].map((turn) => `L${tip.x - 9 * Math.cos(angle + turn)} ${tip.y - 9 * Math.sin(angle + turn)}`).join("")}z`;
}

export function Drawing({ layout, routes, selected, preview, statusOf, select, onMove, onJoin }: Props): ReactNode {
  const { over, moving, wire } = preview;
  const isMoving = (tag: Tag): boolean => !!moving && holds(moving.state, tag);
  const labels = new Map<Tag, Box>([
    ...layout.rows,
    ...layout.links.map((it): [Tag, Box] => [it.transition, it.label]),
  ]);
  const common = (tag: Tag): object => ({
    type: "button",
    "aria-current": tag === selected,
    title:
      statusOf(tag)
        .problems.map((it) => it.message)
        .join("\n") || undefined,
    onFocus: () => select(tag),
    onClick: () => select(tag),
    onDoubleClick: focusFields,
  });
  const transition = (tag: Tag, at: number, row: Tag[]): ReactNode => {
    const [box, lines, target] = [labels.get(tag), labelOf(tag), valueOf(tag, "target")];
    if (!box || isMoving(tag)) return null;
    return (
      <button
        key={at}
        className="dg-part dg-label nopan"
        style={styleOf(box)}
        data-over={tag === over}
        {...common(tag)}
        {...marksOf(statusOf(tag))}
        aria-label={`${nameOf(tag.parent ?? tag)} ${target ? `to ${target}` : "stays"}: ${lines.join(" ")}`}
      >
        {row.length > 1 && <b>{at + 1}</b>}
        <span className="grow">
          {lines.map((line, at) => (
            <span
              key={at}
              className={`${isLong(line) ? "dg-long" : "clip"} ${/^[[/]/.test(line) ? "" : "dg-event"}`}
              title={line}
            >
              {line}
            </span>
          ))}
        </span>
      </button>
    );
  };
  return (
    <>
      {[...layout.shapes].slice(1).map(([state, shape], at) => {
        const [kind, lines] = [kindOf(state), linesOf(state)];
        const Icon = ICONS[kind] ?? Square;
        return (
          <div key={at} className="dg-layer">
            <div
              className="dg-part dg-state"
              style={styleOf(moving && isMoving(state) ? shifted(shape, moving.by) : shape)}
              data-kind={kind}
              data-holds={statesIn(state).length > 0}
              data-region={state.parent && kindOf(state.parent) === "parallel"}
              data-initial={shape.isInitial}
              data-over={state === over}
              data-moving={isMoving(state)}
              data-selected={state === selected}
              {...marksOf(statusOf(state))}
            >
              <button
                className="dg-head nopan"
                style={{ height: statesIn(state).length ? shape.head : "100%" }}
                aria-label={`State ${nameOf(state)}`}
                {...common(state)}
                onPointerDown={(press) => onMove(press, state)}
              >
                <span className="dg-title">
                  {kind !== "state" && <Icon />}
                  <span className="clip">
                    {nameOf(state)}
                    {kind === "history" && valueOf(state, "type") === "deep" && "*"}
                  </span>
                </span>
                <Lines lines={lines} />
              </button>
              {kind !== "final" && (
                <span
                  className="dg-dot nopan"
                  title="Drag to draw a transition"
                  onPointerDown={(press) => onJoin(press, state)}
                />
              )}
            </div>
            {transitionsOf(state).map(transition)}
          </div>
        );
      })}
      <svg className="dg-wires" aria-hidden data-moving={!!moving}>
        {routes.map(({ link, points, hasArrow }, at) => (
          <g
            key={at}
            data-selected={[link.transition, link.source].includes(selected)}
            {...marksOf(statusOf(link.transition))}
          >
            <path d={pathOf(points)} />
            {hasArrow && <path className="dg-arrow" d={arrowOf(points)} />}
            <path
              className="dg-grip nopan"
              d={pathOf(points)}
              onPointerDown={() => select(link.transition)}
              onClick={(event) => event.stopPropagation()}
            />
          </g>
        ))}
        {wire && (
          <g data-selected>
            <path d={pathOf(wire)} strokeDasharray="5 4" />
            <path className="dg-arrow" d={arrowOf(wire)} />
          </g>
        )}
      </svg>
    </>
  );
}
