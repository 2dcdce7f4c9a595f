import "./home.css";
import { Bot, Dices, Film, FlaskConical, Gamepad2, Ghost, Plus, SearchX, Shield, type LucideIcon } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { isBuiltIn } from "../../api/names";
import type { Card } from "../../api/types";
import { formatRoute } from "../../app/hash";
import { screens, slots } from "../../app/plugins";
import { category } from "../../app/theme";
import { useWorkspace } from "../../app/workspace";
import { Badge, Boundary, Button, Empty, SearchField, useShortcuts } from "../../ui";
import { capitalised, matching } from "../../ui/words";
import { QuickPlay } from "../play/QuickPlay";
import { NewScenario } from "./NewScenario";

/** The last takes every other world. */
const GROUPS: { name: string; icon: LucideIcon; worlds: string[] }[] = [
  { name: "Guards and squads", icon: Shield, worlds: ["building"] },
  { name: "Pac-Man", icon: Ghost, worlds: ["pacman"] },
  { name: "Games against people", icon: Dices, worlds: ["rps", "set"] },
  { name: "Creatures and robots", icon: Bot, worlds: ["eaters", "tanks", "vehicle"] },
  { name: "Laboratory tasks", icon: FlaskConical, worlds: [] },
];
const groupOf = (card: Card): number => GROUPS.findIndex(({ worlds }) => !worlds.length || worlds.includes(card.world));

export function Home(): ReactNode {
  const workspace = useWorkspace((state) => state.workspace);
  const [query, setQuery] = useState("");
  const [isCreating, setCreating] = useState(false);
  const search = useRef<HTMLInputElement>(null);
  useShortcuts("Home", [
    { keys: "/", label: "Search", run: () => search.current?.focus() },
    { keys: "N", label: "New scenario", run: () => setCreating(true) },
  ]);
  if (!workspace) return null;
  const fits = (card: Card): boolean => matching(query)(Object.values(card).join(" "));
  const recordings = workspace.recordings.map((scenario) => ({
    scenario,
    title: scenario,
    about: "A recorded game",
    world: "",
    techniques: [],
  }));
  const sections = [
    { name: "In this folder", cards: workspace.scenarios },
    { name: "Recordings", cards: recordings },
    ...GROUPS.map(({ name }, at) => ({ name, cards: workspace.builtIns.filter((card) => groupOf(card) === at) })),
  ]
    .map(({ name, cards }) => ({ name, cards: cards.filter(fits) }))
    .filter(({ cards }) => cards.length);
  return (
    <div className="scroll">
      <div className="home">
        <div className="home-head">
          <div className="grow">
            <h2>Choose a scenario</h2>
            <p className="muted">
              Watch it play, ask its characters why, and change their minds. Your files are in{" "}
              <a href={formatRoute({ screen: "edit" })} title={workspace.root}>
                {workspace.root.split(/[/\\]/).at(-1) || workspace.root}
              </a>
              .{!workspace.isWhole && " It has too many to list them all: open a smaller folder."}
            </p>
          </div>
          <SearchField
            ref={search}
            label="Search scenarios"
            value={query}
            onChange={(event) => setQuery(event.target.value)}
          />
          <Button tone="primary" icon={Plus} onClick={() => setCreating(true)}>
            New scenario
          </Button>
        </div>
        {!query && <QuickPlay />}
        {sections.map(({ name, cards }) => (
          <section key={name} aria-label={name}>
            <h3 className="caption">{name}</h3>
            <div className="cards">
              {cards.map((card) => (
                <ScenarioCard
                  key={card.scenario}
                  card={card}
                  isRecording={workspace.recordings.includes(card.scenario)}
                />
              ))}
            </div>
          </section>
        ))}
        {!sections.length && (
          <Empty icon={SearchX} title="No scenario matches">
            Try a world or a technique, such as “Soar”.
          </Empty>
        )}
        {isCreating && <NewScenario workspace={workspace} onClose={() => setCreating(false)} />}
      </div>
    </div>
  );
}

function ScenarioCard({ card, isRecording }: { card: Card; isRecording: boolean }): ReactNode {
  const [picture, { Thumbnail }] = [useRef<HTMLDivElement>(null), slots];
  const [isSeen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.some((it) => it.isIntersecting) && setSeen(true));
    if (picture.current) observer.observe(picture.current);
    return () => observer.disconnect();
  }, [picture]);
  const Icon = isRecording ? Film : (card.world && GROUPS[groupOf(card)]?.icon) || Gamepad2;
  const about =
    isBuiltIn(card.scenario) || isRecording
      ? capitalised(card.about)
      : [card.scenario, card.about].filter(Boolean).join(" · ");
  return (
    <a className="card" href={formatRoute({ screen: screens[0]?.id, scenario: card.scenario })}>
      <div ref={picture} className="picture" aria-hidden style={{ color: category(groupOf(card)) }}>
        <Icon />
        {Thumbnail && isSeen && (
          <div>
            <Boundary>
              <Thumbnail scenario={card.scenario} />
            </Boundary>
          </div>
        )}
      </div>
      <div className="grow">
        <strong>{card.title}</strong>
        <p title={about}>{about}</p>
        <div className="row">
          {card.techniques.length > 3 ? (
            <Badge>{card.techniques.length} techniques</Badge>
          ) : (
            card.techniques.map((name) => <Badge key={name}>{name}</Badge>)
          )}
        </div>
      </div>
    </a>
  );
}
