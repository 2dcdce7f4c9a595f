//! Commands about the model as a whole: definition, parameters, printing and random numbers.

use super::{ANY, Command, expander, function, listed, quoted};
use crate::engine::{Engine, seconds};
use crate::spec::tokens;
use mindwright_cognition::fraction;
use mindwright_lisp::{Lisp, Res, Val, fail};

pub(super) const TABLE: &[Command] = &[
    expander("define-model", |_, l, a| {
        Ok(l.template("(define-model-fct '$0 '$1)", &[l.second(a[0]), l.rest(l.rest(a[0]))]))
    }),
    function("define-model-fct", 2, 2, |e, l, a| e.define_model(l, a[0], a[1])).anytime(),
    function("clear-all", 0, 0, |e, l, _| between_runs(e, "clear-all").map(|()| (e.clear_all(l), Val::NIL).1))
        .anytime(),
    function("reset", 0, 0, |e, l, _| between_runs(e, "reset").and_then(|()| e.reset(l)).map(|()| Val::T)).anytime(),
    function("require-extra", 1, 1, |e, l, a| e.require_extra(l, a[0])).anytime(),
    function("current-model", 0, 0, |e, _, _| Ok(e.model_name())).anytime(),
    function("mp-models", 0, 0, |e, l, _| Ok(l.list(e.definition.name.some().as_slice()))).anytime(),
    function("mp-time", 0, 0, |e, _, _| Ok(seconds(e.clock))).anytime(),
    function("mp-time-ms", 0, 0, |e, _, _| Ok(Val::int(e.clock))).anytime(),
    function("get-time", 0, 1, |e, _, _| Ok(Val::int(e.clock))).anytime(),
    function("seconds->ms", 1, 1, |_, l, a| crate::engine::milliseconds(l, a[0]).map(Val::int)).anytime(),
    function("ms->seconds", 1, 1, |_, l, a| l.divide(a[0], Val::single(1000.0))).anytime(),
    listed("sgp", sgp),
    quoted("get-parameter-default-value", 1, 1, |e, l, a| {
        Ok(e.parameter(l, &l.show(a[0])).map(|found| found.1).into())
    }),
    function("get-parameter-value", 1, 1, |e, l, a| Ok(e.parameter(l, &l.show(a[0])).map(|found| found.0).into())),
    function("set-parameter-value", 2, 2, |e, l, a| {
        e.set_parameter(l, crate::spec::Token { value: a[0], position: 0 }, a[1])
    }),
    expander("no-output", |_, l, a| Ok(l.template("(call-with-no-output (lambda () @0))", &[l.rest(a[0])]))),
    function("call-with-no-output", 1, 1, |e, l, a| {
        let outer = std::mem::replace(&mut e.output.commands_off, true);
        let result = l.call_collecting(e, a[0], &[]);
        e.output.commands_off = outer;
        result
    })
    .anytime(),
    expander("suppress-warnings", |_, l, a| {
        let text = "(let ((%shown (get-parameter-value :model-warnings))) (set-parameter-value :model-warnings nil)
            (unwind-protect (progn @0) (set-parameter-value :model-warnings %shown)))";
        Ok(l.template(text, &[l.rest(a[0])]))
    }),
    expander("while", |_, l, a| {
        Ok(l.template("(loop (unless $0 (return)) @1)", &[l.second(a[0]), l.rest(l.rest(a[0]))]))
    }),
    expander("push-last", |_, l, a| {
        Ok(l.template("(setf $1 (nconc $1 (list $0)))", &[l.second(a[0]), l.second(l.rest(a[0]))]))
    }),
    expander("aif", |_, l, a| Ok(l.template("(let ((it $0)) (if it @1))", &[l.second(a[0]), l.rest(l.rest(a[0]))]))),
    expander(
        "awhen",
        |_, l, a| Ok(l.template("(let ((it $0)) (when it @1))", &[l.second(a[0]), l.rest(l.rest(a[0]))])),
    ),
    function("model-output", 1, ANY, |e, l, a| print(e, l, a, Engine::trace)),
    function("command-output", 1, ANY, |e, l, a| print(e, l, a, Engine::say)),
    function("model-warning", 1, ANY, |e, l, a| print(e, l, a, Engine::caution)),
    function("print-warning", 1, ANY, |e, l, a| print(e, l, a, Engine::warn)).anytime(),
    function("act-r-output", 1, ANY, |e, l, a| print(e, l, a, |e, l, text, a| e.print(l, &format!("{text}~%"), a)))
        .anytime(),
    function("act-r-random", 1, 1, |e, l, a| match a[0].as_int() {
        Some(small @ 1..0xffff_ffff) => Ok(e.random.below(small as usize).into()),
        _ => random_below(e, l, a[0]),
    })
    .anytime(),
    function("act-r-noise", 1, 1, |e, l, a| match l.as_f32(a[0]).filter(|scale| *scale > 0.0) {
        Some(_) => l.multiply(a[0], Val::single(e.random.noise(1.0))),
        None => e.warn(l, "Act-r-noise called with an invalid s ~S", a).map(|()| Val::NIL),
    })
    .anytime(),
    function("permute-list", 1, 1, |e, l, a| {
        let mut items = l.items(a[0])?;
        l.spend(items.len() * items.len() / 64)?;
        e.random.permute(&mut items);
        Ok(l.list(&items))
    })
    .anytime(),
    function("random-item", 1, 1, |e, l, a| {
        let items = l.elements(a[0])?;
        Ok((!items.is_empty()).then(|| items[e.random.below(items.len())]).into())
    })
    .anytime(),
    function("randomize-time-ms", 1, 1, |e, l, a| match a[0].as_int() {
        Some(time) => Ok(l.integer(e.random.vary(time, e.model.settings.variation.0))),
        None => e.warn(l, "Invalid value passed to randomize-time-ms: ~S. Value must be an integer.", a).map(|()| a[0]),
    }),
    function("randomize-time", 1, 1, |e, l, a| match (l.as_f32(a[0]), e.model.settings.variation.0) {
        (None, _) => e.warn(l, "Invalid value passed to randomize-time: ~S", a).map(|()| a[0]),
        (Some(0.0), _) | (_, None) => Ok(a[0]),
        (_, Some(parts)) => {
            let share = l.divide(a[0], Val::int(parts as i64))?;
            l.multiply(share, Val::single((parts - 1.0) as f32 + 2.0 * fraction(e.random.word())))
        }
    }),
];

/// The model's rules and events may be in use further up the stack.
fn between_runs(engine: &Engine, command: &str) -> Res<()> {
    if engine.running { fail(format!("`{command}` cannot be called while the model runs")) } else { Ok(()) }
}

fn print(
    engine: &mut Engine,
    lisp: &mut Lisp,
    arguments: &[Val],
    how: fn(&mut Engine, &mut Lisp, &str, &[Val]) -> Res<()>,
) -> Res<Val> {
    let control = lisp.need_str(arguments[0])?.to_owned();
    how(engine, lisp, &control, &arguments[1..]).map(|()| Val::NIL)
}

fn sgp(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (given, mut results) = (tokens(lisp, arguments[0])?, Vec::new());
    if !given.iter().all(|token| lisp.is_keyword(token.value)) {
        if given.len() % 2 == 1 {
            return engine.refuse(lisp, "Odd number of parameters and values passed to sgp.", &[]);
        }
        for pair in given.chunks_exact(2) {
            results.push(engine.set_parameter(lisp, pair[0], pair[1].value)?);
        }
        return Ok(lisp.list(&results));
    }
    let all = engine.parameter_names().filter(|_| given.is_empty()).map(String::from);
    let names: Vec<String> = given.iter().map(|token| lisp.show(token.value)).chain(all).collect();
    for name in &names {
        let Some((value, default, about)) = engine.parameter(lisp, name) else {
            results.push(lisp.keyword("BAD-PARAMETER-NAME"));
            continue;
        };
        engine.say(lisp, &format!("{name} ~S (default ~S) : {about}"), &[value, default])?;
        results.extend((!given.is_empty()).then_some(value));
    }
    Ok(lisp.list(&results))
}

/// `act-r-random` for a limit that is not a small integer.
#[inline(never)]
fn random_below(engine: &mut Engine, lisp: &mut Lisp, limit: Val) -> Res<Val> {
    match () {
        () if lisp.as_f32(limit) <= Some(0.0) => {
            engine.warn(lisp, "Act-r-random called with an invalid value ~s", &[limit]).map(|()| Val::NIL)
        }
        _ if lisp.is_integer(limit) => {
            let (mut total, mut reach, word) = (Val::int(0), Val::int(1), Val::int(1 << 32));
            let needed = lisp.add(limit, limit)?;
            while lisp.compare(reach, needed)?.is_lt() {
                reach = lisp.multiply(reach, word)?;
                total = lisp.multiply(total, word)?;
                total = lisp.add(total, Val::int(engine.random.word().into()))?;
            }
            let modulus = lisp.intern("MOD");
            lisp.call(engine, modulus, &[total, limit])
        }
        _ => lisp.multiply(limit, Val::single(fraction(engine.random.word()))),
    }
}
