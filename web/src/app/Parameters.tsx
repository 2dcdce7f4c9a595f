import { useState, type ReactNode } from "react";
import type { Description } from "../api/types";
import { Dialog, Field } from "../ui";
import { navigate, useRoute } from "./route";

/** Sets the route's seed and parameters. An empty field stands for the scenario's own value. */
export function Parameters({ description, onClose }: { description: Description; onClose: () => void }): ReactNode {
  const [values, setValues] = useState(useRoute.getState().parameters);
  const [seed, setSeed] = useState(String(useRoute.getState().seed ?? ""));
  const apply = (): void => {
    navigate({
      seed: seed ? Number(seed) : undefined,
      parameters: Object.fromEntries(Object.entries(values).filter(([, value]) => value.trim())),
    });
    onClose();
  };
  return (
    <Dialog title="Parameters and seed" onClose={onClose} action="Apply" onAction={apply}>
      <div className="field-grid">
        {description.parameters.map((it) => {
          const choices = typeof it.default === "boolean" ? ["true", "false"] : it.choices;
          const usual = it.isDrawn ? "drawn for each game" : String(it.default);
          const bound = {
            value: values[it.name] ?? "",
            onChange: (event: { target: { value: string } }) => setValues({ ...values, [it.name]: event.target.value }),
          };
          return (
            <Field key={it.name} label={(it.label || it.name) + (it.unit && ` (${it.unit})`)}>
              {choices.length > 0 ? (
                <select {...bound}>
                  <option value="">{usual} (default)</option>
                  {choices.map((choice) => (
                    <option key={choice}>{choice}</option>
                  ))}
                </select>
              ) : (
                <input {...bound} placeholder={usual} />
              )}
            </Field>
          );
        })}
        <Field label="seed">
          <input
            type="number"
            min={0}
            max={9e15}
            value={seed}
            placeholder={String(description.seed)}
            onChange={(event) => setSeed(event.target.value)}
          />
        </Field>
      </div>
    </Dialog>
  );
}
