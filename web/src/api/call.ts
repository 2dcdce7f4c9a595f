import { create } from "zustand";
import type { Diagnostic } from "./types";

/** `refused` means that another studio has the port now, with another token. */
export const useConnection = create<"connected" | "lost" | "refused">(() => "connected");

export class CallError extends Error {
  constructor(readonly problems: Diagnostic[]) {
    super(problems[0]?.message);
  }
}

/** Whatever was thrown, as diagnostics. */
export function problemsOf(error: unknown): Diagnostic[] {
  if (error instanceof CallError) return error.problems;
  return [
    { severity: "error", message: error instanceof Error ? error.message : String(error), help: null, location: null },
  ];
}

/** Makes the call `GROUP/NAME`. */
export async function call<T>(name: string, body: object = {}, signal?: AbortSignal): Promise<T> {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(body), signal }).catch(
    () => undefined,
  );
  signal?.throwIfAborted();
  useConnection.setState(response?.ok ? "connected" : response ? "refused" : "lost", true);
  if (!response?.ok) throw new Error("The studio cannot be reached.");
  const reply = (await response.json()) as { ok: T } | { problems: Diagnostic[] };
  if ("problems" in reply) throw new CallError(reply.problems);
  return reply.ok;
}
