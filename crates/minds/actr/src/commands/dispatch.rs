//! Commands that add, call and monitor other commands.

use super::{ANY, Command, expander, function, optional};
use crate::dispatcher::{Body, Outcome, Refusal, When};
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};

/// The version of the reference, which is what programs and clients test for.
pub(super) const VERSION: &str = "7.27.7-<3260:2022-07-19>";

pub(super) const TABLE: &[Command] = &[
    function("add-act-r-command", 1, 6, add).anytime(),
    function("remove-act-r-command", 1, 1, |e, l, a| {
        let refusal = match l.as_str(a[0]) {
            Some(name) => e.remove_command(l, name),
            None => Some(l.format("Command ~s not in the table and cannot be removed.", a, 0)?),
        };
        verdict(l, refusal, a[0])
    })
    .anytime(),
    function("monitor-act-r-command", 2, 3, monitor).anytime(),
    function("remove-act-r-command-monitor", 2, 2, |e, l, a| {
        let refusal = match (l.as_str(a[0]), l.as_str(a[1])) {
            (Some(watched), Some(watcher)) => e.remove_monitor(l, [watched, watcher]),
            _ => Some(l.format(
                "Invalid remove monitor parameter both names must be strings but given ~s and ~s",
                a,
                0,
            )?),
        };
        verdict(l, refusal, a[1])
    })
    .anytime(),
    function("check-act-r-command", 1, 1, |e, l, a| {
        let Some(name) = l.as_str(a[0]).map(String::from) else { return Ok(Val::NIL) };
        let values = e.check_command(l, &name, None);
        l.return_values(&values)
    })
    .anytime(),
    function("list-act-r-commands", 0, 0, |e, l, _| Ok(e.list_commands(l))).anytime(),
    function("list-act-r-connections", 0, 0, |e, l, _| e.list_connections(l)).anytime(),
    function("get-new-command-name", 0, 1, |e, l, a| {
        let given = optional(a, 0);
        let stem = if given.is_symbol() { l.name(given) } else { l.as_str(given).unwrap_or("command") };
        let name = e.new_command_name(l, stem)?;
        Ok(l.string(name))
    })
    .anytime(),
    function("evaluate-act-r-command", 1, ANY, |e, l, a| {
        let values = match evaluate(e, l, a[0], &a[1..])? {
            Ok(first) => [vec![Val::T], l.all_values(first)].concat(),
            Err(failure) => failure.for_lisp(l).some().map_or(Vec::new(), |reason| vec![Val::NIL, reason]),
        };
        l.return_values(&values)
    })
    .anytime(),
    function("call-act-r-command", 1, ANY, |e, l, a| {
        let first = call(e, l, a[0], &a[1..], "call the ACT-R command (~s ~{~s~^ ~})")?;
        l.return_values(&[first])
    })
    .anytime(),
    function("dispatch-apply", 1, ANY, |e, l, a| {
        let unknown = "passed to dispatch-apply is not a local function or valid remote command string";
        apply(e, l, a[0], &a[1..], [SPREAD, unknown])
    })
    .anytime(),
    function("dispatch-apply-names", 1, ANY, |e, l, a| {
        let unknown = "provide for dispatch-apply is not a local or dispatcher function";
        apply(e, l, a[0], &a[1..], [SPREAD, unknown]).and_then(|first| decoded(e, l, a[0], first))
    })
    .anytime(),
    function("dispatch-apply-list", 2, 2, apply_list).anytime(),
    function("dispatch-apply-list-names", 2, 2, |e, l, a| {
        apply_list(e, l, a).and_then(|first| decoded(e, l, a[0], first))
    })
    .anytime(),
    function("dispatch-eval", 1, 1, eval).anytime(),
    function("dispatch-eval-names", 1, 1, |e, l, a| {
        eval(e, l, a).and_then(|first| decoded(e, l, l.first(a[0]), first))
    })
    .anytime(),
    expander("handle-evaluate-results", |_, l, a| {
        let text = "(let ((%all (multiple-value-list @0)))
            (if (first %all) (values-list (rest %all)) (dolist (%reason (rest %all)) (print-warning %reason))))";
        Ok(l.template(text, &[l.rest(a[0])]))
    }),
    function("local-or-remote-function-p", 1, 1, |e, l, a| Ok(e.is_callable(l, a[0]).into())).anytime(),
    function("local-or-remote-function-or-nil", 1, 1, |e, l, a| Ok((a[0].is_nil() || e.is_callable(l, a[0])).into()))
        .anytime(),
    function("local-or-remote-function-or-remove", 1, 1, |e, l, a| {
        let removes = l.word(l.first(a[0])) == ":REMOVE" && l.iter(a[0]).take(3).count() == 2;
        Ok((a[0].is_nil() || removes || e.is_callable(l, a[0])).into())
    })
    .anytime(),
    function("fctornil", 1, 1, |e, l, a| Ok(is_function_or_nil(e, l, a[0]).into())).anytime(),
    function("string->name", 1, 1, |e, l, a| e.string_to_name(l, a[0])).anytime(),
    function("string->name-recursive", 1, 1, |e, l, a| e.strings_to_names(l, a[0])).anytime(),
    function("decode-string", 1, 1, |e, l, a| e.decode_string(l, a[0])).anytime(),
    function("encode-string", 1, 1, |e, l, a| e.encode_string(l, a[0])).anytime(),
    function("decode-string-names", 1, 1, |e, l, a| e.decode_names(l, a[0])).anytime(),
    function("encode-string-names", 1, 1, |e, l, a| e.encode_names(l, a[0])).anytime(),
    function("process-options-list", 3, 3, |e, l, a| {
        let valid = l.items(a[2])?;
        let Some(options) = e.options(l, a[0], a[1], &valid)? else { return Ok(Val::NIL) };
        let options = l.list(&options);
        l.return_values(&[Val::T, options])
    })
    .anytime(),
    function("convert-options-list-items", 3, 3, |e, l, a| {
        let (mut options, names, encoded) = (l.items(a[0])?, l.items(a[1])?, l.items(a[2])?);
        for pair in options.chunks_exact_mut(2) {
            if names.contains(&pair[0]) {
                pair[1] = e.strings_to_names(l, pair[1])?;
            } else if encoded.contains(&pair[0]) {
                pair[1] = e.decode_names(l, pair[1])?;
            }
        }
        Ok(l.list(&options))
    })
    .anytime(),
    function("act-r-version-string", 0, 0, |_, l, _| Ok(l.string(VERSION))).anytime(),
    function("process-events", 0, 0, |_, _, _| Ok(Val::NIL)).anytime(),
];

/// How a warning shows a call whose arguments were given one by one.
const SPREAD: &str = "evaluate the form (~s ~{~s~^ ~})";

fn is_function_or_nil(engine: &Engine, lisp: &Lisp, value: Val) -> bool {
    value.is_nil() || lisp.as_str(value).is_none() && engine.is_callable(lisp, value)
}

/// `t` and the name, or `nil` and the reason.
fn verdict(lisp: &mut Lisp, refusal: Option<Refusal>, name: Val) -> Res<Val> {
    let values = refusal.map_or([Val::T, name], |reason| [Val::NIL, lisp.string(reason)]);
    lisp.return_values(&values)
}

fn add(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let [name, function, documentation, _, local, encodes] = std::array::from_fn(|index| optional(arguments, index));
    let refusal = match lisp.as_str(name).filter(|_| is_function_or_nil(engine, lisp, function)) {
        Some(name) => {
            engine.add_command(lisp, name, function.some().map_or(Body::Signal, Body::Function), documentation)?
        }
        None => {
            let text = "Invalid parameters when trying to add command specified with name ~s and function ~s";
            Some(lisp.format(text, &[name, function], 0)?)
        }
    };
    if refusal.is_none() && lisp.as_str(local).is_some() {
        engine.add_local_name(lisp, name, local, encodes.is_true())?;
    }
    verdict(lisp, refusal, name)
}

fn monitor(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let style = optional(arguments, 2);
    let when = match lisp.word(style) {
        ":BEFORE" => When::Before,
        ":AFTER" => When::After,
        _ => When::Simple,
    };
    let refusal = match (lisp.as_str(arguments[0]), lisp.as_str(arguments[1])) {
        (Some(watched), Some(watcher)) => engine.add_monitor(lisp, [watched, watcher], when, style)?,
        _ => {
            let text = "Invalid monitoring parameter both names must be strings but given ~s and ~s";
            Some(lisp.format(text, arguments, 0)?)
        }
    };
    verdict(lisp, refusal, arguments[1])
}

fn evaluate(engine: &mut Engine, lisp: &mut Lisp, name: Val, arguments: &[Val]) -> Res<Outcome> {
    let name = lisp.as_str(name).map_or_else(|| lisp.describe(name), String::from);
    lisp.holding(|lisp| {
        arguments.iter().for_each(|argument| _ = lisp.hold(*argument));
        engine.evaluate_command(lisp, &name, arguments)
    })
}

/// A command's values. If it fails, a warning says what was `attempted`, given its name and arguments.
fn call(engine: &mut Engine, lisp: &mut Lisp, name: Val, arguments: &[Val], attempted: &str) -> Res<Val> {
    evaluate(engine, lisp, name, arguments)?.or_else(|failure| {
        let shown = [failure.for_lisp(lisp), name, lisp.list(arguments)];
        engine.warn(lisp, &format!("Error ~s while attempting to {attempted}"), &shown)?;
        lisp.return_values(&[Val::NIL])
    })
}

fn apply(engine: &mut Engine, lisp: &mut Lisp, callee: Val, arguments: &[Val], texts: [&str; 2]) -> Res<Val> {
    let [attempted, unknown] = texts;
    match lisp.as_str(callee) {
        Some(_) => call(engine, lisp, callee, arguments, attempted),
        None if engine.is_callable(lisp, callee) => lisp.call_collecting(engine, callee, arguments),
        None => engine.refuse(lisp, &format!("Function ~s {unknown}"), &[callee]),
    }
}

fn apply_list(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let texts = ["evaluate the form (~s ~s})", "provide for dispatch-apply-list is not a local or dispatcher function"];
    let given = lisp.items(arguments[1])?;
    apply(engine, lisp, arguments[0], &given, texts)
}

/// Evaluates a form, which may start with a command's name. Of a command's arguments, only calls are evaluated.
fn eval(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (form, name) = (arguments[0], lisp.first(arguments[0]));
    if lisp.as_str(name).is_none() {
        return lisp.eval(engine, form);
    }
    let mut given = lisp.items(lisp.rest(form))?;
    for argument in &mut given {
        if lisp.first(*argument).some().is_some_and(|head| is_function_or_nil(engine, lisp, head)) {
            let value = lisp.eval(engine, *argument)?;
            *argument = lisp.hold(value);
        }
    }
    evaluate(engine, lisp, name, &given)?.or_else(|failure| {
        let shown = [failure.for_lisp(lisp), form];
        engine.warn(lisp, "Error ~s while attempting to evaluate the form ~s", &shown)?;
        lisp.return_values(&[Val::NIL])
    })
}

/// The values of a call, with strings made names if `callee` was a command.
fn decoded(engine: &mut Engine, lisp: &mut Lisp, callee: Val, first: Val) -> Res<Val> {
    if lisp.as_str(callee).is_none() {
        return Ok(first);
    }
    let values = lisp.all_values(first).into_iter().map(|value| engine.decode_string(lisp, value));
    let values = values.collect::<Res<Vec<_>>>()?;
    lisp.return_values(&values)
}
