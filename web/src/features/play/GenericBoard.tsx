// Any world: its console or its scene, a control for each action, and the seat's percepts.

import { useState, type MouseEvent, type ReactNode } from "react";
import { useScenario } from "../../app/scenario";
import { SceneView } from "../../scene";
import { Button, Panel } from "../../ui";
import { ActionForm } from "./ActionForm";
import { buttonsOf, isSimple } from "./buttons";
import { useKeys } from "./keys";
import type { BoardProps } from "./match";
import type { Attributes, Input, Seen, Sight } from "./types";
import { clock, written } from "./words";

const MOST_LISTED = 60;
/** About how wide a letter is. Text that is wider than its sight goes below it. */
const LETTER = 11;
const ARROWS: Record<string, string> = { "up-arrow": "↑", "down-arrow": "↓", "left-arrow": "←", "right-arrow": "→" };
const listed = (attributes: Attributes): string =>
  Object.entries(attributes)
    .map(([name, value]) => `${name} ${written(value)}`)
    .join(" · ");

export function GenericBoard({ match, frame, events, phase }: BoardProps): ReactNode {
  const { started, offer } = match;
  const { actions = [], percepts: kinds = [] } =
    useScenario((state) => state.description?.roles.find((role) => role.name === offer.role)) ?? {};
  const rank = ({ kind }: Seen): number =>
    ["one", "many", "part"].indexOf(kinds.find((it) => it.name === kind)?.count ?? "many");
  const [buttons, percepts] = [
    buttonsOf(started, actions),
    frame.view?.percepts.toSorted((a, b) => rank(a) - rank(b)) ?? [],
  ];
  const send = (input: Input): void => void (phase === "running" && match.send(input));
  const inputOf = (key: string): Input | undefined =>
    buttons.find((it) => it.key === key)?.input ??
    (started.takesAnyKey && /^([a-z0-9]|space)$/.test(key) ? { key } : undefined);
  useKeys(
    (key) => phase === "running" && !!inputOf(key),
    (key) => send(inputOf(key) ?? { key }),
  );
  return (
    <div className="play-any">
      <div className="play-view">
        {started.hasScreen && <Screen sights={frame.view?.sights ?? []} onClick={(click) => send({ click })} />}
        {frame.scene && <SceneView scene={frame.scene} selected={started.agent} canZoom />}
      </div>
      <div className="play-desk">
        <Panel title="Actions">
          <div className="play-actions">
            {buttons.map(({ label, key, input }, at) => (
              <Button key={at} aria-keyshortcuts={key} onClick={() => send(input)}>
                {label}
                {key && (
                  <kbd aria-hidden className="play-key">
                    {ARROWS[key] ?? key}
                  </kbd>
                )}
              </Button>
            ))}
            {actions
              .filter((it) => !isSimple(it))
              .map((it) => (
                <ActionForm key={it.name} action={it} percepts={percepts} onAct={(act) => send({ act })} />
              ))}
          </div>
        </Panel>
        <Panel title="What you perceive">
          <ul className="play-percepts">
            {events
              .slice(-3)
              .reverse()
              .map((it, at) => (
                <li key={`event ${at}`}>
                  <strong>{it.kind}</strong> at {clock(it.seconds)}{" "}
                  <span className="muted">{listed(it.attributes)}</span>
                </li>
              ))}
            {percepts.slice(0, MOST_LISTED).map((it) => (
              <li key={it.id}>
                <strong>
                  {it.kind} #{it.id}
                </strong>{" "}
                <span className="muted">{listed(it.attributes)}</span>
              </li>
            ))}
            {percepts.length > MOST_LISTED && <li className="muted">and {percepts.length - MOST_LISTED} more</li>}
          </ul>
        </Panel>
      </div>
    </div>
  );
}

function Screen({ sights, onClick }: { sights: Sight[]; onClick: (point: [number, number]) => void }): ReactNode {
  // The screen grows to hold what it is shown, and never shrinks, so that nothing moves under the hand.
  const [size, setSize] = useState([640, 480]);
  const needed = size.map((own, axis) =>
    sights.reduce((most, it) => Math.max(most, (it.centre[axis] ?? 0) + (it.size[axis] ?? 0) + 4 * LETTER), own),
  );
  if (needed.join() !== size.join()) setSize(needed);
  const click = ({ clientX, clientY, currentTarget }: MouseEvent<SVGSVGElement>): void => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
    onClick([Math.round(x), Math.round(y)]);
  };
  return (
    <svg className="play-screen" viewBox={`0 0 ${size.join(" ")}`} role="group" aria-label="The screen" onClick={click}>
      {sights.map(({ id, kind, colour, value, centre: [x, y], size: [width, height] }) => (
        <g
          key={id}
          role="button"
          tabIndex={0}
          aria-label={`${colour} ${kind} ${written(value ?? "")}`}
          onKeyDown={({ key }) => key === "Enter" && onClick([x, y])}
        >
          <rect x={x - width / 2} y={y - height / 2} width={width} height={height} rx={2} fill={colour} />
          {value !== null && (
            <text x={x} y={written(value).length * LETTER > width ? y + height / 2 + LETTER : y}>
              {written(value)}
            </text>
          )}
        </g>
      ))}
    </svg>
  );
}
