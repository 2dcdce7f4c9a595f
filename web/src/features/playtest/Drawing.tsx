// A panel's axes and lines, in SVG.

import type { ReactNode } from "react";
import { category } from "../../app/theme";
import {
  BOTTOM,
  HEIGHT,
  LEFT,
  LETTER,
  MOST_LETTERS,
  RIGHT,
  type Dot,
  type Frame,
  type Line,
  type Scale,
} from "./frame";
import { ticks } from "./layout";
import type { Estimate } from "./types";
import { measure, number } from "./words";

/** Dots that would be closer than this, in pixels, are left to their line. */
const DOT_ROOM = 9;

/** Long names often differ only at their ends. */
const shortened = (name: string, most: number): string =>
  name.length > most ? `${name.slice(0, Math.floor((most - 1) / 2))}…${name.slice(-Math.ceil((most - 1) / 2))}` : name;

export function Axes({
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

export function Series({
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
