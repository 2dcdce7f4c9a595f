//! The table of functions and macros that are written in Rust.

use crate::{Cause, Host, Lisp, Res, Unwind, Val, io, library, macros, objects};
use mindwright_core::Diagnostic;
use std::sync::LazyLock;

pub(crate) type Run = fn(&mut Lisp, &mut dyn Host, &[Val]) -> Res<Val>;

/// No upper limit on the number of arguments.
pub(crate) const ANY: usize = usize::MAX;

pub(crate) struct Builtin {
    pub name: &'static str,
    pub least: usize,
    pub most: usize,
    pub run: Run,
    pub is_macro: bool,
}

pub(crate) const fn function(name: &'static str, least: usize, most: usize, run: Run) -> Builtin {
    Builtin { name, least, most, run, is_macro: false }
}

/// A macro. `run` gets its argument forms.
pub(crate) const fn expander(name: &'static str, least: usize, most: usize, run: Run) -> Builtin {
    Builtin { name, least, most, run, is_macro: true }
}

pub(crate) static BUILTINS: LazyLock<Vec<&'static Builtin>> = LazyLock::new(|| {
    [library::TABLES, macros::TABLES, io::TABLES, objects::TABLES].into_iter().flatten().copied().flatten().collect()
});

/// An optional argument, `nil` if it is missing.
pub(crate) fn optional(arguments: &[Val], index: usize) -> Val {
    arguments.get(index).copied().unwrap_or(Val::NIL)
}

impl Lisp {
    /// Checks the number of arguments in a call to `name`.
    #[inline]
    pub fn check_count(name: &str, given: usize, least: usize, most: usize) -> Res<()> {
        if (least..=most).contains(&given) { Ok(()) } else { wrong_count(name, given, least, most) }
    }

    /// The values of the keyword arguments `names`, written as `":KEY"`.
    #[inline]
    pub fn keywords<const N: usize>(&self, arguments: &[Val], names: [&str; N]) -> Res<[Option<Val>; N]> {
        let mut values = [None; N];
        if arguments.len() % 2 == 1 {
            return self.unpaired(arguments[arguments.len() - 1]);
        }
        for pair in arguments.chunks_exact(2).rev() {
            let key = self.word(pair[0]);
            match names.iter().position(|name| *name == key) {
                Some(index) => values[index] = Some(pair[1]),
                None => return Err(self.no_such_keyword(pair[0], names.into_iter())),
            }
        }
        Ok(values)
    }

    #[cold]
    pub(crate) fn unpaired<T>(&self, key: Val) -> Res<T> {
        Cause::Arguments.fail(format!("the keyword {} has no value", self.describe(key)))
    }

    #[cold]
    pub(crate) fn no_such_keyword<'a>(&self, key: Val, valid: impl Iterator<Item = &'a str>) -> Box<Unwind> {
        let key = self.describe(key).to_lowercase();
        let problem = Diagnostic::error(format!("`{key}` is not a keyword that this function takes"));
        Cause::Arguments.of(problem.suggest(&key, valid.map(str::to_lowercase)))
    }
}

#[cold]
fn wrong_count(name: &str, given: usize, least: usize, most: usize) -> Res<()> {
    let wanted = match most {
        _ if least == most => least.to_string(),
        ANY => format!("at least {least}"),
        _ => format!("{least} to {most}"),
    };
    let plural = if least == 1 && (most == 1 || most == ANY) { "" } else { "s" };
    Cause::Arguments.fail(format!("`{}` takes {wanted} argument{plural}, but is given {given}", name.to_lowercase()))
}
