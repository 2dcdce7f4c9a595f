import { create } from "zustand";
import { formatRoute, parseRoute, type Route } from "./hash";

export const useRoute = create<Route>(() => parseRoute(location.hash));

let followed = location.hash;

function follow(): void {
  followed = location.hash;
  const [old, route] = [useRoute.getState(), parseRoute(location.hash)];
  // Equal parameters stay one object, so that effects can depend on it.
  const isSame = JSON.stringify(old.parameters) === JSON.stringify(route.parameters);
  useRoute.setState(isSame ? { ...route, parameters: old.parameters } : route, true);
}
addEventListener("hashchange", follow);

/** A link to this route with changes. Another scenario starts afresh, and another screen has no `extra`. */
export function linkTo(changes: Partial<Route>): string {
  const old = useRoute.getState();
  const kept = "scenario" in changes && changes.scenario !== old.scenario ? { screen: old.screen } : old;
  return formatRoute({ ...kept, ...(changes.screen && changes.screen !== old.screen && { extra: {} }), ...changes });
}

export function navigate(changes: Partial<Route>, { replace = false } = {}): void {
  // Back has been pressed and its event is yet to come, so this would write over another entry.
  if (replace && location.hash !== followed) return;
  history[replace ? "replaceState" : "pushState"](null, "", linkTo(changes));
  follow();
}
