//! The agenda: decides which event runs next.
//!
//! Order: earliest time, then highest priority, then first scheduled.
//! Never here: what an event does.

mod event;

pub(crate) use event::{Action, Call, Content, Detail, Event, FIRST, Follower, LAST, Module, Repeat, Task, by_task};

use crate::engine::{END_OF_TIME, Engine};
use crate::models::{NO_MODEL, Tag};
use crate::spec::Spec;
use mindwright_lisp::Val;
use serde::{Deserialize, Serialize};

/// What conflict resolution is doing after nothing matched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Waiting {
    #[default]
    No,
    /// It is off the agenda until some event is scheduled.
    Parked,
    /// It is on the agenda, after the earliest event known.
    Until { time: i64, id: u32 },
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Agenda {
    /// The next event is last.
    events: Vec<Event>,
    last_id: u32,
    /// The current model, whose events are being scheduled.
    pub model: Tag,
    /// What its conflict resolution is doing.
    pub waiting: Waiting,
    pub followers: Vec<Follower>,
    /// How many events of this run were carried out on the spot, and so never joined it.
    /// One that a hook held back is taken off.
    #[serde(skip)]
    pub bypassed: i64,
    /// Emptied specifications, kept for their allocations.
    #[serde(skip)]
    spare: Vec<Spec>,
}

impl Clone for Agenda {
    fn clone(&self) -> Agenda {
        Agenda { events: self.events.clone(), followers: self.followers.clone(), spare: Vec::new(), ..*self }
    }

    fn clone_from(&mut self, other: &Agenda) {
        self.events.clone_from(&other.events);
        self.followers.clone_from(&other.followers);
        (self.last_id, self.model, self.waiting) = (other.last_id, other.model, other.waiting);
    }
}

impl Agenda {
    pub fn clear(&mut self) {
        self.events.clear();
        self.followers.clear();
        (self.last_id, self.waiting) = (0, Waiting::No);
    }

    #[inline]
    pub fn peek(&self) -> Option<&Event> {
        self.events.last()
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Event> {
        self.events.pop()
    }

    /// Removes the next event, which must own no memory.
    #[inline]
    pub fn skip(&mut self) {
        std::mem::forget(self.events.pop());
    }

    /// The events in the order that they will run.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Event> {
        self.events.iter().rev()
    }

    pub fn delete_all_of(&mut self, model: Tag) {
        self.events.retain(|event| event.model != model);
        self.followers.retain(|follower| follower.event.model != model);
    }

    /// The event `id`, whether it is on the agenda or waits to follow another.
    pub fn find(&self, id: u32) -> Option<&Event> {
        self.iter().chain(self.followers.iter().map(|follower| &follower.event)).find(|event| event.id == id)
    }

    /// Drops the event `id` from those that follow others. Gives whether it was one.
    pub fn release(&mut self, id: u32) -> bool {
        let index = self.followers.iter().position(|follower| follower.event.id == id);
        index.map(|index| self.followers.remove(index)).is_some()
    }

    /// Puts `follower` after the first event that it follows. Gives false, and keeps it waiting, if there is none.
    pub fn follow(&mut self, follower: Follower) -> bool {
        let time = self.iter().find(|event| follower.follows(event)).map(|event| event.time);
        let id = follower.event.id;
        self.followers.push(follower);
        time.map(|time| self.place_follower(id, time)).is_some()
    }

    fn place_follower(&mut self, id: u32, time: i64) {
        let Some(follower) = self.followers.iter_mut().find(|follower| follower.event.id == id) else { return };
        (follower.event.time, follower.placed) = (time, true);
        let event = follower.event.clone();
        if !follower.dynamic {
            self.release(id);
        }
        self.delete(id);
        self.insert_slowly(event);
    }

    #[cold]
    fn insert_with_followers(&mut self, event: Event) {
        let moves =
            |follower: &&Follower| follower.follows(&event) && !(follower.placed && follower.event.time <= event.time);
        let moved: Vec<u32> = self.followers.iter().filter(moves).map(|follower| follower.event.id).collect();
        let (time, wakes) = (event.time, !event.maintenance);
        self.place(event);
        if wakes {
            self.wake_at(time);
        }
        moved.into_iter().for_each(|id| self.place_follower(id, time));
    }

    /// Takes the event `id` off the agenda.
    pub fn take(&mut self, id: u32) -> Option<Event> {
        self.events.iter().rposition(|event| event.id == id).map(|index| self.events.remove(index))
    }

    pub fn delete(&mut self, id: u32) -> bool {
        self.take(id).is_some()
    }

    /// Puts `event` before all others, whatever its time.
    pub fn put_next(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Puts `event` after all others, at the time of the last.
    pub fn append(&mut self, event: Event) {
        self.events.insert(0, Event { time: self.events.first().map_or(event.time, |last| last.time), ..event });
    }

    #[inline(always)]
    pub fn insert(&mut self, event: Event) {
        if !self.followers.is_empty() {
            return self.insert_with_followers(event);
        }
        let (time, wakes) = (event.time, !event.maintenance);
        self.place(event);
        if wakes && self.waiting != Waiting::No {
            self.wake_at(time);
        }
    }

    #[inline(always)]
    fn place(&mut self, event: Event) {
        let time = event.time;
        let earlier = |other: &Event| other.time < time || other.time == time && other.priority >= event.priority;
        match self.events.iter().rev().take_while(|other| earlier(other)).count() {
            0 => self.events.push(event),
            // Most events have at most one before them, which is moved without a call.
            1 => {
                let last = self.events.len() - 1;
                let next = std::mem::replace(&mut self.events[last], event);
                self.events.push(next);
            }
            before => self.events.insert(self.events.len() - before, event),
        }
    }

    /// Puts a waiting conflict resolution at `time`, unless it is due earlier.
    pub fn wake_at(&mut self, time: i64) {
        if !matches!(self.waiting, Waiting::Until { time: due, .. } if due <= time) && self.stop_waiting() {
            let id = self.add_resolution(time, LAST);
            self.waiting = Waiting::Until { time, id };
        }
    }

    /// Takes a waiting conflict resolution off the agenda. Gives whether one was waiting.
    pub fn stop_waiting(&mut self) -> bool {
        match std::mem::take(&mut self.waiting) {
            Waiting::No => false,
            Waiting::Parked => true,
            Waiting::Until { id, .. } => self.delete(id),
        }
    }

    #[inline]
    pub fn add_resolution(&mut self, time: i64, priority: f32) -> u32 {
        self.add_cycle_event(time, priority, Detail::Medium, || Action::Resolve)
    }

    /// Adds one of the two events of every production cycle. Each is usually the next to run.
    #[inline(always)]
    pub fn add_cycle_event(&mut self, time: i64, priority: f32, detail: Detail, action: impl Fn() -> Action) -> u32 {
        let (id, model) = (self.next_id(), self.model);
        let event = || Event {
            time,
            priority,
            id,
            model,
            module: Module::Procedural,
            detail,
            maintenance: false,
            action: action(),
        };
        if self.waiting == Waiting::No && self.followers.is_empty() && self.peek().is_none_or(|next| next.time > time) {
            self.events.push(event());
        } else {
            self.insert_slowly(event());
        }
        id
    }

    #[inline(never)]
    fn insert_slowly(&mut self, event: Event) {
        self.insert(event);
    }

    pub fn last_id(&self) -> u32 {
        self.last_id
    }

    #[inline]
    fn next_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }

    /// An empty specification.
    #[inline]
    pub fn new_spec(&mut self) -> Spec {
        self.spare.pop().unwrap_or_default()
    }

    #[inline]
    pub fn recycle(&mut self, mut spec: Spec) {
        if self.spare.len() < 8 {
            spec.clear();
            self.spare.push(spec);
        }
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        self.events
            .iter()
            .chain(self.followers.iter().map(|follower| &follower.event))
            .for_each(|event| event.roots(roots));
    }
}

/// An event that is being described. It joins the agenda at [`Draft::add`] or [`Draft::quietly`].
#[must_use]
pub(crate) struct Draft<'a> {
    agenda: &'a mut Agenda,
    event: Event,
}

impl Draft<'_> {
    #[inline]
    pub fn priority(mut self, priority: f32) -> Self {
        self.event.priority = priority;
        self
    }

    #[inline]
    pub fn by(mut self, module: Module, detail: Detail) -> Self {
        (self.event.module, self.event.detail) = (module, detail);
        self
    }

    /// Makes it an event of no model.
    pub fn for_all(mut self) -> Self {
        self.event.model = NO_MODEL;
        self
    }

    /// The event, without scheduling it.
    pub fn unscheduled(self, maintenance: bool) -> Event {
        Event { maintenance, ..self.event }
    }

    /// Schedules the event, and gives its id.
    #[inline(always)]
    pub fn add(self) -> u32 {
        let id = self.event.id;
        self.agenda.insert(self.event);
        id
    }

    /// Schedules it as a maintenance event.
    pub fn quietly(mut self) -> u32 {
        self.event.maintenance = true;
        self.add()
    }
}

impl Engine {
    /// Starts to describe an event `delay` milliseconds from now: by default the procedural module's, at priority 0.
    #[inline]
    pub fn schedule(&mut self, delay: i64, action: Action) -> Draft<'_> {
        let (time, id) = (self.clock.saturating_add(delay.max(0)).min(END_OF_TIME), self.agenda.next_id());
        let (model, module, detail) = (self.agenda.model, Module::Procedural, Detail::High);
        Draft {
            agenda: &mut self.agenda,
            event: Event { time, priority: 0.0, id, model, module, detail, maintenance: false, action },
        }
    }

    /// Makes conflict resolution wait for the next event that could change what matches.
    pub fn wait_for_change(&mut self) {
        self.agenda.waiting = Waiting::Parked;
        let next = self
            .agenda
            .iter()
            .find(|event| !event.maintenance && event.model == self.agenda.model)
            .map(|event| event.time);
        if let Some(time) = next {
            self.agenda.waiting = Waiting::No;
            self.agenda.waiting = Waiting::Until { time, id: self.agenda.add_resolution(time, LAST) };
        }
    }

    /// Brings a waiting conflict resolution forward, as the rules or their parameters have changed.
    pub fn resolve_now(&mut self) {
        if self.agenda.stop_waiting() {
            self.agenda.add_resolution(self.clock, 0.0);
        }
    }
}
