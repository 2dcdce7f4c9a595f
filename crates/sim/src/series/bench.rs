//! What happens to a kept mind between the end of its part in one game and the start of the next.
//!
//! It takes its last news, apart from the game and with nothing coming of its orders. Then it is interrupted, so that
//! it starts over with what it has learnt. It is not stepped while it rests.

use crate::agent::{Agent, Purpose};
use crate::game::State;
use crate::round::MOST_ROUNDS;
use crate::{Casting, Game};
use mindwright_core::{
    ActionId, Adoption, AgentId, Change, Cue, Diagnostic, Ending, Mind, ObjectId, Order, Random, Set, Step, Time, Value,
};
use serde::{Deserialize, Serialize};

/// How long a mind that keeps its own time goes on after its game: enough for a slow eye to see how it ended.
const AFTERMATH: Time = Time::from_millis(1000);

/// A role, and how many agents joined it before this one. A mind goes to the same place in the next game.
pub(crate) type Place = (u32, u32);

/// What is known of an agent that keeps its mind, during a game.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Seat {
    place: Place,
    /// The percepts and the sights that its mind has been told of.
    objects: Set<ObjectId>,
    sights: Set<ObjectId>,
}

/// An agent between games.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Waiting {
    /// Who it was in its last game.
    pub id: AgentId,
    /// Where its own clock has stopped.
    pub clock: Time,
    pub is_paced: bool,
    next_action: ActionId,
    /// The end of all that it perceived and had running.
    pub news: Vec<Change>,
}

impl Seat {
    pub fn note(&mut self, changes: &[Change]) {
        for change in changes {
            match change {
                Change::Appear { object, .. } => _ = self.objects.insert(*object),
                Change::Vanish { object } => _ = self.objects.swap_remove(object),
                Change::Cue(cue) => match &**cue {
                    Cue::Show(sight) => _ = self.sights.insert(sight.object),
                    Cue::Hide(object) => _ = self.sights.swap_remove(object),
                    Cue::Play(_) => {}
                },
                _ => {}
            }
        }
    }

    /// For a new mind, which has been told of nothing.
    pub fn forget(&mut self) {
        self.objects.clear();
        self.sights.clear();
    }
}

fn cancelled(action: ActionId) -> Change {
    Change::Ended { action, ending: Ending::Cancelled }
}

impl Waiting {
    /// Gives its place to a new mind.
    pub fn hand_over(&mut self, casting: &Casting, heir: &mut Adoption) -> Result<Box<dyn Mind>, Diagnostic> {
        (heir.now, self.is_paced) = (self.clock, !casting.pace.is_own());
        let mind = casting.adopt(heir)?;
        self.news = heir.kept.drain(..).map(cancelled).collect();
        Ok(mind)
    }
}

impl Game {
    /// Readies an agent that is joining to keep its mind, if its role does. Gives the mind that waited for its place.
    pub(crate) fn take_seat(&mut self, agent: &mut Agent) -> Option<Box<dyn Mind>> {
        let (role, progress) = (agent.role as usize, &mut self.state.series);
        let series = self.setup.series.as_ref().filter(|series| series.kept.contains(&role))?;
        progress.joined.resize(progress.joined.len().max(role + 1), 0);
        let place = (agent.role, progress.joined[role]);
        progress.joined[role] += 1;
        agent.seat = Some(Box::new(Seat { place, ..Seat::default() }));
        if let Some(Waiting { clock, next_action, news, .. }) = progress.waiting.swap_remove(&place) {
            (agent.age, agent.next_action, agent.inbox) = (clock + series.rest, next_action, news);
            agent.inbox.extend(self.setup.teams.iter().flat_map(|teams| teams.fresh_boards(role)));
        }
        let number = Value::Whole(progress.game as i64 + 1);
        let event = |[kind, attribute]: [_; 2]| Change::Event { kind, attributes: vec![(attribute, number)] };
        agent.inbox.extend(series.announcement.map(event));
        self.bench.swap_remove(&place)
    }

    /// Ends an agent's part in this game, if it keeps its mind.
    pub(crate) fn send_off(&mut self, id: AgentId) {
        let (agent, mind) = (&mut self.state.agents[id.0 as usize], &mut self.minds[id.0 as usize]);
        let Some(mut mind) = mind.take_if(|_| agent.seat.is_some()) else { return };
        agent.sense(id, &mut *self.world);
        agent.inbox.extend(self.setup.teams.iter().flat_map(|teams| teams.fresh_boards(agent.role as usize)));
        let clock = agent.own_time(self.state.now);
        let result = self.linger(id, &mut *mind, clock);
        self.retire(id, mind, result);
    }

    /// Keeps the mind of an agent that has halted, if it is to be kept.
    #[cold]
    pub(crate) fn keep_halted(&mut self, id: AgentId) {
        let agent = &self.state.agents[id.0 as usize];
        if let Some(mind) = self.minds[id.0 as usize].take_if(|_| agent.seat.is_some()) {
            self.retire(id, mind, Ok((agent.own_time(self.state.now), true)));
        }
    }

    /// Gives it one more turn, or a while at its own pace. Gives its clock after that, and whether it has halted.
    fn linger(&mut self, id: AgentId, mind: &mut dyn Mind, start: Time) -> Result<(Time, bool), Diagnostic> {
        let agent = &self.state.agents[id.0 as usize];
        if let Some(since) = agent.waiting_since {
            let (since, now) = (agent.own_time(since), agent.due.map_or(start, |due| agent.own_time(due)).max(start));
            return self.step_aside(id, now, Some(since), |step| mind.step(step)).map(|(_, halted)| (now, halted));
        }
        let (mut now, end) = (start, start + AFTERMATH);
        for _ in 0..MOST_ROUNDS {
            match self.step_aside(id, now, None, |step| mind.step(step))? {
                (_, true) => return Ok((end, true)),
                (Some(asked), _) if asked <= end => now = asked.max(now),
                _ => break,
            }
        }
        Ok((end, false))
    }

    /// Lets a mind think at a time on its own clock. Its actions stay running, and the world never hears of them.
    fn step_aside<T>(
        &mut self,
        id: AgentId,
        now: Time,
        waiting_since: Option<Time>,
        think: impl FnOnce(&mut Step<'_>) -> Result<T, Diagnostic>,
    ) -> Result<(T, bool), Diagnostic> {
        let (began, at) = (self.began(), self.state.now);
        let State { agents, symbols, warnings, .. } = &mut self.state;
        let agent = &mut agents[id.0 as usize];
        let role = &self.setup.stage.interface().roles[agent.role as usize];
        let mut trace = self.readers.trace_for(id, agent.number);
        agent.seat.iter_mut().for_each(|seat| seat.note(&agent.inbox));
        let mut step = Step {
            now,
            waiting_since,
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
        let (result, has_halted) = (think(&mut step), step.has_halted);
        if let Some(trace) = trace {
            let thought = agent.thought(id, began, at, Vec::new(), *trace);
            self.readers.take(&format!("{} {}", role.name, id.0), now, thought, symbols);
        }
        agent.inbox.clear();
        for order in self.given.drain(..) {
            match order {
                Order::Start(it) if self.setup.teams.as_ref().is_some_and(|teams| teams.carry(agent.role, it.name)) => {
                }
                Order::Start(action) => agent.running.push(action.id),
                Order::Cancel(action) => _ = agent.end(action, Ending::Cancelled),
            }
        }
        result.map(|result| (result, has_halted))
    }

    /// Puts a mind on the bench, unless it has faulted.
    fn retire(&mut self, id: AgentId, mut mind: Box<dyn Mind>, last: Result<(Time, bool), Diagnostic>) {
        let stopped = last.and_then(|(clock, has_halted)| {
            // A mind whose last orders are still on their way says that it has halted only when it is interrupted.
            if !has_halted && let (news, false) = self.call_off(id, &mut *mind, clock)? {
                return Ok((clock, news));
            }
            mind = self.revive(id, &*mind, clock)?;
            self.call_off(id, &mut *mind, clock).map(|(news, _)| (clock, news))
        });
        let agent = &mut self.state.agents[id.0 as usize];
        let Seat { place, objects, sights } = *agent.seat.take().unwrap_or_default();
        agent.due = None;
        match stopped {
            Ok((clock, mut news)) => {
                news.append(&mut agent.inbox);
                news.extend(agent.running.drain(..).map(cancelled));
                news.extend(objects.into_iter().rev().map(|object| Change::Vanish { object }));
                news.extend(sights.into_iter().map(|object| Change::Cue(Box::new(Cue::Hide(object)))));
                let (is_paced, next_action) = (agent.waiting_since.is_some(), agent.next_action);
                self.state.series.waiting.insert(place, Waiting { id, clock, is_paced, next_action, news });
                agent.is_benched = true;
                self.bench.insert(place, mind);
            }
            Err(fault) => {
                self.state.past_cycles += mind.cycles();
                self.state.faults.push(fault);
            }
        }
    }

    /// Interrupts a mind. Gives the news that it has not had, and whether it has halted.
    fn call_off(&mut self, id: AgentId, mind: &mut dyn Mind, now: Time) -> Result<(Vec<Change>, bool), Diagnostic> {
        let agent = &mut self.state.agents[id.0 as usize];
        let (news, since) = (std::mem::take(&mut agent.inbox), agent.waiting_since.map(|_| now));
        self.step_aside(id, now, since, |step| mind.interrupt(step)).map(|((), has_halted)| (news, has_halted))
    }

    /// A halted mind cannot be stepped again, so a new one takes over what it has learnt.
    fn revive(&mut self, id: AgentId, halted: &dyn Mind, now: Time) -> Result<Box<dyn Mind>, Diagnostic> {
        let State { seed, agents, symbols, past_cycles, .. } = &mut self.state;
        let agent = &mut agents[id.0 as usize];
        let mut adoption = Adoption {
            keepsake: &halted.keepsake(),
            seed: Random::derive(Purpose::Mind(id).seed(*seed), now.0),
            now,
            old_symbols: &symbols.clone(),
            symbols,
            kept: Vec::new(),
            dropped: Vec::new(),
        };
        let mind = agent.casting(&self.setup)?.blueprint.adopt(&mut adoption)?;
        *past_cycles += halted.cycles().saturating_sub(mind.cycles());
        agent.running = adoption.kept;
        agent.running.sort_unstable();
        agent.inbox.clear();
        agent.seat.iter_mut().for_each(|seat| seat.forget());
        Ok(mind)
    }
}
