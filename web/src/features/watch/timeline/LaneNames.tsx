import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { askWhy, watched } from "../game/state";
import type { Shown } from "./groups";
import { ROW, type Lane } from "./lanes";
import { colourOfLane } from "./paintLanes";

function askLatest({ pieces }: Lane): void {
  const piece = pieces.findLast((it) => it.start <= watched().cursor.time) ?? pieces[0];
  if (piece) askWhy(piece.id);
}

export function LaneNames({
  lanes,
  onFold,
}: {
  lanes: Shown[];
  onFold: (key: string, isFolded: boolean) => void;
}): ReactNode {
  return (
    <div className="watch-names">
      {lanes.map((lane, at) => {
        const { rank, layer, name, group } = lane;
        const isFirst = rank !== lanes[at - 1]?.rank || layer !== lanes[at - 1]?.layer;
        return (
          <div
            key={group?.key ?? JSON.stringify([rank, layer, name])}
            data-first={isFirst}
            style={{ height: lane.rows * ROW, borderLeftColor: `var(${colourOfLane(lane, at)})` }}
          >
            <button
              type="button"
              className="grow clip"
              title={`${[...new Set([layer, name])].filter(Boolean).join(" › ")}. Click to ask why of its latest.`}
              onClick={() => askLatest(lane)}
            >
              {name}
            </button>
            {group ? (
              <button
                type="button"
                className="watch-fold"
                aria-expanded={!group.isFolded}
                aria-label={`The ${group.lanes} lanes of ${group.name}`}
                onClick={() => onFold(group.key, !group.isFolded)}
              >
                <small className="clip">{group.isFolded ? `${group.lanes} lanes` : group.name}</small>
                {group.isFolded ? <ChevronRight /> : <ChevronDown />}
              </button>
            ) : (
              isFirst && <small className="clip">{rank === 0 ? "action" : layer}</small>
            )}
          </div>
        );
      })}
    </div>
  );
}
