//! What a Lisp asks of the program that embeds it, and what that program may do to it.

use crate::heap::Object;
use crate::{Lisp, Res, Unwind, Val, known};
use mindwright_core::{Diagnostic, Limits, Share, Source};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The program that embeds a Lisp. What it leaves out is refused.
pub trait Host {
    /// Runs the function or macro that was given `id` by [`Lisp::define_host`]. A macro gets its whole form.
    fn call(&mut self, lisp: &mut Lisp, id: u32, arguments: &[Val]) -> Res<Val>;
    /// Adds every value that the host holds, so that the collector keeps it.
    fn roots(&self, roots: &mut Vec<Val>);
    /// Takes text for standard output.
    fn write(&mut self, text: &str) -> Res<()>;

    /// Fails if the function `id` could not take these arguments, of which each that is not known yet is `nil`.
    fn vet_call(&self, _lisp: &mut Lisp, _id: u32, _arguments: &[Val]) -> Res<()> {
        Ok(())
    }

    /// The files that a program may use.
    fn files(&self) -> Option<&dyn Files> {
        None
    }

    /// The next line of standard input, without its end.
    fn read_line(&mut self) -> Option<String> {
        None
    }

    /// Microseconds since 1970. With no clock, time stands still at that moment.
    fn now(&self) -> Option<u64> {
        None
    }

    /// Waits for `sleep`.
    fn sleep(&mut self, _seconds: f64) {}

    /// Gets what ended a top-level form of a loaded file. Loading goes on if this succeeds.
    fn recover(&mut self, unwind: Box<Unwind>) -> Res<()> {
        Err(unwind)
    }
}

/// A file system. A path has `/` between its parts, and is never logical.
pub trait Files {
    /// The directory that a logical host such as `ACT-R` stands for.
    fn logical_root(&self, host: &str) -> Option<String>;
    /// The directory that `~` stands for. Without one, `~` is a folder like any other.
    fn home(&self) -> Option<String> {
        None
    }
    /// The absolute path of `path`, if it exists. A directory's ends in `/`.
    fn truename(&self, path: &str) -> Option<String>;
    fn read(&self, path: &str, limits: &Limits) -> Result<Arc<Source>, Diagnostic>;
    /// Makes the file if there is none, and replaces or extends its text.
    fn write(&self, path: &str, text: &str, append: bool) -> io::Result<()>;
    fn delete(&self, path: &str) -> io::Result<()>;
    fn make_directories(&self, path: &str) -> io::Result<()>;
    /// The names in a directory, in any order.
    fn list(&self, path: &str) -> io::Result<Vec<String>>;
}

/// What the host has lent to a Lisp. It is not saved; a restored instance takes its image's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lent {
    pub hints: &'static [(&'static str, &'static str)],
    pub interrupt: Option<Arc<AtomicBool>>,
}

impl Share for Lent {
    fn freeze(&mut self) {}

    fn attach(&mut self, image: &Lent) {
        self.clone_from(image);
    }
}

/// A height of the stack of special bindings.
#[derive(Clone, Copy, Debug)]
#[must_use = "bindings last until `Lisp::unbind`"]
pub struct Bindings(usize);

impl Lisp {
    /// Gives the help to show when a function, variable or class, named in lower case, is not defined.
    pub fn set_hints(&mut self, hints: &'static [(&'static str, &'static str)]) {
        self.lent.hints = hints;
    }

    /// Setting `flag` soon ends whatever runs with an [`Unwind::Stop`], until it is cleared.
    pub fn set_interrupt(&mut self, flag: Arc<AtomicBool>) {
        self.lent.interrupt = Some(flag);
    }

    #[inline]
    pub(crate) fn is_interrupted(&self) -> bool {
        self.lent.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Stops if the interrupt flag is set. Spending work does this now and then.
    #[inline]
    pub fn check_interrupt(&self) -> Res<()> {
        if self.is_interrupted() { Err(Box::new(Unwind::Stop(Diagnostic::error("interrupted")))) } else { Ok(()) }
    }

    /// Puts the keyword called `name` at the front of `*features*`.
    pub fn add_feature(&mut self, name: &str) {
        let feature = self.keyword(name);
        let features = self.cons(feature, self.global(known::FEATURES).into());
        self.set_global(known::FEATURES, features);
    }

    /// Gives a variable a value that `defvar`, `defparameter` and a top-level `setf` leave alone.
    pub fn pin_global(&mut self, symbol: Val, value: Val) {
        self.set_global(symbol, value);
        self.pins.retain(|(pinned, _)| *pinned != symbol);
        self.pins.push((symbol, value));
    }

    pub(crate) fn restore_pin(&mut self, symbol: Val) {
        if let Some((_, value)) = self.pins.iter().find(|(pinned, _)| *pinned == symbol) {
            self.set_global(symbol, *value);
        }
    }

    /// Binds special variables until [`Lisp::unbind`].
    pub fn bind_specials(&mut self, values: &[(Val, Val)]) -> Bindings {
        let bindings = Bindings(self.dynamic.len());
        for (symbol, value) in values {
            let global = self.global_slot(*symbol);
            self.bind(global, *value);
        }
        bindings
    }

    pub fn unbind(&mut self, bindings: Bindings) {
        self.unwind_to(bindings.0);
    }

    /// Runs `body` with special variables bound.
    pub fn with_specials<T>(&mut self, values: &[(Val, Val)], body: impl FnOnce(&mut Lisp) -> T) -> T {
        let bindings = self.bind_specials(values);
        let result = body(self);
        self.unbind(bindings);
        result
    }

    /// Runs `body` with no collection meanwhile, and drops any further values that it returned.
    pub fn pausing<T>(&mut self, body: impl FnOnce(&mut Lisp) -> T) -> T {
        self.work.pauses += 1;
        let result = body(self);
        (self.work.pauses, self.several) = (self.work.pauses - 1, false);
        result
    }

    /// Runs `body`, and also gives what it wrote to standard output.
    pub fn capturing<T>(&mut self, body: impl FnOnce(&mut Lisp) -> Res<T>) -> Res<(T, String)> {
        self.holding(|lisp| {
            let stream = lisp.string_stream();
            lisp.hold(stream);
            let result = lisp.with_specials(&[(known::STANDARD_OUTPUT, stream)], body)?;
            Ok((result, lisp.take_written(stream)?))
        })
    }

    /// A structure of the type `name`. Unless the type is defined, programs can only pass it around.
    pub fn record(&mut self, name: Val, fields: &[Val]) -> Val {
        self.allocate(Object::Structure { name, fields: fields.into() })
    }

    /// The type and fields of `value`, if it is a structure or an instance of a class.
    #[inline]
    pub fn as_record(&self, value: Val) -> Option<(Val, &[Val])> {
        if let Object::Structure { name, fields } = self.object(value) { Some((*name, fields)) } else { None }
    }

    /// The fields of `value`; none unless it is a structure or an instance of a class.
    pub fn fields_mut(&mut self, value: Val) -> &mut [Val] {
        if let Some(Object::Structure { fields, .. }) = self.object_mut(value) { fields } else { &mut [] }
    }
}
