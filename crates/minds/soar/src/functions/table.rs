//! The table of built-in functions.

use super::{Outcome, arithmetic, control, dice, geometry, host, structure, text, xml};
use crate::agent::Agent;
use crate::value::{Val, word};
use Use::{Calculation, Effect, Either, Value};

/// Where a call may stand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// As an action of its own.
    Effect,
    /// Wherever a symbol may.
    Value,
    /// The same, and testing the value ties a chunk to the constants that went in.
    Calculation,
    Either,
}

type Run = fn(&mut Agent, &[Val]) -> Outcome;

pub(super) struct BuiltIn {
    pub name: &'static str,
    pub arguments: Option<usize>,
    pub usage: Use,
    pub run: Run,
}

const fn row(name: &'static str, arguments: Option<usize>, usage: Use, run: Run) -> BuiltIn {
    BuiltIn { name, arguments, usage, run }
}

/// `ADD` and `SUBTRACT` name the first two rows.
pub(super) static BUILT_IN: &[BuiltIn] = &[
    row("+", None, Calculation, arithmetic::add),
    row("-", None, Calculation, arithmetic::subtract),
    row("*", None, Calculation, arithmetic::multiply),
    row("/", None, Calculation, arithmetic::divide),
    row("div", Some(2), Calculation, |agent, it| arithmetic::divide_integers(agent, it, i64::wrapping_div)),
    row("mod", Some(2), Calculation, |agent, it| arithmetic::divide_integers(agent, it, i64::wrapping_rem)),
    row("min", None, Calculation, |agent, it| arithmetic::extreme(agent, it, i64::min, f64::min)),
    row("max", None, Calculation, |agent, it| arithmetic::extreme(agent, it, i64::max, f64::max)),
    row("abs", Some(1), Calculation, arithmetic::magnitude),
    row("sqrt", Some(1), Calculation, |agent, it| arithmetic::apply(agent, it, libm::sqrt)),
    row("sin", Some(1), Calculation, |agent, it| arithmetic::apply(agent, it, libm::sin)),
    row("cos", Some(1), Calculation, |agent, it| arithmetic::apply(agent, it, libm::cos)),
    row("atan2", Some(2), Calculation, geometry::angle),
    row("int", Some(1), Calculation, arithmetic::to_int),
    row("float", Some(1), Calculation, arithmetic::to_float),
    row("rand-int", None, Calculation, arithmetic::random_int),
    row("rand-float", None, Calculation, arithmetic::random_float),
    row("round-off", Some(2), Calculation, |agent, it| geometry::round(agent, it, false)),
    row("round-off-heading", Some(2), Calculation, |agent, it| geometry::round(agent, it, true)),
    row("compute-heading", Some(4), Calculation, geometry::heading),
    row("compute-range", Some(4), Calculation, geometry::range),
    row("extrapolate-x-position", Some(4), Calculation, |agent, it| geometry::predict(agent, it, libm::sin)),
    row("extrapolate-y-position", Some(4), Calculation, |agent, it| {
        geometry::predict(agent, it, |angle| -libm::cos(angle))
    }),
    row("select-point-closest-to-vector", Some(4), Calculation, geometry::intercept),
    row("haversine", Some(4), Calculation, geometry::great_circle),
    row("compute-dice-probability", Some(4), Calculation, dice::probability),
    row("size", Some(1), Calculation, structure::size),
    row("sum", Some(1), Calculation, |agent, it| structure::combine(agent, it, 0, i64::wrapping_add)),
    row("product", Some(1), Calculation, |agent, it| structure::combine(agent, it, 1, i64::wrapping_mul)),
    row("set-count", None, Calculation, structure::count),
    row("set-sum", None, Calculation, |agent, it| structure::summarise(agent, it, |all| all.iter().sum())),
    row("set-multiply", None, Calculation, |agent, it| structure::summarise(agent, it, |all| all.iter().product())),
    row("set-min", None, Calculation, |agent, it| structure::summarise(agent, it, structure::least)),
    row("set-max", None, Calculation, |agent, it| structure::summarise(agent, it, structure::most)),
    row("set-range", None, Calculation, |agent, it| structure::summarise(agent, it, structure::spread)),
    row("set-mean", None, Calculation, |agent, it| structure::summarise(agent, it, structure::mean)),
    row("set-stdev", None, Calculation, |agent, it| structure::summarise(agent, it, structure::deviation)),
    row("deep-copy", Some(1), Value, structure::deep_copy),
    row("from-st-xml", Some(1), Value, xml::build),
    row("@", Some(1), Value, structure::memory_number),
    row("link-stm-to-ltm", Some(2), Effect, structure::link_to_memory),
    row("write", None, Effect, text::write),
    row("trace", None, Effect, text::trace),
    row("log", None, Effect, text::log),
    row("crlf", Some(0), Value, |_, _| Ok(word::NEW_LINE)),
    row("concat", None, Value, text::concatenate),
    row("string", Some(1), Calculation, text::spell),
    row("strlen", Some(1), Value, text::length),
    row("trim", Some(1), Value, text::trim),
    row("capitalize-symbol", Some(1), Value, text::capitalise),
    row("make-constant-symbol", None, Value, text::generate),
    row("ifeq", Some(4), Value, control::choose),
    row("dc", Some(0), Value, |agent, _| agent.give_int(agent.cycle.decisions as i64)),
    row("timestamp", Some(0), Value, control::timestamp),
    row("accept", Some(0), Value, control::accept),
    row("count", None, Effect, control::count),
    row("halt", Some(0), Effect, control::halt),
    row("interrupt", Some(0), Effect, control::interrupt),
    row("wait", Some(1), Effect, |_, _| Ok(Val::NONE)),
    row("dont-learn", Some(1), Effect, |agent, it| control::flag_state(agent, it, false)),
    row("force-learn", Some(1), Effect, |agent, it| control::flag_state(agent, it, true)),
    row("cmd", None, Either, control::command),
    row("exec", None, Either, host::execute),
];
