// What is open on the screen is in the link, so Back from a game leads to the same list.

import { navigate, useRoute } from "../../app/route";

type Key = "tab" | "point" | "metric" | "filter" | "order" | "across" | "lines";
export type Place = Partial<Record<Key, string>>;

export const usePlace = (): Place => useRoute((route) => route.extra);

export function go(changes: Place): void {
  const all = Object.entries({ ...useRoute.getState().extra, ...changes }).filter(([, value]) => value);
  navigate({ extra: Object.fromEntries(all) }, { replace: true });
}

export const pick = (point: number, metric: number): void => go({ point: String(point), metric: String(metric) });
