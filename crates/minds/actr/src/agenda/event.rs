//! Events: what they do, whose they are, and how they show.

use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::models::Tag;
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
    /// A list or chunk-spec that may not describe a chunk.
    Doubtful(Val),
    /// What a program gave as a list of slots and values. Only style warnings tell it from a chunk-spec.
    Listed(Spec),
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
    pub(super) fn follows(&self, event: &Event) -> bool {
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
            Action::Jni($step) => $with,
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
    Jni(crate::jni::Step),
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
                    Content::Spec(spec) | Content::Listed(spec) => roots.extend(values(spec)),
                    Content::Doubtful(given) => roots.push(*given),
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
