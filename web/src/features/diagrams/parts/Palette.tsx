import type { LucideIcon } from "lucide-react";
import { useState, type CSSProperties, type ReactNode } from "react";
import { moveFocus, SearchField } from "../../../ui";
import { useDrag, type Drag } from "./drag";
import { focusSelected } from "./Workbench";

export interface Item extends Drag {
  name: string;
  group: string;
  about: string;
  icon: LucideIcon;
  colour: string;
  /** Adds it to what is selected. */
  add: () => void;
}

export const tinted = (colour: string): CSSProperties => ({ "--tint": colour }) as CSSProperties;

export function Palette({ items }: { items: Item[] }): ReactNode {
  const [[query, setQuery], drag] = [useState(""), useDrag()];
  const wanted = query.trim().toLowerCase();
  const closeness = ({ name, about, group }: Item): number =>
    [
      name.toLowerCase() === wanted,
      name.toLowerCase().startsWith(wanted),
      name.toLowerCase().includes(wanted),
      `${about} ${group}`.toLowerCase().includes(wanted),
    ].indexOf(true);
  const found = items.filter((it) => closeness(it) >= 0).sort((a, b) => closeness(a) - closeness(b));
  const groups = [...new Set(found.map((it) => it.group))];
  /** The keys then work on what has been added. */
  const take = (add?: () => void): void => {
    focusSelected();
    add?.();
    setQuery("");
  };
  return (
    <section
      className="dg-palette"
      aria-label="Palette"
      onKeyDown={(event) => event.key.startsWith("Arrow") && moveFocus(event, "input, button", "ArrowUp", "ArrowDown")}
    >
      <div className="toolbar">
        <SearchField
          label="Search the palette"
          placeholder="Search"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={(event) => {
            if (event.key === "Enter" && wanted) {
              event.preventDefault();
              take(found[0]?.add);
            } else if (event.key === "Escape") focusSelected();
          }}
        />
      </div>
      <div className="scroll">
        {groups.map((group) => (
          <div key={group} role="group" aria-label={group}>
            <h3 className="caption">{group}</h3>
            {found
              .filter((it) => it.group === group)
              .map((item, at) => (
                <button
                  key={at}
                  type="button"
                  title={item.about}
                  style={tinted(item.colour)}
                  tabIndex={at ? -1 : 0}
                  onClick={() => take(item.add)}
                  onPointerDown={(press) =>
                    drag(press, {
                      ghost: item.name,
                      onMove: item.onMove,
                      onDrop: (point, start) => take(() => item.onDrop(point, start)),
                    })
                  }
                >
                  <item.icon />
                  <span className="clip">{item.name}</span>
                </button>
              ))}
          </div>
        ))}
        {!found.length && <p className="muted">Nothing fits that.</p>}
      </div>
    </section>
  );
}
