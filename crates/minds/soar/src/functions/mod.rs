//! The functions that actions call: finding one by name, calling it, and reporting a call that is mistaken.
//!
//! A mistaken call gives a warning and no value, so the action that holds it does nothing.
//! Never here: the wall clock, sleeping, or standard input.

mod arithmetic;
mod control;
mod dice;
mod geometry;
mod host;
mod structure;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod xml;

pub use host::{HostFunction, Value};

use crate::agent::Agent;
use crate::value::{Id, Val};
use mindwright_core::{Map, share};
use serde::{Deserialize, Serialize};
use table::{BUILT_IN, Use};

/// A place in the table of built-in functions, or past its end among the host's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct FunctionId(u32);

const ADD: FunctionId = FunctionId(0);
const SUBTRACT: FunctionId = FunctionId(1);

/// What the parser and the chunker need to know of a function.
pub(crate) struct Signature<'a> {
    pub name: &'a str,
    /// How many arguments it takes, if that is fixed.
    pub arguments: Option<usize>,
    pub gives_value: bool,
    pub stands_alone: bool,
    /// Whether testing its value ties a chunk to the constants that went in.
    pub literalises: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Functions {
    hosts: host::Hosts,
    /// The number that `make-constant-symbol` tried last.
    serial: u64,
    /// How often `count` has been given each symbol.
    pub counts: Map<Val, u64>,
}

share!(Functions { shared: [hosts], own: [serial, counts] });

/// Why a call gives no value.
#[derive(Clone, Copy)]
enum Mistake {
    /// What it takes, and what it was given.
    Takes(&'static str, Val),
    /// The rest of a sentence that starts with the function's name.
    Other(&'static str),
}

const BY_ZERO: Mistake = Mistake::Other("cannot divide by zero");
const TOO_FEW: Mistake = Mistake::Other("needs more arguments");

/// [`Val::NONE`] from a function that is called for its effect.
type Outcome = Result<Val, Mistake>;

impl Agent {
    /// A function of the host hides a built-in one of the same name.
    pub fn find_function(&self, name: &str) -> Option<FunctionId> {
        let added = self.functions.hosts.find(name).map(|index| BUILT_IN.len() + index);
        added.or_else(|| BUILT_IN.iter().position(|it| it.name == name)).map(|index| FunctionId(index as u32))
    }

    pub fn function_names(&self) -> Vec<String> {
        BUILT_IN.iter().map(|it| it.name).chain(self.functions.hosts.names()).map(String::from).collect()
    }

    pub fn signature(&self, FunctionId(index): FunctionId) -> Signature<'_> {
        let (name, arguments, usage) = match BUILT_IN.get(index as usize) {
            Some(it) => (it.name, it.arguments, it.usage),
            None => (self.functions.hosts.name(index as usize - BUILT_IN.len()), None, Use::Either),
        };
        Signature {
            name,
            arguments,
            gives_value: usage != Use::Effect,
            stands_alone: matches!(usage, Use::Effect | Use::Either),
            literalises: usage == Use::Calculation,
        }
    }

    #[inline]
    pub fn call_function(&mut self, function: FunctionId, arguments: &[Val]) -> Option<Val> {
        if let (ADD | SUBTRACT, &[left, right]) = (function, arguments)
            && let (Some(left), Some(right)) = (left.small_int(), right.small_int())
        {
            return Some(self.symbols.int(if function == ADD { left + right } else { left - right }));
        }
        let outcome = match BUILT_IN.get(function.0 as usize) {
            Some(it) => (it.run)(self, arguments),
            None => host::call(self, function.0 as usize - BUILT_IN.len(), arguments),
        };
        outcome.map_err(|mistake| self.report(function, mistake)).ok().filter(|value| *value != Val::NONE)
    }

    #[cold]
    fn report(&mut self, function: FunctionId, mistake: Mistake) {
        let name = self.signature(function).name;
        self.warn_of_call(&match mistake {
            Mistake::Takes(wanted, given) => format!("`{name}` takes {wanted}, not `{}`", self.show(given)),
            Mistake::Other(fault) => format!("`{name}` {fault}"),
        });
    }

    fn warn_of_call(&mut self, message: &str) {
        if let Some(rule) = self.matcher.agenda.instances[self.firing.instance].rule {
            self.warn_of_rule(rule, message);
        }
    }

    /// Halts the agent if `bytes` more would break its limit. One firing can ask for any amount.
    fn afford(&mut self, bytes: usize) -> Result<(), Mistake> {
        if (self.symbols.bytes + bytes as u64) >> 20 < self.limits.memory_mib {
            return Ok(());
        }
        self.break_limit(
            format!("what its functions make needs more than {} MiB", self.limits.memory_mib),
            "memory_mib",
        );
        Err(Mistake::Other("has run out of memory"))
    }

    fn give_text(&mut self, text: &str) -> Outcome {
        self.afford(text.len())?;
        Ok(self.symbols.text(text))
    }

    #[inline]
    fn give_int(&mut self, n: i64) -> Outcome {
        Ok(self.symbols.int(n))
    }

    #[inline]
    fn take_int(&self, value: Val) -> Result<i64, Mistake> {
        self.symbols.as_int(value).ok_or(Mistake::Takes("an integer", value))
    }

    #[inline]
    fn take_number(&self, value: Val) -> Result<f64, Mistake> {
        self.symbols.as_number(value).ok_or(Mistake::Takes("a number", value))
    }

    /// An integer, or a float without its fraction.
    fn take_truncated(&self, value: Val) -> Result<i64, Mistake> {
        self.take_int(value).or_else(|_| self.take_number(value).map(|x| x as i64))
    }

    fn take_text(&self, value: Val) -> Result<&str, Mistake> {
        self.symbols.as_text(value).ok_or(Mistake::Takes("a text", value))
    }
}

fn take_id(value: Val) -> Result<Id, Mistake> {
    value.id().ok_or(Mistake::Takes("an identifier", value))
}

/// The first `N` arguments.
#[inline]
fn first<const N: usize>(arguments: &[Val]) -> Result<[Val; N], Mistake> {
    arguments.first_chunk().copied().ok_or(TOO_FEW)
}

/// The first `N` arguments, each as `take` reads it.
#[inline]
fn each<const N: usize, T: Copy + Default>(
    arguments: &[Val],
    take: impl Fn(Val) -> Result<T, Mistake>,
) -> Result<[T; N], Mistake> {
    let mut taken = [T::default(); N];
    for (place, value) in taken.iter_mut().zip(first::<N>(arguments)?) {
        *place = take(value)?;
    }
    Ok(taken)
}
