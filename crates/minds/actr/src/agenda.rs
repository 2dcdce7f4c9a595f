//! The agenda: decides which event runs next.
//!
//! Order: earliest time, then highest priority, then first scheduled.
//! Never here: what an event does.

use crate::buffers::BufferId;

use crate::engine::{END_OF_TIME, Engine};
use crate::models::{NO_MODEL, Tag};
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

const MODULES: [(&str, Module); 12] = [
    ("PROCEDURAL", Module::Procedural),
    ("DECLARATIVE", Module::Declarative),
    ("GOAL", Module::Goal),
    ("IMAGINAL", Module::Imaginal),
    ("UTILITY", Module::Utility),
    ("SENSES", Module::Senses),
    (":VISION", Module::Vision),
    (":MOTOR", Module::Motor),
    (":AUDIO", Module::Audio),
    (":SPEECH", Module::Speech),
    ("TEMPORAL", Module::Temporal),
    (":NONE", Module::None),
];

impl Module {
    pub fn named(lisp: &Lisp, name: Val) -> Module {
        MODULES.iter().find(|(known, _)| *known == lisp.word(name)).map_or(Module::Named(name), |(_, module)| *module)
    }

    /// As Lisp prints its name.
    fn written(self) -> &'static str {
        MODULES.iter().find(|(_, module)| *module == self).map_or("", |(name, _)| name)
    }

    pub fn name(self, lisp: &mut Lisp) -> Val {
        if let Module::Named(name) = self { name } else { lisp.internal(self.written()) }
    }

    /// As the trace shows it.
    pub fn label(self, lisp: &Lisp) -> String {
        if let Module::Named(name) = self { lisp.princ(name) } else { self.written().trim_start_matches(':').into() }
    }
}

/// What is put in a buffer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Content {
    Chunk(Val),
    Spec(Spec),
}

/// An event that a program scheduled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Call {
    pub function: Val,
    pub arguments: Vec<Val>,
    pub details: Val,
    /// The module whose instance is the first argument, or `nil`.
    pub destination: Val,
    /// A function that must give true when the event is next, or `nil`.
    pub precondition: Val,
}

/// A hidden event that schedules another, and then itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Repeat {
    pub event: Event,
    pub period: i64,
    pub details: String,
}

/// An event that a program has scheduled to follow another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Follower {
    pub event: Event,
    /// The module whose event it waits for; any, if none.
    pub after: Option<Module>,
    pub after_maintenance: bool,
    /// Whether it moves forward if an earlier event to follow is scheduled.
    pub dynamic: bool,
    /// Whether it is on the agenda, at its event's time.
    pub placed: bool,
}

impl Follower {
    fn follows(&self, event: &Event) -> bool {
        event.model == self.event.model
            && self.after.is_none_or(|module| module == event.module)
            && (self.after_maintenance || !event.maintenance)
    }
}

/// The events of one module.
pub(crate) trait Task {
    fn perform(self, engine: &mut Engine, lisp: &mut Lisp) -> Res<()>;
    /// What the trace shows after the module's name.
    fn text(&self, engine: &Engine, lisp: &Lisp) -> String;
    fn roots(&self, roots: &mut Vec<Val>);

    /// Whether this maintenance event has lost its point, so that it is dropped without moving the clock.
    fn is_stale(&self, _: &Engine) -> bool {
        false
    }
}

/// Evaluates `$with` for the step of any module's own event, and matches other actions against the remaining arms.
macro_rules! by_task {
    ($action:expr, $step:ident => $with:expr, $($arms:tt)*) => {
        match $action {
            Action::Rules($step) => $with,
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
    OverwriteRequested(BufferId, Content),
    Clear(BufferId),
    Erase(BufferId),
    GoalPlaced,
    ChangeGoal(Spec),
    Imagined(Spec),
    ImaginalFree,
    ImaginalError,
    Find(BufferId, Spec),
    CheckSubsymbolic,
    Call(Box<Call>),
    Repeat(Box<Repeat>),
    Break(Val),
    Nothing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Event {
    pub time: i64,
    pub priority: f32,
    pub id: u32,
    pub model: Tag,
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
    /// The current model, whose events are being scheduled.
    pub model: Tag,
    /// What its conflict resolution is doing.
    pub waiting: Waiting,
    pub followers: Vec<Follower>,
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

    /// Adds one of the two events of every production cycle. Each is usually the next to run, and is made in place.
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
        self.events
            .iter()
            .chain(self.followers.iter().map(|follower| &follower.event))
            .for_each(|event| event.roots(roots));
    }
}

impl Event {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        let values = |spec: &Spec| spec.iter().map(|constraint| constraint.value).collect::<Vec<_>>();
        if let Module::Named(name) = self.module {
            roots.push(name);
        }
        by_task! { &self.action, step => step.roots(roots),
            Action::Modify(_, spec)
            | Action::RequestChange(_, spec)
            | Action::Request(_, spec)
            | Action::ChangeGoal(spec)
            | Action::Imagined(spec)
            | Action::Find(_, spec) => roots.extend(values(spec)),
            Action::RequestLike(_, chunk, spec) => roots.extend(values(spec).into_iter().chain([*chunk])),
            Action::Set { content, .. } | Action::Overwrite(_, content) | Action::OverwriteRequested(_, content) => {
                match content {
                    Content::Chunk(chunk) => roots.push(*chunk),
                    Content::Spec(spec) => roots.extend(values(spec)),
                }
            }
            Action::Break(details) => roots.push(*details),
            Action::Call(call) => {
                roots.extend(call.arguments.iter().chain([&call.function, &call.details, &call.precondition]))
            }
            Action::Repeat(repeat) => repeat.event.roots(roots),
            _ => {}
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
