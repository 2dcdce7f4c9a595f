import { useEffect, useState } from "react";
import { call, problemsOf, useConnection } from "../api/call";
import { isOnDisk, scenarioFile } from "../api/names";
import type { Diagnostic } from "../api/types";
import { useScenario } from "../app/scenario";
import { useDocuments } from "./store";

/** The live problems of the scenario that `file` is part of, or else of the file alone. */
export function useProblems(file: string): Diagnostic[] {
  const { scenario, description, problems } = useScenario();
  const text = useDocuments((all) => all.get(file)?.text);
  const connection = useConnection();
  const [own, setOwn] = useState<Diagnostic[]>([]);
  const isUnused =
    !scenario ||
    (!!description && file !== scenarioFile(scenario) && !description.files.some((it) => it.file === file));
  const isLoose = isUnused && isOnDisk(file);
  useEffect(() => {
    if (!isLoose || text === undefined || connection !== "connected") return;
    const stop = new AbortController();
    const check = async (): Promise<void> => {
      const found = await call<Diagnostic[]>("scenario/check-file", { file, text, scenario }, stop.signal).catch(
        problemsOf,
      );
      if (!stop.signal.aborted) setOwn(found);
    };
    const timer = setTimeout(check, 400);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [isLoose, file, text, scenario, connection]);
  return isLoose ? own : problems;
}
