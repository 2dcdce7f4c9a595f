//! One round of a game: decides who runs next, and carries percepts and orders across the seam.
//!
//! Order at one instant: every agent that is due senses and thinks, lowest id first, so all see the same world.
//! Then the world steps if it is due. News from that step starts another round at the same instant.

use crate::game::State;
use crate::{Fate, Game, Status};
use mindwright_core::{Action, AgentId, Diagnostic, Ending, Order, Random, Step, Time, Timing};
use std::cmp::Reverse;

/// Rounds at one instant after which agents and world are taken to be answering each other for ever.
pub(crate) const MOST_ROUNDS: u32 = 100_000;

/// More agents than this are taken not to fit in the processor's cache together.
const CROWD: usize = 32;

impl Game {
    #[inline]
    pub(crate) fn play_round(&mut self) -> bool {
        if self.state.status != Status::Playing {
            return false;
        }
        let Some(now) = self.next_round().filter(|next| *next <= self.setup.time_limit) else {
            (self.state.now, self.state.status) = (self.setup.time_limit.max(self.state.now), Status::TimedOut);
            return false;
        };
        self.state.rounds = if now == self.state.now { self.state.rounds + 1 } else { 0 };
        self.state.now = now;
        if self.state.rounds > MOST_ROUNDS {
            let message = format!("the game's clock is stuck at {} s after {MOST_ROUNDS} rounds", now.seconds());
            self.fail(Diagnostic::error(message).help("an agent acts without taking any time; give it a `pace`"));
            return false;
        }
        let has_frames = self.setup.stage.interface().timing == Timing::Frames;
        if has_frames && self.state.world_due == Some(now) && !self.state.is_in_frame {
            self.open_frame();
            return self.state.status == Status::Playing;
        }
        if self.state.post.due().is_some() {
            self.deliver_letters();
        }
        // The round is fixed first, so an agent that wants this instant again cannot starve the others.
        self.round.clear();
        while let Some((_, id)) = self.next_agent().filter(|&(time, _)| time == now) {
            self.queue.pop();
            self.state.agents[id.0 as usize].due = None;
            self.round.push(id);
        }
        for at in 0..self.round.len() {
            self.think(self.round[at]);
            self.enqueue(self.round[at]);
        }
        if !self.state.post.sent.is_empty()
            && let Err(fault) = self.post_letters()
        {
            self.fail(fault);
        } else if has_frames {
            self.close_frame();
        } else if self.world_is_due() {
            self.step_world();
        }
        self.state.status == Status::Playing
    }

    pub(crate) fn next_agent(&mut self) -> Option<(Time, AgentId)> {
        loop {
            let &Reverse((time, id)) = self.queue.peek()?;
            if self.state.agents[id.0 as usize].due == Some(time) {
                return Some((time, id));
            }
            self.queue.pop();
        }
    }

    pub(crate) fn enqueue(&mut self, id: AgentId) {
        self.queue.extend(self.state.agents[id.0 as usize].due.map(|due| Reverse((due, id))));
    }

    fn think(&mut self, id: AgentId) {
        let State { now, agents, orders, symbols, digest, warnings, post, series, .. } = &mut self.state;
        let (now, is_crowded, agent) = (*now, agents.len() > CROWD, &mut agents[id.0 as usize]);
        let (Some(mind), Some(casting)) = (&mut self.minds[id.0 as usize], &self.setup.cast[agent.role as usize])
        else {
            return;
        };
        let role = &self.setup.stage.interface().roles[agent.role as usize];
        if is_crowded {
            mind.warm();
        }
        if agent.waiting_since.is_some() && self.setup.stage.interface().timing != Timing::Frames {
            agent.sense(id, &mut *self.world);
        }
        let mut trace = self.readers.trace_for(id, agent.number);
        if let Some(seat) = &mut agent.seat {
            seat.note(&agent.inbox);
        }
        let mut step = Step {
            now: agent.own_time(now),
            waiting_since: agent.waiting_since.map(|since| agent.own_time(since)),
            changes: &agent.inbox,
            role,
            symbols,
            orders: &mut self.given,
            next_action: &mut agent.next_action,
            trace: trace.as_deref_mut(),
            warnings,
            has_halted: false,
            verdict: None,
        };
        let (asked, has_halted) = (mind.step(&mut step), step.has_halted);
        if let Some(trace) = trace {
            let thought = agent.thought(id, series.elapsed, now, self.given.clone(), *trace);
            self.readers.take(&format!("{} {}", role.name, agent.number), now, thought, symbols);
        }
        agent.inbox.clear();
        for order in self.given.drain(..) {
            match &order {
                Order::Start(action) => {
                    *digest = digest_action(*digest, now, id, action);
                    if self.setup.teams.as_ref().is_some_and(|teams| teams.carry(agent.role, action.name)) {
                        post.sent.push((id, action.clone()));
                        let sent = || Fate::Ended { action: action.id, ending: Ending::Done(None) };
                        self.readers.befall(id, agent.number, sent);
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
        match asked {
            Ok(asked) if !has_halted => agent.rest(casting.pace, now, asked),
            ending => {
                orders.extend(agent.running.drain(..).map(|action| (id, Order::Cancel(action))));
                agent.fault = ending.clone().err().map(Box::new);
                match ending {
                    Ok(_) => self.keep_halted(id),
                    Err(fault) => self.state.faults.push(fault),
                }
                self.dismiss(id);
            }
        }
    }

    fn world_is_due(&self) -> bool {
        let state = &self.state;
        let all_acted = || state.agents.iter().zip(&self.minds).all(|(agent, mind)| agent.acted || mind.is_none());
        state.world_due == Some(state.now)
            || match self.setup.stage.interface().timing {
                Timing::Immediate => !state.orders.is_empty(),
                Timing::Clock(_) | Timing::Frames => false,
                Timing::Lockstep => !state.orders.is_empty() && all_acted(),
            }
    }

    /// Steps the world with these orders, and carries out what it did. Returns false if that failed.
    #[inline]
    pub(crate) fn turn_world(&mut self, orders: &[(AgentId, Order)]) -> bool {
        self.effects.trace = self.readers.text.take();
        let stepped = self.world.step(self.state.now, orders, &mut self.state.symbols, &mut self.effects);
        self.readers.text = self.effects.trace.take();
        self.state.past_cycles += std::mem::take(&mut self.effects.cycles);
        self.state.files.append(&mut self.effects.files);
        let mut effects = std::mem::take(&mut self.effects);
        if let Err(fault) = stepped.and_then(|()| self.apply(&mut effects)) {
            self.fail(fault);
            return false;
        }
        if std::mem::take(&mut effects.game_over) {
            self.state.status = Status::Finished;
        }
        self.effects = effects;
        true
    }

    fn step_world(&mut self) {
        let (now, mut orders) = (self.state.now, std::mem::take(&mut self.state.orders));
        let has_turned = self.turn_world(&orders);
        orders.clear();
        self.state.orders = orders;
        if !has_turned {
            return;
        }
        let tick = match self.setup.stage.interface().timing {
            Timing::Clock(period) => now.0.checked_div(period.0).map(|ticks| Time(ticks * period.0) + period),
            Timing::Immediate | Timing::Lockstep | Timing::Frames => None,
        };
        self.state.world_due = [tick, self.world.alarm().map(|alarm| alarm.max(now))].into_iter().flatten().min();
        for ((agent, mind), id) in self.state.agents.iter_mut().zip(&self.minds).zip((0..).map(AgentId)) {
            agent.acted = false;
            if mind.is_some() && agent.waiting_since.is_none() {
                agent.sense(id, &mut *self.world);
                if !agent.inbox.is_empty() && agent.due != Some(now) {
                    agent.due = Some(now);
                    self.queue.push(Reverse((now, id)));
                }
            }
        }
    }

    pub(crate) fn fail(&mut self, fault: Diagnostic) {
        self.state.faults.push(fault);
        self.state.status = Status::Faulted;
    }
}

pub(crate) fn digest_action(digest: u64, now: Time, agent: AgentId, action: &Action) -> u64 {
    let digest = Random::derive(digest ^ now.0, (u64::from(agent.0) << 32) | u64::from(action.name.0));
    action.arguments.iter().fold(digest, |digest, (name, value)| value.digest(digest ^ u64::from(name.0)))
}
