import "./cards.css";
import { useId, type ReactNode } from "react";
import type { Attributes } from "./types";

/** Each is about 26 wide and 60 high, around the origin. */
const OUTLINES: Record<string, string> = {
  diamond: "M0-30L14 0L0 30L-14 0z",
  oval: "M-13-16a13 13 0 0 1 26 0v32a13 13 0 0 1-26 0z",
  wiggle: "M-13-26C-10-32 5-31 10-21C15-11 8-3 8 6C8 15 16 20 13 26C10 32-5 31-10 21C-15 11-8 3-8-6C-8-15-16-20-13-26z",
};

/** Such as "two shaded red ovals". */
export function spoken({ number, filling, colour, shape }: Attributes): string {
  return `${["one", "two", "three"][Number(number) - 1]} ${filling} ${colour} ${shape}${number === 1 ? "" : "s"}`;
}

export function CardFace({ card }: { card: Attributes }): ReactNode {
  const [stripes, count] = [useId(), Number(card.number)];
  const fill = card.filling === "solid" ? "currentColor" : card.filling === "open" ? "none" : `url(#${stripes})`;
  return (
    <svg className="play-face" viewBox="-60 -40 120 80" data-colour={card.colour} aria-hidden>
      <pattern id={stripes} width={4.5} height={4.5} patternUnits="userSpaceOnUse">
        <rect width={4.5} height={1.5} fill="currentColor" />
      </pattern>
      {Array.from({ length: count }, (_, at) => (
        <path
          key={at}
          d={OUTLINES[String(card.shape)]}
          transform={`translate(${(at - (count - 1) / 2) * 34})`}
          fill={fill}
        />
      ))}
    </svg>
  );
}

export function Trio({ cards }: { cards: Attributes[] }): ReactNode {
  return (
    <span className="play-trio" role="img" aria-label={cards.map(spoken).join(", ")}>
      {cards.map((card, at) => (
        <CardFace key={at} card={card} />
      ))}
    </span>
  );
}
