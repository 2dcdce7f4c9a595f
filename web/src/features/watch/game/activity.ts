// What the picked agent's parts are doing at the cursor.

import { type Activity } from "../../../documents/activity";
import { keyOf, type Watching } from "./state";

export const ACTIVITIES: Record<Activity, string> = {
  active: "active",
  ran: "just ran",
  succeeded: "succeeded",
  failed: "failed",
  skipped: "skipped",
};

/** By `keyOf`: the parts that are active, and those that were tried in the last round in which any was. */
export function activityOf({ inspected, nearby }: Pick<Watching, "inspected" | "nearby">): Map<string, Activity> {
  const past = nearby?.events.filter((it) => it.part !== null && it.round <= (inspected?.at.round ?? 0)) ?? [];
  const tried = past.filter((it) => it.round === past.at(-1)?.round);
  return new Map([
    ...tried.map((it) => [keyOf({ layer: it.layer, id: it.part ?? "" }), it.attempt] as const),
    ...(inspected?.focus?.active.map((name) => [keyOf(name), "active"] as const) ?? []),
  ]);
}
