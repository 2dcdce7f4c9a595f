import { useMemo, type ReactNode } from "react";
import { SceneView, type Scene } from "../../scene";
import { Diagnostics } from "../../ui";
import { capitalised, counted } from "../../ui/words";
import { useAnswer } from "./jobs";
import type { HeatMap, Sweep } from "./types";

/** The report's colour. A scene has its own colours, whatever the theme. */
const HOT = 0xffb020;
/** Shares are written in the cells if there are no more than this across. */
const FEW_CELLS = 10;

function blend(from: number, to: number, share: number): number {
  return [16, 8, 0].reduce(
    (sum, shift) => sum + (Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift),
    0,
  );
}

const totalOf = (map: HeatMap): number => map.cells.reduce((sum, [, games]) => sum + games, 0);

function paint(map: HeatMap): Scene {
  const { scene, side, cells } = map;
  const [most, total] = [Math.max(...cells.map(([, games]) => games)), totalOf(map)];
  const spots = cells.map(([[column, row], games]) => ({
    x: (column + 0.5) * side,
    y: (row + 0.5) * side,
    heat: 0.12 + (0.88 * games) / most,
    share: Math.round((100 * games) / total),
  }));
  const squares = spots.map(({ x, y, heat }, at) => ({
    id: -1 - at,
    shape: "rectangle" as const,
    x,
    y,
    width: side,
    height: side,
    angle: 0,
    colour: blend(scene.background, HOT, heat),
    fixed: false,
    agent: null,
  }));
  const labels = spots
    .filter((it) => it.share > 0 && scene.width / side <= FEW_CELLS)
    .map(({ x, y, heat, share }) => ({
      text: `${share}%`,
      x,
      y,
      size: side * 0.3,
      colour: heat > 0.6 ? 0x1a1005 : 0xffffff,
    }));
  return { ...scene, backdrop: scene.sprites.filter((it) => it.fixed), sprites: squares, labels };
}

export function HeatMaps({ sweep: { id, outline, done, phase } }: { sweep: Sweep }): ReactNode {
  // The pictures are large, so they are fetched at each fiftieth of the way.
  const { answer, problems } = useAnswer<HeatMap[][]>(
    "playtest/heat",
    { id },
    phase === "playing" ? -1 - Math.ceil((50 * done) / outline.games) : done,
  );
  if (problems) return <Diagnostics problems={problems} />;
  return outline.places.map((place, at) => (
    <section key={at} aria-label={place}>
      <div className="sweep-legend">
        <h3>{capitalised(place)}</h3>
        <small>
          {answer?.[at]?.some((map) => map.cells.length > 0)
            ? "The brightest cell of each map is its most frequent."
            : answer && `In no ${outline.noun} so far.`}
        </small>
      </div>
      <div className="sweep-maps">
        {answer?.[at]
          ?.filter((map) => map.cells.length > 0)
          .map((map) => (
            <Picture key={map.caption} map={map} place={place} noun={outline.noun} />
          ))}
      </div>
    </section>
  ));
}

function Picture({ map, place, noun }: { map: HeatMap; place: string; noun: string }): ReactNode {
  const scene = useMemo(() => paint(map), [map]);
  return (
    <figure className="sweep-chart">
      <figcaption>{[map.caption, counted(totalOf(map), noun)].filter(Boolean).join(" · ")}</figcaption>
      <div className="column" style={{ aspectRatio: Math.max(0.75, scene.width / scene.height) }}>
        <SceneView scene={scene} label={`${place}. ${map.caption}`} isSmooth={false} />
      </div>
    </figure>
  );
}
