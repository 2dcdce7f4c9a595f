import { ChartLine } from "lucide-react";
import { lazy } from "react";
import { registerScreen } from "../../app/plugins";
import { useScenario } from "../../app/scenario";
import { markUnused } from "./marks";

registerScreen({
  id: "playtest",
  label: "Playtest",
  icon: ChartLine,
  order: 30,
  component: lazy(() => import("./Playtest")),
  suits: (description) => !description.isRecording,
});
useScenario.subscribe((now, old) => old.isChecking && !now.isChecking && markUnused());
