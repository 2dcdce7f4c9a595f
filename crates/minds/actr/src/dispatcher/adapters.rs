//! The few built-in commands whose arguments have another shape than those of their Lisp functions.

use super::signatures::convert_options;
use crate::commands::{map, optional};
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};

/// Turns the converted arguments of the command `name` into those of its function.
pub(super) fn adapt(engine: &mut Engine, lisp: &mut Lisp, name: &str, arguments: &mut Vec<Val>) -> Res<()> {
    match (name, &arguments[..]) {
        ("find-matching-chunks", [_, chunks, ..]) if lisp.word(*chunks) == "ALL" => _ = arguments.remove(1),
        ("find-matching-chunks", [_, _, ..]) => arguments.insert(1, lisp.keyword("CHUNKS")),
        ("define-module", &[_, buffers, parameters, ..]) => {
            arguments[1] = map(engine, lisp, buffers, buffer)?;
            arguments[2] = map(engine, lisp, parameters, parameter)?;
        }
        _ => {}
    }
    Ok(())
}

/// All of a buffer's description is names, but for the command that prints its status.
fn buffer(engine: &mut Engine, lisp: &mut Lisp, description: Val) -> Res<Val> {
    const STATUS: usize = 4;
    let named = engine.strings_to_names(lisp, description)?;
    let Some(status) = lisp.iter(description).nth(STATUS) else { return Ok(named) };
    let mut parts = lisp.items(named)?;
    parts[STATUS] = status;
    Ok(lisp.list(&parts))
}

/// A parameter is described by its name and an options list.
fn parameter(engine: &mut Engine, lisp: &mut Lisp, description: Val) -> Res<Val> {
    let (parts, keys) =
        (lisp.items(description)?, ["owner", "valid-test", "@default-value", "warning", "documentation"]);
    let Some(mut arguments) = convert_options(engine, lisp, "define-parameter", &keys, optional(&parts, 1))? else {
        return Ok(Val::NIL);
    };
    // A test is a command, or else the name of a Lisp function.
    for pair in arguments.chunks_exact_mut(2) {
        if lisp.word(pair[0]) == ":VALID-TEST" && !engine.is_callable(lisp, pair[1]) {
            pair[1] = engine.string_to_name(lisp, pair[1])?;
        }
    }
    arguments.insert(0, engine.string_to_name(lisp, optional(&parts, 0))?);
    engine.apply(lisp, "DEFINE-PARAMETER", &arguments)
}
