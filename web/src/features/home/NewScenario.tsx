import { useRef, useState, type ReactNode } from "react";
import { call, problemsOf } from "../../api/call";
import type { Diagnostic, Workspace } from "../../api/types";
import { navigate } from "../../app/route";
import { refreshWorkspace } from "../../app/workspace";
import { Diagnostics, Dialog, Field } from "../../ui";

export function NewScenario({ workspace, onClose }: { workspace: Workspace; onClose: () => void }): ReactNode {
  const worlds = workspace.starters.map((it) => ({ ...it, id: it.world }));
  const techniques = workspace.techniques.map((it) => ({ ...it, id: it.extensions[0] ?? "" }));
  const [title, setTitle] = useState("");
  const [world, setWorld] = useState(worlds[0]?.id);
  const [extension, setExtension] = useState(techniques[0]?.id);
  const [problems, setProblems] = useState<Diagnostic[]>([]);
  const isBusy = useRef(false);
  const create = async (): Promise<void> => {
    if (isBusy.current) return;
    isBusy.current = true;
    try {
      const made = await call<{ scenario: string; mind: string }>("create/scenario", {
        title: title || "My character",
        world,
        extension,
      });
      await refreshWorkspace();
      navigate({ screen: "edit", scenario: made.scenario, file: made.mind });
    } catch (error) {
      setProblems(problemsOf(error));
    }
    isBusy.current = false;
  };
  return (
    <Dialog title="New scenario" isWide onClose={onClose} action="Create" onAction={create}>
      <Field label="Name">
        <input value={title} placeholder="My character" onChange={(event) => setTitle(event.target.value)} />
      </Field>
      <Choices name="World" options={worlds} chosen={world} onChoose={setWorld} />
      <Choices name="Mind" options={techniques} chosen={extension} onChoose={setExtension} />
      {problems.length > 0 && (
        <div role="alert">
          <Diagnostics problems={problems} />
        </div>
      )}
    </Dialog>
  );
}

function Choices(props: {
  name: string;
  options: { id: string; label: string; about: string }[];
  chosen?: string;
  onChoose: (id: string) => void;
}): ReactNode {
  return (
    <fieldset className="choices">
      <legend>{props.name}</legend>
      {props.options.map(({ id, label, about }) => (
        <label key={id}>
          <input type="radio" name={props.name} checked={id === props.chosen} onChange={() => props.onChoose(id)} />
          <span>
            {label}
            <small>{about}</small>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
