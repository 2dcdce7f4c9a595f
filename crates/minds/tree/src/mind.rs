//! A tree as a mind: takes the news, and decides when to tick.
//!
//! A tick that changed nothing would change nothing again, so none follows it until there is news or a deadline.

use crate::keepsake;
use crate::load::{Casting, compile};
use crate::run::{Host, Run};
use crate::state::{Event, Mark, State};
use crate::tree::{Status, Tree};
use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{
    Adoption, Blueprint, Change, Diagnostic, Diagnostics, Ending, Keepsake, Mind, MindRequest, Step, Symbol, Time,
    Value, saved,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Ticks in one step, after which a tree that keeps yielding waits for its next period.
const MOST_TICKS: u64 = 100;
/// Events of one kind that wait to be taken. The oldest makes way for another.
const MOST_EVENTS: usize = 64;

/// Loads a behaviour tree for a role. Reports every problem, and gives a blueprint if none was an error.
pub fn load(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<dyn Blueprint>> {
    Some(Arc::new(Plan(Arc::new(compile(request, Casting::InGame, problems)?))))
}

struct Plan(Arc<Tree>);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Rest {
    /// It ticks at its next step, whenever that is.
    #[default]
    Fresh,
    /// Its last tick changed something, so it ticks again at this time.
    Until(Time),
    /// Its last tick changed nothing.
    Settled,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Schedule {
    rest: Rest,
    alarm: Option<Time>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum News {
    None,
    /// No node can tell that it came.
    Unseen,
    Seen,
}

#[derive(Clone)]
struct Instance {
    tree: Arc<Tree>,
    state: State,
    schedule: Schedule,
    /// The marks before the present tick.
    before: Vec<Mark>,
}

impl Plan {
    fn instance(&self, state: State, schedule: Schedule) -> Box<dyn Mind> {
        Box::new(Instance { tree: self.0.clone(), state, schedule, before: Vec::new() })
    }
}

impl Blueprint for Plan {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.instance(State::new(&self.0, seed), Schedule::default()))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        let (state, schedule): (State, Schedule) = saved::decode(saved)?;
        if !state.fits(&self.0) {
            return Err(Diagnostic::error("the saved state is that of another tree"));
        }
        Ok(self.instance(state, schedule))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.instance(keepsake::adopt(&self.0, adoption)?, Schedule::default()))
    }

    fn outline(&self, outline: &mut Outline) {
        outline.add("behaviour tree", self.0.parts());
    }
}

impl Instance {
    fn hear(&mut self, change: &Change, step: &Step<'_>) -> News {
        let State { extras, percepts, .. } = &mut self.state;
        match change {
            Change::Ended { action, ending } => {
                let Ok(at) = extras.jobs.binary_search_by_key(action, |job| job.action) else { return News::None };
                extras.jobs[at].ending = Some(ending.clone());
                return News::Seen;
            }
            Change::Event { kind, attributes } => return self.queue(Some(*kind), attributes, 0.0, step),
            Change::Reward(reward) => return self.queue(None, &[], *reward, step),
            Change::Cue(_) => return News::None,
            _ if !self.tree.perceives => return News::Unseen,
            _ => percepts.apply(change),
        };
        for (one, name) in extras.ones.iter_mut().zip(&self.tree.ones) {
            match *change {
                Change::Appear { object, kind } if name.is(kind, step.symbols) => *one = Some(object),
                Change::Vanish { object } if *one == Some(object) => {
                    *one = percepts.iter().find(|(_, it)| name.is(it.kind, step.symbols)).map(|(other, _)| other);
                }
                _ => {}
            }
        }
        News::Seen
    }

    fn queue(&mut self, kind: Option<Symbol>, attributes: &[(Symbol, Value)], reward: f64, step: &Step<'_>) -> News {
        if !self.tree.takes(kind, step.symbols) {
            return News::Unseen;
        }
        let events = &mut self.state.extras.events;
        let mut alike = events.iter().enumerate().filter(|(_, event)| event.kind == kind);
        if let Some((oldest, _)) = alike.next().filter(|_| alike.count() + 1 >= MOST_EVENTS) {
            events.remove(oldest);
        }
        events.push(Event { kind, time: step.now, attributes: attributes.into(), reward });
        News::Seen
    }

    fn is_due(&self, news: News, step: &Step<'_>) -> bool {
        let has_rung = self.schedule.alarm.is_some_and(|alarm| alarm <= step.now);
        match self.schedule.rest {
            Rest::Fresh => true,
            Rest::Until(time) => has_rung || news > News::None || time <= step.now || step.waiting_since.is_some(),
            Rest::Settled => has_rung || news == News::Seen,
        }
    }

    /// Ticks, and ticks again for as long as the tree has only paused between one thing and the next.
    fn think(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        let (tree, now, has_pace) = (&*self.tree, step.now, step.waiting_since.is_some());
        let mut may_restart = self.state.marks[0].status == Status::Running && !tree.serves;
        let mut run = Run::new(tree, &mut self.state, now, Host::Step(step));
        let watched = |run: &Run| tree.watched.iter().fold(0u32, |sum, it| sum.wrapping_add(run.entries[*it].writes));
        let (mut verdict, mut ticks) = (None, 0);
        let has_changed = loop {
            self.before.clear();
            self.before.extend_from_slice(run.marks);
            run.effects = Default::default();
            let (writes, status) = (watched(&run), run.tick_root()?);
            let effects = run.effects;
            let has_changed = effects.has_changed || *self.before != *run.marks || writes != watched(&run);
            let goes_on = match status {
                Status::Running => effects.has_yielded || effects.has_finished && !effects.has_started,
                _ => {
                    verdict = Some(if status == Status::Failure { Ending::Failed } else { Ending::Done(None) });
                    std::mem::take(&mut may_restart) || effects.has_finished && !tree.serves
                }
            };
            ticks += 1;
            if !(has_changed && goes_on) || has_pace && effects.has_started || ticks == MOST_TICKS {
                break has_changed;
            }
        };
        self.schedule.alarm = run.effects.alarm;
        self.schedule.rest = match has_changed {
            _ if tree.serves && verdict.is_some() => Rest::Fresh,
            true => Rest::Until(self.next_period(now)),
            false => Rest::Settled,
        };
        self.state.ticks += ticks;
        step.verdict = verdict.or(step.verdict.take());
        Ok(())
    }

    fn next_period(&self, now: Time) -> Time {
        Time(now.0 - now.0 % self.tree.period.0) + self.tree.period
    }
}

impl Mind for Instance {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        let mut news = News::None;
        for change in step.changes {
            news = news.max(self.hear(change, step));
        }
        if self.is_due(news, step) {
            self.think(step)?;
        }
        let next = match self.schedule.rest {
            Rest::Fresh => Some(self.next_period(step.now)),
            Rest::Until(time) => Some(time),
            Rest::Settled => None,
        };
        Ok(next.into_iter().chain(self.schedule.alarm).min())
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        for change in step.changes {
            self.hear(change, step);
        }
        Run::new(&self.tree, &mut self.state, step.now, Host::Step(step)).halt_root()?;
        self.state.rewind(&self.tree);
        self.schedule = Schedule::default();
        Ok(())
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.state.reset(&self.tree, seed);
        self.schedule = Schedule::default();
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.state.ticks
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&(&self.state, self.schedule))
    }

    fn keepsake(&self) -> Keepsake {
        keepsake::make(&self.tree, &self.state)
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        self.tree.inspect(&self.state, inspection);
    }
}
