//! The agenda: decides which event runs next.
//!
//! Order: earliest time, then highest priority, then first scheduled.
//! Never here: what an event does.

use crate::buffers::BufferId;

use crate::engine::{END_OF_TIME, Engine};
use crate::rules::RuleId;
use crate::spec::Spec;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

pub(crate) const FIRST: f32 = f32::INFINITY;
pub(crate) const LAST: f32 = f32::NEG_INFINITY;

/// The least `:trace-detail` at which something shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(crate) enum Detail {
    Low,
    Medium,
    High,
    #[default]
    Never,
}

impl Detail {
    /// The level that a model names with `word`; any other word is the highest.
    pub fn named(word: &str) -> Self {
        match word {
            "LOW" => Self::Low,
            "MEDIUM" => Self::Medium,
            "NIL" => Self::Never,
            _ => Self::High,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Module {
    Procedural,
    Declarative,
    Goal,
    Imaginal,
    Utility,
    Senses,
    Vision,
    Motor,
    Audio,
    Speech,
    Temporal,
    None,
    Named(Val),
}

/// What is put in a buffer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Content {
    Chunk(Val),
    Spec(Spec),
}

/// An event that a program scheduled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Call {
    pub function: Val,
    pub arguments: Vec<Val>,
    pub details: Val,
    /// The time until it runs again.
    pub period: Option<i64>,
}

/// The events of one module.
pub(crate) trait Task {
    fn perform(self, engine: &mut Engine, lisp: &mut Lisp) -> Res<()>;
    /// What the trace shows after the module's name.
    fn text(&self, engine: &Engine, lisp: &Lisp) -> String;
    fn roots(&self, roots: &mut Vec<Val>);
}

/// Evaluates `$with` for the step of any module's own event, and matches other actions against the remaining arms.
macro_rules! by_task {
    ($action:expr, $step:ident => $with:expr, $($arms:tt)*) => {
        match $action {
            Action::Rules($step) => $with,
            Action::Compilation($step) => $with,
            Action::Memory($step) => $with,
            Action::Blending($step) => $with,
            Action::Vision($step) => $with,
            Action::Motor($step) => $with,
            Action::Audio($step) => $with,
            Action::Temporal($step) => $with,
            $($arms)*
        }
    };
}
pub(crate) use by_task;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(u8)]
pub(crate) enum Action {
    Resolve,
    Fire(RuleId),
    Rules(crate::rules::Step),
    Compilation(crate::rules::compilation::Step),
    Memory(crate::memory::Step),
    Blending(crate::blending::Step),
    Vision(crate::vision::Step),
    Motor(crate::motor::Step),
    Audio(crate::audio::Step),
    Temporal(crate::modules::temporal::Step),
    Modify(BufferId, Spec),
    RequestChange(BufferId, Spec),
    Request(BufferId, Spec),
    /// A request for what a chunk holds, with these request parameters.
    RequestLike(BufferId, Val, Spec),
    Set {
        buffer: BufferId,
        content: Content,
        requested: bool,
    },
    Overwrite(BufferId, Content),
    Clear(BufferId),
    Erase(BufferId),
    GoalPlaced,
    ChangeGoal(Spec),
    Imagined(Spec),
    ImaginalFree,
    Find(BufferId, Spec),
    CheckSubsymbolic,
    Call(Box<Call>),
    Break(Val),
    Nothing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Event {
    pub time: i64,
    pub priority: f32,
    pub id: u32,
    pub module: Module,
    pub detail: Detail,
    /// A maintenance event does not wake conflict resolution.
    pub maintenance: bool,
    pub action: Action,
}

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
    pub waiting: Waiting,
    /// Emptied specifications, kept for their allocations.
    #[serde(skip)]
    spare: Vec<Spec>,
}

impl Clone for Agenda {
    fn clone(&self) -> Agenda {
        Agenda { events: self.events.clone(), spare: Vec::new(), ..*self }
    }

    fn clone_from(&mut self, other: &Agenda) {
        self.events.clone_from(&other.events);
        (self.last_id, self.waiting) = (other.last_id, other.waiting);
    }
}

impl Agenda {
    pub fn clear(&mut self) {
        self.events.clear();
        self.waiting = Waiting::No;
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

    pub fn delete(&mut self, id: u32) -> bool {
        self.events.iter().rposition(|event| event.id == id).map(|index| self.events.remove(index)).is_some()
    }

    #[inline(always)]
    pub fn insert(&mut self, event: Event) {
        let (time, wakes) = (event.time, !event.maintenance);
        let earlier = |other: &Event| other.time < time || other.time == time && other.priority >= event.priority;
        let index = self.events.iter().rposition(|other| !earlier(other)).map_or(0, |index| index + 1);
        if index == self.events.len() {
            self.events.push(event)
        } else {
            self.events.insert(index, event)
        }
        if wakes && self.waiting != Waiting::No {
            self.wake_at(time);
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

    /// Adds one of the two events of every production cycle. Each is usually the next to run, and is made in place.
    #[inline(always)]
    pub fn add_cycle_event(&mut self, time: i64, priority: f32, detail: Detail, action: impl Fn() -> Action) -> u32 {
        let id = self.next_id();
        let event =
            || Event { time, priority, id, module: Module::Procedural, detail, maintenance: false, action: action() };
        if self.waiting == Waiting::No && self.peek().is_none_or(|next| next.time > time) {
            self.events.resize_with(self.events.len() + 1, event);
        } else {
            self.insert_slowly(event());
        }
        id
    }

    #[inline(never)]
    fn insert_slowly(&mut self, event: Event) {
        self.insert(event);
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
        for event in &self.events {
            by_task! { &event.action, step => step.roots(roots),
                Action::Modify(_, spec)
                | Action::RequestChange(_, spec)
                | Action::Request(_, spec)
                | Action::RequestLike(_, _, spec)
                | Action::Set { content: Content::Spec(spec), .. }
                | Action::Overwrite(_, Content::Spec(spec))
                | Action::ChangeGoal(spec)
                | Action::Imagined(spec)
                | Action::Find(_, spec) => roots.extend(spec.iter().map(|constraint| constraint.value)),
                Action::Break(details) => roots.push(*details),
                Action::Call(call) => roots.extend(call.arguments.iter().chain([&call.function, &call.details])),
                _ => {}
            }
            if let Action::RequestLike(_, chunk, _)
            | Action::Set { content: Content::Chunk(chunk), .. }
            | Action::Overwrite(_, Content::Chunk(chunk)) = event.action
            {
                roots.push(chunk);
            }
        }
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
        let (module, detail) = (Module::Procedural, Detail::High);
        Draft {
            agenda: &mut self.agenda,
            event: Event { time, priority: 0.0, id, module, detail, maintenance: false, action },
        }
    }

    /// Makes conflict resolution wait for the next event that could change what matches.
    pub fn wait_for_change(&mut self) {
        self.agenda.waiting = Waiting::Parked;
        let next = self.agenda.iter().find(|event| !event.maintenance).map(|event| event.time);
        next.into_iter().for_each(|time| self.agenda.wake_at(time));
    }

    /// Brings a waiting conflict resolution forward, as the rules or their parameters have changed.
    pub fn resolve_now(&mut self) {
        if self.agenda.stop_waiting() {
            self.agenda.add_resolution(self.clock, 0.0);
        }
    }
}
