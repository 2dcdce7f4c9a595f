//! Commands that read and set the parameters of a model, and of the system.

use super::{ANY, Command, function, listed, map, template};
use crate::engine::Engine;
use crate::spec::{Token, tokens};
use mindwright_lisp::{Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    listed("sgp", sgp),
    function("get-parameter-default-value", 1, 1, |e, l, a| part(e, l, a[0], "get-parameter-default-value", 1)),
    function("get-parameter-value", 1, 1, |e, l, a| part(e, l, a[0], "get-parameter-value", 0)),
    function("set-parameter-value", 2, 2, |e, l, a| e.set_parameter(l, Token { value: a[0], position: 0 }, a[1])),
    template("with-parameters", "(call-with-parameters '$0 (lambda () @2))"),
    template("with-parameters-fct", "(call-with-parameters (list @0) (lambda () @2))"),
    function("call-with-parameters", 2, 2, call_with_parameters),
    function("register-subsymbolic-parameters", 0, ANY, |e, l, a| {
        for name in a {
            if e.is_parameter_name(l, *name) && l.iter(e.system.subsymbolic).all(|known| known != *name) {
                e.system.subsymbolic = l.cons(*name, e.system.subsymbolic);
            }
        }
        Ok(Val::NIL)
    })
    .anytime(),
    listed("ssp", ssp).anytime(),
    function("get-system-parameter-value", 1, 1, |e, l, a| system_parameter(e, l, a[0])).anytime(),
    function("set-system-parameter-value", 2, 2, |e, l, a| set_system_parameter(e, l, a[0], a[1])).anytime(),
];

/// A parameter's value, its default and its description.
fn read(engine: &mut Engine, lisp: &mut Lisp, name: Val) -> Res<Option<(Val, Val, String)>> {
    let Some((module, parameter)) = engine.custom_parameter(name) else {
        return Ok(engine.parameter(lisp, &lisp.show(name)));
    };
    Ok(Some((engine.read_custom_parameter(lisp, module, name)?, parameter.default, lisp.princ(parameter.about))))
}

/// A parameter's value or, for an `index` of 1, its default.
fn part(engine: &mut Engine, lisp: &mut Lisp, name: Val, command: &str, index: usize) -> Res<Val> {
    match read(engine, lisp, name)? {
        Some((value, default, _)) => Ok([value, default][index]),
        None => {
            engine.refuse(lisp, &format!("Invalid parameter name ~s in call to {command}."), &[name])?;
            Ok(lisp.keyword("BAD-PARAMETER-NAME"))
        }
    }
}

fn sgp(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let given = tokens(lisp, arguments[0])?;
    if given.is_empty() {
        return list_all(engine, lisp);
    }
    if given.iter().all(|token| lisp.is_keyword(token.value)) {
        return map(engine, lisp, arguments[0], |engine, lisp, name| {
            let Some((value, default, about)) = read(engine, lisp, name)? else {
                return Ok(lisp.keyword("BAD-PARAMETER-NAME"));
            };
            let about = lisp.string(about);
            engine.say(lisp, "~S ~S (default ~S) : ~A", &[name, value, default, about]).map(|()| value)
        });
    }
    if given.len() % 2 == 1 {
        return engine.refuse(lisp, "Odd number of parameters and values passed to sgp.", &[]);
    }
    let results: Vec<Val> =
        given.chunks_exact(2).map(|pair| engine.set_parameter(lisp, pair[0], pair[1].value)).collect::<Res<_>>()?;
    Ok(lisp.list(&results))
}

/// Prints every parameter, in the order of their names.
fn list_all(engine: &mut Engine, lisp: &mut Lisp) -> Res<Val> {
    let mut names: Vec<Val> = engine.parameter_names().map(|name| lisp.internal(name)).collect();
    names.extend(engine.customs.iter().flat_map(|custom| &custom.parameters).filter(|it| it.owned).map(|it| it.name));
    names.extend(
        (0..engine.model.buffers.len())
            .map(|buffer| lisp.internal(&engine.spread_parameter(lisp, buffer)))
            .collect::<Vec<_>>(),
    );
    names.sort_by(|a, b| lisp.name(*a).cmp(lisp.name(*b)));
    for name in names {
        if let Some((value, default, about)) = read(engine, lisp, name)? {
            let about = lisp.string(about);
            engine.say(lisp, "~28S ~16S default: ~10S : ~A", &[name, value, default, about])?;
        }
    }
    Ok(Val::NIL)
}

fn call_with_parameters(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (given, mut outer) = (tokens(lisp, arguments[0])?, Vec::new());
    if given.len() % 2 == 1 {
        return engine.refuse(lisp, "Odd length parameters list in call to with-parameters. The body is ignored.", &[]);
    }
    for name in given.iter().step_by(2) {
        let Some((value, ..)) = read(engine, lisp, name.value)? else {
            return engine.refuse(
                lisp,
                "~s is not the name of a parameter. with-parameters body ignored.",
                &[name.value],
            );
        };
        outer.push((*name, value));
    }
    given.chunks_exact(2).try_for_each(|pair| engine.set_parameter(lisp, pair[0], pair[1].value).map(drop))?;
    lisp.holding(|lisp| {
        outer.iter().for_each(|(_, value)| _ = lisp.hold(*value));
        let values = lisp.call_collecting(engine, arguments[1], &[]).map(|first| lisp.all_values(first));
        outer.into_iter().rev().try_for_each(|(name, value)| engine.set_parameter(lisp, name, value).map(drop))?;
        lisp.return_values(&values?)
    })
}

fn ssp(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let given = lisp.items(arguments[0])?;
    if given.iter().all(|name| lisp.is_keyword(*name)) {
        return map(engine, lisp, arguments[0], system_parameter);
    }
    if given.len() % 2 == 1 {
        return engine.refuse(lisp, "Odd number of parameters and values passed to ssp.", &[]);
    }
    let results: Vec<Val> =
        given.chunks_exact(2).map(|pair| set_system_parameter(engine, lisp, pair[0], pair[1])).collect::<Res<_>>()?;
    Ok(lisp.list(&results))
}

fn system_parameter(engine: &mut Engine, lisp: &mut Lisp, name: Val) -> Res<Val> {
    Ok(match lisp.word(name) {
        ":HIGH-PERFORMANCE" => engine.system.high_performance.into(),
        ":STARTING-PARAMETERS" => engine.system.starting,
        ":SAFE-PERCEPTUAL-BUFFERS" => lisp.list(&engine.safe_buffers(lisp)),
        ":ACT-R-VERSION" => engine.apply(lisp, "ACT-R-VERSION-STRING", &[])?,
        ":ACT-R-ARCHITECTURE-VERSION" => Val::int(7),
        ":ACT-R-MAJOR-VERSION" => Val::int(27),
        ":ACT-R-MINOR-VERSION" => Val::int(7),
        ":MCTS" | ":MCTRT" => Val::NIL,
        _ => lisp.keyword("BAD-PARAMETER-NAME"),
    })
}

fn set_system_parameter(engine: &mut Engine, lisp: &mut Lisp, name: Val, value: Val) -> Res<Val> {
    const QUIET: &str = "(:ncnar nil :style-warnings nil :model-warnings nil :cmdt nil :lhst nil :rhst nil \
        :stable-loc-names nil :visual-movement-tolerance 0)";
    match lisp.word(name) {
        ":HIGH-PERFORMANCE" => {
            engine.system.high_performance = value.is_true();
            engine.system.starting = value.some().map(|_| lisp.template(QUIET, &[])).into();
        }
        ":STARTING-PARAMETERS" if value.is_list() => engine.system.starting = value,
        ":SAFE-PERCEPTUAL-BUFFERS" if value.is_list() => engine.system.safe_buffers = Some(value),
        // These size the reference's tables.
        ":MCTS" | ":MCTRT" => {}
        _ => {
            engine.refuse(lisp, "Parameter ~s is not the name of an available system parameter", &[name])?;
            return Ok(lisp.keyword("BAD-PARAMETER-NAME"));
        }
    }
    Ok(value)
}
