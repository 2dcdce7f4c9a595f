import { useEffect, useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from "react";
import { counted } from "../../ui/words";
import { Axes, Series } from "./Drawing";
import { HEIGHT, LEFT, RIGHT, scaleOf, type Dot, type Frame, type Line } from "./frame";
import { pick } from "./place";
import { interval, measure, number } from "./words";

interface Props {
  frame: Frame;
  caption: string;
  lines: Line[];
  selected: (dot: Dot) => boolean;
}

/** One panel. It is drawn only while it is in sight. */
export function Chart({ frame, caption, lines, selected }: Props): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [[width, setWidth], [isSeen, setSeen]] = [useState(0), useState(false)];
  const [cursor, setCursor] = useState<[line: number, place: number]>();
  useEffect(() => {
    if (!box.current) return;
    const observers = [
      new ResizeObserver((all) => setWidth(all.at(-1)?.contentRect.width ?? 0)),
      new IntersectionObserver((all) => setSeen(!!all.at(-1)?.isIntersecting)),
    ];
    for (const observer of observers) observer.observe(box.current);
    return () => observers.forEach((observer) => observer.disconnect());
  }, [setWidth, setSeen]);
  const scale = scaleOf(frame, width, lines.length);
  const dot = cursor && lines[cursor[0]]?.dots.find((it) => it.place === cursor[1]);
  const nearest = (event: MouseEvent): [number, Dot] | undefined => {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    let [best, least]: [[number, Dot] | undefined, number] = [undefined, Infinity];
    lines.forEach(({ dots }, line) => {
      for (const it of dots) {
        // Across counts for more, since that is where the eye reads a value from.
        const gap = Math.hypot(
          3 * (scale.dot(it, line) + left - event.clientX),
          scale.y(it.estimate.mean) + top - event.clientY,
        );
        if (gap < least) [best, least] = [[line, it], gap];
      }
    });
    return best;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const [line, dots] = [cursor?.[0] ?? 0, lines[cursor?.[0] ?? 0]?.dots ?? []];
    const at = dot ? dots.indexOf(dot) : -1;
    const along = {
      ArrowLeft: Math.max(0, at - 1),
      ArrowRight: Math.min(dots.length - 1, at + 1),
      Home: 0,
      End: dots.length - 1,
    }[event.key];
    const turn = { ArrowUp: lines.length - 1, ArrowDown: 1 }[event.key];
    if (along !== undefined) setCursor([line, dots[along]?.place ?? 0]);
    else if (turn !== undefined) setCursor([(line + turn) % lines.length, cursor?.[1] ?? 0]);
    else if (dot && ["Enter", " "].includes(event.key)) pick(dot.point, dot.metric);
    else return;
    event.preventDefault();
  };
  return (
    <figure className="sweep-chart">
      {caption && (
        <figcaption className="clip" title={caption}>
          {caption}
        </figcaption>
      )}
      <div
        ref={box}
        role="application"
        tabIndex={0}
        style={{ height: HEIGHT + scale.slant }}
        aria-label={`${frame.metric.label} by ${frame.across}${caption && `, ${caption}`}. Arrows choose a point, and Enter lists it.`}
        onKeyDown={onKeyDown}
        onFocus={() => setCursor((old) => old ?? [0, lines[0]?.dots[0]?.place ?? 0])}
        onBlur={() => setCursor(undefined)}
        onPointerLeave={() => setCursor(undefined)}
        onPointerMove={(event) => {
          const found = nearest(event);
          if (found && found[1] !== dot) setCursor([found[0], found[1].place]);
        }}
        onClick={(event) => {
          const [, found] = nearest(event) ?? [];
          if (found) pick(found.point, found.metric);
        }}
      >
        {isSeen && width > 0 && (
          <svg width={width} height={HEIGHT + scale.slant} aria-hidden>
            <Axes frame={frame} scale={scale} width={width} />
            {lines.map((line, index) => (
              <Series key={index} line={line} index={index} frame={frame} scale={scale} selected={selected} />
            ))}
            {dot && (
              <circle className="sweep-cursor" cx={scale.dot(dot, cursor[0])} cy={scale.y(dot.estimate.mean)} r={6} />
            )}
          </svg>
        )}
        <div role="status">
          {dot && (
            <Tip frame={frame} dot={dot} name={lines[cursor[0]]?.name ?? ""} isLeft={scale.dot(dot, 0) > width / 2} />
          )}
        </div>
      </div>
    </figure>
  );
}

function Tip({
  frame: { metric, places, noun },
  dot,
  name,
  isLeft,
}: {
  frame: Frame;
  dot: Dot;
  name: string;
  isLeft: boolean;
}): ReactNode {
  const { games, timedOut, faulted } = dot.at;
  const people = dot.at.people[dot.metric];
  const counts = [
    counted(games, noun),
    timedOut && `${number(timedOut)} timed out`,
    faulted && `${number(faulted)} faulted`,
  ];
  return (
    <div className="sweep-tip" style={isLeft ? { left: LEFT + 4 } : { right: RIGHT }}>
      <div>{[name, places[dot.place]?.name].filter(Boolean).join(", ")}</div>
      <strong>{measure(metric, dot.estimate.mean)}</strong> <small>{interval(metric, dot.estimate)}</small>
      {typeof people === "number" && <div>People: {measure(metric, people)}</div>}
      <div className="muted">{counts.filter(Boolean).join(", ")}</div>
    </div>
  );
}
