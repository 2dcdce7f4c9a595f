import type { LucideIcon } from "lucide-react";
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from "react";

/** Moves among a list's items by two arrows, Home and End. Gives the item that takes the focus. */
export function moveFocus(event: KeyboardEvent, selector: string, back: string, on: string): HTMLElement | undefined {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const at = items.findIndex((item) => item === document.activeElement);
  const next = { [back]: at - 1, [on]: (at + 1) % items.length, Home: 0, End: -1 }[event.key];
  if (next === undefined) return undefined;
  event.preventDefault();
  items.at(next)?.focus();
  return items.at(next);
}

interface Props<T> {
  label: string;
  tabs: readonly { id: T; label: ReactNode; icon?: LucideIcon }[];
  chosen: T;
  onChoose: (id: T) => void;
  look?: "underlined" | "segmented";
}

export function Tabs<T extends string>({ label, tabs, chosen, onChoose, look = "underlined" }: Props<T>): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [all, own] = [list.current, list.current?.querySelector("[aria-selected=true]")?.getBoundingClientRect()];
    if (all && own) all.scrollLeft += own.left - all.getBoundingClientRect().left - (all.clientWidth - own.width) / 2;
  }, [chosen]);
  return (
    <div
      ref={list}
      role="tablist"
      aria-label={label}
      className={`tabs ${look}`}
      onKeyDown={(event) => moveFocus(event, "[role=tab]", "ArrowLeft", "ArrowRight")?.click()}
    >
      {tabs.map(({ id, label, icon: Icon }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === chosen}
          tabIndex={id === chosen ? 0 : -1}
          onClick={() => onChoose(id)}
        >
          {Icon && <Icon />}
          {label}
        </button>
      ))}
    </div>
  );
}
