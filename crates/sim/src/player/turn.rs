//! One step of a player: news goes in and orders come out, each through a queue that keeps their order.
//!
//! The world's news waits for the perceptual delay. The orders of one of the mind's turns wait for the decision, any
//! stall, the aim and the motor delay, and then reach the world together.

use super::explaining::{self, Delay, EYES, PLAYER};
use super::hand::{self, Hand, Movement};
use super::{Deciding, Deed, Person, Phase, Plan, State};
use crate::Distribution;
use mindwright_core::{Action, ActionId, Change, Cue, Diagnostic, Ending, Limits, Mind, Order, Step, Time, Timing};
use std::fmt;

/// How long a player waits for a lock-step world to answer, before it thinks again without.
const PATIENCE: Time = Time::from_millis(10_000);
/// The same for a game that has its own clock.
const LONGEST_FRAME: Time = Time::from_millis(1000);

/// The least time between the turns of a mind that has no news and nothing to do.
const LEAST_IDLE_MS: f64 = 10.0;

/// How many pieces of news and orders on their way count as one MiB.
const WAITING_IN_A_MIB: u64 = 8192;

pub(super) struct Run<'a, 'b> {
    plan: &'a Plan,
    mind: &'a mut dyn Mind,
    state: &'a mut State,
    batch: &'a mut Vec<Change>,
    given: &'a mut Vec<Order>,
    step: &'a mut Step<'b>,
}

fn time(millis: f64) -> Time {
    Time::from_fractional_millis(millis)
}

impl<'a, 'b> Run<'a, 'b> {
    pub fn new(person: &'a mut Person, step: &'a mut Step<'b>) -> Self {
        let Person { plan, mind, state, batch, given } = person;
        Run { plan, mind: &mut **mind, state, batch, given, step }
    }

    pub fn play(&mut self) -> Result<Option<Time>, Diagnostic> {
        self.listen();
        self.perceive(self.step.now);
        let state = &*self.state;
        let is_due = state.due.is_some_and(|due| due <= self.step.now);
        match state.phase {
            Phase::Listening if is_due || !state.inbox.is_empty() => self.think()?,
            Phase::Waiting if is_due => self.think()?,
            _ => {}
        }
        self.act();
        let state = &*self.state;
        let most = self.plan.limits.memory_mib.saturating_mul(WAITING_IN_A_MIB);
        if (state.news.len() + state.inbox.len() + state.deeds.len()) as u64 > most {
            let role = &self.step.role.name;
            let message = format!("the player in the role `{role}` is more than {most} changes and actions behind");
            return Err(
                Diagnostic::error(message).help(format!("shorten its delays; {}", Limits::how_to_raise("memory_mib")))
            );
        }
        self.step.has_halted = state.phase == Phase::Halted && state.deeds.is_empty();
        let seeing = [state.news.front().map(|(due, _)| *due), state.eyes.review()];
        let seeing = seeing.into_iter().flatten().filter(|_| state.phase == Phase::Listening);
        Ok(seeing.chain(state.due).chain(state.deeds.front().map(|(due, _)| *due)).min())
    }

    /// Lets all that is on its way arrive, with a last turn for what the mind has not heard, and interrupts the mind.
    pub fn break_off(&mut self) -> Result<(), Diagnostic> {
        self.release(Time(u64::MAX));
        self.perceive(self.state.news.back().map_or(self.step.now, |(due, _)| *due));
        if self.state.phase != Phase::Halted && !self.state.inbox.is_empty() {
            self.think()?;
            self.release(Time(u64::MAX));
        }
        if self.state.phase == Phase::Halted {
            self.step.has_halted = true;
            return Ok(());
        }
        let State { phase, due, hand, eyes, .. } = self.state;
        (*phase, *due, *hand) = (Phase::New { is_mid_game: false }, None, Hand::new(hand.random.clone()));
        eyes.to_percepts.look_away();
        eyes.to_sights.look_away();
        let waiting_since = (self.plan.player.deciding != Deciding::Own).then_some(self.step.now);
        let mut inner = Step { waiting_since, ..self.step.relay() };
        self.mind.interrupt(&mut inner)?;
        self.step.has_halted = inner.has_halted;
        Ok(())
    }

    fn listen(&mut self) {
        let (plan, now, changes) = (self.plan, self.step.now, self.step.changes);
        let is_answer = |change: &Change| match change {
            Change::Event { kind, .. } => !plan.team.messages.contains(kind) && !plan.team.blackboards.contains(kind),
            Change::Ended { ending, .. } => *ending != Ending::Cancelled,
            _ => true,
        };
        let due = match self.state.phase {
            Phase::Halted => return,
            Phase::New { is_mid_game } => self.begin(is_mid_game),
            Phase::Awaiting if self.state.due <= Some(now) || changes.iter().any(is_answer) => {
                let due = self.perceived();
                (self.state.phase, self.state.due) = (Phase::Waiting, Some(due));
                due
            }
            _ if changes.is_empty() => return,
            _ => self.perceived(),
        };
        for change in changes {
            let is_practice = matches!(change, Change::Ended { ending: Ending::Done(_) | Ending::Failed, .. });
            self.state.practised += u64::from(is_practice);
            match change {
                // The copies of a blackboard agree only if each takes the writes in the order that the game gives.
                Change::Event { kind, .. } if plan.team.blackboards.contains(kind) => {
                    self.state.inbox.push(change.clone())
                }
                _ => self.state.news.push_back((due, change.clone())),
            }
        }
    }

    /// When news that comes now will be perceived.
    fn perceived(&mut self) -> Time {
        let due = self.step.now + time(self.plan.player.perception.draw(&mut self.state.sensing));
        self.state.news.back().map_or(due, |(last, _)| due.max(*last))
    }

    /// Sets the mind's first turn, and gives when it perceives its first picture.
    fn begin(&mut self, is_mid_game: bool) -> Time {
        let now = self.step.now;
        let mut seen = if is_mid_game { now } else { self.perceived() };
        let first = match &self.plan.player.deciding {
            Deciding::Own => {
                // Its clock starts with the game's, and it cannot start blind. So its first action pays the delay.
                self.state.owed = Time(std::mem::replace(&mut seen, now).0 - now.0);
                now
            }
            Deciding::Takes(_) => seen,
            Deciding::Paced(pace) => seen.max(now + self.decision(pace)),
        };
        (self.state.phase, self.state.due, self.state.last_turn) = (Phase::Waiting, Some(first), now);
        seen
    }

    fn perceive(&mut self, until: Time) {
        let plan = self.plan;
        loop {
            let state = &mut *self.state;
            let next = state.news.front().map(|(due, _)| *due).into_iter().chain(state.eyes.review()).min();
            let Some(next) = next.filter(|next| *next <= until) else { return };
            let news =
                std::iter::from_fn(|| state.news.pop_front_if(|(due, _)| *due <= next)).map(|(_, change)| change);
            if plan.keeps_picture() {
                self.batch.extend(news);
                let from = state.inbox.len();
                state.eyes.take(plan, next, self.batch, &mut state.inbox);
                state.hand.see_cursor(state.eyes.cursor(&plan.layout), next);
                if self.step.trace.is_some() {
                    self.note_losses(from, next);
                }
            } else {
                state.inbox.extend(news);
            }
            if self.state.phase == Phase::Listening {
                self.state.owed = Time::ZERO;
            }
        }
    }

    fn think(&mut self) -> Result<(), Diagnostic> {
        let (now, deciding) = (self.step.now, &self.plan.player.deciding);
        let since = std::mem::replace(&mut self.state.last_turn, now);
        let waiting_since = (*deciding != Deciding::Own).then_some(since);
        let mut inner = Step { waiting_since, changes: &self.state.inbox, orders: self.given, ..self.step.relay() };
        let asked = self.mind.step(&mut inner)?;
        let (has_halted, verdict) = (inner.has_halted, inner.verdict);
        self.step.verdict = verdict;
        self.state.inbox.clear();
        let writes = &self.plan.team.writes;
        self.step
            .orders
            .extend(self.given.extract_if(.., |it| matches!(it, Order::Start(it) if writes.contains(&it.name))));
        let stall = (!self.given.is_empty()).then(|| self.decide());
        (self.state.phase, self.state.due) = match deciding {
            _ if has_halted => (Phase::Halted, None),
            Deciding::Own => (Phase::Listening, asked.map(|asked| asked.max(now))),
            Deciding::Paced(pace) => (Phase::Waiting, Some(now + stall.unwrap_or_default() + self.decision(pace))),
            Deciding::Takes(_) if stall.is_some() => (Phase::Acting, None),
            Deciding::Takes(decision) => {
                let idle = now + time(decision.typical().max(LEAST_IDLE_MS));
                // A mind that asks for the very next instant means its next turn.
                let asked = asked.filter(|asked| *asked > now + Time(1));
                (Phase::Listening, Some(asked.map_or(idle, |asked| asked.min(idle))))
            }
        };
        Ok(())
    }

    /// A draw that is shortened by practice, and never zero.
    fn decision(&mut self, distribution: &Distribution) -> Time {
        let share = self.plan.player.practice.share(self.state.practised);
        time(share * distribution.draw(&mut self.state.deciding)).max(Time(1))
    }

    /// Puts the orders of a turn on their way. Gives the length of its stall.
    fn decide(&mut self) -> Time {
        let (player, now) = (&self.plan.player, self.step.now);
        let decision = if let Deciding::Takes(it) = &player.deciding { self.decision(it) } else { Time::ZERO };
        let mut stall = Time::ZERO;
        if self.state.lapsing.unit() < player.lapses.stall_rate {
            stall = time(player.lapses.stall.draw(&mut self.state.lapsing));
            self.note(now, PLAYER, None, format_args!("stalls for {} ms", stall.millis()));
        }
        let owed = std::mem::take(&mut self.state.owed);
        let mut ready = now + owed + decision + stall;
        let (from, mut given) = (self.state.deeds.len(), std::mem::take(self.given));
        for mut order in given.drain(..) {
            let meant = self.step.trace.is_some().then(|| order.describe(self.step.symbols));
            let id = if let Order::Start(action) = &order { Some(action.id) } else { None };
            meant.iter().for_each(|meant| self.note(now, PLAYER, id, format_args!("decides on {meant}")));
            let mut miss = None;
            if let Order::Start(action) = &mut order
                && let Some(movement) = self.handle(action)
            {
                ready = ready.max(self.state.hand.free) + time(movement.millis);
                (self.state.hand.free, miss) = (ready, movement.has_missed.then_some(Deed::Miss(action.id)));
            }
            self.state.deeds.push_back((now, miss.unwrap_or(Deed::Order(order))));
        }
        *self.given = given;
        let (state, last) = (&mut *self.state, from.checked_sub(1));
        let due = ready + time(player.motor.draw(&mut state.hand.random));
        let due = last.map_or(due, |last| due.max(state.deeds[last].0));
        state.deeds.range_mut(from..).for_each(|deed| deed.0 = due);
        if let Some(trace) = &mut self.step.trace {
            let delay = Delay { now, owed, decision, stall, ready, due };
            state.deeds.range(from..).for_each(|(_, deed)| delay.note(trace, deed));
        }
        stall
    }

    /// Lets an action slip, and aims it.
    fn handle(&mut self, action: &mut Action) -> Option<Movement> {
        let (plan, now) = (self.plan, self.step.now);
        if self.state.lapsing.unit() < plan.player.lapses.slip_rate
            && let Some((at, meant)) = hand::slip(&plan.slips, action, &mut self.state.lapsing)
            && self.step.trace.is_some()
        {
            let [meant, done] = [&meant, &action.arguments[at].1].map(|value| value.describe(self.step.symbols));
            self.note(now, PLAYER, Some(action.id), format_args!("slips from {meant} to {done}"));
        }
        let movement = self.state.hand.aim(plan, &self.state.eyes, action)?;
        let Movement { distance, width, millis, error: [x, y], has_missed } = movement;
        let (off, ending) = (libm::hypot(x, y), if has_missed { ", and misses" } else { "" });
        self.note(
            now,
            PLAYER,
            Some(action.id),
            format_args!(
                "aims {distance:.1} away at a width of {width:.1}: takes {millis:.0} ms, lands {off:.1} off{ending}"
            ),
        );
        Some(movement)
    }

    /// Gives the orders that are due by then. Returns whether any starts an action of the world's.
    fn release(&mut self, until: Time) -> bool {
        let mut has_started = false;
        while let Some((_, deed)) = self.state.deeds.pop_front_if(|(due, _)| *due <= until) {
            if let Some(trace) = &mut self.step.trace {
                explaining::note_release(trace, &deed);
            }
            match deed {
                Deed::Order(order) => {
                    has_started |=
                        matches!(&order, Order::Start(action) if !self.plan.team.sends.contains(&action.name));
                    self.step.orders.push(order);
                }
                Deed::Miss(action) => {
                    let due = self.perceived();
                    self.state.news.push_back((due, Change::Ended { action, ending: Ending::Failed }));
                }
            }
        }
        has_started
    }

    fn act(&mut self) {
        let (now, has_started) = (self.step.now, self.release(self.step.now));
        if self.state.phase == Phase::Acting && self.state.deeds.is_empty() {
            let answered_within = match self.plan.timing {
                Timing::Clock(period) if has_started => period,
                Timing::Lockstep if has_started => PATIENCE,
                Timing::Frames if has_started => LONGEST_FRAME,
                _ => Time::ZERO,
            };
            (self.state.phase, self.state.due) = (Phase::Awaiting, Some(now + answered_within));
        }
    }

    /// Traces each object that has just left the mind's picture, and not the world's.
    fn note_losses(&mut self, from: usize, now: Time) {
        for at in from..self.state.inbox.len() {
            let eyes = &self.state.eyes;
            let lost = match &self.state.inbox[at] {
                Change::Vanish { object } if eyes.to_percepts.hides(*object) => {
                    eyes.known.get(*object).map(|it| (it.kind, *object))
                }
                Change::Cue(cue) => match **cue {
                    Cue::Hide(object) if eyes.to_sights.hides(object) => {
                        eyes.sights.get(&object).map(|it| (it.kind, object))
                    }
                    _ => None,
                },
                _ => None,
            };
            if let Some((kind, object)) = lost {
                let kind = self.step.symbols.name(kind).to_owned();
                self.note(now, EYES, None, format_args!("loses sight of {kind} #{}", object.0));
            }
        }
    }

    /// `action` is the one that this has a part in.
    fn note(&mut self, time: Time, lane: &str, action: Option<ActionId>, line: fmt::Arguments<'_>) {
        if let Some(trace) = &mut self.step.trace {
            explaining::note(trace, [time, self.step.now], lane, action, line);
        }
    }
}
