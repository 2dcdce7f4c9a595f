import { X } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { problemsOf } from "../api/call";
import { IconButton } from "./controls";

/** Whether each text is an error. */
const useToasts = create<[string, boolean][]>(() => []);
const dismiss = (text: string): void => useToasts.setState((all) => all.filter(([own]) => own !== text), true);

export function toast(text: string, isError = false): void {
  dismiss(text);
  useToasts.setState((all) => [...all.slice(-3), [text, isError]], true);
  setTimeout(() => dismiss(text), isError ? 12000 : 4000);
}

export function toastError(error: unknown): void {
  for (const { message, help } of problemsOf(error).slice(0, 1)) toast(help ? `${message}: ${help}` : message, true);
}

export function Toasts(): ReactNode {
  return (
    <div className="toasts" role="status">
      {useToasts().map(([text, isError]) => (
        <div key={text} className={`toast row ${isError ? "danger" : ""}`}>
          <span className="grow">{text}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(text)} />
        </div>
      ))}
    </div>
  );
}
