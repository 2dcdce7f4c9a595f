import { useEffect, useEffectEvent } from "react";

/** A key's name at a console, such as `a`, `space` or `left-arrow`. */
export function keyName(key: string): string {
  const named: Record<string, string> = { " ": "space", Enter: "return" };
  return named[key] ?? key.replace(/^Arrow(.+)/, "$1-arrow").toLowerCase();
}

/** Gives each press, but not its repeats, to `press`. `takes` says which keys are the game's. */
export function useKeys(takes: (key: string) => boolean, press: (key: string) => void): void {
  const listener = useEffectEvent((event: KeyboardEvent): void => {
    const isIn = (selector: string): boolean => event.target instanceof Element && !!event.target.closest(selector);
    const key = keyName(event.key ?? "");
    const isElsewhere =
      isIn("input, select, dialog, [role=menu]") || (isIn("button, a, [role=button]") && /^(space|return)$/.test(key));
    if (event.ctrlKey || event.metaKey || event.altKey || isElsewhere || !takes(key)) return;
    event.preventDefault();
    if (!event.repeat) press(key);
  });
  useEffect(() => {
    const own = (event: KeyboardEvent): void => listener(event);
    addEventListener("keydown", own, true);
    return () => removeEventListener("keydown", own, true);
  }, []);
}
