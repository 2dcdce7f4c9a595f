//! Commands that print what buffers hold, and their states.

use super::{find, held, listed_names};
use crate::buffers::{BufferId, Owner, queries_of};
use crate::commands::{ANY, Command, function, listed, map};
use crate::engine::Engine;
use crate::modules::FACULTIES;
use mindwright_lisp::{Lisp, Res, Val};

pub(in crate::commands) const TABLE: &[Command] = &[
    function("printed-buffer-chunk", 0, ANY, |e, l, a| {
        let (given, mut text) = (l.list(a), String::new());
        let names = all_or(e, l, given);
        for id in l.items(names)?.into_iter().filter_map(|name| find(e, name)).collect::<Vec<_>>() {
            text += &(heading(e, l, id)? + "\n");
            if !a.is_empty() {
                text += &e.chunk_text(l, held(e, id))?.unwrap_or_default();
            }
        }
        Ok(l.string(text))
    }),
    function("printed-buffer-status", 0, ANY, |e, l, a| {
        let names = l.list(a);
        e.overhear(l, |e, l| e.apply(l, "BUFFER-STATUS-FCT", &[names]))
    }),
    listed("buffer-chunk", |e, l, a| {
        let (all, named) = (all_or(e, l, a[0]), a[0].is_true());
        map(e, l, all, |e, l, name| buffer_chunk(e, l, name, named))
    }),
    listed("buffer-status", |e, l, a| {
        let all = all_or(e, l, a[0]);
        map(e, l, all, buffer_status)
    }),
];

fn all_or(engine: &Engine, lisp: &mut Lisp, names: Val) -> Val {
    names.some().unwrap_or_else(|| lisp.list(&listed_names(&engine.model.buffers)))
}

/// A buffer's name, its chunk, what that is a copy of, and any set of chunks that it has.
fn heading(engine: &Engine, lisp: &mut Lisp, id: BufferId) -> Res<String> {
    let buffer = engine.model.buffers[id];
    let copy = buffer.chunk.filter(|chunk| engine.original(lisp, *chunk).is_some());
    let (original, set) = (copy.map(|copy| engine.model.chunks[copy].copied_from), lisp.list(&engine.buffer_set(id)));
    lisp.format("~S: ~S ~@[[~s]~]~@[ {~{~s~^ ~}}~]", &[buffer.name, held(engine, id), original.into(), set], 0)
}

fn buffer_chunk(engine: &mut Engine, lisp: &mut Lisp, name: Val, in_full: bool) -> Res<Val> {
    let Some(id) = find(engine, name) else { return Ok(lisp.keyword("ERROR")) };
    if engine.talkative() {
        let text = heading(engine, lisp, id)?;
        engine.say_text(lisp, &text)?;
    }
    let chunk = held(engine, id);
    if in_full {
        return engine.print_chunk(lisp, chunk).map(|_| chunk);
    }
    Ok(lisp.list(&[name, chunk][..1 + usize::from(chunk.is_true())]))
}

fn buffer_status(engine: &mut Engine, lisp: &mut Lisp, name: Val) -> Res<Val> {
    let Some(id) = find(engine, name) else { return Ok(lisp.keyword("ERROR")) };
    engine.say(lisp, "~S:", &[name])?;
    for (kind, value, query) in queries_of(id) {
        let answer = if engine.model.buffers[id].owner == Owner::Custom && *kind == "STATE" {
            let [name, value] = [kind, value].map(|word| lisp.intern(word));
            engine.ask_module(lisp, id, name, value)?
        } else {
            engine.query(lisp, id, *query)
        };
        engine.say_status(lisp, &format!("{kind} {value}").to_lowercase(), answer.into())?;
    }
    if let Owner::Faculty(index) = engine.model.buffers[id].owner {
        (FACULTIES[usize::from(index)].status)(engine, lisp, id)?;
    } else if let Some(status) = engine.custom_buffer(id).and_then(|(_, custom)| custom.status.some()) {
        let lines = engine.invoke(lisp, status, &[])?;
        engine.say(lisp, &lisp.princ(lines), &[])?;
    }
    Ok(name)
}
