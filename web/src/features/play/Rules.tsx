import type { ReactNode } from "react";
import { Trio } from "./CardFace";
import { gameOf } from "./games";
import type { Offer } from "./types";

const EXAMPLE = ["red", "green", "blue"].map((colour, at) => ({
  colour,
  shape: "wiggle",
  filling: "shaded",
  number: at + 1,
}));

export function Rules({ offer }: { offer: Offer }): ReactNode {
  return (
    <div className="play-rules">
      {offer.world === "set" && <Trio cards={EXAMPLE} />}
      <ul>
        {gameOf(offer)
          .rules(offer)
          .map((rule) => (
            <li key={rule}>{rule}</li>
          ))}
      </ul>
    </div>
  );
}
