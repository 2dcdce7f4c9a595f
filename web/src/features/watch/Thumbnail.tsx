import { useEffect, useState, type ReactNode } from "react";
import { call } from "../../api/call";
import { isBuiltIn } from "../../api/names";
import { SceneView, type Scene } from "../../scene";
import { colourOf } from "../../scene/paint";

const builtIns = new Map<string, Scene | null>();
/** One is made at a time, so that a click on a card never waits behind them. */
let queue: Promise<unknown> = Promise.resolve();

export default function Thumbnail({ scenario }: { scenario: string }): ReactNode {
  const [scene, setScene] = useState(builtIns.get(scenario));
  useEffect(() => {
    let isWanted = !builtIns.has(scenario);
    queue = queue.then(async () => {
      if (!isWanted) return;
      const scene = await call<Scene | null>("watch/thumbnail", { scenario }).catch(() => null);
      if (isBuiltIn(scenario)) builtIns.set(scenario, scene);
      setScene(scene);
    });
    return () => void (isWanted = false);
  }, [scenario]);
  if (!scene) return null;
  return (
    <div className="column" style={{ background: colourOf(scene.background) }}>
      <SceneView scene={scene} />
    </div>
  );
}
