//! Commands that load files of models and experiments.

use super::{Command, function, template};
use crate::engine::Engine;
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Res, Val};

/// An argument that asks for compilation changes nothing, as all code is compiled.
pub(super) const TABLE: &[Command] = &[
    function("load-act-r-model", 1, 2, |e, l, a| load_or_warn(e, l, "load-act-r-model", a)).anytime(),
    function("load-act-r-code", 1, 2, |e, l, a| load_or_warn(e, l, "load-act-r-code", a)).anytime(),
    // The dispatcher's commands, whose callers are told of an error.
    function("%load-act-r-model", 1, 2, |e, l, a| load_as(e, l, "load-act-r-model", a)).anytime(),
    function("%load-act-r-code", 1, 2, |e, l, a| load_as(e, l, "load-act-r-code", a)).anytime(),
    function("reload", 0, 1, |e, l, a| {
        e.monitored(l, "reload", &[super::optional(a, 0)], |e, l| match e.model_file.some() {
            Some(file) => load_watched(e, l, file, reload),
            None => e.warn(l, "No model file recorded to reload.", &[]).map(|()| l.keyword("NONE")),
        })
    })
    .anytime(),
    function("actr-load", 1, 1, load_if_there).anytime(),
    template("compile-and-load", "(load $0)"),
    template("smart-load", "(load (merge-pathnames $1 (translate-logical-pathname $0)))"),
    function("require-compiled", 1, 2, require).anytime(),
];

/// The parts of the reference's support folder that are built in.
const BUILT_IN: [&str; 5] =
    ["PRODUCTION-PARSING", "GENERAL-PM", "PRODUCTIONS", "GOAL-STYLE-MODULE", "CENTRAL-PARAMETERS"];

pub(super) fn is_provided(lisp: &Lisp, name: &str) -> bool {
    let provided = lisp.find_symbol("*MODULES*").and_then(|modules| lisp.global(modules));
    lisp.iter(provided.into()).any(|module| lisp.as_str(module) == Some(name))
}

fn require(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let name = lisp.need_str(arguments[0])?.to_owned();
    if BUILT_IN.contains(&&*name) || is_provided(lisp, &name) {
        return Ok(Val::NIL);
    }
    let file = match arguments.get(1).and_then(|file| file.some()) {
        Some(file) => lisp.namestring(file)?,
        None => format!("ACT-R-SUPPORT:{}.lisp", name.to_lowercase()),
    };
    lisp.load(engine, &file).and_then(|()| lisp.return_values(&[Val::T]))
}

fn load_if_there(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let name = lisp.namestring(arguments[0])?;
    if !engine.forgives() || lisp.loadable(engine, &name)?.is_some() {
        return load(engine, lisp, arguments[0]).and_then(|loaded| lisp.return_values(&[loaded]));
    }
    engine.report(lisp, 0, Diagnostic::error(format!("there is no file {name}")));
    let path = engine.apply(lisp, "TRANSLATE-LOGICAL-PATHNAME", arguments)?;
    engine.print(lisp, "#|Warning: File ~s does not exist.|#~%", &[path]).map(|()| Val::NIL)
}

fn load(engine: &mut Engine, lisp: &mut Lisp, file: Val) -> Res<Val> {
    let name = lisp.namestring(file)?;
    lisp.load(engine, &name).map(|()| Val::T)
}

fn reload(engine: &mut Engine, lisp: &mut Lisp, file: Val) -> Res<Val> {
    if !engine.forgives() {
        return load(engine, lisp, file);
    }
    engine.attempt(lisp, |engine, lisp| load(engine, lisp, file))?.or_else(|error| {
        let error = lisp.string(error);
        engine.warn(lisp, "Error ~a while trying to reload file ~s", &[error, file]).map(|()| Val::NIL)
    })
}

fn load_or_warn(engine: &mut Engine, lisp: &mut Lisp, command: &str, arguments: &[Val]) -> Res<Val> {
    if !engine.forgives() {
        return load_as(engine, lisp, command, arguments);
    }
    engine.call_command_collecting(lisp, command, &[arguments[0], super::optional(arguments, 1)])
}

fn load_as(engine: &mut Engine, lisp: &mut Lisp, command: &str, arguments: &[Val]) -> Res<Val> {
    let told = [arguments[0], super::optional(arguments, 1)];
    engine.monitored(lisp, command, &told, |engine, lisp| load_watched(engine, lisp, arguments[0], load))
}

/// Loads a file, and repeats in a warning whatever it printed by other means than ACT-R's.
fn load_watched(
    engine: &mut Engine,
    lisp: &mut Lisp,
    file: Val,
    how: fn(&mut Engine, &mut Lisp, Val) -> Res<Val>,
) -> Res<Val> {
    lisp.holding(|lisp| {
        let variable = lisp.intern("*STANDARD-OUTPUT*");
        let copy = engine.apply(lisp, "MAKE-STRING-OUTPUT-STREAM", &[])?;
        let both = engine.apply(lisp, "MAKE-BROADCAST-STREAM", &[lisp.global(variable).into(), copy])?;
        let (file, copy) = (lisp.hold(file), lisp.hold(copy));
        let loaded = lisp.with_specials(&[(variable, both)], |lisp| how(engine, lisp, file))?;
        let printed = engine.apply(lisp, "GET-OUTPUT-STREAM-STRING", &[copy])?;
        if lisp.as_str(printed) != Some("") {
            engine.warn(lisp, "Non-ACT-R messages during load of ~s:~%~a~%", &[file, printed])?;
        }
        lisp.return_values(&[loaded])
    })
}
