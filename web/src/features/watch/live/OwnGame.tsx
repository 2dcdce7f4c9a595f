// Watch, for a game in another program: one that connects while it runs, or one that its command plays into a recording.

import "./live.css";
import { Cable, Play, Save, Settings2, SkipForward, Unplug } from "lucide-react";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { navigate, useRoute } from "../../../app/route";
import { opening } from "../../../app/scenario";
import { keep, recall } from "../../../app/storage";
import { refreshWorkspace } from "../../../app/workspace";
import { Badge, Button, Diagnostics, Dialog, Empty, Field, IconButton, Loading, toast } from "../../../ui";
import { useLive, type Attached, type Live, type Options } from "./useLive";

const USUAL_PORT = 7650;
const USUAL_OPTIONS: Options = { holds: false, restartsOnSave: true };

const settings = (options: Options): object => ({
  opening: { ...opening(), drafts: {} },
  seed: useRoute.getState().seed,
  options,
});

export function OwnGame({ scenario, children }: { scenario: string; children: ReactNode }): ReactNode {
  const attached = useLive(scenario);
  const { live } = attached;
  const [seed, parameters] = [useRoute((route) => route.seed), useRoute((route) => route.parameters)];
  const tell = useEffectEvent(() => live?.port && attached.ask("set", settings(live.options)));
  useEffect(() => void tell(), [seed, parameters]);
  if (live === undefined) return <Loading />;
  if (!live?.port && !live?.watched) return <Choices ask={attached.ask} />;
  return (
    <>
      <Bar {...attached} live={live} />
      {live.problems.length > 0 && (
        <div className="live-problems" role="alert" tabIndex={0}>
          <Diagnostics problems={live.problems} />
        </div>
      )}
      {live.watched ? (
        children
      ) : (
        <Empty icon={Cable} title={live.callers ? "The game has connected" : "Start your game"}>
          {live.callers ? (
            "It begins as soon as the scenario and its minds load."
          ) : (
            <span>
              Run it from its editor, or with <code>MINDWRIGHT_ADDRESS=127.0.0.1:{live.port}</code>
            </span>
          )}
        </Empty>
      )}
    </>
  );
}

function Choices({ ask }: Pick<Attached, "ask">): ReactNode {
  const [[port, setPort], [isPlaying, setPlaying]] = [
    useState(String(recall("live-port", USUAL_PORT))),
    useState(false),
  ];
  const launch = async (): Promise<void> => {
    setPlaying(true);
    const recording = await ask<string>("launch", { opening: opening(), seed: useRoute.getState().seed });
    setPlaying(false);
    if (recording) navigate({ scenario: recording });
  };
  return (
    <div className="scroll live-choices">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          keep("live-port", +port);
          void ask("listen", { ...settings(USUAL_OPTIONS), port: +port });
        }}
      >
        <h2>Attach to your running game</h2>
        <p className="muted">
          Start the game yourself, as from its editor. These minds play in it, and you can scrub back and ask why while
          it goes on.
        </p>
        <div className="row">
          <Field label="Port on 127.0.0.1">
            <input
              type="number"
              required
              min={0}
              max={65535}
              value={port}
              onChange={(event) => setPort(event.target.value)}
            />
          </Field>
          <Button type="submit" tone="primary" icon={Cable}>
            Listen
          </Button>
        </div>
      </form>
      <section>
        <h2>Or record one game</h2>
        <p className="muted">This runs the scenario's command to the end of one game, and opens the recording.</p>
        <div className="row">
          <Button icon={Play} disabled={isPlaying} onClick={launch}>
            {isPlaying ? "Playing" : "Run its command"}
          </Button>
        </div>
      </section>
    </div>
  );
}

function Bar({ live, ask, choose, startNext }: Attached & { live: Live }): ReactNode {
  const [[isSetting, setSetting], [isLeaving, setLeaving]] = [useState(false), useState(false)];
  const { port, callers, games, options } = live;
  const shown = games.find((it) => it.number === live.watched?.[0]);
  const keepIt = async (): Promise<void> => {
    const name = await ask<string>("keep", { game: shown?.number });
    if (name) toast(`Kept as ${name}`);
    await refreshWorkspace();
  };
  const option = (key: keyof Options, label: string): ReactNode => (
    <label className="row">
      <input
        type="checkbox"
        defaultChecked={options[key]}
        onChange={({ target }) => ask("set", settings({ ...options, [key]: target.checked }))}
      />
      {label}
    </label>
  );
  return (
    <section className="toolbar live-bar" aria-label="Live game">
      <span role="status">
        <Badge tone={callers ? "good" : port ? "accent" : ""}>
          {callers
            ? `Connected${callers > 1 ? `, and ${callers - 1} waiting` : ""}`
            : port
              ? `Listening on port ${port}`
              : "Not listening"}
        </Badge>
      </span>
      {shown && (
        <select aria-label="Game" value={shown.number} onChange={(event) => choose(+event.target.value)}>
          {games.toReversed().map(({ number, seed, isOver }) => (
            <option key={number} value={number}>
              Game {number}, seed {seed}
              {isOver ? "" : " (live)"}
            </option>
          ))}
        </select>
      )}
      <span className="grow" />
      {callers > 0 && (
        <Button tone="quiet" icon={SkipForward} onClick={startNext}>
          Next game
        </Button>
      )}
      {shown && (
        <Button
          tone="quiet"
          icon={Save}
          disabled={!shown.isOver}
          title={shown.isOver ? undefined : "Once it has ended"}
          onClick={keepIt}
        >
          Keep recording
        </Button>
      )}
      <IconButton icon={Settings2} label="Live options" onClick={() => setSetting(true)} />
      {port ? (
        <IconButton icon={Unplug} label="Stop listening" onClick={() => (callers ? setLeaving(true) : ask("close"))} />
      ) : (
        <Button
          icon={Cable}
          onClick={() => ask("listen", { ...settings(options), port: recall("live-port", USUAL_PORT) })}
        >
          Listen
        </Button>
      )}
      {isSetting && (
        <Dialog title="Live options" onClose={() => setSetting(false)}>
          {option("restartsOnSave", "Start the next game when a file is saved")}
          {option("holds", "When a game ends, wait for Next game")}
        </Dialog>
      )}
      {isLeaving && (
        <Dialog
          title="Stop listening?"
          action="Disconnect"
          onClose={() => setLeaving(false)}
          onAction={() => {
            setLeaving(false);
            void ask("close");
          }}
        >
          A game quits when its connection closes. What it has played stays here.
        </Dialog>
      )}
    </section>
  );
}
