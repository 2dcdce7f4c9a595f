// Ties the game to its files: what runs is marked, the gutter sets breakpoints, and a save reloads.

import { scenarioFile } from "../../../api/names";
import { navigate, useRoute } from "../../../app/route";
import { useScenario } from "../../../app/scenario";
import { setActivity } from "../../../documents/activity";
import { onGutterClick, setMarks, type Mark } from "../../../documents/places";
import { onSaved } from "../../../documents/saving";
import { onEdit } from "../../../documents/store";
import { toast } from "../../../ui";
import { activityOf } from "./activity";
import { has, toggleBreakpoint, useBreakpoints } from "./breakpoints";
import { placeOf, type Place } from "./places";
import { reload } from "./runs";
import { askWhyNotOf, keyOf, pick, roleOf, runOf, useWatch, watched, type Watching } from "./state";
import type { PartName } from "./types";

interface Placed {
  role: string;
  part: PartName;
  at: Place;
}

/** Those of the picked agent's role come first. Their places are as the run read them. */
function partsOf(state: Watching): Placed[] {
  const [outlines, picked] = [runOf(state)?.outlines ?? [], roleOf(state)];
  return outlines
    .toSorted((a, b) => +(b.role === picked) - +(a.role === picked))
    .flatMap(({ role, outline }) =>
      outline.layers.flatMap((layer) =>
        layer.parts.flatMap(({ id, at }) => (at ? { role, part: { layer: layer.name, id }, at } : [])),
      ),
    );
}

function partsIn(file: string): Placed[] {
  const placed = partsOf(watched()).map((it) => ({ ...it, at: placeOf(runOf(watched()), it.at) }));
  return placed.filter(({ at }) => at.file === file);
}

/** The part that begins at a place, or else the first on its line, or else the last before it. */
function partAt({ file, line, column }: Place): Placed | undefined {
  const earlier = partsIn(file).filter(({ at }) => at.line <= line);
  return (
    earlier.find(({ at }) => at.line === line && at.column === column) ??
    earlier.sort((a, b) => b.at.line - a.at.line)[0]
  );
}

function pickIn(role: string): boolean {
  const first = runOf(watched())?.status.agents.find((it) => it.role === role);
  if (first && roleOf(watched()) !== role) pick(first.agent);
  return !!first;
}

/** Picks an agent that this file is a mind of, unless the picked one is. */
export function pickFor(file: string): void {
  const minds = useScenario.getState().description?.minds.filter((it) => it.file === file && it.isPlaying) ?? [];
  const role = partsIn(file)[0]?.role ?? minds[0]?.role;
  if (role !== undefined) pickIn(role);
}

export function askAt(place: Place): void {
  const state = watched();
  if (!document.querySelector(".watch-beside")?.checkVisibility()) navigate({ screen: "watch" });
  if (!state.runs.length) {
    const stop = useWatch.subscribe(({ runs, problems }) => {
      if (runs.length || problems) stop();
      if (runs.length) askAt(place);
    });
    return;
  }
  const found = partAt(place);
  if (found && pickIn(found.role)) askWhyNotOf(found.part);
  else toast("No agent in this game has that part. If it is new, save it first.");
}

export const filesOfGame = (): string[] =>
  useScenario.getState().description?.files.map((it) => it.file) ?? [scenarioFile(useRoute.getState().scenario ?? "")];

let [isShown, isStale] = [false, false];
onSaved(({ file }) => {
  if (watched().key === undefined || !filesOfGame().includes(file)) return;
  if (isShown) void reload();
  else isStale = true;
});
useWatch.subscribe(({ isLoading }) => (isStale &&= !isLoading));

const MARKS = {
  active: { kind: "running", title: "Active" },
  ran: { kind: "ran", title: "Has just run" },
  succeeded: { kind: "ran", title: "Has just succeeded" },
  failed: { kind: "failed", title: "Has just failed" },
} as const;

export function tieToEditor(): (() => void)[] {
  let marked = "";
  const mark = (): void => {
    const state = watched();
    const [parts, activity, role, { points }] = [
      partsOf(state),
      activityOf(state),
      roleOf(state),
      useBreakpoints.getState(),
    ];
    const running = parts.flatMap(({ role: own, part, at }) => {
      const doing = own === role && activity.get(keyOf(part));
      return doing ? { ...placeOf(runOf(state), at), ...part, activity: doing } : [];
    });
    const marks: Mark[] = [
      ...running.flatMap(({ file, line, activity }) =>
        activity === "skipped" ? [] : { file, line, ...MARKS[activity] },
      ),
      ...parts
        .filter(({ role, part }) => has(points, { role, part }))
        .map(({ at }) => ({ ...placeOf(runOf(state), at), kind: "breakpoint" as const, title: "Breakpoint" })),
    ];
    setActivity(running);
    if (marked !== (marked = JSON.stringify(marks))) setMarks("watch", marks);
  };
  isShown = true;
  if (isStale) void reload();
  mark();
  return [
    useWatch.subscribe(
      (state, old) =>
        (state.inspected !== old.inspected || state.nearby !== old.nearby || state.runs.length !== old.runs.length) &&
        mark(),
    ),
    useBreakpoints.subscribe(mark),
    // The editor is in the middle of its own update when it tells of an edit.
    onEdit(() => queueMicrotask(mark)),
    onGutterClick(({ file, line }) => {
      const found = partAt({ file, line, column: 0 });
      if (found) toggleBreakpoint({ role: found.role, part: found.part });
    }),
    () => {
      isShown = false;
      setActivity([]);
      setMarks("watch", []);
    },
  ];
}
