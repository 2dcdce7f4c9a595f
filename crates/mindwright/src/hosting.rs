//! Minds inside your own game, in its process and its loop.

use crate::playtester::Link;
use mindwright_core::{Diagnostic, Diagnostics, Interface, Registry, Shelf, Source, Symbols, Time, Timing};
use mindwright_host::wire::{Shape, Teller};
use mindwright_host::{Hosted, Id, Ledger, Order, Senses, Value};
use mindwright_lab::{LiveGame, Reloaded, Scenario};
use std::path::Path;

/// The minds of a game that hosts them: a scenario whose `[world]` declares the game, loaded and checked.
/// Loading never runs the scenario's `command`.
pub struct Cast {
    scenario: Scenario,
}

/// The agents of one running game, under the game's own ids.
///
/// In each frame, tell agents what they perceive through [`Crowd::agent`], call [`Crowd::step`], and carry out
/// [`Crowd::orders`].
pub struct Crowd {
    live: LiveGame,
    problems: Vec<Diagnostic>,
    /// The agents whose faults have been reported, by the scheduler's numbers.
    blamed: mindwright_core::Set<u32>,
    teller: Teller,
    /// The way to its minds, if they think in a playtest. `live` then only holds the ledger.
    link: Option<Link>,
    is_over: bool,
}

impl Cast {
    /// Opens a scenario file, or a folder that has a `scenario.toml`.
    pub fn open(path: impl AsRef<Path>) -> Result<Cast, Diagnostics> {
        Cast::checked(crate::opening::from_disk(path.as_ref(), Cast::registry(), &[], &[])?)
    }

    /// Loads from memory, and reads no file. Each of `files` is a path and its text, and the first is the scenario.
    pub fn from_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Cast, Diagnostics> {
        let files = Vec::from_iter(files.into_iter().map(|(path, text)| Source::new(&path.replace('\\', "/"), text)));
        let (scenario, minds) = files.split_first().ok_or_else(|| Diagnostic::error("there is no scenario to load"))?;
        let held = minds.iter().map(|source| (format!("/{}", source.name()), source.clone())).collect();
        let home = Shelf::default().absolute(&Shelf::beside(scenario.name(), "."));
        let shelf = Shelf::holding(&home, held);
        Cast::checked(Scenario::parse(scenario.name(), scenario.clone(), shelf, Cast::registry(), &[])?)
    }

    /// The loaders for a scenario that is to become a cast.
    #[doc(hidden)]
    pub fn registry() -> Registry {
        crate::registry().with_world("game", Hosted::load)
    }

    #[doc(hidden)]
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The cast of a scenario that was parsed with [`Cast::registry`].
    #[doc(hidden)]
    pub fn checked(scenario: Scenario) -> Result<Cast, Diagnostics> {
        let Interface { timing, is_outside, .. } = scenario.interface();
        if *timing != Timing::Frames || *is_outside {
            return Err(Diagnostic::error("this scenario's world is not your own game")
                .help("declare your game's percepts and actions under [world.roles.NAME]")
                .into());
        }
        let problems = scenario.check_defaults();
        if problems.has_errors() { Err(problems) } else { Ok(Cast { scenario }) }
    }

    /// Gives one of the scenario's parameters a value, for crowds that start, reload or are restored from now on.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        self.scenario.set(name, &[value]).map(drop)
    }

    /// What may be wrong with its minds.
    pub fn warnings(&self) -> Diagnostics {
        self.scenario.check_defaults()
    }

    /// A crowd with no agents yet. The same seed and the same calls give the same orders.
    pub fn crowd(&self, seed: u64) -> Result<Crowd, Diagnostics> {
        self.scenario.start(Some(seed)).map(Crowd::new)
    }

    /// The crowd that [`Crowd::save`] gave these bytes for, with its agents' ids, percepts and running actions.
    /// With unchanged files it goes on exactly as it would have. Patched minds take over as in [`Crowd::reload`].
    pub fn restore(&self, saved: &[u8]) -> Result<(Crowd, Reloaded), Diagnostics> {
        self.scenario.resume_bytes(saved).map(|(live, reloaded)| (Crowd::new(live), reloaded))
    }
}

const IS_HOSTED: &str = "a cast's world is hosted";
/// Minds think through all of a step, so a date given by mistake would hang the game.
const LONGEST_STEP: f64 = 3600.0;

fn ledger_of(live: &mut LiveGame) -> (&mut Ledger, &mut Symbols) {
    let (world, symbols) = live.game_mut().world_mut::<Hosted>().expect(IS_HOSTED);
    (&mut world.ledger, symbols)
}

impl Crowd {
    fn new(live: LiveGame) -> Crowd {
        let (problems, blamed, teller) = Default::default();
        let mut crowd = Crowd { live, problems, blamed, teller, link: None, is_over: false };
        crowd.blamed = crowd.faulted().map(|(_, number, _)| number).collect();
        crowd
    }

    fn ledger(&self) -> (&Ledger, &Symbols) {
        let (world, symbols) = self.live.game().world::<Hosted>().expect(IS_HOSTED);
        (&world.ledger, symbols)
    }

    fn ledger_mut(&mut self) -> (&mut Ledger, &mut Symbols) {
        ledger_of(&mut self.live)
    }

    /// Adds an agent, which gets its own instance of the role's mind at the next step.
    pub fn spawn<'i>(&mut self, agent: impl Into<Id<'i>>, role: &str) -> Result<(), Diagnostic> {
        let index = self.ledger().0.role_named(role)?;
        if !self.live.game().is_cast(index) {
            return Err(Diagnostic::error(format!("no mind plays the role `{role}`"))
                .help(format!("add an [[agents]] entry with role = \"{role}\"")));
        }
        self.ledger_mut().0.join(agent.into(), index)
    }

    /// Removes an agent. Its actions end with no further order, and its id is free at once.
    pub fn despawn<'i>(&mut self, agent: impl Into<Id<'i>>) -> Result<(), Diagnostic> {
        let id = agent.into();
        self.blamed.swap_remove(&self.ledger().0.agent(id)?.0);
        self.ledger_mut().0.leave(id)
    }

    /// An agent, to tell it what it perceives and how its actions have ended.
    pub fn agent<'i>(&mut self, agent: impl Into<Id<'i>>) -> Result<Senses<'_>, Diagnostic> {
        let (ledger, symbols) = self.ledger_mut();
        ledger.senses(agent.into(), symbols)
    }

    /// Each agent's id and role.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = (Id<'_>, &str)> {
        let roles = &self.live.game().interface().roles;
        self.ledger().0.agents().map(|(id, _, role)| (id, &*roles[role].name))
    }

    /// Lets `seconds` of the game's time pass, then gives every agent its news and lets it think.
    ///
    /// A mind that faults stops alone, and is named in [`Crowd::problems`]. An error is a fault of the crowd as a whole,
    /// such as a flood of messages, after which it must be restored or made anew.
    pub fn step(&mut self, seconds: f64) -> Result<(), Diagnostic> {
        self.problems.clear();
        if !(0.0..=LONGEST_STEP).contains(&seconds) {
            return Err(Diagnostic::error(format!("a step cannot take {seconds} seconds"))
                .help(format!("give the time since the last step, from 0 to {LONGEST_STEP} seconds")));
        }
        let (length, game) = (self.ledger_mut().0.elapse(seconds), self.live.game_mut());
        if self.is_over || self.link.is_some() {
            return self.send_frame(length, false);
        }
        let is_sound = game.play_frame(game.now() + length);
        let (mut faults, warnings) = game.take_problems();
        let stop = || Diagnostic::error("this crowd has stopped after a fault").help("restore it, or make another");
        let failure = (!is_sound).then(|| faults.pop().unwrap_or_else(stop));
        if !faults.is_empty() {
            self.blame();
        }
        self.problems.extend(warnings.iter().cloned());
        failure.map_or(Ok(()), Err)
    }

    /// Notes each fault that has not been reported, with its agent's id.
    fn blame(&mut self) {
        let fresh = self.faulted().filter(|(_, number, _)| !self.blamed.contains(number)).map(|(id, number, fault)| {
            let mut fault = fault.clone();
            fault.message.insert_str(0, &format!("the mind of the agent {id} has stopped: "));
            (number, fault)
        });
        let (numbers, faults): (Vec<u32>, Vec<Diagnostic>) = fresh.unzip();
        self.blamed.extend(numbers);
        self.problems.extend(faults);
    }

    fn faulted(&self) -> impl Iterator<Item = (Id<'_>, u32, &Diagnostic)> {
        self.ledger().0.agents().filter_map(|(id, agent, _)| Some((id, agent.0, self.live.game().fault_of(agent)?)))
    }

    /// What the agents ordered in the last step, in order.
    pub fn orders(&self) -> impl Iterator<Item = Order<'_>> {
        let (ledger, symbols) = self.ledger();
        ledger.orders(symbols).filter(|_| !self.is_over)
    }

    /// The lasting actions that the game has yet to end. After a restore, take these up again.
    pub fn running(&self) -> impl Iterator<Item = Order<'_>> {
        let (ledger, symbols) = self.ledger();
        ledger.running(symbols)
    }

    /// The faults and warnings of the last step.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    /// Whether an agent is in the crowd, and its mind has neither halted nor faulted.
    pub fn is_thinking<'i>(&self, agent: impl Into<Id<'i>>) -> bool {
        self.ledger().0.agent(agent.into()).is_ok_and(|agent| self.live.game().is_thinking(agent))
    }

    /// The sum of all the steps.
    pub fn seconds(&self) -> f64 {
        self.link.as_ref().and_then(|link| link.time).map_or_else(|| self.live.seconds(), Time::seconds)
    }

    /// Turns each mind's own trace on or off. It changes nothing that they do.
    pub fn set_tracing(&mut self, is_on: bool) {
        let game = self.live.game_mut();
        if is_on { game.start_tracing() } else { game.stop_tracing() }
    }

    /// The trace since it was last taken. It numbers agents in the order that they were spawned.
    pub fn take_trace(&mut self) -> String {
        self.live.game_mut().take_trace()
    }

    /// Goes on with `cast`, which has been loaded again since its files changed. Each agent whose mind has changed
    /// gets a new one that keeps what still fits, and a mind that has faulted starts again. Actions that the new minds
    /// give up are cancelled in the next step. After an error the crowd is exactly as it was.
    pub fn reload(&mut self, cast: &Cast) -> Result<Reloaded, Diagnostics> {
        if self.link.is_some() {
            return Err(Diagnostic::error("minds that think in a playtest cannot be reloaded").into());
        }
        let reloaded = self.live.reload(&cast.scenario)?;
        self.blamed = self.faulted().map(|(_, number, _)| number).collect();
        Ok(reloaded)
    }

    /// For a binding whose ids change with each run: see [`Ledger::rename`].
    #[doc(hidden)]
    pub fn rename(&mut self, rename: impl FnMut(u64) -> Option<u64>) -> Result<(), Diagnostic> {
        self.ledger_mut().0.rename(rename)?;
        self.blamed = self.faulted().map(|(_, number, _)| number).collect();
        Ok(())
    }

    /// The whole crowd, for [`Cast::restore`]. It has a format version and a checksum, and holds none of the files.
    /// In a playtest the minds are elsewhere, and it is empty.
    pub fn save(&self) -> Vec<u8> {
        if self.link.is_some() { Vec::new() } else { self.live.to_bytes() }
    }
}

/// What a game tells a [playtest](crate::Playtester). With no playtest these calls are checked alike, and go nowhere.
impl Crowd {
    pub(crate) fn linked(self, link: Link) -> Crowd {
        Crowd { link: Some(link), ..self }
    }

    fn send_frame(&mut self, length: Time, is_last: bool) -> Result<(), Diagnostic> {
        let Some(link) = self.link.as_mut().filter(|_| !self.is_over) else { return Ok(()) };
        self.is_over = true;
        self.is_over = !link.play(&mut self.teller, ledger_of(&mut self.live), length, is_last)?;
        Ok(())
    }

    /// Gives one of the declared metrics its latest value: a number, or a flag.
    pub fn metric<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), Diagnostic> {
        self.teller.metric(ledger_of(&mut self.live).0, name, &value.into())
    }

    /// Says where one of the declared places was in this game, in the units of the backdrop, for a heat map.
    pub fn place(&mut self, name: &str, point: [f64; 2]) -> Result<(), Diagnostic> {
        self.teller.place(ledger_of(&mut self.live).0, name, point)
    }

    /// Draws what stands still, once in a game. `shapes` is read only if the game is to be drawn.
    pub fn draw_backdrop(&mut self, size: [f64; 2], colour: [u8; 3], shapes: impl IntoIterator<Item = Shape>) {
        if self.link.as_ref().is_some_and(|link| link.draws) {
            self.teller.backdrop(ledger_of(&mut self.live).0, size, colour, shapes.into_iter());
        }
    }

    /// Draws all that moves, as it is at the next step. `shapes` is read only if the game is to be drawn.
    pub fn draw_sprites(&mut self, shapes: impl IntoIterator<Item = Shape>) {
        if self.link.as_ref().is_some_and(|link| link.draws) {
            self.teller.sprites(ledger_of(&mut self.live).0, shapes.into_iter());
        }
    }

    /// Ends the game, once each metric has been given. Later steps do nothing.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        let sent = self.send_frame(Time::ZERO, true);
        self.is_over = true;
        sent
    }

    /// Whether it has been finished, or its playtest has called time on it or gone.
    pub fn is_over(&self) -> bool {
        self.is_over
    }
}
