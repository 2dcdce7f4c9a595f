import { Check, type LucideIcon } from "lucide-react";
import { useId, useRef, type ReactNode } from "react";
import { IconButton } from "./controls";
import { moveFocus } from "./Tabs";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  isChosen?: boolean;
  isDisabled?: boolean;
  run: () => void;
}

export function Menu({ label, icon, items }: { label: string; icon: LucideIcon; items: MenuItem[] }): ReactNode {
  const [id, menu] = [useId(), useRef<HTMLDivElement>(null)];
  const place = ({ right, top, bottom }: DOMRect): void => {
    const down = bottom < innerHeight * 0.6;
    const inset = `${down ? `${bottom + 4}px` : "auto"} ${innerWidth - Math.max(right, 208)}px ${down ? "auto" : `${innerHeight - top + 4}px`} auto`;
    menu.current?.style.setProperty("inset", inset);
  };
  return (
    <>
      <IconButton
        icon={icon}
        label={label}
        aria-haspopup="menu"
        popoverTarget={id}
        onClick={(event) => place(event.currentTarget.getBoundingClientRect())}
      />
      <div
        ref={menu}
        id={id}
        popover="auto"
        role="menu"
        aria-label={label}
        className="menu"
        onToggle={(event) =>
          event.newState === "open" && event.currentTarget.querySelector<HTMLElement>("button:enabled")?.focus()
        }
        onKeyDown={(event) => moveFocus(event, "button:enabled", "ArrowUp", "ArrowDown")}
      >
        {items.map(({ label, icon: Icon, isChosen, isDisabled, run }) => (
          <button
            key={label}
            type="button"
            role={isChosen === undefined ? "menuitem" : "menuitemradio"}
            aria-checked={isChosen}
            disabled={isDisabled}
            onClick={() => {
              menu.current?.hidePopover();
              run();
            }}
          >
            {Icon && <Icon />}
            <span className="grow">{label}</span>
            {isChosen && <Check />}
          </button>
        ))}
      </div>
    </>
  );
}
