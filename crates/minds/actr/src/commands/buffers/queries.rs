//! Commands that ask a buffer about its state.

use super::operands::with_buffer;
use crate::buffers::BufferId;
use crate::commands::{Command, function};
use crate::engine::Engine;
use crate::spec::Relation;
use mindwright_lisp::{Lisp, Res, Val};

pub(in crate::commands) const TABLE: &[Command] = &[
    function("goal-style-query", 4, 4, |e, l, a| match (l.word(a[2]), l.word(a[3])) {
        ("STATE", state @ ("FREE" | "BUSY" | "ERROR")) => Ok((state == "FREE").into()),
        ("STATE", _) => e.warn(l, "Unknown query state ~s to ~s buffer", &[a[3], a[1]]).map(|()| Val::NIL),
        _ => e.warn(l, "Unknown query ~s ~s to the ~s buffer", &[a[2], a[3], a[1]]).map(|()| Val::NIL),
    }),
    function("query-buffer", 2, 2, |e, l, a| with_buffer(e, l, "query-buffer", a, |e, l, id| query(e, l, id, a[1]))),
];

const INVALID_QUERY: &str = "Invalid query-buffer of buffer ~s with queries-list-or-spec ~s";

fn query(engine: &mut Engine, lisp: &mut Lisp, id: BufferId, list: Val) -> Res<Val> {
    let items = crate::spec::tokens(lisp, list)?;
    let Ok(description) = engine.describe(lisp, &items) else {
        return engine.refuse(lisp, INVALID_QUERY, &[engine.model.buffers[id].name, list]);
    };
    let mut known = engine.own_queries(lisp, id);
    known.retain(|name| name != "STATE" && name != "ERROR");
    known.extend(["STATE", "BUFFER", "ERROR"].map(String::from));
    if let Some(foreign) =
        description.patterns.iter().find(|it| known.iter().all(|name| name != lisp.word(it.slot.value)))
    {
        let has_it = |other| engine.own_queries(lisp, other).iter().any(|name| name == lisp.word(foreign.slot.value));
        if !(0..engine.model.buffers.len()).any(has_it) {
            engine.warn(lisp, "Invalid query name ~s in call to define-query-spec.", &[foreign.slot.value])?;
            return engine.refuse(lisp, INVALID_QUERY, &[engine.model.buffers[id].name, list]);
        }
        let known: Vec<Val> = known.iter().map(|name| lisp.intern(name)).collect();
        let arguments = [list, engine.model.buffers[id].name, lisp.list(&known)];
        return engine.refuse(lisp, "Invalid query-buffer ~S.  Available queries to buffer ~S are ~S.", &arguments);
    }
    for pattern in description.patterns {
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
