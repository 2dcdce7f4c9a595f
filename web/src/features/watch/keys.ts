import { useShortcuts } from "../../ui";
import { pickNext } from "./agent/AgentPicker";
import { proposeFork } from "./ask/ForkDialog";
import { toggleBreakpoint } from "./game/breakpoints";
import { askAboutAction, changeSpeed, goToEnd, jump, skip, step, togglePlaying } from "./game/playing";
import { SECOND, seek, watched } from "./game/state";

export function useKeys(): void {
  useShortcuts("Watch", [
    { keys: "Space", label: "Play or pause", run: togglePlaying },
    { keys: "ArrowRight", label: "Next event", run: () => step("forwards") },
    { keys: "ArrowLeft", label: "Previous event", run: () => step("backwards") },
    { keys: "Shift+ArrowRight", label: "A second on", run: () => skip(SECOND) },
    { keys: "Shift+ArrowLeft", label: "A second back", run: () => skip(-SECOND) },
    { keys: "Home", label: "To the start", run: () => seek({ time: 0 }) },
    { keys: "End", label: "To the end, and follow it", run: goToEnd },
    { keys: ".", label: "Faster", run: () => changeSpeed(1) },
    { keys: ",", label: "Slower", run: () => changeSpeed(-1) },
    { keys: "N", label: "Next breakpoint hit", run: () => jump("forwards") },
    { keys: "Shift+N", label: "Previous breakpoint hit", run: () => jump("backwards") },
    {
      keys: "B",
      label: "Break at this time",
      run: () => toggleBreakpoint({ time: Math.round(watched().cursor.time) }),
    },
    { keys: "A", label: "Next agent", run: () => pickNext(1) },
    { keys: "Shift+A", label: "Previous agent", run: () => pickNext(-1) },
    { keys: "W", label: "Why the last action?", run: askAboutAction },
    { keys: "F", label: "Fork here", run: () => proposeFork() },
  ]);
}
