// Ties the route, the documents, the scenario and the connection together.

import { useConnection } from "../api/call";
import { restoreDrafts } from "../documents/drafts";
import { lookAtDisk, onSaved } from "../documents/saving";
import { onEdit } from "../documents/store";
import { useRoute } from "./route";
import { refreshScenario, useScenario } from "./scenario";
import { refreshWorkspace, useWorkspace } from "./workspace";

const TYPING_PAUSE_MS = 300;
const LOOK_EVERY_MS = 1000;

async function catchUp(): Promise<void> {
  await refreshWorkspace();
  await restoreDrafts(useWorkspace.getState().workspace?.root);
  await refreshScenario();
}

export async function start(): Promise<never> {
  let timer: number | undefined;
  const checkSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(refreshScenario, TYPING_PAUSE_MS);
  };
  onEdit(checkSoon);
  onSaved(checkSoon);
  useRoute.subscribe((route, old) => {
    if (route.scenario !== old.scenario || route.parameters !== old.parameters) void refreshScenario();
    if (route.screen === "home" && old.screen !== "home") void refreshWorkspace();
  });
  useConnection.subscribe((state) => state === "connected" && catchUp());
  addEventListener("focus", refreshWorkspace);
  void catchUp();
  for (;;) {
    await new Promise((wake) => setTimeout(wake, LOOK_EVERY_MS));
    await lookAtDisk(useScenario.getState().description?.files.map((it) => it.file) ?? []);
  }
}
