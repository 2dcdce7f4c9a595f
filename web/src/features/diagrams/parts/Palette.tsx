import type { LucideIcon } from "lucide-react";
import { useRef, useState, type CSSProperties, type ReactNode } from "react";
import { IconButton, moveFocus, SearchField } from "../../../ui";
import { useDrag, type Drag } from "./drag";
import { focusSelected } from "./keys";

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

/** With more groups than this, each gets a button that scrolls to it. */
const FEW_GROUPS = 3;

export function Palette({ items }: { items: Item[] }): ReactNode {
  const [[query, setQuery], drag] = [useState(""), useDrag()];
  const list = useRef<HTMLDivElement>(null);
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
  const jump = (at: number): void => {
    const [own, group] = [list.current, list.current?.children[at]];
    if (own && group) own.scrollTop += group.getBoundingClientRect().top - own.getBoundingClientRect().top;
  };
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
      onKeyDown={(event) =>
        event.key.startsWith("Arrow") && moveFocus(event, "input, .scroll button", "ArrowUp", "ArrowDown")
      }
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
      {groups.length > FEW_GROUPS && (
        <div className="row dg-jumps">
          {groups.map((group, at) => {
            const last = found.findLast((it) => it.group === group);
            return (
              last && (
                <span key={group} style={tinted(last.colour)}>
                  <IconButton icon={last.icon} label={`Go to ${group}`} tabIndex={-1} onClick={() => jump(at)} />
                </span>
              )
            );
          })}
        </div>
      )}
      <div ref={list} className="scroll">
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
