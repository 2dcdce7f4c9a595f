// The route's scenario, described and checked again whenever its parameters or texts change.

import { create } from "zustand";
import { call } from "../api/call";
import { scenarioFile } from "../api/names";
import type { Description, Diagnostic, Mind, Opening } from "../api/types";
import { isDirty, useDocuments } from "../documents/store";
import { useRoute } from "./route";

interface Checked {
  scenario?: string;
  /** The last that there was, while the scenario's own file is broken. */
  description?: Description;
  problems: Diagnostic[];
  isChecking: boolean;
}

export const useScenario = create<Checked>(() => ({ problems: [], isChecking: false }));

/** The route's scenario for a call, with the unsaved texts of its own files. */
export function opening(): Opening {
  const { scenario = "", parameters } = useRoute.getState();
  const files = new Set([
    scenarioFile(scenario),
    ...(useScenario.getState().description?.files.map((it) => it.file) ?? []),
  ]);
  const edited = [...useDocuments.getState().values()].filter((it) => isDirty(it) && files.has(it.file));
  return { scenario, parameters, drafts: Object.fromEntries(edited.map((it) => [it.file, it.text])) };
}

/** The place of a file in the scenario, with the role that it sees there. */
export function useMind(file: string): Mind | undefined {
  return useScenario(({ description }) => description?.minds.find((mind) => mind.file === file));
}

/** A slow model is checked once at a time, however fast its author types. */
const underWay = new Map<string, { isStale: boolean }>();

export async function refreshScenario(): Promise<void> {
  const { scenario } = useRoute.getState();
  if (scenario !== useScenario.getState().scenario)
    useScenario.setState({ scenario, problems: [], isChecking: false }, true);
  if (!scenario) return;
  useScenario.setState({ isChecking: true });
  const earlier = underWay.get(scenario);
  if (earlier) {
    earlier.isStale = true;
    return;
  }
  const [own, asked] = [{ isStale: false }, opening()];
  underWay.set(scenario, own);
  const reply = await call<{ description: Description | null; problems: Diagnostic[] }>(
    "scenario/describe",
    asked,
  ).catch(() => undefined);
  underWay.delete(scenario);
  if (scenario !== useRoute.getState().scenario) return;
  if (reply?.description) useScenario.setState({ description: reply.description });
  // Only a description says which files, and so which drafts, are the scenario's.
  if (own.isStale || JSON.stringify(asked) !== JSON.stringify(opening())) return refreshScenario();
  useScenario.setState({ isChecking: false, ...(reply && { problems: reply.problems }) });
}
