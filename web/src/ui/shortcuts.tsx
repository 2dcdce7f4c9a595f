import { useEffect, useRef, type ReactNode } from "react";
import { create } from "zustand";
import { Dialog } from "./Dialog";

/** `keys` is as `Mod+Shift+Z`, `Alt+1`, `Space`, `ArrowLeft` or `?`. With no `run`, it is only listed. */
export interface Shortcut {
  keys: string;
  label: string;
  run?: () => void;
}

const groups = new Set<{ current: { name: string; shortcuts: Shortcut[] } }>();
const useSheet = create<boolean>(() => false);
export const showShortcuts = (): void => useSheet.setState(true, true);
const isApple = /Mac|iP/.test(navigator.userAgent);

/** They hold while the component is shown. */
export function useShortcuts(name: string, shortcuts: Shortcut[]): void {
  const group = useRef({ name, shortcuts });
  useEffect(() => {
    group.current = { name, shortcuts };
  });
  useEffect(() => {
    groups.add(group);
    return () => void groups.delete(group);
  }, []);
}

export function keysOf(event: KeyboardEvent): string {
  // With Alt, some keyboards give another character.
  const physical = event.altKey && !event.ctrlKey && /^(?:Key|Digit)(.)$/.exec(event.code)?.[1];
  const key = physical || (event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key);
  return [
    (event.ctrlKey || event.metaKey) && "Mod",
    event.altKey && "Alt",
    event.shiftKey && /^[A-Z]/.test(key) && "Shift",
    key,
  ]
    .filter(Boolean)
    .join("+");
}

/** A button that was only clicked leaves Space to the screen, so that it still plays and pauses. */
let clicked: Element | null = null;
addEventListener(
  "pointerdown",
  ({ target }) => (clicked = target instanceof Element ? target.closest("button, a, summary") : null),
  true,
);
addEventListener("focusin", ({ target }) => (clicked = target === clicked ? clicked : null));

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || !event.key || document.querySelector("dialog[open]")) return;
  const keys = keysOf(event);
  const isIn = (selector: string): boolean => event.target instanceof Element && !!event.target.closest(selector);
  const isTyping =
    isIn("input, textarea, select, [contenteditable]") &&
    !/^(Mod\+(Shift\+)?(S|Enter)|F\d+)$/.test(keys) &&
    (isApple || !keys.startsWith("Alt"));
  const isPressing = isIn("button, a, summary") && (keys === "Enter" || (keys === "Space" && event.target !== clicked));
  if (isTyping || isPressing) return;
  const run = [...groups].flatMap((group) => group.current.shortcuts).findLast((it) => it.keys === keys && it.run)?.run;
  if (run) event.preventDefault();
  run?.();
});

export function ShortcutSheet(): ReactNode {
  useShortcuts("Everywhere", [{ keys: "?", label: "Show these shortcuts", run: showShortcuts }]);
  if (!useSheet()) return null;
  const all = [...groups].map((group) => group.current);
  return (
    <Dialog title="Keyboard shortcuts" onClose={() => useSheet.setState(false, true)}>
      {[...new Set(all.map((group) => group.name))].map((name) => (
        <section key={name}>
          <h3 className="caption">{name}</h3>
          {all
            .flatMap((group) => (group.name === name ? group.shortcuts : []))
            .map(({ keys, label }) => (
              <p key={keys} className="row shortcut">
                <span className="grow">{label}</span>
                <kbd>{keys.replace("Mod", isApple ? "⌘" : "Ctrl").replace("Arrow", "")}</kbd>
              </p>
            ))}
        </section>
      ))}
    </Dialog>
  );
}
