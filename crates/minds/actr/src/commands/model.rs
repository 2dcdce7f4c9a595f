//! Commands that define, choose, reset and delete models, and tell the time.

use super::{Command, function, optional, quoted, template};
use crate::engine::{Engine, seconds};
use mindwright_lisp::{Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    template("define-model", "(define-model-fct '$0 '$2)"),
    template("unsafe-define-model", "(unsafe-define-model-fct '$0 '$2)"),
    function("define-model-fct", 2, 2, |e, l, a| e.define_model(l, a[0], a[1], e.forgives())).anytime(),
    function("unsafe-define-model-fct", 2, 2, |e, l, a| e.define_model(l, a[0], a[1], false)).anytime(),
    quoted("delete-model", 0, 1, |e, l, a| match a.first().copied().unwrap_or(e.model_name()).some() {
        Some(name) => e.delete_model(l, name),
        None => e.refuse(l, "No current model to delete.", &[]),
    })
    .anytime(),
    function("clear-all", 0, 0, |e, l, _| e.clear_all(l).map(|()| Val::NIL)).anytime(),
    function("reset", 0, 0, |e, l, a| {
        e.monitored(l, "reset", a, |e, l| e.reset(l).and_then(|()| l.return_values(&[Val::T])))
    })
    .anytime(),
    function("current-model", 0, 0, |e, _, _| Ok(e.model_name())).anytime(),
    function("mp-models", 0, 0, |e, l, _| Ok(l.list(&e.model_names()))).anytime(),
    function("valid-model-name", 1, 1, |e, _, a| Ok(e.model_names().contains(&a[0]).into())).anytime(),
    template("with-model", "(call-with-model '$0 (lambda () @2) '$0)"),
    template("with-model-eval", "(call-with-model $0 (lambda () @2))"),
    template("with-model-fct", "(call-with-model $0 (lambda () (eval (cons 'progn $1))))"),
    function("call-with-model", 2, 3, call_with_model).anytime(),
    template("verify-current-model", "(if (current-model) (progn @2) (print-warning $0))"),
    template("verify-current-mp", "(progn @2)"),
    function("mp-time", 0, 0, |e, _, _| Ok(seconds(e.clock))).anytime(),
    function("mp-time-ms", 0, 0, |e, _, _| Ok(Val::int(e.clock))).anytime(),
    function("get-time", 0, 1, |e, l, a| match (a.first(), &e.grants.terminal) {
        (Some(&Val::NIL), Some(terminal)) => Ok(l.integer(terminal.now() / 1000)),
        _ => Ok(Val::int(e.clock)),
    })
    .anytime(),
    function("seconds->ms", 1, 1, |_, l, a| crate::engine::milliseconds(l, a[0]).map(Val::int)).anytime(),
    function("safe-seconds->ms", 1, 2, |e, l, a| {
        e.checked_milliseconds(l, a[0], &l.princ(optional(a, 1))).map(Val::int)
    })
    .anytime(),
    function("ms->seconds", 1, 1, |_, l, a| l.divide(a[0], Val::single(1000.0))).anytime(),
];

/// Takes a model's name, a function, and the name to show in the warning if there is no such model.
fn call_with_model(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    if let Some(result) =
        engine.with_model(lisp, arguments[0], |engine, lisp| lisp.call_collecting(engine, arguments[1], &[]))?
    {
        return Ok(result);
    }
    engine.refuse(lisp, "~S does not name a model in the current meta-process", &[optional(arguments, 2)])
}
