//! Commands that ask a buffer about its state.

use super::operands::with_buffer;
use crate::buffers::BufferId;
use crate::commands::{Command, function};
use crate::engine::Engine;
use crate::spec::{Pattern, Relation, next_query};
use mindwright_lisp::{Lisp, Res, Val};

pub(in crate::commands) const TABLE: &[Command] = &[
    function("goal-style-query", 4, 4, |e, l, a| match (l.word(a[2]), l.word(a[3])) {
        ("STATE", state @ ("FREE" | "BUSY" | "ERROR")) => Ok((state == "FREE").into()),
        ("STATE", _) => e.warn(l, "Unknown query state ~s to ~s buffer", &[a[3], a[1]]).map(|()| Val::NIL),
        _ => e.warn(l, "Unknown query ~s ~s to the ~s buffer", &[a[2], a[3], a[1]]).map(|()| Val::NIL),
    }),
    function("query-buffer", 2, 2, |e, l, a| with_buffer(e, l, "query-buffer", a, |e, l, id| query(e, l, id, a[1]))),
];

fn query(engine: &mut Engine, lisp: &mut Lisp, id: BufferId, list: Val) -> Res<Val> {
    let items = crate::spec::tokens(lisp, list)?;
    let mut rest = &items[..];
    let all = || (0..engine.model.buffers.len()).flat_map(|other| engine.query_names(lisp, other)).collect();
    let read = std::iter::from_fn(|| (!rest.is_empty()).then(|| next_query(lisp, &mut rest, all)));
    let patterns: Vec<Pattern> = match read.collect() {
        Ok(patterns) => patterns,
        Err(mistake) => {
            engine.admit(lisp, *mistake)?;
            let text = "Invalid query-buffer of buffer ~s with queries-list-or-spec ~s";
            return engine.warn(lisp, text, &[engine.model.buffers[id].name, list]).map(|()| Val::NIL);
        }
    };
    let mut known = engine.own_queries(lisp, id);
    known.retain(|name| name != "STATE" && name != "ERROR");
    known.extend(["STATE", "BUFFER", "ERROR"].map(String::from));
    if patterns.iter().any(|it| known.iter().all(|name| name != lisp.word(it.slot.value))) {
        let known: Vec<Val> = known.iter().map(|name| lisp.intern(name)).collect();
        let arguments = [list, engine.model.buffers[id].name, lisp.list(&known)];
        return engine.refuse(lisp, "Invalid query-buffer ~S.  Available queries to buffer ~S are ~S.", &arguments);
    }
    for pattern in patterns {
        let holds = match engine.standard_query(lisp, id, pattern.slot.value, pattern.value.value) {
            Some(query) => engine.query(lisp, id, query),
            None => engine.ask_module(lisp, id, pattern.slot.value, pattern.value.value)?,
        };
        if holds != (pattern.relation == Relation::Is) {
            return Ok(Val::NIL);
        }
    }
    Ok(Val::T)
}
