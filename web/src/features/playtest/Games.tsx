import { ChevronLeft, ChevronRight, Play, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { call } from "../../api/call";
import type { Metric } from "../../api/types";
import { navigate } from "../../app/route";
import { opening } from "../../app/scenario";
import { Badge, Diagnostics, IconButton, Panel, Tabs, toast, toastError } from "../../ui";
import { moveFocus } from "../../ui/Tabs";
import { capitalised, counted, plural } from "../../ui/words";
import { forget } from "../watch/game/runs";
import { useAnswer } from "./jobs";
import { valueAt } from "./layout";
import { go, usePlace } from "./place";
import type { Filter, Game, GameList, Histogram, Outline, Sweep } from "./types";
import { brief, interval, isFlag, measure, number, valueOf, verdict } from "./words";

const PAGE = 50;
const FILTERS: Filter[] = ["all", "no", "yes", "timed-out", "faulted"];
const ORDERS = [
  { id: "played", label: "As played" },
  { id: "highest", label: "Highest" },
  { id: "lowest", label: "Lowest" },
] as const;

const describe = ({ axes }: Outline, point: number): string =>
  axes.map((axis) => `${axis.label} ${valueOf(axis, valueAt(axes, axis, point))}`).join(", ");

async function replay(id: string, row: number): Promise<void> {
  type Replay = { scenario: string; seed: number | null; parameters: Record<string, string>; isSame: boolean };
  const { scenario, seed, parameters, isSame } = await call<Replay>("playtest/replay", { id, row, opening: opening() });
  if (!isSame) toast("The game does not repeat itself for a seed, so this play of it differs from its row.", true);
  else if (seed === null) toast(`This is a recording of that game as the sweep played it: ${scenario}`);
  // Watch may hold this seed already, as it was before an edit or after a fork.
  forget();
  navigate({ screen: "watch", scenario, seed: seed ?? undefined, parameters });
}

/** The games of a point, or with none of the whole sweep. */
export function Games({ sweep, point }: { sweep: Sweep; point?: number }): ReactNode {
  const [place, { id, outline }] = [usePlace(), sweep];
  const asked = Number(place.metric);
  const index = outline.metrics[asked] ? asked : (outline.goal?.metric ?? 0);
  const [metric, filter, order] = [
    outline.metrics[index],
    FILTERS.find((it) => it === place.filter) ?? "all",
    ORDERS.find((it) => it.id === place.order)?.id ?? "played",
  ];
  const of = [id, point, index, filter].join();
  const [narrowed, narrow] = useState<{ of: string; bin?: number; skip?: number }>({ of });
  const { bin, skip = 0 } = narrowed.of === of ? narrowed : { bin: undefined };
  const own = point === undefined ? undefined : sweep.points[point];
  const query = { point, metric: index, filter, bin, order, skip, most: PAGE };
  const { answer: list, problems } = useAnswer<GameList>(
    "playtest/games",
    { id, query },
    point === undefined ? sweep.done : (own?.games ?? 0),
  );
  const [flag, estimate] = [outline.metrics[list?.flag ?? -1], own?.means[index]];
  const names = {
    all: "All",
    no: flag && verdict(flag, false),
    yes: flag && verdict(flag, true),
    "timed-out": "Timed out",
    faulted: "Faulted",
  };
  return (
    <Panel
      title={capitalised(plural(outline.noun))}
      tools={<IconButton icon={X} label="Close the list" onClick={() => go({ point: "", filter: "" })} />}
    >
      <div className="sweep-point">
        <h3>{capitalised(point === undefined ? "the whole sweep" : describe(outline, point) || "the whole sweep")}</h3>
        {metric && (
          <div className="sweep-legend">
            <select aria-label="Metric" value={index} onChange={(event) => go({ metric: event.target.value })}>
              {outline.metrics.map((it, at) => (
                <option key={at} value={at}>
                  {it.label}
                </option>
              ))}
            </select>
            {estimate && (
              <span>
                <strong>{measure(metric, estimate.mean)}</strong> <small>{interval(metric, estimate)}</small>
              </span>
            )}
          </div>
        )}
        <div className="sweep-chips" role="group" aria-label="Show">
          {FILTERS.filter((it) => names[it] && (list?.counts[it] || it === filter)).map((it) => (
            <button key={it} type="button" aria-pressed={it === filter} onClick={() => go({ filter: it })}>
              {names[it]} {number(list?.counts[it] ?? 0)}
            </button>
          ))}
        </div>
        {metric && list?.histogram && list.histogram.counts.length > 1 && (
          <Bars
            outline={outline}
            metric={metric}
            histogram={list.histogram}
            bin={bin}
            onPick={(next) => narrow({ of, bin: next })}
          />
        )}
        {metric && (
          <Tabs
            label="Order"
            look="segmented"
            tabs={ORDERS}
            chosen={order}
            onChoose={(next) => {
              go({ order: next });
              narrow({ of, bin });
            }}
          />
        )}
      </div>
      {problems && <Diagnostics problems={problems} />}
      <ul
        className="sweep-games"
        aria-label="Choose one to watch"
        onKeyDown={(event) => moveFocus(event, "button", "ArrowUp", "ArrowDown")}
      >
        {list?.games.map((game) => (
          <li key={game.row}>
            <button type="button" title="Watch it" onClick={() => replay(id, game.row).catch(toastError)}>
              <Row outline={outline} game={game} first={index} flag={list.flag} isAlone={point === undefined} />
            </button>
          </li>
        ))}
      </ul>
      {list && (
        <div className="row sweep-pages">
          <small className="grow">
            {list.total > PAGE && `${number(skip + 1)} to ${number(skip + list.games.length)} of `}
            {counted(list.total, outline.noun)}
          </small>
          {list.total > PAGE && (
            <IconButton
              icon={ChevronLeft}
              label="Earlier page"
              disabled={skip === 0}
              onClick={() => narrow({ of, bin, skip: skip - PAGE })}
            />
          )}
          {list.total > PAGE && (
            <IconButton
              icon={ChevronRight}
              label="Next page"
              disabled={skip + PAGE >= list.total}
              onClick={() => narrow({ of, bin, skip: skip + PAGE })}
            />
          )}
        </div>
      )}
    </Panel>
  );
}

function Row({
  outline,
  game,
  first,
  flag,
  isAlone,
}: {
  outline: Outline;
  game: Game;
  first: number;
  flag: number | null;
  isAlone: boolean;
}): ReactNode {
  const [flagged, answer] = [outline.metrics[flag ?? -1], game.metrics[flag ?? -1]];
  const shown = [...new Set([first, ...outline.metrics.keys()])].filter((at) => at !== flag).slice(0, 3);
  const readings = shown.flatMap((at) => {
    const [metric, value] = [outline.metrics[at], game.metrics[at]];
    if (!metric || typeof value !== "number") return [];
    return isFlag(outline, metric) ? verdict(metric, value !== 0) : `${brief(metric)}: ${measure(metric, value)}`;
  });
  const origin = [
    isAlone && describe(outline, game.point),
    ...Object.entries(game.drawn).map(
      ([name, value]) => `${name} ${typeof value === "number" ? number(value) : String(value)}`,
    ),
  ].filter(Boolean);
  return (
    <>
      <span className="grow">
        <span className="row">
          <strong>Seed {game.seed}</strong>
          {flagged && typeof answer === "number" && game.status !== "faulted" && (
            <Badge tone={answer ? "good" : ""}>{verdict(flagged, answer !== 0)}</Badge>
          )}
          {game.status === "timed-out" && <Badge tone="warning">Timed out</Badge>}
          {game.status === "faulted" && <Badge tone="danger">Faulted</Badge>}
        </span>
        <small>{game.fault ?? readings.join(" · ")}</small>
        {origin.length > 0 && <small>{origin.join(", ")}</small>}
      </span>
      <Play />
    </>
  );
}

interface BarsProps {
  outline: Outline;
  metric: Metric;
  histogram: Histogram;
  bin?: number;
  onPick: (bin?: number) => void;
}

/** A bar narrows the list to its games. */
function Bars({
  outline,
  metric,
  histogram: { from, width, isWhole, counts, percentiles },
  bin,
  onPick,
}: BarsProps): ReactNode {
  const say = (value: number): string =>
    isFlag(outline, metric) ? verdict(metric, value !== 0) : measure(metric, value);
  const ends = (at: number): [string, string] => [
    say(from + at * width),
    say(from + (at + 1) * width - Number(isWhole)),
  ];
  const [most, [low, middle, high]] = [Math.max(...counts), percentiles.map(say)];
  return (
    <div>
      <div
        className="sweep-bars"
        role="group"
        aria-label={`Distribution of ${metric.label}`}
        onKeyDown={(event) => moveFocus(event, "button:enabled", "ArrowLeft", "ArrowRight")}
      >
        {counts.map((count, at) => {
          const label = `${[...new Set(ends(at))].join(" to ")}: ${counted(count, outline.noun)}`;
          return (
            <button
              key={at}
              type="button"
              title={label}
              aria-label={label}
              aria-pressed={at === bin}
              disabled={count === 0}
              tabIndex={at === (bin ?? 0) ? 0 : -1}
              onClick={() => onPick(at === bin ? undefined : at)}
            >
              <i style={{ height: count && `max(2px, ${(100 * count) / most}%)` }} />
            </button>
          );
        })}
      </div>
      <small className="sweep-ends">
        {[...new Set([ends(0)[0], ends(counts.length - 1)[1]])].map((end) => (
          <span key={end}>{end}</span>
        ))}
      </small>
      {!isFlag(outline, metric) && (
        <small>
          Median {middle}; the middle 80% from {low} to {high}
        </small>
      )}
    </div>
  );
}
