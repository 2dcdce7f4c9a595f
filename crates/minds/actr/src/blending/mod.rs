//! The blending extra: a retrieval that gives the consensus of all matching chunks (Lebiere, 1999).

mod blend;
mod consensus;

use crate::agenda::{Action, Content, Detail, LAST, Module, Task};
use crate::buffers::BufferId;
use crate::commands::function;
use crate::engine::{Engine, Model, milliseconds, seconds};
use crate::memory::{EntryId, Note};
use crate::modules::{Faculty, Port, State};
use crate::parameters::parameters;
use crate::real::Real;
use crate::spec::Spec;
use mindwright_core::{Map, Set, Shared};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

parameters! {
    in blending.settings;
    ":BLT" traced: bool = "nil", Flag, "Blending trace";
    ":SBLT" saved: bool = "nil", Flag, "Save blending trace";
    ":MIN-BL" least_base: Option<Real> = "nil", Worded(&NumberOrNil, "A number or nil"), "Blending minimum base-level activation required to consider a chunk for blending";
    ":TMP" temperature: Option<Real> = "nil", Worded(&PositiveOrNil, "Positive number or nil"), "Blending temperature";
    ":VALUE->MAG" to_magnitude: Val = "identity", Passing(is_callee, "function"), "Blending function to map a slot value to a magnitude to be blended";
    ":MAG->VALUE" to_value: Val = "nil", Worded(&Hook, "a function or nil"), "Blending function to map a blended magnitude back into a value for the slot";
    ":BLEND-ALL-SLOTS" all_slots: bool = "nil", Worded(&Flag, "t or nil"), "Whether the requested slots are also blended";
    ":BLENDING-REQUEST-HOOK" request_hooks: Val = "nil", Hooks, "Blending request notification hook";
    ":BLENDING-RESULT-HOOK" result_hooks: Val = "nil", Hooks, "Blended result notification hook";
    ":BLENDING-SET-HOOK" set_hooks: Val = "nil", Hooks, "Blended chunk set notification hook";
}

fn is_callee(lisp: &Lisp, value: Val) -> bool {
    lisp.is_function(value) || lisp.as_str(value).is_some() || value.is_symbol() && lisp.function(value).is_some()
}

pub(crate) const FACULTIES: &[Faculty] = &[Faculty {
    name: "BLENDING",
    extra: Some("blending"),
    buffers: &[Port { name: "blending", queries: &[], parameters: &[":IGNORE-SLOTS", ":DO-NOT-GENERALIZE"] }],
    parameters: PARAMETERS,
    commands: &[
        function("print-blending-trace", 1, 2, print_saved),
        function("chunk-blended-activation", 1, 1, |e, l, a| {
            last_blend(e, a[0]).map_or(Ok(Val::NIL), |(_, activation)| activation.to_lisp(l))
        }),
        function("chunk-blended-time", 1, 1, |e, _, a| Ok(last_blend(e, a[0]).map(|(time, _)| seconds(time)).into())),
        function("chunk-blending-suppressed", 1, 1, |e, _, a| {
            Ok(e.entry_of(a[0]).is_some_and(|entry| e.model.blending.records.suppressed.contains(&entry)).into())
        }),
    ],
    prepare: |engine, lisp| {
        engine.model.blending.buffer = engine.find_buffer(lisp, "BLENDING").unwrap_or_default() as u32;
        Ok(())
    },
    request,
    state: |engine, _| State { busy: engine.model.blending.attempt.is_some(), error: engine.model.blending.failed },
    roots,
    ..Faculty::PLAIN
}];

/// What one model holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Blending {
    settings: Settings,
    buffer: u32,
    /// The event that will take the present request further.
    attempt: Option<u32>,
    failed: bool,
    records: Shared<Records>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Records {
    /// The chunks that fell below `:min-bl` and have not been used since.
    suppressed: Set<EntryId>,
    /// When each chunk was last blended, and its activation then.
    blended: Map<EntryId, (i64, Real)>,
    /// The traces that `:sblt` has saved, by time.
    history: Map<i64, Vec<Note>>,
}

impl Blending {
    /// Lets a chunk that has just been used be blended again.
    #[inline]
    pub fn revive(&mut self, entry: EntryId) {
        if self.records.suppressed.contains(&entry) {
            self.records.edit().suppressed.swap_remove(&entry);
        }
    }
}

fn roots(_: &Engine, model: &Model, roots: &mut Vec<Val>) {
    roots.extend(model.blending.records.history.values().flatten().flat_map(|note| &note.arguments));
}

fn last_blend(engine: &Engine, name: Val) -> Option<(i64, Real)> {
    engine.model.blending.records.blended.get(&engine.entry_of(name)?).copied()
}

/// `(print-blending-trace time [in-milliseconds])`
fn print_saved(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let exact = arguments.get(1).is_some_and(|flag| flag.is_true());
    let time = if exact { arguments[0].as_int() } else { Some(milliseconds(lisp, arguments[0])?) };
    match time.and_then(|time| engine.model.blending.records.history.get(&time)).cloned() {
        Some(notes) => notes.iter().try_for_each(|note| note.say(engine, lisp, Detail::High))?,
        None => engine.caution(lisp, "No blending trace information available for time ~S", arguments)?,
    }
    Ok(Val::NIL)
}

fn request(engine: &mut Engine, lisp: &mut Lisp, _: BufferId, spec: Spec) -> Res<()> {
    if let Some(event) = engine.model.blending.attempt {
        engine.caution(lisp, "A blending event has been aborted by a new request", &[])?;
        engine.agenda.delete(event);
        announce(engine, lisp, Val::NIL)?;
    }
    engine.model.blending.failed = false;
    proceed(engine, 0, -3000.0, Detail::Medium, Step::Start(spec));
    Ok(())
}

fn module(engine: &Engine) -> Module {
    Module::Named(engine.model.buffers[engine.model.blending.buffer as usize].name)
}

/// Schedules the next step of the present request.
fn proceed(engine: &mut Engine, delay: i64, priority: f32, detail: Detail, step: Step) {
    let module = module(engine);
    let event = engine.schedule(delay, Action::Blending(step)).priority(priority).by(module, detail).add();
    engine.model.blending.attempt = Some(event);
}

fn announce(engine: &mut Engine, lisp: &mut Lisp, result: Val) -> Res<()> {
    engine.notify(lisp, engine.model.blending.settings.result_hooks, &[result])
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Step {
    Start(Spec),
    Complete(Spec),
    Announce,
    Fail,
}

impl Task for Step {
    fn perform(self, engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
        let (buffer, module) = (engine.model.blending.buffer as usize, module(engine));
        match self {
            Step::Start(spec) => blend::start(engine, lisp, &spec),
            Step::Complete(spec) => {
                engine.model.blending.attempt = None;
                let place = Action::Set { buffer, content: Content::Spec(spec), requested: true };
                engine.schedule(0, place).priority(-1000.0).by(module, Detail::Low).add();
                engine.schedule(0, Action::Blending(Step::Announce)).priority(LAST).by(module, Detail::Never).quietly();
                Ok(())
            }
            Step::Announce => {
                let name = engine.model.buffers[buffer].chunk.map(|id| engine.model.chunks[id].name);
                announce(engine, lisp, name.into())
            }
            Step::Fail => {
                (engine.model.blending.attempt, engine.model.blending.failed) = (None, true);
                engine.fail_buffer(lisp, buffer)?;
                announce(engine, lisp, Val::NIL)
            }
        }
    }

    fn text(&self, _: &Engine, _: &Lisp) -> String {
        match self {
            Step::Start(_) => "START-BLENDING",
            Step::Complete(_) => "BLENDING-COMPLETE",
            Step::Announce => "CALL-BLENDING-RESULT-HOOKS",
            Step::Fail => "BLENDING-FAILURE",
        }
        .into()
    }

    fn roots(&self, roots: &mut Vec<Val>) {
        if let Step::Start(spec) | Step::Complete(spec) = self {
            roots.extend(spec.iter().map(|constraint| constraint.value));
        }
    }
}
