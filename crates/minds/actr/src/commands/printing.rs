//! Commands that print, and that hold back or capture what others print.

use super::{ANY, Command, function, template};
use crate::engine::Engine;
use crate::output::Output;
use mindwright_lisp::{Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    function("model-output", 1, ANY, |e, l, a| print(e, l, a, Engine::trace)),
    function("command-output", 1, ANY, |e, l, a| print(e, l, a, Engine::say)),
    function("model-warning", 1, ANY, |e, l, a| print(e, l, a, Engine::caution)),
    function("one-time-model-warning", 2, ANY, |e, l, a| {
        let control = l.need_str(a[1])?.to_owned();
        e.caution_once(l, a[0], &control, &a[2..]).map(|()| Val::NIL)
    }),
    function("print-warning", 1, ANY, |e, l, a| print(e, l, a, Engine::warn)).anytime(),
    function("act-r-output", 1, ANY, |e, l, a| print(e, l, a, |e, l, text, a| e.print(l, &format!("{text}~%"), a)))
        .anytime(),
    function("meta-p-output", 1, ANY, |e, l, a| {
        print(e, l, a, |e, l, control, a| l.format(control, a, 0).and_then(|text| e.emit_for_all(l, &(text + "\n"))))
    })
    .anytime(),
    template("no-output", "(call-with-no-output (lambda () @3))"),
    template("suppress-warnings", "(call-with-no-warnings (lambda () @3))"),
    template("suppress-act-r-output", "(call-with-no-echo (lambda () @3))"),
    template("capture-command-output", "(call-capturing-commands (lambda () @3))"),
    function("call-with-no-output", 1, 1, |e, l, a| switched(e, l, a[0], |output| &mut output.commands_off)).anytime(),
    function("call-with-no-warnings", 1, 1, |e, l, a| switched(e, l, a[0], |output| &mut output.warnings_off))
        .anytime(),
    function("call-with-no-echo", 1, 1, |e, l, a| switched(e, l, a[0], |output| &mut output.echo_off)).anytime(),
    function("call-capturing-commands", 1, 1, |e, l, a| e.overhear(l, |e, l| l.call(e, a[0], &[]))),
    function("turn-off-act-r-output", 0, 0, |e, _, _| Ok((!std::mem::replace(&mut e.output.echo_off, true)).into()))
        .anytime(),
    function("echo-act-r-output", 0, 0, |e, l, _| {
        e.echo_to_standard_output(l);
        Ok(Val::T)
    })
    .anytime(),
];

fn print(
    engine: &mut Engine,
    lisp: &mut Lisp,
    arguments: &[Val],
    how: fn(&mut Engine, &mut Lisp, &str, &[Val]) -> Res<()>,
) -> Res<Val> {
    let control = lisp.need_str(arguments[0])?.to_owned();
    how(engine, lisp, &control, &arguments[1..]).map(|()| Val::NIL)
}

/// Calls `function` with one of the output's switches on.
fn switched(engine: &mut Engine, lisp: &mut Lisp, function: Val, switch: fn(&mut Output) -> &mut bool) -> Res<Val> {
    let outer = std::mem::replace(switch(&mut engine.output), true);
    let result = lisp.call_collecting(engine, function, &[]);
    *switch(&mut engine.output) = outer;
    result
}
