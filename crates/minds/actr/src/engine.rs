//! The state of the architecture, and its place as the host of a Lisp.

use crate::agenda::Agenda;
use crate::audio::Audio;
use crate::blending::Blending;
use crate::body::Body;
use crate::buffers::Buffer;
use crate::chunks::Chunks;
use crate::commands;
use crate::dispatcher::Dispatcher;
use crate::grants::Grants;
use crate::jni::Station;
use crate::memory::Memory;
use crate::models::{Definition, Roster};
use crate::modules::custom::Custom;
use crate::modules::temporal::Temporal;
use crate::modules::{Goal, Imaginal};
use crate::motor::{Devices, Motor};
use crate::output::{Output, Streams};
use crate::parameters::{Pinned, Settings, System};
use crate::random::Stream;
use crate::rules::Rules;
use crate::rules::compilation::Compilation;
use crate::scheduler::Hooks;
use crate::schema::Schema;
use crate::vision::{Vision, Windows};
use mindwright_core::{Map, Shared, share};
use mindwright_lisp::{Files, Host, Lisp, Res, Unwind, Val};
use serde::{Deserialize, Serialize};

/// What a reset throws away.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Model {
    pub schema: Shared<Schema>,
    pub chunks: Chunks,
    pub buffers: Vec<Buffer>,
    pub settings: Settings,
    /// Each parameter as it was given, in the order of their table.
    pub given: Shared<Vec<Val>>,
    pub memory: Memory,
    pub rules: Rules,
    pub streams: Streams,
    pub goal: Goal,
    pub imaginal: Imaginal,
    pub temporal: Temporal,
    pub vision: Vision,
    pub motor: Motor,
    pub audio: Audio,
    pub compilation: Compilation,
    pub blending: Blending,
    pub jni: crate::jni::Settings,
}

share!(Model {
    shared: [schema, chunks, given, memory, rules],
    own: [buffers, settings, streams, goal, imaginal, temporal, vision, motor, audio, compilation, blending, jni]
});

impl Model {
    /// What the core holds. Faculties add their own.
    pub fn roots(&self, roots: &mut Vec<Val>) {
        self.schema.roots(roots);
        self.chunks.roots(roots);
        self.memory.roots(roots);
        self.rules.roots(roots);
        self.streams.roots(roots);
        roots.extend(self.given.iter().chain(&self.goal.pending));
        roots.extend(self.buffers.iter().map(|buffer| buffer.spread));
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Engine {
    /// Milliseconds.
    pub clock: i64,
    pub agenda: Agenda,
    pub model: Model,
    pub definition: Shared<Definition>,
    pub roster: Roster,
    /// The file that last called `clear-all`.
    pub model_file: Val,
    /// The modules that programs have defined, in the order of their names.
    pub customs: Shared<Vec<Custom>>,
    pub hooks: Hooks,
    pub system: System,
    #[serde(skip)]
    pub grants: Grants,
    #[serde(skip)]
    pub station: Station,
    /// A model that has only what is predefined.
    pub pristine: Shared<Model>,
    /// The functions of rules' expressions, by their place and text, so that a reset compiles nothing.
    pub expressions: Shared<Map<String, Val>>,
    pub pinned: Shared<Pinned>,
    /// The names that `require-extra` has been given.
    pub extras: Vec<String>,
    pub dispatcher: Shared<Dispatcher>,
    pub windows: Windows,
    pub devices: Devices,
    pub random: Stream,
    pub output: Output,
    pub body: Body,
    pub fired: u64,
    pub running: bool,
    /// Whether a program can tell each event from the next, so that none may be carried out on the spot.
    pub counts_events: bool,
    /// Whether to note a failed form of a model's body and go on, so that all mistakes are found at once.
    pub keep_going: bool,
    /// The work that may still be granted as the clock advances.
    pub reserve: u64,
    #[serde(skip)]
    pub watch: crate::rules::Spare<crate::explaining::Watch>,
}

share!(Engine {
    shared: [model, definition, roster, customs, grants, pristine, expressions, pinned, dispatcher, body],
    own: [
        model_file,
        hooks,
        system,
        extras,
        windows,
        devices,
        station,
        clock,
        agenda,
        random,
        output,
        fired,
        running,
        counts_events,
        keep_going,
        reserve,
        watch
    ]
});

impl Host for Engine {
    fn call(&mut self, lisp: &mut Lisp, id: u32, arguments: &[Val]) -> Res<Val> {
        commands::call(self, lisp, id, arguments)
    }

    fn vet_call(&self, lisp: &mut Lisp, id: u32, arguments: &[Val]) -> Res<()> {
        commands::vet(self, lisp, id, arguments)
    }

    fn roots(&self, roots: &mut Vec<Val>) {
        self.model_roots(roots);
        self.customs.iter().for_each(|custom| custom.roots(roots));
        self.hooks.roots(roots);
        roots.extend([self.model_file, self.output.terminal]);
        roots.extend([self.system.starting, self.system.safe_buffers.into(), self.system.subsymbolic]);
        self.agenda.roots(roots);
        self.body.roots(roots);
        self.dispatcher.roots(roots);

        roots.extend(self.expressions.values().chain(self.pinned.values.values()));
    }

    fn write(&mut self, text: &str) -> Res<()> {
        self.output.write(text)
    }

    fn files(&self) -> Option<&dyn Files> {
        self.grants.files.as_deref().map(|files| files as &dyn Files)
    }

    fn read_line(&mut self) -> Option<String> {
        self.grants.terminal.as_ref()?.read_line()
    }

    fn now(&self) -> Option<u64> {
        self.grants.terminal.as_ref().map(|terminal| terminal.now())
    }

    fn sleep(&mut self, seconds: f64) {
        self.grants.terminal.iter().for_each(|terminal| terminal.sleep(seconds));
    }

    fn recover(&mut self, unwind: Box<Unwind>) -> Res<()> {
        self.survive(Err(unwind))
    }
}

impl Engine {
    pub fn new(lisp: &mut Lisp, seed: u64) -> Res<Engine> {
        let mut engine = Engine { random: Stream::new(seed, 0), ..Engine::default() };
        engine.echo_to_standard_output(lisp);
        lisp.set_hints(crate::hints::NAMES);
        commands::define(lisp);
        engine.predefine(lisp)?;
        engine.pristine = Shared::new(engine.model.clone());
        Ok(engine)
    }

    /// Calls the Lisp function `name`, which is in upper case.
    pub fn apply(&mut self, lisp: &mut Lisp, name: &str, arguments: &[Val]) -> Res<Val> {
        let function = lisp.intern(name);
        lisp.call(self, function, arguments)
    }

    /// Notes the error of a form and goes on, if that is wanted and safe.
    pub fn survive(&mut self, result: Res<Val>) -> Res<()> {
        result.map(drop).or_else(|unwind| match *unwind {
            Unwind::Error(problem, _) if self.keep_going => {
                self.output.note(problem);
                Ok(())
            }
            _ => Err(unwind),
        })
    }

    /// Whether a Lisp error in a model's body or file is only warned of, as in the reference.
    pub fn forgives(&self) -> bool {
        !self.keep_going && !self.pinned.strict && !self.body.is_attached()
    }

    /// Calls each function of a hook that holds several.
    #[inline]
    pub fn notify(&mut self, lisp: &mut Lisp, hooks: Val, arguments: &[Val]) -> Res<()> {
        match lisp.split(hooks) {
            None => Ok(()),
            Some((only, Val::NIL)) => self.invoke(lisp, only, arguments).map(drop),
            Some(_) => self.poll(lisp, hooks, arguments).map(drop),
        }
    }

    /// What each function of a hook that holds several returns.
    pub fn poll(&mut self, lisp: &mut Lisp, hooks: Val, arguments: &[Val]) -> Res<Vec<Val>> {
        lisp.items(hooks)?.into_iter().map(|hook| self.invoke(lisp, hook, arguments)).collect()
    }
}

/// A time as the reference shows it to programs.
pub(crate) fn seconds(milliseconds: i64) -> Val {
    Val::single(milliseconds as f32 / 1000.0)
}

/// The latest time on the clock. Later events are put here, so that sums of times cannot overflow.
pub(crate) const END_OF_TIME: i64 = 1 << 52;

/// Seconds, multiplied in their own precision and rounded half to even.
pub(crate) fn milliseconds(lisp: &mut Lisp, seconds: Val) -> Res<i64> {
    if let Some(whole) = seconds.as_int() {
        return Ok(whole.saturating_mul(1000).clamp(-END_OF_TIME, END_OF_TIME));
    }
    let product = lisp.multiply(seconds, Val::int(1000))?;
    Ok((lisp.need_number(product)?.to_f64().round_ties_even() as i64).clamp(-END_OF_TIME, END_OF_TIME))
}
