import { Gamepad2 } from "lucide-react";
import { lazy } from "react";
import { registerScreen } from "../../app/plugins";

registerScreen({
  id: "play",
  label: "Play",
  icon: Gamepad2,
  order: 40,
  component: lazy(() => import("./Play")),
  suits: (it) => !it.isRecording && !it.isExperiment && !it.isOutside,
});
