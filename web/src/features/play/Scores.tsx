import type { ReactNode } from "react";

/** Figures over a board, each under its name. */
export function Scores({ figures }: { figures: [string, ReactNode][] }): ReactNode {
  return (
    <dl className="play-scores">
      {figures.map(([name, figure]) => (
        <div key={name}>
          <dt className="caption">{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}
