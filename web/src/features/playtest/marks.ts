import { call } from "../../api/call";
import { opening } from "../../app/scenario";
import { keep, recall } from "../../app/storage";
import { setMarks, useMarks } from "../../documents/places";

let latest = 0;

/** Marks the lines that never ran in the scenario's last count. `isCounted` says that one has just ended. */
export async function markUnused(isCounted = false): Promise<void> {
  const [asked, own] = [opening(), ++latest];
  if (isCounted) keep(`counted:${asked.scenario}`, true);
  const lines =
    isCounted || recall(`counted:${asked.scenario}`, false)
      ? await call<{ file: string; line: number; games: number }[]>("coverage/unused", asked).catch(() => [])
      : [];
  if (own !== latest || (lines.length === 0 && !useMarks.getState().coverage?.length)) return;
  setMarks(
    "coverage",
    lines.map(({ file, line, games }) => ({
      file,
      line,
      kind: "unused",
      title: `Never ran, in a sweep of ${games.toLocaleString("en")}`,
    })),
  );
}
