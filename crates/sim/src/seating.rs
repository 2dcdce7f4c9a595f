//! Seats outsiders in a game. Each takes one agent, which gets a stand-in for a mind and a role of its own, so that the
//! other agents of its role keep their minds. The agent keeps its number, and so its seeds.

use crate::{Casting, Game, Setup};
use mindwright_core::{
    ActionId, AgentId, Change, Diagnostic, Diagnostics, Effects, Ending, Interface, Measures, Order, Scene, Stage,
    Step, Symbols, Time, World, saved,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// An outsider's wish for an agent.
#[derive(Clone, Copy)]
pub struct Claim {
    pub role: usize,
    /// Which of that role's agents, counting from zero in the order that they join.
    pub nth: usize,
    /// Whether the agent's news waits in its [`Seat`], and never reaches the stand-in.
    pub holds_news: bool,
}

/// An outsider's agent, as the world has dealt with it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Seat {
    /// Its number and when it joined, once it has.
    pub agent: Option<(AgentId, Time)>,
    pub has_left: bool,
    /// The news that is held, or else only that of the step in which it left.
    pub changes: Vec<Change>,
    pub ended: Vec<(ActionId, Ending)>,
    /// The sum of its rewards, if it has had any. They count at once, however late a player perceives them.
    pub reward: Option<f64>,
}

struct Seating {
    stage: Arc<dyn Stage>,
    interface: Interface,
    claims: Arc<[Claim]>,
    world_seed: Option<u64>,
}

/// The world of a game with outsiders.
pub struct Seated {
    world: Box<dyn World>,
    claims: Arc<[Claim]>,
    /// The role that the first claim's agent is moved to.
    first_role: usize,
    /// The world's own role for each agent that has joined.
    pub roles: Vec<usize>,
    /// One for each claim.
    pub seats: Vec<Seat>,
}

impl Setup {
    /// The same game with these stand-ins. `world_seed` replaces the one that the world would get from the game's.
    pub fn seating(self, outsiders: Vec<(Claim, Casting)>, world_seed: Option<u64>) -> Setup {
        self.seating_as(None, outsiders, world_seed)
    }

    /// With a `name`, their roles are called that.
    pub(crate) fn seating_as(
        mut self,
        name: Option<&str>,
        outsiders: Vec<(Claim, Casting)>,
        world_seed: Option<u64>,
    ) -> Setup {
        let (mut interface, claims) = (self.stage.interface().clone(), outsiders.iter().map(|it| it.0).collect());
        for (claim, casting) in outsiders {
            let mut role = interface.roles[claim.role].clone();
            name.iter().for_each(|name| role.name = name.to_string());
            interface.roles.push(role);
            self.cast.push(Some(casting));
        }
        Setup { stage: Arc::new(Seating { stage: self.stage, interface, claims, world_seed }), ..self }
    }
}

impl Seating {
    fn around(&self, world: Box<dyn World>, roles: Vec<usize>, seats: Vec<Seat>) -> Box<dyn World> {
        let first_role = self.stage.interface().roles.len();
        Box::new(Seated { world, claims: self.claims.clone(), first_role, roles, seats })
    }
}

impl Stage for Seating {
    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn start(&self, seed: u64) -> Box<dyn World> {
        let seats = vec![Seat::default(); self.claims.len()];
        self.around(self.stage.start(self.world_seed.unwrap_or(seed)), Vec::new(), seats)
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn World>, Diagnostic> {
        let (world, roles, seats): (Vec<u8>, _, Vec<Seat>) = saved::decode(saved)?;
        if seats.len() != self.claims.len() {
            return Err(Diagnostic::error("this game was saved with other agents played from outside"));
        }
        Ok(self.around(self.stage.restore(&world)?, roles, seats))
    }
}

impl Seated {
    fn seat_of(&self, agent: AgentId) -> Option<usize> {
        self.seats.iter().position(|seat| seat.agent.is_some_and(|(own, _)| own == agent))
    }
}

impl World for Seated {
    fn step(
        &mut self,
        now: Time,
        orders: &[(AgentId, Order)],
        symbols: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        self.world.step(now, orders, symbols, effects)?;
        for role in &mut effects.joined {
            let (agent, own) = (AgentId(self.roles.len() as u32), *role);
            let is_next = |claim: &Claim| claim.nth == self.roles.iter().filter(|it| **it == own).count();
            let mut wanted = self.claims.iter().zip(&self.seats);
            if let Some(at) = wanted.position(|(it, seat)| it.role == own && seat.agent.is_none() && is_next(it)) {
                (*role, self.seats[at].agent) = (self.first_role + at, Some((agent, now)));
            }
            self.roles.push(own);
        }
        for (agent, action, ending) in &effects.ended {
            if let Some(at) = self.seat_of(*agent).filter(|at| self.claims[*at].holds_news) {
                self.seats[at].ended.push((*action, ending.clone()));
            }
        }
        for agent in &effects.left {
            let Some(at) = self.seat_of(*agent) else { continue };
            if !std::mem::replace(&mut self.seats[at].has_left, true) && !self.claims[at].holds_news {
                let mut last = Vec::new();
                self.sense(*agent, &mut last);
                self.seats[at].changes = last;
            }
        }
        Ok(())
    }

    fn sense(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        let from = changes.len();
        self.world.sense(agent, changes);
        let Some(at) = self.seat_of(agent) else { return };
        for change in &changes[from..] {
            if let Change::Reward(amount) = change {
                *self.seats[at].reward.get_or_insert(0.0) += amount;
            }
        }
        if self.claims[at].holds_news {
            self.seats[at].changes.extend(changes.drain(from..));
        }
    }

    fn present(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        let held = self.seat_of(agent).filter(|at| self.claims[*at].holds_news);
        self.world.present(agent, held.map_or(changes, |at| &mut self.seats[at].changes));
    }

    fn retell(&mut self, agent: AgentId) {
        self.world.retell(agent);
    }

    fn position(&self, agent: AgentId) -> Option<[f64; 2]> {
        self.world.position(agent)
    }

    fn alarm(&self) -> Option<Time> {
        self.world.alarm()
    }

    fn measure(&self, now: Time, measures: &mut Measures) {
        self.world.measure(now, measures);
    }

    fn draw(&self) -> Option<Scene> {
        self.world.draw()
    }

    fn reset(&mut self, seed: u64) {
        self.roles.clear();
        self.seats.fill_with(Seat::default);
        self.world.reset(seed);
    }

    fn duplicate(&self) -> Box<dyn World> {
        let (claims, roles, seats) = (self.claims.clone(), self.roles.clone(), self.seats.clone());
        Box::new(Seated { world: self.world.duplicate(), claims, first_role: self.first_role, roles, seats })
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&(self.world.save(), &self.roles, &self.seats))
    }
}

impl Game {
    /// Steps a copy of an agent's mind as the next round will step the mind itself, and throws the copy away.
    /// So a stand-in, even inside a player, can show what it is about to be asked, and have the answer when that round
    /// comes. The clock moves to the round. Gives false, and does nothing, if the agent has no part in it.
    ///
    /// Once the game has ended, the copy is given all the news that is left instead.
    pub fn rehearse(&mut self, id: AgentId) -> bool {
        let (at, is_last) = (id.0 as usize, self.has_ended());
        if !is_last {
            let next = self.next_round().filter(|next| *next <= self.setup.time_limit);
            let Some(now) = next.filter(|_| self.state.agents.get(at).is_some_and(|it| it.due == next)) else {
                return false;
            };
            if std::mem::replace(&mut self.state.now, now) != now {
                self.state.rounds = 0;
            }
        }
        let (Some(Some(mind)), Some(agent)) = (self.minds.get(at), self.state.agents.get_mut(at)) else { return false };
        if agent.waiting_since.is_some() {
            agent.sense(id, &mut *self.world);
        }
        let (mut copy, mut next_action) = (mind.duplicate(), agent.next_action);
        let mut step = Step {
            now: agent.own_time(self.state.now),
            waiting_since: agent.waiting_since.map(|since| agent.own_time(since)),
            changes: &agent.inbox,
            role: &self.setup.stage.interface().roles[agent.role as usize],
            symbols: &mut self.state.symbols,
            orders: &mut Vec::new(),
            next_action: &mut next_action,
            trace: None,
            warnings: &mut Diagnostics::default(),
            has_halted: false,
            verdict: None,
        };
        // A fault comes again when the mind itself steps.
        if copy.step(&mut step).is_ok() && is_last {
            _ = copy.interrupt(&mut Step { changes: &[], ..step.relay() });
        }
        true
    }
}
