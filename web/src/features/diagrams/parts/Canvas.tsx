import { Background, ReactFlow, useReactFlow, ViewportPortal } from "@xyflow/react";
import { Minus, Plus, Scan, UnfoldHorizontal } from "lucide-react";
import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
} from "react";
import { keep, recall } from "../../../app/storage";
import { useTheme } from "../../../app/theme";
import { IconButton, keysOf, useIsPhone, useShortcuts, type Shortcut } from "../../../ui";
import { bottom, clamp, right, type Box, type Size } from "../geometry";

export const styleOf = ({ x, y, width, height }: Box): CSSProperties => ({ left: x, top: y, width, height });

interface Props {
  label: string;
  size: Size;
  /** The whole diagram is fitted to the view whenever this changes. */
  fitOn: unknown;
  /** What is selected, which is kept in sight. */
  focus?: Box;
  /** They hold while the focus is in the diagram. */
  shortcuts: Shortcut[];
  tools?: ReactNode;
  onClear: () => void;
  children: ReactNode;
}

const MARGIN = 14;

/** A surface to pan and zoom, on which the diagrams draw at their own coordinates. */
export function Canvas({ label, size, fitOn, focus, shortcuts, tools, onClear, children }: Props): ReactNode {
  const [flow, element, isPhone] = [useReactFlow(), useRef<HTMLDivElement>(null), useIsPhone()];
  const isDark = useTheme((state) => state.isDark);
  const [room, setRoom] = useState<Size>();
  const [isReady, setReady] = useState(false);
  const [isWide, setWide] = useState(() => recall("diagram:wide", false));
  const isMoved = useRef(false);
  /** Unasked, it goes no smaller than can be read. */
  const fit = (least = 0.1): void => {
    if (!room) return;
    const zoom = clamp(
      Math.min((room.width - 2 * MARGIN) / size.width, (room.height - 2 * MARGIN) / size.height),
      least,
      1,
    );
    const [x, y] = [(room.width - size.width * zoom) / 2, (room.height - size.height * zoom) / 2];
    void flow.setViewport({ x: Math.round(Math.max(MARGIN, x)), y: Math.round(clamp(y, MARGIN, 64)), zoom });
    isMoved.current = false;
  };
  const follow = useEffectEvent((isAfresh: boolean): void => {
    if (!room) return;
    const shows = (box: Box): number[] => {
      const { x, y, zoom } = flow.getViewport();
      const off = (from: number, to: number, most: number): number =>
        to - from > most - 2 * MARGIN && from < most && to > 0 ? 0 : clamp(0, -from, Math.max(-from, most - to));
      return [
        off(x + box.x * zoom, x + right(box) * zoom, room.width),
        off(y + box.y * zoom, y + bottom(box) * zoom, room.height),
      ];
    };
    if (isAfresh) fit(0.45);
    const [[dx = 0, dy = 0], { x, y, zoom }] = [focus ? shows(focus) : [], flow.getViewport()];
    if (dx || dy)
      void flow.setViewport({ x: x + dx + Math.sign(dx) * MARGIN, y: y + dy + Math.sign(dy) * MARGIN, zoom });
  });
  const grow = useEffectEvent((): void => {
    const { x, y, zoom } = flow.getViewport();
    if (room && !isMoved.current && (x + size.width * zoom > room.width || y + size.height * zoom > room.height))
      fit(0.45);
  });
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry?.contentRect.width && setRoom(entry.contentRect));
    const surface = element.current?.lastElementChild;
    if (surface) observer.observe(surface);
    return () => observer.disconnect();
  }, [element]);
  useEffect(() => follow(true), [isReady, fitOn]);
  useEffect(() => follow(!isMoved.current), [room]);
  useEffect(() => grow(), [size.width, size.height]);
  useEffect(() => {
    follow(false);
    const [own, active] = [element.current, document.activeElement];
    if (active?.closest(".dg-part, .dg-canvas:focus") || (active === document.body && own?.dataset.hadFocus))
      (own?.querySelector<HTMLElement>(".dg-part [aria-current=true], .dg-part[aria-current=true]") ?? own)?.focus({
        preventScroll: true,
      });
  }, [element, focus]);
  const all = [
    ...shortcuts,
    { keys: "0", label: "Fit to view", run: () => fit() },
    { keys: "Escape", label: "Select nothing", run: onClear },
  ];
  useShortcuts(
    label,
    all.map(({ keys, label }) => ({ keys, label })),
  );
  const onKeyDown = (event: KeyboardEvent): void => {
    const keys = keysOf(event.nativeEvent).replace("Backspace", "Delete");
    const run = (event.target as Element).closest(".toolbar") ? undefined : all.find((it) => it.keys === keys)?.run;
    if (run) event.preventDefault();
    run?.();
  };
  const zoomBy = (how: () => unknown) => (): void => {
    isMoved.current = true;
    how();
  };
  const widen = (): void => {
    keep("diagram:wide", !isWide);
    setWide(!isWide);
  };
  return (
    <div
      ref={element}
      className={`dg-canvas ${isWide && !isPhone ? "dg-wide" : ""}`}
      role="group"
      aria-label={label}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onFocus={(event) => (event.currentTarget.dataset.hadFocus = "true")}
      onBlur={(event) => event.relatedTarget && delete event.currentTarget.dataset.hadFocus}
    >
      <div className="toolbar">
        <span className="grow row">{tools}</span>
        <IconButton icon={Minus} label="Zoom out" onClick={zoomBy(flow.zoomOut)} />
        <IconButton icon={Plus} label="Zoom in" onClick={zoomBy(flow.zoomIn)} />
        <IconButton icon={Scan} label="Fit to view" onClick={() => fit()} />
        {!isPhone && <IconButton icon={UnfoldHorizontal} label="Take the whole width" isOn={isWide} onClick={widen} />}
      </div>
      <ReactFlow
        minZoom={0.1}
        forceColorMode={isDark ? "dark" : "light"}
        zoomOnDoubleClick={false}
        deleteKeyCode={null}
        selectionKeyCode={null}
        panActivationKeyCode={null}
        onInit={() => setReady(true)}
        onMove={(event) => void (event && (isMoved.current = true))}
        onPaneClick={onClear}
      >
        <Background gap={20} color="var(--line-strong)" />
        <ViewportPortal>{children}</ViewportPortal>
      </ReactFlow>
    </div>
  );
}

/** Each with a word in front, such as a port's name. */
export function Lines({ lines }: { lines: { verb: string; text: string }[] }): ReactNode {
  return lines.map(({ verb, text }, at) => (
    <span key={at} className="dg-line clip" title={text}>
      <i>{verb}</i> {text}
    </span>
  ));
}
