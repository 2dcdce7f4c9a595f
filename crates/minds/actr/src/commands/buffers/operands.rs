//! Reads a command's buffer and the operand after it. A wrong one gets a warning, and the command gives `nil`.

use super::find;
use crate::agenda::Content;
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::output::written;
use crate::spec::Spec;
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Res, Val};

/// The operand of one call.
pub(super) struct Operand<'a> {
    command: &'a str,
    buffer: BufferId,
    value: Val,
}

impl Operand<'_> {
    fn refuse<T>(&self, engine: &mut Engine, lisp: &mut Lisp, kind: &str) -> Res<Option<T>> {
        engine.refuse(lisp, &format!("{} called with an invalid {kind} ~s", self.command), &[self.value]).map(|_| None)
    }
}

pub(super) fn with_buffer(
    engine: &mut Engine,
    lisp: &mut Lisp,
    command: &str,
    arguments: &[Val],
    then: impl FnOnce(&mut Engine, &mut Lisp, BufferId) -> Res<Val>,
) -> Res<Val> {
    let Some(id) = find(engine, arguments[0]) else {
        let article = if command == "schedule-module-mod-request" { "" } else { "an " };
        engine.report(lisp, 0, engine.no_such_buffer(lisp, &lisp.describe(arguments[0])));
        return engine
            .warn(lisp, &format!("{command} called with {article}invalid buffer name ~S"), &arguments[..1])
            .map(|()| Val::NIL);
    };
    then(engine, lisp, id)
}

pub(super) fn with_operand<T>(
    engine: &mut Engine,
    lisp: &mut Lisp,
    command: &str,
    arguments: &[Val],
    read: impl FnOnce(&mut Engine, &mut Lisp, Operand) -> Res<Option<T>>,
    then: impl FnOnce(&mut Engine, &mut Lisp, BufferId, T) -> Res<Val>,
) -> Res<Val> {
    with_buffer(engine, lisp, command, arguments, |engine, lisp, buffer| {
        let operand = read(engine, lisp, Operand { command, buffer, value: arguments[1] })?;
        operand.map_or(Ok(Val::NIL), |operand| then(engine, lisp, buffer, operand))
    })
}

/// What the buffer is to hold.
pub(super) fn content(engine: &mut Engine, lisp: &mut Lisp, operand: Operand) -> Res<Option<Content>> {
    match engine.content(lisp, operand.value)? {
        None if operand.command == "schedule-overwrite-buffer-chunk" => {
            operand.refuse(engine, lisp, "chunk name or spec")
        }
        None => operand.refuse(engine, lisp, "chunk name or chunk-spec"),
        content => Ok(content),
    }
}

/// Changes to the chunk that the buffer holds.
pub(super) fn changes(engine: &mut Engine, lisp: &mut Lisp, operand: Operand) -> Res<Option<Spec>> {
    let mut spec = modification(engine, lisp, &operand)?;
    spec.iter_mut().for_each(|spec| spec.retain(|change| !engine.is_parameter(lisp, change.slot)));
    Ok(spec)
}

/// Changes that the buffer's module is asked to make.
pub(super) fn requested_changes(engine: &mut Engine, lisp: &mut Lisp, operand: Operand) -> Res<Option<Spec>> {
    let Some(spec) = modification(engine, lisp, &operand)? else { return Ok(None) };
    vet_parameters(engine, lisp, "module-mod-request", operand.buffer, spec)
}

/// What is no specification at all changes nothing.
fn modification(engine: &mut Engine, lisp: &mut Lisp, operand: &Operand) -> Res<Option<Spec>> {
    let (Operand { command, value, .. }, buffer) = (operand, engine.model.buffers[operand.buffer]);
    if buffer.chunk.is_none() {
        let text = format!("{command} called with no chunk in buffer ~s");
        return engine.warn(lisp, &text, &[buffer.name]).map(|()| None);
    }
    let spec = engine.parse_spec(lisp, *value)?;
    if spec.is_none() && !value.is_list() {
        let message = format!("expected a list of slots and values, found `{}`", written(lisp, *value));
        engine.report(lisp, 0, Diagnostic::error(message));
    }
    match spec.unwrap_or_default() {
        spec if Engine::flaw(&spec).is_some() => operand.refuse(engine, lisp, "modification"),
        spec => Ok(Some(spec)),
    }
}

pub(super) fn request(engine: &mut Engine, lisp: &mut Lisp, operand: Operand) -> Res<Option<Spec>> {
    let Some(spec) = engine.as_spec(lisp, operand.value) else { return operand.refuse(engine, lisp, "chunk-spec") };
    vet_parameters(engine, lisp, "module-request", operand.buffer, spec)
}

/// A request must have no parameters but the buffer's own.
fn vet_parameters(engine: &mut Engine, lisp: &mut Lisp, command: &str, id: BufferId, spec: Spec) -> Res<Option<Spec>> {
    let valid = engine.request_parameters(lisp, id);
    let names = spec.iter().map(|it| engine.model.schema.name(it.slot));
    let foreign: Vec<Val> =
        names.filter(|name| lisp.is_keyword(*name) && valid.iter().all(|valid| valid != lisp.word(*name))).collect();
    if foreign.is_empty() {
        return Ok(Some(spec));
    }
    let arguments = [engine.model.buffers[id].name, lisp.list(&foreign)];
    let text = format!("{command} to buffer ~s has invalid request parameters ~{{~S~^, ~}}");
    engine.refuse(lisp, &text, &arguments).map(|_| None)
}
