// The mind's parts, with what is active. A click asks why one does not run.

import { ListTree } from "lucide-react";
import { memo, useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { Badge, Empty, moveFocus, SearchField } from "../../../ui";
import { counted, matching } from "../../../ui/words";
import { BreakButton } from "../ask/Breakpoints";
import type { Activity } from "../../../documents/activity";
import { ACTIVITIES, activityOf } from "../game/activity";
import { askWhyNotOf, keyOf, layersOf, roleOf, useWatch } from "../game/state";
import type { Layer, Part } from "../game/types";

const MOST_ROWS = 300;

function depthsOf({ parts }: Layer): Map<string | null, number> {
  const depths = new Map<string | null, number>();
  for (const { id, parent } of parts) depths.set(id, (depths.get(parent) ?? -1) + 1);
  return depths;
}

export function Outline(): ReactNode {
  const [layers, role = "", inspected, nearby] = [
    useWatch(layersOf),
    useWatch((state) => roleOf(state)),
    useWatch((state) => state.inspected),
    useWatch((state) => state.nearby),
  ];
  const asked = useWatch(({ question }) => question && "part" in question && keyOf(question.part));
  const [search, setSearch] = useState("");
  const groups = useMemo(() => {
    const matches = matching(search);
    return layers.map((layer) => ({
      layer,
      depths: depthsOf(layer),
      isMixed: new Set(layer.parts.map((it) => it.kind)).size > 1,
      parts: layer.parts.filter((it) => matches(`${it.kind} ${it.id} ${it.label}`)),
    }));
  }, [layers, search]);
  const activity = activityOf({ inspected, nearby });
  const [list, isPlaying] = [useRef<HTMLDivElement>(null), useWatch((state) => state.isPlaying)];
  useEffect(() => {
    // A paused game shows what runs, but the list holds still for whoever is using it.
    if (isPlaying || !list.current || list.current.matches(":hover, :focus-within")) return;
    const rows = (state: Activity): Element[] => [...(list.current?.querySelectorAll(`[data-state=${state}]`) ?? [])];
    (rows("active").at(-1) ?? rows("ran").at(-1) ?? rows("succeeded").at(-1))?.scrollIntoView({ block: "nearest" });
  }, [list, isPlaying, inspected, nearby]);
  if (!layers.length)
    return (
      <Empty icon={ListTree} title="This mind shows no parts">
        The trace has what it does.
      </Empty>
    );
  return (
    <>
      <div className="toolbar watch-filters">
        <SearchField
          label="Find a rule, node or state"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </div>
      <div
        ref={list}
        className="scroll"
        tabIndex={0}
        onKeyDown={(event) => moveFocus(event, ".watch-part > .watch-row", "ArrowUp", "ArrowDown")}
      >
        {groups.map(({ layer, depths, isMixed, parts }, at) => (
          <section key={at} className="watch-group">
            <h3 className="row">
              <span className="caption clip">{layer.name || role}</span>
              <Badge>{layer.technique}</Badge>
            </h3>
            {parts.slice(0, MOST_ROWS).map((part, at) => {
              const key = keyOf({ layer: layer.name, id: part.id });
              return (
                <Row
                  key={key}
                  {...{ role, part, isMixed }}
                  layer={layer.name}
                  depth={search ? 0 : (depths.get(part.id) ?? 0)}
                  isFirst={at === 0}
                  activity={activity.get(key)}
                  isAsked={key === asked}
                />
              );
            })}
            {parts.length > MOST_ROWS && (
              <p className="watch-aside">{counted(parts.length - MOST_ROWS, "more part")}: search to find one.</p>
            )}
            {!parts.length && <p className="watch-aside">{search ? "Nothing matches." : "It has no parts yet."}</p>}
          </section>
        ))}
      </div>
    </>
  );
}

interface Props {
  role: string;
  layer: string;
  part: Part;
  depth: number;
  isFirst: boolean;
  /** Whether its layer has several kinds of part, so that its kind is worth saying. */
  isMixed: boolean;
  activity?: Activity;
  isAsked: boolean;
}

const Row = memo(function Row({ role, layer, part, depth, isFirst, isMixed, activity, isAsked }: Props): ReactNode {
  const name = { layer, id: part.id };
  return (
    <div className="watch-part" data-state={activity} data-asked={isAsked || undefined}>
      <BreakButton point={{ role, part: name }} tabIndex={-1} />
      <button
        type="button"
        className="watch-row"
        tabIndex={isFirst ? 0 : -1}
        title={`Why not ${part.kind} ${part.id}?`}
        style={{ paddingLeft: 4 + Math.min(depth, 10) * 12 }}
        onClick={() => askWhyNotOf(name)}
      >
        <span className="clip">{part.label || part.id}</span>
        <small className="watch-kind">{activity ? ACTIVITIES[activity] : isMixed && part.kind}</small>
      </button>
    </div>
  );
});
