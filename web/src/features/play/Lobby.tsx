import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { baseName, extensionOf } from "../../api/names";
import type { Description, Diagnostic, Parameter } from "../../api/types";
import { linkTo, navigate, useRoute } from "../../app/route";
import { useWorkspace } from "../../app/workspace";
import { Button, Diagnostics, Field } from "../../ui";
import { capitalised } from "../../ui/words";
import { gameOf, isGeneric } from "./games";
import { setPerson, usePerson } from "./person";
import { Rules } from "./Rules";
import type { Offer } from "./types";
import { plain } from "./words";

/** The role that another mind can be put in, and the parameters that it then takes. */
export function opponentOf({
  role,
  world,
  agents,
  conditions,
}: Offer): { role: string; parameters: Record<string, string> } | undefined {
  if (world === "rps" && role === "player" && conditions.includes("opponent"))
    return { role: "rival", parameters: { opponent: "rival" } };
  const other = Object.keys(agents).find((name) => name !== role && agents[name]);
  return other === undefined ? undefined : { role: other, parameters: {} };
}

function choose(changes: Record<string, string>): void {
  const all = Object.entries({ ...useRoute.getState().extra, ...changes });
  navigate({ extra: Object.fromEntries(all.filter(([, value]) => value)) }, { replace: true });
}

interface Props {
  description: Description;
  offer: Offer;
  problems: Diagnostic[];
  isStarting: boolean;
  onStart: () => void;
}

export function Lobby({ description, offer, problems, isStarting, onStart }: Props): ReactNode {
  const [{ against = "", all }, person, game] = [useRoute((route) => route.extra), usePerson(), gameOf(offer)];
  const [roles, opponent, sibling] = [
    Object.keys(offer.agents).filter((role) => offer.agents[role]),
    opponentOf(offer),
    game.sibling?.(offer),
  ];
  const moot =
    against && opponent ? [...(offer.choosing[opponent.role] ?? []), ...Object.keys(opponent.parameters)] : [];
  const conditions = description.parameters.filter(
    ({ name }) => offer.conditions.includes(name) && !moot.includes(name),
  );
  const isOpponents = ({ name }: Parameter): number =>
    Number(!!opponent && !!offer.choosing[opponent.role]?.includes(name));
  conditions.sort((a, b) => isOpponents(b) - isOpponents(a));
  return (
    <div className="scroll">
      <form
        className="play-lobby play-sheet"
        onSubmit={(event) => {
          event.preventDefault();
          onStart();
        }}
      >
        <h2>{description.title}</h2>
        <Rules offer={offer} />
        <div className="field-grid">
          {roles.length > 1 && offer.world !== "set" && (
            <Field label="Your role">
              <select value={offer.role} onChange={(event) => choose({ role: event.target.value, against: "" })}>
                {roles.map((role) => (
                  <option key={role} value={role}>
                    {role === "pacman" ? "Pac-Man" : plain(role)}
                  </option>
                ))}
              </select>
            </Field>
          )}
          {opponent && (
            <Opponent
              minds={offer.minds[opponent.role] ?? []}
              chosen={against}
              usual={offer.agents[opponent.role] ? "The scenario's own" : "A bot"}
            />
          )}
          {conditions.map((it) => (
            <Condition key={it.name} parameter={it} label={game.labels?.[it.name]} />
          ))}
        </div>
        {isGeneric(offer) && (
          <label className="row">
            <input
              type="checkbox"
              checked={!!all}
              onChange={(event) => choose({ all: event.target.checked ? "1" : "" })}
            />
            Show me the whole scene, which minds cannot see
          </label>
        )}
        <Field
          label="Your name"
          hint="Each game that you finish is kept under it, in the folder “people”. With no name, none is kept."
        >
          <input
            value={person}
            maxLength={80}
            placeholder="such as p01"
            onChange={(event) => setPerson(event.target.value)}
          />
        </Field>
        {problems.length > 0 && <Diagnostics problems={problems} />}
        <div className="play-buttons">
          <Button type="submit" tone="primary" icon={Play} disabled={isStarting}>
            Start
          </Button>
          {sibling && <a href={linkTo({ screen: "play", scenario: sibling.scenario })}>{sibling.label}</a>}
        </div>
      </form>
    </div>
  );
}

function Opponent({ minds, chosen, usual }: { minds: string[]; chosen: string; usual: string }): ReactNode {
  const { files = [], techniques = [] } = useWorkspace((state) => state.workspace) ?? {};
  const own = files.filter((file) => techniques.some((it) => it.extensions.includes(extensionOf(file))));
  const groups = [
    ["Built-in minds", minds, baseName],
    ["In this folder", own, String],
  ] as const;
  return (
    <Field label="Opponent">
      <select value={chosen} onChange={(event) => choose({ against: event.target.value })}>
        <option value="">{usual}</option>
        {groups.map(
          ([label, names, shorten]) =>
            names.length > 0 && (
              <optgroup key={label} label={label}>
                {names.map((file) => (
                  <option key={file} value={file}>
                    {shorten(file)}
                  </option>
                ))}
              </optgroup>
            ),
        )}
      </select>
    </Field>
  );
}

function Condition({ parameter: it, label }: { parameter: Parameter; label?: string }): ReactNode {
  const parameters = useRoute((route) => route.parameters);
  const value = parameters[it.name] ?? String(it.default);
  const set = (text: string): void => {
    const all = Object.entries({ ...parameters, [it.name]: text });
    navigate({ parameters: Object.fromEntries(all.filter(([, own]) => own)) }, { replace: true });
  };
  const isFew =
    typeof it.default === "string" || (it.most !== null && it.least !== null && it.most - it.least < it.axis.length);
  const listed =
    typeof it.default === "boolean"
      ? ["true", "false"]
      : it.choices.length
        ? it.choices
        : isFew
          ? it.axis.map(String)
          : [];
  return (
    <Field label={label ?? capitalised(it.label) + (it.unit && ` (${it.unit})`)}>
      {listed.length ? (
        <select value={value} onChange={(event) => set(event.target.value)}>
          {[...new Set([...listed, value])].map((choice) => (
            <option key={choice} value={choice}>
              {/[./]/.test(choice) ? choice : plain(choice)}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...(typeof it.default === "number" && {
            type: "number",
            step: "any",
            min: it.least ?? undefined,
            max: it.most ?? undefined,
          })}
          value={parameters[it.name] ?? ""}
          placeholder={String(it.default)}
          onChange={(event) => set(event.target.value)}
        />
      )}
    </Field>
  );
}
