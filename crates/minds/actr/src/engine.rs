//! The state of the architecture, and the life of a model: definition and reset.

use crate::agenda::{Action, Agenda, Detail, Module};
use crate::audio::Audio;
use crate::blending::Blending;
use crate::body::Body;
use crate::buffers::Buffer;
use crate::chunks::Chunks;
use crate::commands;
use crate::dispatcher::Dispatcher;
use crate::memory::Memory;
use crate::modules::temporal::Temporal;
use crate::modules::{FACULTIES, Goal, Imaginal};
use crate::motor::{Devices, Motor};
use crate::output::Output;
use crate::parameters::{Pinned, Settings};
use crate::random::Stream;
use crate::rules::Rules;
use crate::rules::compilation::Compilation;
use crate::schema::Schema;
use crate::vision::{Vision, Windows};
use mindwright_core::{Diagnostic, Map, Shared, share};
use mindwright_lisp::{Host, Lisp, Res, Unwind, Val};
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
    pub goal: Goal,
    pub imaginal: Imaginal,
    pub temporal: Temporal,
    pub vision: Vision,
    pub motor: Motor,
    pub audio: Audio,
    pub compilation: Compilation,
    pub blending: Blending,
}

share!(Model {
    shared: [schema, chunks, given, memory, rules],
    own: [buffers, settings, goal, imaginal, temporal, vision, motor, audio, compilation, blending]
});

/// A `define-model`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Definition {
    /// `nil` while there is no model.
    pub name: Val,
    /// Each form of the body, and its compiled function once a reset has needed it.
    pub forms: Vec<(Val, Val)>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Engine {
    /// Milliseconds.
    pub clock: i64,
    pub agenda: Agenda,
    pub model: Model,
    pub definition: Shared<Definition>,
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
    /// Whether the run in progress may stop between any two events.
    pub counts_events: bool,
    /// Whether to note a failed form of a model's body and go on, so that all mistakes are found at once.
    pub keep_going: bool,
    /// The work that may still be granted as the clock advances.
    pub reserve: u64,
}

share!(Engine {
    shared: [model, definition, pristine, expressions, pinned, dispatcher, body],
    own: [extras, windows, devices, clock, agenda, random, output, fired, running, counts_events, keep_going, reserve]
});

impl Host for Engine {
    fn call(&mut self, lisp: &mut Lisp, id: u32, arguments: &[Val]) -> Res<Val> {
        commands::call(self, lisp, id, arguments)
    }

    fn roots(&self, roots: &mut Vec<Val>) {
        for model in [&self.model, &self.pristine] {
            model.schema.roots(roots);
            model.chunks.roots(roots);
            model.memory.roots(roots);
            model.rules.roots(roots);
            FACULTIES.iter().for_each(|faculty| (faculty.roots)(self, model, roots));
            roots.extend(model.given.iter().chain(&model.goal.pending));
            roots.extend(model.buffers.iter().map(|buffer| buffer.spread));
        }
        self.agenda.roots(roots);
        self.body.roots(roots);
        self.dispatcher.roots(roots);
        roots.extend(self.definition.forms.iter().flat_map(|(form, function)| [*form, *function]));
        roots.extend(self.expressions.values().chain(self.pinned.values.values()));
    }

    fn write(&mut self, text: &str) -> Res<()> {
        self.output.write(text)
    }
}

impl Engine {
    pub fn new(lisp: &mut Lisp, seed: u64) -> Res<Engine> {
        let mut engine = Engine { random: Stream::new(seed, 0), ..Engine::default() };
        commands::define(lisp);
        engine.predefine(lisp)?;
        engine.pristine = Shared::new(engine.model.clone());
        Ok(engine)
    }

    pub fn has_model(&self) -> bool {
        self.definition.name.is_true()
    }

    pub fn model_name(&self) -> Val {
        self.definition.name
    }

    pub fn require_extra(&mut self, lisp: &mut Lisp, name: Val) -> Res<Val> {
        let name = lisp.need_str(name)?.to_lowercase();
        if !self.has_extra(&name) {
            self.extras.push(name);
            self.model = Model::default();
            self.predefine(lisp)?;
            self.pristine = Shared::new(self.model.clone());
        }
        Ok(Val::T)
    }

    pub fn clear_all(&mut self, lisp: &mut Lisp) {
        (self.definition, self.expressions) = Default::default();
        self.rewind(lisp);
    }

    fn rewind(&mut self, lisp: &mut Lisp) {
        lisp.clear_account();
        self.clock = 0;
        self.agenda.clear();
        self.model.clone_from(&self.pristine);
        FACULTIES.iter().for_each(|faculty| (faculty.rewind)(self));
    }

    pub fn define_model(&mut self, lisp: &mut Lisp, name: Val, body: Val) -> Res<Val> {
        if !name.is_symbol() || name.is_nil() {
            return self.refuse(lisp, "Model name must be a symbol, ~S is not valid.  No model defined.", &[name]);
        }
        if name == self.definition.name {
            let text = "~S is already the name of a model in the current meta-process.  Cannot be redefined.";
            return self.refuse(lisp, text, &[name]);
        }
        if self.has_model() {
            let problem = Diagnostic::error("several models at once are not supported");
            return Err(problem.help("call `(clear-all)` before this `define-model`").into());
        }
        let forms = lisp.items(body)?.into_iter().map(|form| (form, Val::NIL)).collect();
        self.definition = Shared::new(Definition { name, forms });
        self.build(lisp, false).map(|()| name)
    }

    pub fn reset(&mut self, lisp: &mut Lisp) -> Res<()> {
        self.rewind(lisp);
        if self.has_model() { lisp.descend(|lisp| self.build(lisp, true)) } else { Ok(()) }
    }

    /// Runs the model's body. It is compiled and kept only when it runs `again`.
    fn build(&mut self, lisp: &mut Lisp, again: bool) -> Res<()> {
        self.schedule(0, Action::CheckSubsymbolic).priority(f32::INFINITY).by(Module::None, Detail::Never).quietly();
        self.wait_for_change();
        self.each_faculty(lisp, |faculty| faculty.begin)?;
        self.apply_pinned(lisp)?;
        let mut index = 0;
        while let Some(&(form, mut function)) = self.definition.forms.get(index) {
            if again && function.is_nil() {
                function = lisp.compile(self, &[], form)?;
                self.definition.edit().forms[index].1 = function;
            }
            let result = if again { lisp.call_collecting(self, function, &[]) } else { lisp.eval(self, form) };
            self.survive(result)?;
            index += 1;
        }
        self.each_faculty(lisp, |faculty| faculty.built)
    }

    /// Notes the error of a form and goes on, if that is wanted and safe.
    pub fn survive(&mut self, result: Res<Val>) -> Res<()> {
        result.map(drop).or_else(|unwind| match *unwind {
            Unwind::Error(problem) if self.keep_going => {
                self.output.note(problem);
                Ok(())
            }
            _ => Err(unwind),
        })
    }

    /// Calls each function of a hook that holds several.
    #[inline]
    pub fn notify(&mut self, lisp: &mut Lisp, hooks: Val, arguments: &[Val]) -> Res<()> {
        if hooks.is_nil() { Ok(()) } else { self.poll(lisp, hooks, arguments).map(drop) }
    }

    /// What each function of a hook that holds several returns.
    pub fn poll(&mut self, lisp: &mut Lisp, hooks: Val, arguments: &[Val]) -> Res<Vec<Val>> {
        lisp.items(hooks)?.into_iter().map(|hook| self.invoke(lisp, hook, arguments)).collect()
    }

    /// The number that a hook returns, if it is set and returns one.
    #[inline]
    pub fn ask(&mut self, lisp: &mut Lisp, hook: Val, arguments: &[Val]) -> Res<Option<f32>> {
        if hook.is_nil() { Ok(None) } else { self.invoke(lisp, hook, arguments).map(|value| lisp.as_f32(value)) }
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
    let product = lisp.multiply(seconds, Val::int(1000))?;
    Ok((lisp.need_number(product)?.to_f64().round_ties_even() as i64).clamp(-END_OF_TIME, END_OF_TIME))
}
