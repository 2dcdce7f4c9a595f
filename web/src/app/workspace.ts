import { create } from "zustand";
import { call } from "../api/call";
import type { Workspace } from "../api/types";

export const useWorkspace = create<{ workspace?: Workspace }>(() => ({}));

/** A lost connection has its banner, and the listing is fetched again when it is back. */
export async function refreshWorkspace(): Promise<void> {
  const workspace = await call<Workspace>("workspace/list").catch(() => undefined);
  if (workspace) useWorkspace.setState({ workspace });
}
