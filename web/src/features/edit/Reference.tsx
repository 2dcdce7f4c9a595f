import { BookOpen } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Field } from "../../api/types";
import { useMind, useScenario } from "../../app/scenario";
import { Badge, Empty, Notice, SearchField } from "../../ui";

interface Entry {
  name: string;
  about: string;
  note?: string;
  fields: Field[];
}

/** What a file's role perceives and can do. */
export default function Reference({ file }: { file: string }): ReactNode {
  const [description, mind] = [useScenario((state) => state.description), useMind(file)];
  const [query, setQuery] = useState("");
  if (!description)
    return (
      <Empty icon={BookOpen} title="Nothing to show yet">
        The scenario has not loaded.
      </Empty>
    );
  const sections: [string, Entry[]][] = (mind ? [mind.sees] : description.roles).flatMap(
    (role): [string, Entry[]][] => [
      [`${role.name} perceives`, role.percepts.map((it) => ({ ...it, note: it.count, fields: it.attributes }))],
      [`${role.name} can`, role.actions.map((it) => ({ ...it, fields: it.arguments }))],
    ],
  );
  sections.push([
    "Metrics",
    description.metrics.map((it) => ({ name: it.name, about: it.label, note: it.unit, fields: [] })),
  ]);
  const fits = (entry: Entry): boolean =>
    [entry, ...entry.fields].some((it) => `${it.name} ${it.about}`.toLowerCase().includes(query.toLowerCase()));
  return (
    <>
      <div className="toolbar reference-tools">
        <SearchField label="Search names" value={query} onChange={(event) => setQuery(event.target.value)} />
      </div>
      {description.isGuessed && <Notice>This game says what it has when it first runs.</Notice>}
      <section className="scroll reference" aria-label="Reference" tabIndex={0}>
        {sections.map(
          ([title, entries]) =>
            entries.some(fits) && (
              <div key={title}>
                <h2 className="caption">{title}</h2>
                {entries.filter(fits).map(({ name, about, note, fields }) => (
                  <details key={name} open={!!query} className={fields.length ? undefined : "bare"}>
                    <summary>
                      <code>{name}</code> {note && <Badge>{note}</Badge>}
                      <small>{about}</small>
                    </summary>
                    {fields.map((field) => (
                      <p key={field.name}>
                        <code>{field.name}</code>{" "}
                        <span className="muted">
                          {field.holds}
                          {field.isOptional && ", optional"}
                        </span>
                        <small>{field.about}</small>
                      </p>
                    ))}
                  </details>
                ))}
              </div>
            ),
        )}
      </section>
    </>
  );
}
