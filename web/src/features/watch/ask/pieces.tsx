// What the answers are made of.

import { Check, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { baseName } from "../../../api/names";
import type { Location } from "../../../api/types";
import { openAt } from "../../../documents/places";
import { withCode } from "../../../ui";
import { placeOf } from "../game/places";
import { runOf, seek, watched, type Cursor } from "../game/state";
import type { Condition, Reason } from "../game/types";
import { number, seconds } from "../game/words";

const FIRST_CANDIDATES = 5;

export function When({ at }: { at: Cursor }): ReactNode {
  return (
    <button type="button" className="watch-link" title="Go to this moment" onClick={() => seek(at)}>
      <time>{seconds(at.time)}</time>
    </button>
  );
}

export function Where({ at }: { at?: Location | null }): ReactNode {
  return (
    at && (
      <button
        type="button"
        className="watch-link watch-where clip"
        title="Open the source"
        onClick={() => openAt(placeOf(runOf(watched()), at))}
      >
        {baseName(at.file)}:{at.line}
      </button>
    )
  );
}

export function Conditions({ conditions }: { conditions: Condition[] }): ReactNode {
  return (
    conditions.length > 0 && (
      <ul className="watch-conditions" aria-label="Conditions">
        {conditions.map(({ text, holds, actual, at }, index) => (
          <li key={index} data-holds={holds}>
            {holds ? <Check role="img" aria-label="Holds" /> : <X role="img" aria-label="Fails" />}
            <span className="grow">
              <code>{text}</code>
              {actual && <small>{withCode(actual)}</small>}
            </span>
            {!holds && <Where at={at} />}
          </li>
        ))}
      </ul>
    )
  );
}

/** Each has a bar for its score, from zero or from the lowest, so that a longer bar is always a higher score. */
export function Candidates({
  reason: { candidates },
  onAsk,
}: {
  reason: Reason;
  onAsk: (part: string) => void;
}): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const scores = candidates.flatMap((it) => it.score ?? []);
  const [least, most] = [Math.min(0, ...scores), Math.max(...scores)];
  const share = (score: number): string => `${most > least ? (100 * (score - least)) / (most - least) : 100}%`;
  const shown = candidates.filter((it, at) => isWhole || it.is_chosen || at < FIRST_CANDIDATES);
  return (
    candidates.length > 0 && (
      <>
        <ul className="watch-candidates" aria-label="Candidates">
          {shown.map(({ label, part, is_chosen, score, terms }, at) => (
            <li key={at} data-chosen={is_chosen}>
              <span className="row">
                {is_chosen && <Check role="img" aria-label="Chosen" />}
                <span className="grow">
                  {part === null || is_chosen ? (
                    label
                  ) : (
                    <button type="button" className="watch-link" title="Ask why not" onClick={() => onAsk(part)}>
                      {label}
                    </button>
                  )}
                </span>
                {score !== null && (
                  <>
                    <span className="watch-score">
                      <i style={{ width: share(score) }} />
                    </span>
                    <data>{number(score)}</data>
                  </>
                )}
              </span>
              {terms.length > 0 && <small>{terms.map((term) => term.join(" ").trim()).join(" · ")}</small>}
            </li>
          ))}
        </ul>
        {shown.length < candidates.length && (
          <button type="button" className="watch-link" onClick={() => setWhole(true)}>
            Show all {candidates.length}
          </button>
        )}
      </>
    )
  );
}
