//! A person in a game. Their agent's mind only does what they did, when they did it, so their game plays again exactly.

use crate::{Casting, Claim, Game, Pace, Setup};
use mindwright_core::{AgentId, Arguments, Blueprint, Change, Diagnostic, Mind, Step, Symbol, Time, saved};
use serde::Serialize;
use std::sync::Arc;

/// What the person's own role is called.
const PERSON: &str = "person";

/// An action that a person started, and how long after their agent joined.
#[derive(Clone, Debug, Serialize)]
pub struct Deed {
    pub at: Time,
    pub action: Symbol,
    pub arguments: Arguments,
}

#[derive(Clone)]
struct Hands {
    /// In the order of their times, of which no two are equal.
    deeds: Arc<[Deed]>,
    done: u32,
    watches: bool,
}

impl Blueprint for Hands {
    fn spawn(&self, _: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(self.clone()))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Hands { done: saved::decode(saved)?, ..self.clone() }))
    }

    fn watches(&self) -> bool {
        self.watches
    }
}

impl Mind for Hands {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        while let Some(deed) = self.deeds.get(self.done as usize) {
            if deed.at > step.now {
                return Ok(Some(deed.at));
            }
            // A mind that takes over in the middle of a game passes over what has been done.
            if deed.at == step.now {
                step.start(deed.action, deed.arguments.clone())?;
            }
            self.done += 1;
        }
        Ok(None)
    }

    fn reset(&mut self, _: u64) -> Result<(), Diagnostic> {
        self.done = 0;
        Ok(())
    }

    fn cycles(&self) -> u64 {
        0
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.done)
    }
}

impl Setup {
    /// The same game with a person in place of a role's first agent. Theirs is then the last role.
    pub fn with_person(mut self, role: usize, deeds: Vec<Deed>) -> Setup {
        self.fingerprint = saved::checksum(&saved::encode(&(self.fingerprint, role as u32, &deeds)));
        let watches = !self.stage.interface().roles[role].console.sights.is_empty();
        let blueprint = Arc::new(Hands { deeds: deeds.into(), done: 0, watches });
        let seat = (Claim { role, nth: 0, holds_news: false }, Casting { blueprint, pace: Pace::Own });
        self.seating_as(Some(PERSON), vec![seat], None)
    }
}

impl Game {
    /// Has the person's agent start an action a microsecond from now, so in a round that is yet to be played, and plays
    /// that instant. Gives the deed that does the same in a replay; or nothing, if it is too late to act.
    pub fn act(&mut self, person: AgentId, action: Symbol, arguments: Arguments) -> Option<Deed> {
        let (at, id) = (self.state.now + Time(1), person.0 as usize);
        if !self.play_until(self.state.now) || at > self.setup.time_limit {
            return None;
        }
        let (mind, agent) = (self.minds.get_mut(id)?.as_mut()?, &mut self.state.agents[id]);
        let deed = Deed { at: agent.own_time(at), action, arguments };
        *mind = Box::new(Hands { deeds: [deed.clone()].into(), done: 0, watches: agent.watches });
        agent.due = Some(at);
        self.enqueue(person);
        self.play_until(at);
        Some(deed)
    }

    /// The news that an agent's mind has yet to think about, such as how the game ended.
    pub fn unheard(&self, agent: AgentId) -> &[Change] {
        self.state.agents.get(agent.0 as usize).map_or(&[], |agent| &agent.inbox)
    }
}
