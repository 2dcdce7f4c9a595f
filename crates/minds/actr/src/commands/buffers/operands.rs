//! Reads a command's buffer and the operand after it. A wrong one gets a warning, and the command gives `nil`.

use super::find;
use crate::agenda::Content;
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::spec::Spec;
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
        engine.report(lisp, 0, engine.no_such_buffer(lisp, &lisp.describe(arguments[0])));
        return engine
            .warn(lisp, &format!("{command} called with an invalid buffer name ~S"), &arguments[..1])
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
        None => operand.refuse(engine, lisp, "chunk name or chunk-spec"),
        content => Ok(content),
    }
}

/// Changes to the chunk that the buffer holds.
pub(super) fn changes(engine: &mut Engine, lisp: &mut Lisp, operand: Operand) -> Res<Option<Spec>> {
    let (Operand { command, value, .. }, buffer) = (&operand, engine.model.buffers[operand.buffer]);
    if buffer.chunk.is_none() {
        let text = format!("{command} called with no chunk in buffer ~s");
        return engine.warn(lisp, &text, &[buffer.name]).map(|()| None);
    }
    let spec = if value.is_list() { engine.parse_spec(lisp, *value)? } else { engine.as_spec(lisp, *value) };
    match spec.filter(|spec| Engine::flaw(spec).is_none()) {
        None => operand.refuse(engine, lisp, "modification"),
        spec => Ok(spec),
    }
}

/// A request with no parameters but the buffer's own.
pub(super) fn request(engine: &mut Engine, lisp: &mut Lisp, operand: Operand) -> Res<Option<Spec>> {
    let Some(spec) = engine.as_spec(lisp, operand.value) else { return operand.refuse(engine, lisp, "chunk-spec") };
    let valid = engine.request_parameters(lisp, operand.buffer);
    let names = spec.iter().map(|it| engine.model.schema.name(it.slot));
    let foreign: Vec<Val> =
        names.filter(|name| lisp.is_keyword(*name) && valid.iter().all(|valid| valid != lisp.word(*name))).collect();
    if foreign.is_empty() {
        return Ok(Some(spec));
    }
    let arguments = [engine.model.buffers[operand.buffer].name, lisp.list(&foreign)];
    let text = "module-request to buffer ~s has invalid request parameters ~{~S~^, ~}";
    engine.refuse(lisp, text, &arguments).map(|_| None)
}
