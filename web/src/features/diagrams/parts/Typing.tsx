import { useEffect, useEffectEvent, useRef, useState, type ComponentProps, type ReactNode } from "react";
import { toast } from "../../../ui";
import { onRefusal } from "./editing";

type Props = { value: string; onCommit: (value: string) => void; hasLines?: boolean } & Omit<
  ComponentProps<"textarea">,
  "value"
>;

interface Typed {
  text: string;
  /** The value that it was begun on. */
  over: string;
  isRefused?: boolean;
}

/** What is typed takes effect on Enter, on saving, or when the focus or the field goes. Only Escape drops it. */
export function Typing({ value, onCommit, hasLines = false, ...rest }: Props): ReactNode {
  const [typed, show] = useState<Typed>();
  // An edit may remove the field before it is drawn again, and must not then be made twice.
  const pending = useRef<Typed>(undefined);
  const setTyped = (next?: Typed): void => show((pending.current = next));
  const commit = (): void => {
    const own = pending.current;
    setTyped(undefined);
    if (!own || own.text === value || own.text === own.over) return;
    const hold = (): void => setTyped({ ...own, isRefused: true });
    if (own.over !== value) {
      toast("The file changed here while you typed. Copy what you need, and press Escape.", true);
      return hold();
    }
    const stop = onRefusal(hold);
    onCommit(own.text);
    stop();
  };
  const leave = useEffectEvent(() => pending.current && !pending.current.isRefused && commit());
  useEffect(() => {
    const onLeave = (): void => void leave();
    addEventListener("pagehide", onLeave);
    return () => {
      removeEventListener("pagehide", onLeave);
      onLeave();
    };
  }, []);
  const shown = typed?.text ?? value;
  return (
    <textarea
      rows={shown.split("\n").length}
      spellCheck={false}
      autoCapitalize="off"
      aria-invalid={typed?.isRefused}
      value={shown}
      onChange={(event) => setTyped({ text: event.target.value, over: typed?.over ?? value })}
      onBlur={() => typed?.isRefused || commit()}
      onKeyDown={(event) => {
        const isMod = event.ctrlKey || event.metaKey;
        if (event.nativeEvent.isComposing) return;
        if (event.key === "Escape" && typed) {
          event.stopPropagation();
          setTyped(undefined);
        } else if (event.key === "Enter" && (isMod || !(hasLines || event.shiftKey))) {
          event.preventDefault();
          commit();
        } else if (isMod && event.key.toLowerCase() === "s") commit();
      }}
      {...rest}
    />
  );
}
