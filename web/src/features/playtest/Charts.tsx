import { useState, type ReactNode } from "react";
import type { Choice, Metric } from "../../api/types";
import { category } from "../../app/theme";
import { Button } from "../../ui";
import { capitalised } from "../../ui/words";
import { Chart } from "./Chart";
import type { Dot, Frame, Line } from "./frame";
import { acrossOf, mayBeLines, panelsOf, placesOf, sizeOf, strideOf, ticks, valueAt } from "./layout";
import { go, pick, usePlace } from "./place";
import type { Axis, Curve, Sweep } from "./types";
import { interval, measure, number, valueOf, withUnit } from "./words";

const PANELS_AT_ONCE = 12;
/** With more than this across, a chart takes the whole width. */
const FEW_WORDS = 8;

/** What runs across a group of charts: an axis of the sweep, or the steps of a curve. */
interface Subject {
  metric: Metric;
  heading: string;
  axis?: Axis;
  across: string;
  values: Choice[];
  /** How far a value's point is from the line's first, and its metric. */
  find: (index: number) => [offset: number, metric: number];
  isGoal: boolean;
}

export function Charts({ sweep }: { sweep: Sweep }): ReactNode {
  const [place, { outline }] = [usePlace(), sweep];
  const { axes, metrics, curves, goal } = outline;
  const across = acrossOf(outline, place.across);
  const linesFor = (axis?: Axis): Axis | undefined => {
    const able = mayBeLines(axes, axis);
    return place.lines === "-" ? undefined : (able.find((it) => it.name === place.lines) ?? able.at(-1));
  };
  const onCurves = new Set(curves.flatMap((curve) => curve.steps.map(([, metric]) => metric)));
  const plain = [...metrics.entries()]
    .filter(([at]) => !onCurves.has(at) || at === goal?.metric)
    .sort(([a], [b]) => Number(b === goal?.metric) - Number(a === goal?.metric));
  const ofAxis = (axis: Axis): Subject[] =>
    plain.map(([at, metric]) => ({
      metric,
      heading: withUnit(metric),
      axis,
      across: withUnit(axis),
      values: axis.values,
      find: (index) => [index * strideOf(axes, axis), at],
      isGoal: at === goal?.metric,
    }));
  const subjects = [...(across ? ofAxis(across) : []), ...curves.flatMap((curve) => ofCurve(curve, metrics))];
  const choose = (label: string, key: "across" | "lines", among: Axis[], chosen?: Axis): ReactNode => (
    <label className="row">
      <span className="muted">{label}</span>
      <select value={chosen?.name ?? "-"} onChange={(event) => go({ [key]: event.target.value })}>
        {among.map((axis) => (
          <option key={axis.name} value={axis.name}>
            {axis.label}
          </option>
        ))}
        {key === "lines" && <option value="-">none</option>}
      </select>
    </label>
  );
  return (
    <>
      {axes.length > 1 && (
        <div className="sweep-legend">
          {choose("Across", "across", axes, across)}
          {choose("Lines", "lines", mayBeLines(axes, across), linesFor(across))}
        </div>
      )}
      {!across && (
        <div className="sweep-tiles">
          {plain.map(([at, metric]) => (
            <Tile key={at} sweep={sweep} metric={metric} at={at} />
          ))}
        </div>
      )}
      <div className="sweep-grid-of">
        {subjects.map((subject, at) => (
          <Group key={at} sweep={sweep} subject={subject} by={linesFor(subject.axis)} />
        ))}
      </div>
      {metrics.length === 0 && <p className="muted">This game declares no metrics, so there is nothing to chart.</p>}
    </>
  );
}

function ofCurve({ label, across, steps }: Curve, metrics: Metric[]): Subject[] {
  const first = metrics[steps[0]?.[1] ?? -1];
  const values = steps.map(([name]) => (name.trim() && Number.isFinite(+name) ? +name : name));
  return first
    ? [
        {
          metric: { ...first, label },
          heading: withUnit({ ...first, label: `${label} by ${across}` }),
          across,
          values,
          find: (index) => [0, steps[index]?.[1] ?? 0],
          isGoal: false,
        },
      ]
    : [];
}

/** With no axis, a metric is one number. */
function Tile({
  sweep: {
    points: [point],
  },
  metric,
  at,
}: {
  sweep: Sweep;
  metric: Metric;
  at: number;
}): ReactNode {
  const [estimate, people] = [point?.means[at], point?.people[at]];
  return (
    <button type="button" onClick={() => pick(0, at)}>
      <span className="muted">{capitalised(metric.label)}</span>
      <strong>{estimate ? measure(metric, estimate.mean) : "–"}</strong>
      <small>{estimate && interval(metric, estimate)}</small>
      {typeof people === "number" && <small>People: {measure(metric, people)}</small>}
    </button>
  );
}

function linesOf(
  { outline: { axes, goal }, points, conclusion }: Sweep,
  subject: Subject,
  by: Axis | undefined,
  order: number[],
  start: number,
): Line[] {
  const stops = order.map(subject.find);
  return (by?.values ?? [""]).map((value, line) => {
    const first = start + (by ? line * strideOf(axes, by) : 0);
    const dots = stops.flatMap(([offset, metric], place): Dot[] => {
      const at = points[first + offset];
      const estimate = at?.means[metric];
      return at && estimate ? [{ place, point: first + offset, metric, estimate, at }] : [];
    });
    const answers = subject.isGoal && subject.axis?.name === goal?.vary ? conclusion?.goal?.answers : [];
    const answer = answers?.find(({ group }) =>
      axes.every((axis) => axis === subject.axis || group[axis.name] === valueAt(axes, axis, first)),
    );
    return { name: by ? valueOf(by, value) : "", dots, answer: answer?.value };
  });
}

/** The ticks up the side, which all of a metric's panels share. */
function levelsOf(metric: Metric, dots: Dot[], target?: number): number[] {
  if (metric.yesOrNo) return [0, 0.25, 0.5, 0.75, 1];
  let [low, high] = [Math.min(0, target ?? 0), Math.max(0, target ?? 0)];
  for (const { estimate, at, metric: index } of dots) {
    const people = at.people[index] ?? 0;
    low = Math.min(low, people, estimate.mean < 0 ? (estimate.low ?? estimate.mean) : 0);
    high = Math.max(high, people, estimate.high ?? estimate.mean);
  }
  return ticks(low, high > low ? high : 1, 5);
}

function Group({ sweep, subject, by }: { sweep: Sweep; subject: Subject; by?: Axis }): ReactNode {
  const [[most, setMost], place] = [useState(PANELS_AT_ONCE), usePlace()];
  // All the steps of a curve are one point.
  const selected = (dot: Dot): boolean =>
    dot.point === Number(place.point) && (!!subject.axis || dot.metric === Number(place.metric));
  const [{ axes, goal, noun }, { metric, axis, values }] = [sweep.outline, subject];
  const [others, { isNumeric, places }] = [axes.filter((it) => it !== axis && it !== by), placesOf(values)];
  const order = places.map((it) => it.index);
  const panels = panelsOf(axes, others, most).map((start) => ({
    caption: others.map((it) => `${it.label}: ${valueOf(it, valueAt(axes, it, start))}`).join(", "),
    lines: linesOf(sweep, subject, by, order, start),
  }));
  const [lines, target] = [panels.flatMap((panel) => panel.lines), subject.isGoal ? goal?.target : undefined];
  const dots = lines.flatMap((line) => line.dots);
  const name = (index: number): string =>
    axis ? valueOf(axis, values[index]) : `${isNumeric ? subject.across : ""} ${String(values[index])}`.trim();
  const frame: Frame = {
    metric,
    noun,
    across: subject.across,
    isNumeric,
    target,
    levels: levelsOf(metric, dots, target),
    places: places.map(({ x, index }) => ({ x, name: name(index) })),
  };
  const keys: [boolean, string, string][] = [
    [target !== undefined, "target", `goal, ${measure(metric, target ?? 0)}`],
    [lines.some((line) => line.answer), "answer", "answer"],
    [dots.some((dot) => typeof dot.at.people[dot.metric] === "number"), "people", "people"],
    [dots.some((dot) => dot.at.timedOut), "late", "some timed out"],
    [dots.some((dot) => dot.at.faulted), "faulty", "some faulted"],
  ];
  return (
    <section
      className={panels.length > 1 || (!isNumeric && values.length > FEW_WORDS) ? "sweep-wide" : undefined}
      aria-label={capitalised(subject.heading)}
    >
      <div className="sweep-legend">
        <h3>{capitalised(subject.heading)}</h3>
        {by && typeof by.values[0] !== "string" && <small>{by.label}:</small>}
        {by?.values.map((value, at) => (
          <small key={at}>
            <i style={{ background: category(at) }} />
            {valueOf(by, value)}
          </small>
        ))}
        {keys.map(
          ([isShown, kind, text]) =>
            isShown && (
              <small key={kind}>
                <i className={`sweep-key-${kind}`} />
                {text}
              </small>
            ),
        )}
      </div>
      <div className="sweep-grid-of" data-count={panels.length}>
        {panels.map((panel, at) => (
          <Chart key={at} frame={frame} selected={selected} {...panel} />
        ))}
      </div>
      {sizeOf(others) > most && (
        <Button onClick={() => setMost(most + PANELS_AT_ONCE)}>
          More panels ({number(sizeOf(others) - most)} left)
        </Button>
      )}
    </section>
  );
}
