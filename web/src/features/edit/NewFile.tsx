import { useState, type ReactNode } from "react";
import { call, problemsOf } from "../../api/call";
import { isBuiltIn } from "../../api/names";
import type { Diagnostic } from "../../api/types";
import { useRoute } from "../../app/route";
import { refreshWorkspace, useWorkspace } from "../../app/workspace";
import { openFile } from "../../documents/places";
import { Diagnostics, Dialog, Field } from "../../ui";

export function NewFile({ onClose }: { onClose: () => void }): ReactNode {
  const scenario = useRoute((route) => route.scenario ?? "");
  const techniques = useWorkspace((state) => state.workspace?.techniques) ?? [];
  const [name, setName] = useState(isBuiltIn(scenario) ? "" : scenario.slice(0, scenario.lastIndexOf("/") + 1));
  const [ending, setEnding] = useState(`.${techniques[0]?.extensions[0]}`);
  const [problems, setProblems] = useState<Diagnostic[]>([]);
  const create = async (): Promise<void> => {
    const file = /\.\w+$|(^|\/)$/.test(name.trim()) ? name.trim() : name.trim() + ending;
    try {
      await call("create/file", { file });
      await Promise.all([refreshWorkspace(), openFile(file)]);
      onClose();
    } catch (error) {
      setProblems(problemsOf(error));
    }
  };
  return (
    <Dialog title="New file" onClose={onClose} action="Create" onAction={create}>
      <Field label="Name" hint="A path from the opened folder. A mind plays once a scenario names it.">
        <input required value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <Field label="Kind">
        <select value={ending} onChange={(event) => setEnding(event.target.value)}>
          {techniques.map(({ label, extensions: [own] }) => (
            <option key={own} value={`.${own}`}>
              {label} (.{own})
            </option>
          ))}
        </select>
      </Field>
      {problems.length > 0 && (
        <div role="alert">
          <Diagnostics problems={problems} />
        </div>
      )}
    </Dialog>
  );
}
