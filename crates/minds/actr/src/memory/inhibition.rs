//! The base-level-inhibition extra: a chunk is less active just after it has been used (Lebiere and Best, 2009).

use super::spacing::age;
use crate::commands::function;
use crate::engine::Engine;
use crate::modules::Faculty;
use crate::parameters::parameters;
use crate::real::Real;
use mindwright_lisp::{Lisp, Res, Val};

const HOOK: &str = "bl-inhibition-term";

parameters! {
    in memory.inhibition;
    ":ENABLE-INHIBITION" enabled: bool = "t", Flag, "Enable base-level inhibition calculation";
    ":INHIBITION-SCALE" scale: Real = "5", Worded(&Positive, "a positive number"), "Base-level inhibition scale (ts)";
    ":INHIBITION-DECAY" decay: Real = "1.0", Worded(&Positive, "a positive number"), "Base-level inhibition decay (ds)";
}

pub(super) const INHIBITION: Faculty = Faculty {
    name: "BASE-LEVEL-INHIBITION",
    extra: Some("base-level-inhibition"),
    parameters: PARAMETERS,
    commands: &[function(HOOK, 1, 1, offset)],
    begin: |engine, lisp| {
        let hook = lisp.internal(HOOK);
        engine.impose(lisp, ":ACTIVATION-OFFSETS", hook)
    },
    ..Faculty::PLAIN
};

fn offset(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (memory, Settings { enabled, scale, decay }) = (&engine.model.memory, engine.model.memory.inhibition);
    let used = engine.entry_of(arguments[0]).and_then(|entry| memory.entries[entry].references.last());
    let Some(used) = used.filter(|_| enabled) else { return Ok(Val::NIL) };
    (-(Real::single(1.0) + (age(*used, engine.clock as f64) / scale).power(-decay)).ln()).to_lisp(lisp)
}
