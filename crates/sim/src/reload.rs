//! Goes on with a game under a changed setup: minds whose blueprint has changed hand their state to new ones.
//!
//! The new game is built beside the old one, so a reload that fails has changed nothing.

use crate::agent::{Agent, Purpose};
use crate::game::State;
use crate::player::Kept;
use crate::round::digest_action;
use crate::series::{Place, Waiting};
use crate::{Casting, Game, Pace, Setup, Status};
use mindwright_core::{
    Adoption, AgentId, Change, Cue, Diagnostic, Ending, Interface, Keepsake, Map, Mind, Order, Random, Severity, Sound,
    Symbol, Symbols, Time, Timing, Value, World,
};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

/// What came of giving one agent a new mind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Handover {
    /// Agents are numbered from zero, in the order that they joined.
    pub agent: u32,
    pub role: String,
    /// Whether its old mind had faulted or halted, so that the new one starts from nothing.
    pub has_restarted: bool,
    /// Each piece of its state that no longer fits.
    pub dropped: Vec<String>,
    /// How many of its running actions were cancelled.
    pub cancelled: usize,
}

/// The agents that got a new mind. Displayed, it is a report of what they dropped, which is empty if there are none.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reloaded {
    pub handovers: Vec<Handover>,
}

/// What the numbers in a game's state stand for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Legend {
    roles: Vec<String>,
    metrics: Vec<String>,
    /// Those that the interface declares, and those that have come since.
    names: [Vec<String>; 2],
}

/// What an agent of the new game gets from the old.
pub(crate) enum Legacy {
    Mind(Box<dyn Mind>),
    /// With the cycles that the old mind had run.
    Keepsake(Keepsake, u64),
    /// Its mind had stopped, and starts again.
    Restart,
    Nothing,
}

impl Legend {
    pub fn new(interface: &Interface, symbols: &Symbols) -> Legend {
        let mut declared: Vec<String> = symbols.names().map(str::to_owned).collect();
        let later = declared.split_off(interface.symbols.names().count());
        Legend {
            roles: interface.roles.iter().map(|role| role.name.clone()).collect(),
            metrics: interface.metrics.iter().map(|metric| metric.name.clone()).collect(),
            names: [declared, later],
        }
    }

    /// Whether symbols mean in `interface` what they did. Refuses the interface of another world.
    pub fn still_holds(&self, interface: &Interface) -> Result<bool, Diagnostic> {
        let new = Legend::new(interface, &interface.symbols);
        let is_hosted = interface.timing == Timing::Frames;
        if is_hosted && !new.roles.starts_with(&self.roles) {
            return Err(Diagnostic::error(format!("this game began with the roles {}", self.roles.join(", ")))
                .help("declare those in that order, and any new roles after them"));
        } else if !is_hosted && (&new.roles, &new.metrics) != (&self.roles, &self.metrics) {
            return Err(Diagnostic::error("this game is of another world, whose roles or metrics differ")
                .help("minds may change in the middle of a game, but its world may not"));
        }
        let holds = new.names[0] == self.names[0];
        if !holds && !self.names[1].is_empty() && interface.roles.iter().any(|role| role.open) {
            return Err(Diagnostic::error(
                "this patch declares other names, and the open world holds names of its own",
            )
            .help("patch the minds, and leave what they share as it was"));
        }
        Ok(holds)
    }
}

impl Game {
    /// Goes on under `setup`, which must be of the same world. An agent gets a new mind if its role's blueprint is not
    /// the very one that it was, or if its mind has faulted. After an error the game is exactly as it was.
    pub fn reload(&mut self, setup: &Setup) -> Result<Reloaded, Diagnostic> {
        let legend = Legend::new(self.setup.stage.interface(), &self.state.symbols);
        let names_hold = legend.still_holds(setup.stage.interface())?;
        let is_same = |role: u32, keeps_time_as: &dyn Fn(Pace) -> bool| {
            let castings = self.setup.casting(role).ok().zip(setup.casting(role).ok());
            names_hold
                && castings
                    .is_some_and(|(old, new)| Arc::ptr_eq(&old.blueprint, &new.blueprint) && keeps_time_as(new.pace))
        };
        let legacy = |(agent, mind): (&Agent, &Option<Box<dyn Mind>>)| {
            let is_same = is_same(agent.role, &|pace| agent.keeps_time_as(pace));
            match mind {
                Some(mind) if is_same => Legacy::Mind(mind.duplicate()),
                Some(mind) => Legacy::Keepsake(mind.keepsake(), mind.cycles()),
                None if agent.has_left || (is_same && agent.fault.is_none()) => Legacy::Nothing,
                None => Legacy::Restart,
            }
        };
        let legacies = self.state.agents.iter().zip(&self.minds).map(legacy).collect();
        let bench = self.bench.iter().map(|(place, mind)| {
            match is_same(place.0, &|pace| self.state.series.waiting[place].keeps_time_as(pace)) {
                true => (*place, Legacy::Mind(mind.duplicate())),
                false => (*place, Legacy::Keepsake(mind.keepsake(), mind.cycles())),
            }
        });
        let (state, world) = (self.state.clone(), self.altered_alike(setup.stage.restore(&self.world.save())?));
        let (mut game, reloaded) = Game::inherit(setup, state, &legend, world, legacies, bench.collect())?;
        game.readers = std::mem::take(&mut self.readers);
        *self = game;
        Ok(reloaded)
    }

    pub(crate) fn inherit(
        setup: &Setup,
        mut state: State,
        legend: &Legend,
        world: Box<dyn World>,
        legacies: Vec<Legacy>,
        benched: Vec<(Place, Legacy)>,
    ) -> Result<(Game, Reloaded), Diagnostic> {
        let (interface, mut old_symbols) = (setup.stage.interface(), Symbols::default());
        legend.names.iter().flatten().for_each(|name| _ = old_symbols.intern(name));
        state.symbols = interface.symbols.clone();
        legend.names[1].iter().for_each(|name| _ = state.symbols.intern(name));
        let mut heirs = Heirs { setup, state, old_symbols, world };
        heirs.rename_orders();
        let (mut minds, mut handovers, mut bench) = (Vec::new(), Vec::new(), Map::default());
        for (place, legacy) in benched {
            match legacy {
                Legacy::Mind(mind) => _ = bench.insert(place, mind),
                Legacy::Keepsake(keepsake, cycles) => {
                    let (mind, handover) = heirs.hand_over_benched(place, &keepsake, cycles)?;
                    bench.insert(place, mind);
                    handovers.push(handover);
                }
                Legacy::Restart | Legacy::Nothing => {}
            }
        }
        for (legacy, id) in legacies.into_iter().zip((0..).map(AgentId)) {
            let (mind, handover) = match legacy {
                Legacy::Restart if heirs.state.agents[id.0 as usize].is_benched => (None, None),
                Legacy::Mind(mind) => (Some(mind), None),
                Legacy::Keepsake(keepsake, cycles) => Some(heirs.hand_over(id, Some((keepsake, cycles)))?).unzip(),
                Legacy::Restart => Some(heirs.hand_over(id, None)?).unzip(),
                Legacy::Nothing => (None, None),
            };
            minds.push(mind);
            handovers.extend(handover);
        }
        let Heirs { mut state, world, .. } = heirs;
        if interface.timing == Timing::Immediate && !state.orders.is_empty() {
            state.world_due = Some(state.now);
        }
        if state.status == Status::TimedOut && state.now < setup.time_limit && !state.series.is_counted {
            state.status = Status::Playing;
        }
        let mut game = Game::assemble(setup, state, world, minds);
        game.bench = bench;
        game.post_letters()?;
        Ok((game, Reloaded { handovers }))
    }
}

impl Setup {
    pub(crate) fn casting(&self, role: u32) -> Result<&Casting, Diagnostic> {
        self.cast.get(role as usize).and_then(Option::as_ref).ok_or_else(|| {
            let name = self.stage.interface().roles.get(role as usize).map_or("?", |role| &role.name);
            Diagnostic::error(format!("no mind plays the role `{name}`, which an agent of this game has"))
                .help(format!("add an [[agents]] entry with role = \"{name}\""))
        })
    }
}

impl Waiting {
    pub fn keeps_time_as(&self, pace: Pace) -> bool {
        self.is_paced != pace.is_own()
    }
}

impl Agent {
    pub fn casting<'a>(&self, setup: &'a Setup) -> Result<&'a Casting, Diagnostic> {
        setup.casting(self.role)
    }

    /// Whether it would still keep its own time, or still not. A mind cannot change from one to the other.
    pub fn keeps_time_as(&self, pace: Pace) -> bool {
        self.waiting_since.is_none() == pace.is_own()
    }
}

/// A game while its agents get their new minds.
struct Heirs<'a> {
    setup: &'a Setup,
    state: State,
    old_symbols: Symbols,
    world: Box<dyn World>,
}

impl Heirs<'_> {
    /// An order whose names have gone is given as it was: those are not the world's own, so it never had a meaning there.
    fn rename_orders(&mut self) {
        let keepsake = Keepsake::default();
        let names = adoption(&keepsake, &self.old_symbols, &mut self.state.symbols);
        self.state.post.rename(&names, self.setup.teams.as_deref(), &self.state.agents);
        for (_, order) in &mut self.state.orders {
            if let Order::Start(action) = order
                && let Some(renamed) = names.symbol(action.name).zip(rename_all(&names, &action.arguments))
            {
                (action.name, action.arguments) = renamed;
            }
        }
    }

    /// For an agent between two games of a series.
    fn hand_over_benched(
        &mut self,
        place: Place,
        keepsake: &Keepsake,
        cycles: u64,
    ) -> Result<(Box<dyn Mind>, Handover), Diagnostic> {
        let State { seed, series, symbols, past_cycles, .. } = &mut self.state;
        let (waiting, casting) = (&mut series.waiting[&place], self.setup.casting(place.0)?);
        let seed = Random::derive(Purpose::Mind(waiting.id).seed(*seed), waiting.clock.0);
        let mut adoption = Adoption { seed, ..adoption(keepsake, &self.old_symbols, symbols) };
        let mind = waiting.hand_over(casting, &mut adoption)?;
        *past_cycles += cycles.saturating_sub(mind.cycles());
        let (role, dropped) = (self.setup.stage.interface().roles[place.0 as usize].name.clone(), adoption.dropped);
        Ok((mind, Handover { agent: waiting.id.0, role, has_restarted: false, dropped, cancelled: 0 }))
    }

    /// If the agent had a player, all that was on its way arrives now.
    fn settle_player(&mut self, id: AgentId, keepsake: &Keepsake) -> Result<(), Diagnostic> {
        let Some(Kept { orders: given, news, .. }) = Kept::open(keepsake)? else { return Ok(()) };
        let State { now, agents, symbols, orders, post, digest, .. } = &mut self.state;
        let (agent, names) = (&mut agents[id.0 as usize], adoption(keepsake, &self.old_symbols, symbols));
        let role = &self.setup.stage.interface().roles[agent.role as usize];
        agent.inbox.splice(..0, news);
        for mut order in given {
            match &mut order {
                Order::Start(action) => {
                    let Some(renamed) = names.symbol(action.name).zip(rename_all(&names, &action.arguments)) else {
                        continue;
                    };
                    (action.name, action.arguments) = renamed;
                    *digest = digest_action(*digest, *now, id, action);
                    if self.setup.teams.as_ref().is_some_and(|teams| teams.carry(agent.role, action.name)) {
                        post.sent.push((id, action.clone()));
                        continue;
                    } else if role.check(action.name, &action.arguments, names.symbols).is_err() {
                        continue;
                    }
                    agent.running.push(action.id);
                    agent.acted = true;
                }
                Order::Cancel(action) if agent.end(*action, Ending::Cancelled) => {}
                Order::Cancel(_) => continue,
            }
            orders.push((id, order));
        }
        Ok(())
    }

    fn hand_over(
        &mut self,
        id: AgentId,
        bequest: Option<(Keepsake, u64)>,
    ) -> Result<(Box<dyn Mind>, Handover), Diagnostic> {
        bequest.iter().try_for_each(|(keepsake, _)| self.settle_player(id, keepsake))?;
        let State { seed, now, agents, symbols, orders, past_cycles, faults, warnings, .. } = &mut self.state;
        let (agent, now, has_restarted) = (&mut agents[id.0 as usize], *now, bequest.is_none());
        let (casting, (keepsake, cycles)) = (agent.casting(self.setup)?, bequest.unwrap_or_default());
        let role = self.setup.stage.interface().roles[agent.role as usize].name.clone();
        let (seed, own_now) = (Random::derive(Purpose::Mind(id).seed(*seed), now.0), agent.own_time(now));
        let mut adoption = Adoption { seed, now: own_now, ..adoption(&keepsake, &self.old_symbols, symbols) };
        let mind = casting.adopt(&mut adoption).map_err(|mut problem| {
            problem.message.insert_str(0, &format!("the new mind of {role} {} cannot take over: ", agent.number));
            problem
        })?;
        *past_cycles += cycles.saturating_sub(mind.cycles());
        adoption.kept.sort_unstable();
        let given_up = agent.running.extract_if(.., |action| adoption.kept.binary_search(action).is_err());
        let before = orders.len();
        orders.extend(given_up.map(|action| (id, Order::Cancel(action))));
        let pending: Vec<Change> = agent.inbox.drain(..).filter_map(|change| outlasting(&adoption, change)).collect();
        if let Some(fault) = agent.fault.take() {
            faults.iter().position(|known| *known == *fault).into_iter().for_each(|at| _ = faults.remove(at));
            warnings.push(as_history(*fault));
        }

        agent.watches = casting.blueprint.watches();
        agent.seat.iter_mut().for_each(|seat| seat.forget());
        if has_restarted {
            // What happened while it had no mind is no news to the new one.
            agent.sense(id, &mut *self.world);
            agent.inbox.clear();
        }
        self.world.retell(id);
        if casting.pace.is_own() || self.setup.stage.interface().timing == Timing::Frames {
            agent.sense(id, &mut *self.world);
        }
        agent.inbox.extend(pending);
        if has_restarted || casting.pace.is_own() || agent.waiting_since.is_none() {
            agent.rest(casting.pace, now, Some(own_now));
        }
        let (dropped, cancelled) = (adoption.dropped, orders.len() - before);
        Ok((mind, Handover { agent: agent.number, role, has_restarted, dropped, cancelled }))
    }
}

fn adoption<'a>(keepsake: &'a Keepsake, old_symbols: &'a Symbols, symbols: &'a mut Symbols) -> Adoption<'a> {
    Adoption { keepsake, seed: 0, now: Time::ZERO, old_symbols, symbols, kept: Vec::new(), dropped: Vec::new() }
}

fn rename_all<T: FromIterator<(Symbol, Value)>>(names: &Adoption<'_>, pairs: &[(Symbol, Value)]) -> Option<T> {
    pairs.iter().map(|(name, value)| names.symbol(*name).zip(names.value(value))).collect()
}

/// A piece of news as the new mind gets it; or nothing if retelling covers it, or it no longer has a meaning.
fn outlasting(adoption: &Adoption<'_>, change: Change) -> Option<Change> {
    Some(match change {
        Change::Event { kind, attributes } => {
            Change::Event { kind: adoption.symbol(kind)?, attributes: rename_all(adoption, &attributes)? }
        }
        Change::Ended { action, .. } if adoption.kept.binary_search(&action).is_err() => return None,
        Change::Ended { action, ending: Ending::Done(Some(value)) } => {
            Change::Ended { action, ending: Ending::Done(adoption.value(&value)) }
        }
        Change::Cue(cue) => {
            let Cue::Play(Sound { kind, content, duration }) = *cue else { return None };
            let sound = Sound { kind: adoption.symbol(kind)?, content: adoption.value(&content)?, duration };
            Change::Cue(Box::new(Cue::Play(sound)))
        }
        Change::Ended { .. } | Change::Reward(_) => change,
        _ => return None,
    })
}

/// A fault that a restart has put behind the game is still shown.
fn as_history(mut fault: Diagnostic) -> Diagnostic {
    fault.severity = Severity::Warning;
    fault.message.insert_str(0, "a mind was started again after this fault: ");
    fault
}

impl fmt::Display for Reloaded {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut alike = mindwright_core::Map::<_, Vec<u32>>::default();
        for Handover { agent, role, has_restarted, dropped, cancelled } in &self.handovers {
            alike.entry((role, has_restarted, dropped, cancelled)).or_default().push(*agent);
        }
        for ((role, has_restarted, dropped, cancelled), agents) in alike {
            let named: Vec<String> = agents.iter().take(5).map(u32::to_string).collect();
            write!(out, "{role} {}", named.join(", "))?;
            if agents.len() > named.len() {
                write!(out, " and {} more", agents.len() - named.len())?;
            }
            match (has_restarted, dropped.is_empty() && *cancelled == 0) {
                (true, _) => writeln!(out, ": had stopped, and starts again")?,
                (false, true) => writeln!(out, ": a new mind took over, and dropped nothing")?,
                (false, false) => writeln!(out, ": a new mind took over")?,
            }
            dropped.iter().try_for_each(|piece| writeln!(out, "  dropped {piece}"))?;
            if *cancelled > 0 {
                writeln!(out, "  cancelled {cancelled} running action{}", if *cancelled == 1 { "" } else { "s" })?;
            }
        }
        Ok(())
    }
}
