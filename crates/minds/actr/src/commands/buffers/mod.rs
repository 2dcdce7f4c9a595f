//! Commands about buffers. Those here read or change one at once.

pub(super) mod focus;
mod operands;
pub(super) mod printing;
pub(super) mod queries;
pub(super) mod scheduled;

use super::{Command, function, optional};
use crate::agenda::Module;
use crate::buffers::{Buffer, BufferId, Owner, newest_first};
use crate::engine::Engine;
use crate::modules::FACULTIES;
use mindwright_lisp::{Lisp, Res, Val};
use operands::{changes, content, request, requested_changes, with_buffer, with_operand};

pub(super) const TABLE: &[Command] = &[
    function("buffers", 0, 1, buffers).anytime(),
    function("model-buffers", 0, 1, buffers),
    function("buffer-exists", 1, 1, |e, _, a| Ok(find(e, a[0]).is_some().into())).anytime(),
    function("buffer-spread", 1, 1, |e, l, a| {
        with_buffer(e, l, "buffer-spread", a, |e, l, id| l.return_values(&[e.model.buffers[id].spread, Val::T]))
    }),
    function("buffers-module-name", 1, 1, |e, l, a| match find(e, a[0]) {
        Some(id) => Ok(module_of(e, l, id)),
        None => e.refuse(l, "invalid buffer name ~S", a),
    }),
    function("buffer-requires-copies", 1, 1, |e, l, a| {
        with_buffer(e, l, "buffer-requires-copies", a, |e, _, id| {
            e.model.buffers[id].needs_copies = true;
            Ok(Val::T)
        })
    }),
    function("erase-buffer", 1, 1, |e, l, a| with_buffer(e, l, "erase-buffer", a, |e, _, id| Ok(e.erase_buffer(id)))),
    function("set-buffer-failure", 1, 5, |e, l, a| {
        with_buffer(e, l, "set-buffer-failure", a, |e, l, id| {
            let [ignore_if_full, requested] = l.keywords(&a[1..], [":IGNORE-IF-FULL", ":REQUESTED"])?;
            let full = e.model.buffers[id].chunk.is_some();
            if !(full && ignore_if_full.is_some_and(Val::is_true)) {
                e.fail_buffer(l, id)?;
            }
            if !full {
                e.model.buffers[id].requested = requested != Some(Val::NIL);
            }
            Ok((!full).into())
        })
    }),
    function("buffer-read", 1, 1, |e, l, a| with_buffer(e, l, "Buffer-read", a, |e, _, id| Ok(held(e, id)))),
    function("buffer-slot-value", 2, 2, |e, l, a| {
        with_buffer(e, l, "Buffer-slot-value", a, |e, _, id| {
            let read = e.model.buffers[id].chunk.zip(e.model.schema.slot(a[1]));
            Ok(e.visible(read.map(|(chunk, slot)| e.model.chunks[chunk].slots.get(slot)).into()))
        })
    }),
    function("clear-buffer", 1, 1, |e, l, a| with_buffer(e, l, "clear-buffer", a, Engine::clear_buffer)),
    function("set-buffer-chunk", 2, 3, |e, l, a| {
        with_operand(e, l, "set-buffer-chunk", a, content, |e, l, id, content| {
            e.set_buffer(l, id, content, a.get(2) != Some(&Val::NIL))
        })
    }),
    function("overwrite-buffer-chunk", 2, 3, |e, l, a| {
        with_operand(e, l, "overwrite-buffer-chunk", a, content, |e, l, id, content| {
            e.overwrite_buffer(l, id, content, optional(a, 2).is_true())
        })
    }),
    function("mod-buffer-chunk", 2, 2, |e, l, a| {
        with_operand(e, l, "mod-buffer-chunk", a, changes, |e, l, id, spec| e.modify_buffer(l, id, &spec))
    }),
    function("module-request", 2, 2, |e, l, a| {
        with_operand(e, l, "module-request", a, request, |e, l, id, spec| e.request(l, id, spec).map(|()| Val::T))
    }),
    function("module-mod-request", 2, 2, |e, l, a| {
        with_operand(e, l, "module-mod-request", a, requested_changes, |e, l, id, spec| {
            e.request_change(l, id, spec).map(Val::from)
        })
    }),
];

fn find(engine: &Engine, name: Val) -> Option<BufferId> {
    engine.model.buffers.iter().position(|buffer| buffer.name == name)
}

fn held(engine: &Engine, id: BufferId) -> Val {
    engine.model.buffers[id].chunk.map(|chunk| engine.model.chunks[chunk].name).into()
}

/// The names of buffers in the order in which they are listed.
pub(super) fn listed_names(buffers: &[Buffer]) -> Vec<Val> {
    newest_first(buffers.len()).map(|id| buffers[id].name).collect()
}

fn buffers(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let mut names = listed_names(&engine.model.buffers);
    if optional(arguments, 0).is_true() {
        names.sort_by(|a, b| lisp.name(*a).cmp(lisp.name(*b)));
    }
    Ok(lisp.list(&names))
}

fn module_of(engine: &Engine, lisp: &mut Lisp, id: BufferId) -> Val {
    let module = match engine.model.buffers[id].owner {
        Owner::Faculty(index) => return lisp.internal(FACULTIES[usize::from(index)].name),
        Owner::Custom => return engine.custom_buffer(id).map(|(module, _)| engine.customs[module].name).into(),
        Owner::Imaginal => Module::Imaginal,
        Owner::Procedural => Module::Procedural,
        Owner::Goal => Module::Goal,
        Owner::Declarative => Module::Declarative,
        Owner::Mirror | Owner::Search | Owner::Events | Owner::Actions => Module::Senses,
    };
    module.name(lisp)
}
