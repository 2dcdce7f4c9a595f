import { Fragment, useState, useSyncExternalStore, type ReactNode } from "react";
import { keep, recall } from "../app/storage";
import { Tabs } from "./Tabs";

const phone = matchMedia("(max-width: 720px)");
function onResize(listener: () => void): () => void {
  phone.addEventListener("change", listener);
  return () => phone.removeEventListener("change", listener);
}
export const useIsPhone = (): boolean => useSyncExternalStore(onResize, () => phone.matches);

/** A pane with a `size`, in pixels, can be resized. The one without takes the rest. */
export interface Pane {
  id: string;
  label: string;
  size?: number;
  content: ReactNode;
}

interface Props {
  /** Sizes are remembered under it. */
  id: string;
  panes: Pane[];
  isVertical?: boolean;
  /** On a phone, the main pane comes to the front whenever this changes. */
  showMainOn?: string;
}

/** Panes side by side become tabs on a phone. */
export function Split({ id, panes, isVertical = false, showMainOn }: Props): ReactNode {
  const [sizes, setSizes] = useState(() => recall<Record<string, number>>(`split:${id}`, {}));
  const [choice, choose] = useState<{ id: string; showMainOn?: string }>();
  if (choice && choice.showMainOn !== showMainOn) choose(undefined);
  const isTabbed = useIsPhone() && !isVertical;
  const main = panes.findIndex((pane) => pane.size === undefined);
  const chosen = (panes.find((pane) => pane.id === choice?.id) ?? panes[main])?.id ?? "";
  const sizeOf = (pane: Pane): number | undefined => pane.size && (sizes[pane.id] ?? pane.size);
  const handle = (pane: Pane, sign: number): ReactNode => {
    const [size, most] = [sizeOf(pane) ?? 0, Math.round((isVertical ? innerHeight : innerWidth) * 0.7)];
    const resize = (to: number): void => {
      const next = { ...sizes, [pane.id]: Math.round(Math.max(72, Math.min(to, most))) };
      setSizes(next);
      keep(`split:${id}`, next);
    };
    return (
      <div
        role="separator"
        className="handle"
        tabIndex={0}
        aria-label={`Resize ${pane.label}`}
        aria-orientation={isVertical ? "horizontal" : "vertical"}
        aria-valuenow={size}
        aria-valuemax={most}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={({ currentTarget: own, pointerId, clientX, clientY }) => {
          const box = (sign > 0 ? own.previousElementSibling : own.nextElementSibling)?.getBoundingClientRect();
          if (!box || !own.hasPointerCapture(pointerId)) return;
          const [at, start, end] = isVertical ? [clientY, box.top, box.bottom] : [clientX, box.left, box.right];
          resize(sign > 0 ? at - start : end - at);
        }}
        onDoubleClick={() => resize(pane.size ?? 0)}
        onKeyDown={(event) => {
          const step = { ArrowLeft: -24, ArrowUp: -24, ArrowRight: 24, ArrowDown: 24 }[event.key];
          if (step) {
            event.preventDefault();
            resize(size + sign * step);
          }
        }}
      />
    );
  };
  return (
    <div className={`split ${isVertical || isTabbed ? "vertical" : ""}`}>
      {isTabbed && <Tabs label="Panes" tabs={panes} chosen={chosen} onChoose={(id) => choose({ id, showMainOn })} />}
      {panes.map((pane, at) => (
        <Fragment key={pane.id}>
          {!isTabbed && at > main && handle(pane, -1)}
          <div
            className="column"
            hidden={isTabbed && pane.id !== chosen}
            style={pane.size && !isTabbed ? { flex: `0 1 ${sizeOf(pane)}px` } : { flex: "1 0 25%" }}
          >
            {pane.content}
          </div>
          {!isTabbed && at < main && handle(pane, 1)}
        </Fragment>
      ))}
    </div>
  );
}
