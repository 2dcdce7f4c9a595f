import { X } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { Button, IconButton } from "./controls";

interface Props {
  title: string;
  onClose: () => void;
  /** The main button, which Enter also presses. */
  action?: string;
  onAction?: () => void;
  buttons?: ReactNode;
  isWide?: boolean;
  children: ReactNode;
}

/** It is open for as long as it is rendered. */
export function Dialog({ title, onClose, action, onAction, buttons, isWide, children }: Props): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    element.current?.showModal();
    element.current?.querySelector<HTMLElement>("input, select, textarea")?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog ref={element} className={isWide ? "wide" : undefined} aria-label={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onAction?.();
        }}
      >
        <div className="row">
          <h2 className="grow">{title}</h2>
          <IconButton icon={X} label="Close" onClick={onClose} />
        </div>
        <div className="dialog-body">{children}</div>
        {(action ?? buttons) && (
          <div className="row end">
            <Button onClick={onClose}>Cancel</Button>
            {buttons}
            {action && (
              <Button type="submit" tone="primary">
                {action}
              </Button>
            )}
          </div>
        )}
      </form>
    </dialog>
  );
}
