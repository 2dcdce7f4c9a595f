// The picked agent's lanes under a ruler. Bars are on a canvas, and the cursor moves over it without a redraw.

import { Maximize2, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useRef, useState, type ReactNode } from "react";
import { useTheme } from "../../../app/theme";
import type { Point } from "../../../scene";
import { listen, zoomOf, type Gestures } from "../../../scene/gestures";
import { IconButton, useShortcuts } from "../../../ui";
import { useBreakpoints } from "../game/breakpoints";
import { askWhy, roleOf, seek, useWatch } from "../game/state";
import { seconds } from "../game/words";
import { folded } from "./groups";
import { LaneNames } from "./LaneNames";
import { pieceAt, ticksOf, type Lane, type Piece } from "./lanes";
import { useMarkers } from "./markers";
import { paintLanes, TICK_GAP } from "./paintLanes";
import { scrubbing } from "./Transport";
import { useLanes } from "./useLanes";
import { EDGE, moveView, showWhole, useView, zoomAtCursor } from "./view";

/** How near to a mark a click must be, in pixels. */
const REACH = 5;

export function Timeline(): ReactNode {
  const [agent, key] = [useWatch((state) => state.agent), useWatch((state) => state.key)];
  useShortcuts("Timeline", [
    { keys: "=", label: "Zoom in", run: () => zoomAtCursor(2) },
    { keys: "-", label: "Zoom out", run: () => zoomAtCursor(0.5) },
    { keys: "0", label: "Show the whole game", run: showWhole },
    { keys: "Mod+Wheel", label: "Zoom about the pointer" },
  ]);
  return <Lanes key={`${key} ${agent}`} agent={agent} />;
}

function Lanes({ agent }: { agent?: number }): ReactNode {
  const [view, { lanes: all, period, isStale }, markers, isDark] = [
    useView(),
    useLanes(agent),
    useMarkers(),
    useTheme((it) => it.isDark),
  ];
  const [asked, role, points] = [
    useWatch(({ question }) => (question && "event" in question ? question.event : undefined)),
    useWatch((state) => roleOf(state)),
    useBreakpoints((it) => it.points),
  ];
  const [canvas, ruler] = [useRef<HTMLCanvasElement>(null), useRef<HTMLDivElement>(null)];
  const [size, setSize] = useState({ width: 0, height: 0, room: Infinity });
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const lanes = useMemo(() => folded(all, size.room, chosen), [all, size.room, chosen]);
  const [hovered, setHovered] = useState<{ piece: Piece; at: Point }>();
  const { width } = size;
  const under = ({ x, y }: Point): Piece | undefined =>
    pieceAt(lanes, view.from + (x / width) * view.span, y, (REACH / width) * view.span);
  const gestures = useEffectEvent((): Gestures => ({
    move: (from, to, factor) => moveView(from.x / width, to.x / width, factor),
    tap(at) {
      const piece = under(at);
      if (piece) askWhy(piece.id);
      else seek({ time: Math.round((view.from + (at.x / width) * view.span) / 1000) * 1000 });
    },
    hover(at) {
      const [piece, box] = [at && under(at), canvas.current?.getBoundingClientRect()];
      setHovered(at && piece && box && { piece, at: { x: box.left + at.x, y: box.top + at.y } });
    },
    wheel({ x }, event) {
      const sideways = event.shiftKey
        ? event.deltaX || event.deltaY
        : Math.abs(event.deltaX) > Math.abs(event.deltaY)
          ? event.deltaX
          : 0;
      if (!sideways && !event.ctrlKey && !event.metaKey && event.currentTarget === canvas.current) return;
      event.preventDefault();
      moveView(x / width, (x - sideways) / width, sideways ? 1 : zoomOf(event));
    },
  }));
  useEffect(() => {
    const own = canvas.current;
    if (!own || !ruler.current) return;
    const [top, whole] = [ruler.current, ruler.current.parentElement ?? own];
    const observer = new ResizeObserver(() =>
      setSize({ width: own.clientWidth, height: own.clientHeight, room: whole.clientHeight - top.offsetHeight }),
    );
    const none = (): void => undefined;
    const stops = [
      listen(own, () => gestures()),
      listen(ruler.current, () => ({ tap: none, move: none, wheel: gestures().wheel })),
      () => observer.disconnect(),
    ];
    observer.observe(own);
    observer.observe(whole);
    return () => stops.forEach((stop) => stop());
  }, [canvas, ruler]);
  useEffect(() => {
    const own = points.filter((point) => "role" in point && point.role === role);
    const breaks = (lane: Lane, { part, lane: name }: Piece): boolean =>
      own.some((it) =>
        "part" in it
          ? it.part.id === part && it.part.layer === lane.layer
          : "action" in it && lane.rank === 0 && [name, "*"].includes(it.action),
      );
    if (canvas.current)
      paintLanes(canvas.current, { view, lanes, dense: period?.is_coarse ? period : undefined, asked, breaks });
  }, [canvas, view, lanes, period, asked, role, points, size, isDark]);
  const left = (time: number): string => `${(100 * (time - view.from)) / view.span}%`;
  return (
    <section className="scroll watch-timeline" aria-label="Lanes" aria-busy={isStale}>
      <div className="watch-corner">
        <IconButton icon={ZoomOut} label="Zoom the timeline out" onClick={() => zoomAtCursor(0.5)} />
        <IconButton icon={ZoomIn} label="Zoom the timeline in" onClick={() => zoomAtCursor(2)} />
        <IconButton icon={Maximize2} label="Show the whole game" onClick={showWhole} />
      </div>
      <div
        ref={ruler}
        className="watch-ruler"
        {...scrubbing((share) =>
          seek({
            time:
              Math.round(
                (view.from + Math.max(0, Math.min(share, EDGE - 0.005)) * view.span) / (view.span > 1e6 ? 1000 : 1),
              ) * (view.span > 1e6 ? 1000 : 1),
          }),
        )}
      >
        {width > 0 &&
          ticksOf(view, (view.span * TICK_GAP) / width).map(([time, label]) => (
            <span key={time} style={{ left: left(time) }}>
              {label}
            </span>
          ))}
        {markers.map(({ time, kind, title }, at) => (
          <i key={at} data-kind={kind} title={title} style={{ left: left(time) }} />
        ))}
        <Needle />
      </div>
      <LaneNames lanes={lanes} onFold={(key, isFolded) => setChosen({ ...chosen, [key]: isFolded })} />
      <div className="watch-bars">
        <canvas
          ref={canvas}
          role="img"
          aria-label="Bars and marks of the agent's lanes. The trace lists the same events."
          style={{ cursor: hovered && "pointer" }}
        />
        {period?.is_coarse && <p className="muted">How many events there are. Zoom in to see each.</p>}
        {markers.map(({ time, kind }, at) => (
          <i key={at} data-kind={kind} style={{ left: left(time) }} />
        ))}
        <Needle />
      </div>
      {hovered && <Tip {...hovered} />}
    </section>
  );
}

function Needle(): ReactNode {
  const [{ from, span }, time] = [useView(), useWatch((state) => state.cursor.time)];
  return <b className="watch-needle" style={{ left: `${(100 * (time - from)) / span}%` }} />;
}

function Tip({ piece: { text, start, end, result }, at }: { piece: Piece; at: Point }): ReactNode {
  const side = at.x > innerWidth / 2 ? { right: innerWidth - at.x } : { left: at.x };
  return (
    <div className="watch-tip" style={{ ...side, bottom: innerHeight - at.y + 12 }}>
      {text}
      <small className="watch-over">
        {[seconds(start), end > start && `for ${seconds(end - start)}`, result].filter(Boolean).join(", ")}
      </small>
    </div>
  );
}
