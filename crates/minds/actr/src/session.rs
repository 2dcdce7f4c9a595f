//! One Lisp with ACT-R in it: what `mindwright actr` drives, and what a mind is made of.

use crate::engine::Engine;
use crate::grants::Terminal;
use crate::output::Sink;
use mindwright_core::{Diagnostic, Limits, Source, share};
use mindwright_lisp::{Budget, Files, Lisp, Reader, Res, Unwind, Val};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How many budgets of work one top-level form may use in all, if the clock keeps advancing.
const RESERVE: u64 = 100;

#[derive(Debug, Serialize, Deserialize)]
pub struct Session {
    pub(crate) lisp: Lisp,
    pub(crate) engine: Engine,
}

share!(Session { shared: [lisp, engine], own: [] });

/// Why loading ended early.
#[derive(Debug)]
pub enum Halt {
    Fault(Diagnostic),
    /// The program called `quit`, with this status.
    Quit(i32),
}

impl From<Box<Unwind>> for Halt {
    fn from(unwind: Box<Unwind>) -> Halt {
        match *unwind {
            Unwind::Quit(status) => Halt::Quit(status),
            other => Halt::Fault(other.into_diagnostic()),
        }
    }
}

impl Session {
    /// `seed` is for a model that sets none. With no `sink`, nothing is printed.
    pub fn new(limits: Limits, seed: u64, sink: Option<Sink>) -> Result<Session, Diagnostic> {
        let mut lisp = Lisp::new(Limits::default());
        let mut engine = Engine::new(&mut lisp, seed).map_err(|unwind| unwind.into_diagnostic())?;
        lisp.set_limits(limits);

        engine.output.sink = sink;
        Ok(Session { lisp, engine })
    }

    /// Lets models use these files. Without that they can reach none.
    pub fn grant(&mut self, files: Arc<dyn Files + Send + Sync>) {
        files.truename(".").into_iter().for_each(|folder| self.lisp.set_directory(&folder));
        self.engine.grants.files = Some(files);
    }

    /// Lets models read input, tell the time and sleep. Without that, input is empty and time stands still.
    pub fn attend(&mut self, terminal: Arc<dyn Terminal + Send + Sync>) {
        self.engine.grants.terminal = Some(terminal);
    }

    /// Reads and evaluates each form in turn.
    pub fn load(&mut self, source: &Arc<Source>) -> Result<(), Halt> {
        self.each_form_of_file(source, |session, form| session.evaluate(form).map(drop)).map_err(Halt::from)
    }

    /// As [`Session::load`], and prints each form's values as a prompt does. `*`, `**` and `***` hold the latest.
    pub fn converse(&mut self, source: &Arc<Source>) -> Result<(), Halt> {
        let reply = |session: &mut Session, form| {
            let (first, Session { lisp, engine }) = (session.evaluate(form)?, session);
            let mut value = first;
            for name in ["*", "**", "***"].map(|name| lisp.intern(name)) {
                let older = lisp.global(name).into();
                lisp.define_special(name, std::mem::replace(&mut value, older));
            }
            lisp.all_values(first).into_iter().try_for_each(|value| engine.print(lisp, "~&~s~%", &[value]))
        };
        self.each_form(source, reply).map_err(Halt::from)
    }

    /// Whether `text` stops in the middle of a form.
    pub fn is_unfinished(text: &str) -> bool {
        let (mut lisp, mut reader) = (Lisp::new(Limits::default()), Reader::skimming(Source::new("", text)));
        while let Ok(Some(_)) = reader.next(&mut lisp, &mut Engine::default()) {}
        reader.is_unfinished()
    }

    /// Loads `source` and gives every problem with it.
    pub fn check(&mut self, source: &Arc<Source>) -> Vec<Diagnostic> {
        self.check_together(std::slice::from_ref(source))
    }

    /// Loads `sources` in order and gives every problem with them.
    pub fn check_together(&mut self, sources: &[Arc<Source>]) -> Vec<Diagnostic> {
        self.engine.keep_going = true;
        self.lisp.begin_review();
        let loaded = sources.iter().try_for_each(|source| {
            if source.text().trim().is_empty() {
                self.engine.output.note(Diagnostic::warning("this file is empty").at(source.locate(0..1)));
            }
            self.each_form_of_file(source, |session, form| {
                let result = session.evaluate(form);
                session.engine.survive(result)
            })
        });
        self.all_problems(loaded.err().filter(|unwind| !matches!(**unwind, Unwind::Quit(_))))
    }

    /// The mistakes in the model that have been noticed since the last call.
    pub fn take_problems(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.engine.output.problems)
    }

    /// Collects garbage at every chance, to test that the engine keeps hold of what it needs.
    pub fn collect_always(&mut self) {
        self.lisp.collect_always();
    }

    /// The noted mistakes, and what ended loading or else the mistakes in code that has not run.
    pub(crate) fn all_problems(&mut self, end: Option<Box<Unwind>>) -> Vec<Diagnostic> {
        let (latent, output) = (self.lisp.end_review(&self.engine), &mut self.engine.output);
        for problem in end.map_or(latent, |unwind| vec![unwind.into_diagnostic()]) {
            if output.problems.iter().all(|met| (&met.message, &met.location) != (&problem.message, &problem.location))
            {
                output.note(problem);
            }
        }
        self.take_problems()
    }

    /// As [`Session::each_form`], with `*load-truename*` bound.
    fn each_form_of_file(&mut self, source: &Arc<Source>, with: impl FnMut(&mut Session, Val) -> Res<()>) -> Res<()> {
        let bindings = self.lisp.begin_load(&self.engine, source.name())?;
        let result = self.each_form(source, with);
        self.lisp.unbind(bindings);
        result
    }

    pub(crate) fn each_form(
        &mut self,
        source: &Arc<Source>,
        mut with: impl FnMut(&mut Session, Val) -> Res<()>,
    ) -> Res<()> {
        let mut reader = Reader::new(&mut self.lisp, source)?;
        loop {
            self.lisp.refuel(Budget::Load);
            let Some(form) = reader.next(&mut self.lisp, &mut self.engine)? else { return Ok(()) };
            with(self, form).map_err(|unwind| self.lisp.place(unwind, reader.form_position()))?;
        }
    }

    pub(crate) fn evaluate(&mut self, form: Val) -> Res<Val> {
        self.as_one_form(|lisp, engine| lisp.eval(engine, form))
    }

    /// Gives `task` the work that a top-level form may use, and writes out the models' files afterwards.
    pub(crate) fn as_one_form<T>(&mut self, task: impl FnOnce(&mut Lisp, &mut Engine) -> Res<T>) -> Res<T> {
        self.engine.reserve = self.lisp.limits().load_work.saturating_mul(RESERVE);
        let result = task(&mut self.lisp, &mut self.engine);
        self.engine.each_model(&mut self.lisp, Engine::flush_streams).and(result)
    }
}
