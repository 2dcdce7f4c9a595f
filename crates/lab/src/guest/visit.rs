//! One game with a person in it, as it is played.

use super::perceiving::Picture;
use super::{Guest, Happening, Named, Seen, View};
use crate::recording::Played;
use crate::scenario::{Scenario, find_role};
use crate::sitting::Results;
use crate::words;
use mindwright_core::explain::Wants;
use mindwright_core::{AgentId, Console, Device, Diagnostic, Diagnostics, Input, Map, Role, Scene, Time};
use mindwright_sim::Game;
use std::path::Path;

pub struct Visit {
    scenario: Scenario,
    guest: Guest,
    /// With the scenario's controls.
    role: Role,
    conditions: Vec<usize>,
    pace: Option<Time>,
    seed: u64,
    game: Game,
    agent: AgentId,
    picture: Picture,
}

impl Visit {
    /// The game of this seed, at its first instant.
    pub fn new(mut scenario: Scenario, guest: Guest, seed: u64) -> Result<Visit, Diagnostics> {
        let name = guest.role.clone();
        scenario.receive(guest.clone())?;
        let (setup, _, offered, _) = scenario.offer(Some(&name), seed)?;
        let own = find_role(scenario.interface(), &name)?;
        // A team's actions are for minds.
        let role = Role { console: offered.console, ..scenario.interface().roles[own].clone() };
        let mut game = Game::new(&setup, seed);
        game.step();
        if let Some(fault) = game.faults().first() {
            return Err(fault.clone().into());
        }
        let agent = game.agents().find(|agent| agent.role + 1 == setup.cast.len()).map(|agent| agent.id);
        let agent = agent.ok_or_else(|| {
            Diagnostic::error(format!("this game starts with no agent in the role `{name}`"))
                .help("choose another role")
        })?;
        game.start_observing(Wants::default(), Some(agent));
        let conditions = scenario.conditions_for(&name, game.agents().any(|agent| agent.role == own)).collect();
        let (pace, picture) = (scenario.usual_pace(&name, seed)?, Picture::default());
        let mut visit = Visit { scenario, guest, role, conditions, pace, seed, game, agent, picture };
        visit.play_until(Time::ZERO);
        Ok(visit)
    }

    pub fn agent(&self) -> AgentId {
        self.agent
    }

    pub fn console(&self) -> &Console {
        &self.role.console
    }

    /// The usual time between the moves of the mind that the person replaces, if the scenario gives it a pace.
    pub fn pace(&self) -> Option<Time> {
        self.pace
    }

    pub fn now(&self) -> Time {
        self.game.now()
    }

    /// A mind's fault ends it too, since the person no longer meets what they chose to.
    pub fn has_ended(&self) -> bool {
        self.game.has_ended() || !self.game.faults().is_empty()
    }

    pub fn has_acted(&self) -> bool {
        !self.guest.inputs.is_empty()
    }

    pub fn play_until(&mut self, time: Time) {
        if !self.has_ended() {
            self.game.play_until(time);
            self.perceive();
        }
    }

    fn perceive(&mut self) {
        for thought in self.game.take_thoughts() {
            self.picture.take(&thought.changes, thought.at, self.game.symbols());
        }
        if self.has_ended() {
            self.picture.take(self.game.unheard(self.agent), self.game.now(), self.game.symbols());
        }
    }

    pub fn check(&self, named: &Named) -> Result<(), Diagnostic> {
        named.read(&self.role, &self.scenario.interface().symbols).map(drop)
    }

    /// Starts an action now. Nothing happens once the game, or the person's part in it, is over.
    pub fn act(&mut self, named: &Named) -> Result<(), Diagnostic> {
        let (action, arguments) = named.read(&self.role, &self.scenario.interface().symbols)?;
        if !self.has_ended() {
            let deed = self.game.act(self.agent, action, arguments);
            self.guest.inputs.extend(deed.map(|deed| (deed.at, named.clone())));
            self.perceive();
        }
        Ok(())
    }

    /// What an input at the console stands for.
    pub fn action_for(&self, device: Device, text: &str, point: [f32; 2]) -> Option<Named> {
        let action = self.role.console.action_for(Input { device, text, point, target: self.picture.sight_at(point) });
        action.map(|action| Named::new(action, self.game.symbols()))
    }

    pub fn perceives(&self, pattern: &Seen) -> bool {
        self.picture.has(pattern, self.game.symbols())
    }

    pub fn view(&self) -> View {
        self.picture.view(self.game.symbols())
    }

    /// A number that grows whenever the person has news.
    pub fn news(&self) -> u64 {
        self.picture.changes
    }

    pub fn happenings(&self) -> &[Happening] {
        &self.picture.happenings
    }

    /// The world's whole picture, which may show more than the seat perceives.
    pub fn draw(&self) -> Option<Scene> {
        self.game.draw()
    }

    fn played(&self) -> Played {
        let played = self.scenario.unplayed(self.seed).with(self.game.outcome(), &self.scenario.shelf, true);
        played.with_guest(self.guest.clone())
    }

    /// A name for the file of such games. Those in another role, or against other minds, do not belong with the rest.
    pub fn file_stem(&self) -> String {
        let role = Some(&self.guest.role).filter(|role| **role != self.scenario.interface().roles[0].name);
        let minds = self.guest.minds.values().map(|path| path.rsplit('/').next().unwrap_or(path));
        let parts = role.map(|role| format!("-as-{role}")).into_iter().chain(minds.map(|it| format!("-against-{it}")));
        let name = self.scenario.name.clone() + &parts.collect::<String>();
        name.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect()
    }

    /// Whether its row can go into the file at `path`.
    pub fn fits(&self, path: &Path) -> bool {
        Results::fits(&self.scenario, &self.conditions, path)
    }

    pub fn check_can_keep(&self, person: &str) -> Result<(), Diagnostic> {
        if let Some(fault) = self.game.faults().first() {
            return Err(fault.clone());
        } else if !self.game.has_ended() {
            return Err(Diagnostic::error("only a game that was played to its end is kept"));
        }
        crate::human::check_person(person)
    }

    /// Adds its row to a file of people's results, and gives the path of its recording from that file's folder.
    pub fn keep(&self, person: &str, path: &Path) -> Result<String, Diagnostic> {
        self.check_can_keep(person)?;
        let mut results = Results::open(&self.scenario, self.conditions.clone(), person, path)?;
        let played = self.played();
        // No row is written without its recording, so that trying again cannot give it twice.
        let recording = results.record(&played)?;
        results.add(&self.scenario.defaults(), &played, &recording).map(|()| recording)
    }

    /// The command that fits the replaced mind to a file of such games, or compares the two if it has nothing to fit.
    /// There is none if the scenario does not play against these minds.
    pub fn command(&self, file: &str) -> Option<String> {
        let (scenario, reference) = (&self.scenario, &*self.scenario.reference);
        let vary = scenario.worth_fitting(&self.guest.role, &self.conditions).map(|vary| vary.to_string());
        self.guest.minds.is_empty().then(|| match vary {
            _ if scenario.fit_plan.varied().next().is_some() => words::command(["fit", reference, file]),
            Some(vary) => words::command(["fit", reference, file, "--vary", &vary]),
            None => {
                let played = self.conditions.iter().map(|at| &scenario.parameters[*at]);
                let set = Vec::from_iter(played.flat_map(|it| ["--set".into(), format!("{}={}", it.name, it.default)]));
                words::command(
                    ["playtest", reference, "--human", file].into_iter().chain(set.iter().map(String::as_str)),
                )
            }
        })
    }

    pub fn metrics(&self) -> Map<String, f64> {
        let names = self.scenario.interface().metrics.iter().map(|metric| metric.name.clone());
        names.zip(self.game.measure().metrics).collect()
    }

    pub fn faults(&self) -> &[Diagnostic] {
        self.game.faults()
    }

    pub fn timed_out(&self) -> bool {
        self.game.status() == mindwright_sim::Status::TimedOut
    }
}
