import { useEffect, useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from "react";
import type { Metric } from "../../api/types";
import { category } from "../../app/theme";
import { ticks } from "./layout";
import { pick } from "./place";
import type { Estimate, Point } from "./types";
import { counted, interval, measure, number } from "./words";

const [HEIGHT, TOP, RIGHT, BOTTOM, LEFT] = [200, 10, 16, 40, 46];
/** Dots that would be closer than this, in pixels, are left to their line. */
const DOT_ROOM = 9;
/** A letter's width, roughly, and how many a word along the bottom may have. */
const [LETTER, MOST_LETTERS] = [6.5, 26];

/** Long names often differ only at their ends. */
const shortened = (name: string, most: number): string =>
  name.length > most ? `${name.slice(0, Math.floor((most - 1) / 2))}…${name.slice(-Math.ceil((most - 1) / 2))}` : name;

/** `place` is its turn from the left. */
export interface Dot {
  place: number;
  point: number;
  metric: number;
  estimate: Estimate;
  at: Point;
}
export interface Line {
  name: string;
  dots: Dot[];
  answer?: Estimate | null;
}
export interface Frame {
  metric: Metric;
  noun: string;
  across: string;
  isNumeric: boolean;
  /** From the left. */
  places: { x: number; name: string }[];
  /** The ticks up the side. */
  levels: number[];
  target?: number;
}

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

interface Scale {
  x: (value: number) => number;
  y: (value: number) => number;
  dot: (dot: Dot, line: number) => number;
  ends: [number, number];
  room: number;
  /** The height that words along the bottom need besides, if they must be slanted to fit. */
  slant: number;
}

function scaleOf({ places, levels, isNumeric }: Frame, width: number, lines: number): Scale {
  const [first, last, inner] = [places[0]?.x ?? 0, places.at(-1)?.x ?? 0, width - LEFT - RIGHT];
  const margin = isNumeric && last > first ? (last - first) * 0.03 : 0.5;
  const [low, high, room] = [levels[0] ?? 0, levels.at(-1) ?? 1, inner / places.length];
  const x = (value: number): number => LEFT + ((value - first + margin) / (last - first + 2 * margin)) * inner;
  const longest = Math.min(
    MOST_LETTERS,
    places.reduce((most, it) => Math.max(most, it.name.length), 0),
  );
  const aside = isNumeric ? 0 : Math.min(12, (room * 0.7) / lines);
  return {
    x,
    y: (value) => TOP + (1 - Math.max(0, Math.min(1, (value - low) / (high - low)))) * (HEIGHT - TOP - BOTTOM),
    dot: (dot, line) => x(places[dot.place]?.x ?? 0) + (line - (lines - 1) / 2) * aside,
    ends: [first, last],
    room,
    slant: isNumeric || longest * LETTER < room ? 0 : Math.round(longest * LETTER * 0.62),
  };
}

function Axes({
  frame,
  scale: { x, y, ends, room, slant },
  width,
}: {
  frame: Frame;
  scale: Scale;
  width: number;
}): ReactNode {
  const { places, metric, target } = frame;
  const every = slant ? Math.ceil(14 / room) : 1;
  const marks = frame.isNumeric
    ? ticks(
        ...ends,
        width / 55,
        places.every((it) => Number.isInteger(it.x)),
      )
        .filter((it) => it >= ends[0] && it <= ends[1])
        .map((it) => ({ x: it, name: it.toLocaleString("en", { maximumSignificantDigits: 8 }) }))
    : places
        .filter((_, at) => at % every === 0)
        .map((it) => ({
          ...it,
          name: shortened(it.name, Math.min(MOST_LETTERS, slant ? Math.floor(x(it.x) / (LETTER * 0.75)) : Infinity)),
        }));
  return (
    <>
      {frame.levels.map((level) => (
        <g key={level}>
          <path className="sweep-grid" d={`M${LEFT} ${y(level)}H${width - RIGHT}`} />
          <text x={LEFT - 6} y={y(level) + 4} textAnchor="end">
            {metric.yesOrNo ? measure(metric, level) : number(level)}
          </text>
        </g>
      ))}
      {marks.map((mark) => (
        <text
          key={mark.x}
          transform={`translate(${x(mark.x)} ${HEIGHT - BOTTOM + 17}) rotate(${slant ? -40 : 0})`}
          textAnchor={slant ? "end" : "middle"}
        >
          {mark.name}
        </text>
      ))}
      <text x={(LEFT + width - RIGHT) / 2} y={HEIGHT + slant - 6} textAnchor="middle">
        {frame.across}
      </text>
      {target !== undefined && <path className="sweep-target" d={`M${LEFT} ${y(target)}H${width - RIGHT}`} />}
    </>
  );
}

function Series({
  line: { dots, answer },
  index,
  frame,
  scale,
  selected,
}: {
  line: Line;
  index: number;
  frame: Frame;
  scale: Scale;
  selected: (dot: Dot) => boolean;
}): ReactNode {
  const { y, ends } = scale;
  const x = (dot: Dot): string => scale.dot(dot, index).toFixed(1);
  const edge = (key: keyof Estimate): string[] =>
    dots.map((dot) => `${x(dot)} ${y(dot.estimate[key] ?? dot.estimate.mean).toFixed(1)}`);
  /** One path, with a shape at each dot that has a value. */
  const shapes = (shape: string, value: (dot: Dot) => number | null | undefined | false): string =>
    dots
      .map((dot) => {
        const it = value(dot);
        return typeof it === "number" ? `M${x(dot)} ${y(it).toFixed(1)}${shape}` : "";
      })
      .join("");
  const isJoined = frame.isNumeric && dots.length > 1;
  const within = (value: number): number => scale.x(Math.max(ends[0], Math.min(value, ends[1])));
  const beyond = answer ? Number(answer.mean > ends[1]) - Number(answer.mean < ends[0]) : 0;
  return (
    <g style={{ color: category(index) }}>
      {isJoined && <path className="sweep-band" d={`M${[...edge("high"), ...edge("low").reverse()].join("L")}z`} />}
      <path
        className="sweep-line"
        d={
          isJoined
            ? `M${edge("mean").join("L")}`
            : dots
                .map(
                  (dot) =>
                    `M${x(dot)} ${y(dot.estimate.low ?? dot.estimate.mean)}V${y(dot.estimate.high ?? dot.estimate.mean)}`,
                )
                .join("")
        }
      />
      {(!isJoined || scale.room > DOT_ROOM) && (
        <path className="sweep-dots" d={shapes("h0", (dot) => dot.estimate.mean)} />
      )}
      <path className="sweep-people" d={shapes("m0 -6l6 6l-6 6l-6 -6z", (dot) => dot.at.people[dot.metric])} />
      <path className="sweep-late" d={shapes("m0 -6l-3 -5h6z", (dot) => dot.at.timedOut > 0 && dot.estimate.mean)} />
      <path
        className="sweep-faulty"
        d={shapes("m-4 -4l8 8m0 -8l-8 8", (dot) => dot.at.faulted > 0 && dot.estimate.mean)}
      />
      <path
        className="sweep-chosen"
        d={shapes("m-7 0a7 7 0 0 0 14 0a7 7 0 0 0 -14 0", (dot) => selected(dot) && dot.estimate.mean)}
      />
      {answer &&
        frame.target !== undefined &&
        (beyond ? (
          <path
            className="sweep-answer"
            d={`M${within(answer.mean) + beyond * (10 - 4 * index)} ${y(frame.target)}l${-7 * beyond} -5v10z`}
          />
        ) : (
          <>
            <path
              className="sweep-line"
              d={`M${within(answer.low ?? answer.mean)} ${y(frame.target)}H${within(answer.high ?? answer.mean)}`}
            />
            <circle className="sweep-answer" cx={within(answer.mean)} cy={y(frame.target)} r={4.5} />
          </>
        ))}
    </g>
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
