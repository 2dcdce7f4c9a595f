//! The commands of the procedural and utility modules.

use super::{Command, Subjects, expander, function, inspect, listed, optional};
use crate::engine::Engine;
use crate::output::written;
use crate::rules::{Merit, RuleId};
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Res, Val};

const RULES: Subjects = Subjects {
    all: Engine::rule_names,
    find: |e, l, name| match find(e, l, name) {
        None => {
            e.caution(l, "Spp cannot adjust parameters because production ~S does not exist", &[name]).map(|()| None)
        }
        found => Ok(found),
    },
    show: Engine::show_merit,
    set: Engine::set_merit,
};

pub(super) const TABLE: &[Command] = &[
    listed("p", |e, l, a| e.define_rule(l, a[0])),
    listed("p*", |e, l, a| e.define_rule(l, a[0])),
    listed("define-p", |e, l, a| e.define_rule(l, a[0])),
    listed("define-p*", |e, l, a| e.define_rule(l, a[0])),
    function("all-productions", 0, 0, |e, l, _| Ok(l.list(&e.rule_names()))),
    function("delete-production", 1, 1, |e, l, a| {
        find(e, l, a[0]).into_iter().try_for_each(|id| e.remove_rule(l, id)).map(|()| Val::NIL)
    }),
    function("clear-productions", 0, 0, |e, l, _| {
        e.warn(l, "Clearing the productions is not recommended", &[])?;
        while let Some(id) = { e.model.rules.live().next_back() } {
            e.remove_rule(l, id)?;
        }
        e.forget_style();
        Ok(Val::NIL)
    }),
    // A program is given a rule's name wherever the reference gives it the rule's structure.
    function("get-production", 1, 1, |e, _, a| Ok(e.model.rules.find(a[0]).map(|_| a[0]).into())),
    function("production-name", 1, 1, |e, l, a| read(e, l, a[0], |_| a[0])),
    function("production-u", 1, 1, |e, l, a| read(e, l, a[0], |merit| merit.given)),
    function("production-utility", 1, 1, |e, l, a| read(e, l, a[0], Merit::last_utility)),
    function("used-production-buffers", 0, 0, used_buffers),
    expander("declare-buffer-usage", |_, l, a| {
        let rest = l.rest(l.rest(a[0]));
        Ok(l.template("(declare-buffer-usage-fct '$0 '$1 '$2)", &[l.second(a[0]), l.first(rest), l.rest(rest)]))
    }),
    function("declare-buffer-usage-fct", 2, 3, |e, l, a| e.declare_usage(l, a[0], a[1], optional(a, 2))),
    listed("spp", |e, l, a| inspect(e, l, &RULES, a[0])),
    listed("pp", print),
    listed("pdisable", |e, l, a| mark(e, l, a[0], |merit| &mut merit.disabled, true)),
    listed("penable", |e, l, a| mark(e, l, a[0], |merit| &mut merit.disabled, false)),
    listed("pbreak", |e, l, a| match a[0] {
        Val::NIL => Ok(marked(e, l, |merit| &mut merit.pauses)),
        names => mark(e, l, names, |merit| &mut merit.pauses, true),
    }),
    listed("punbreak", |e, l, a| mark(e, l, a[0], |merit| &mut merit.pauses, false)),
    function("pmatches", 0, 0, |e, l, _| e.explain_rules(l, None)),
    listed("whynot", |e, l, a| {
        let names = named(e, l, a[0])?;
        e.explain_rules(l, Some(&names))
    }),
    function("un-delay-conflict-resolution", 0, 0, |e, _, _| {
        e.resolve_now();
        Ok(Val::NIL)
    }),
    function("ppm-offset", 1, 1, |e, l, a| {
        e.model.rules.find(a[0]).map_or(Ok(Val::NIL), |id| e.mismatch_penalty(l, id))
    }),
    function("trigger-reward", 1, 2, |e, l, a| {
        let accepted = e.give_reward(l, a[0], optional(a, 1))?;
        l.return_values(&[Val::T, accepted])
    }),
    function("trigger-reward-internal", 1, 2, |e, l, a| e.accept_reward(l, a[0], optional(a, 1))),
];

fn find(engine: &mut Engine, lisp: &Lisp, name: Val) -> Option<RuleId> {
    let found = engine.model.rules.find(name);
    if found.is_none() {
        let (name, known) = (written(lisp, name), engine.rule_names().into_iter().map(|known| written(lisp, known)));
        engine.report(lisp, 0, Diagnostic::error(format!("there is no rule `{name}`")).suggest(&name, known));
    }
    found
}

fn read(engine: &mut Engine, lisp: &Lisp, name: Val, part: impl Fn(&Merit) -> Val) -> Res<Val> {
    Ok(find(engine, lisp, name).map(|id| part(&engine.model.rules.merits[id as usize])).into())
}

/// The items of `names`; or if it is empty, the names of all rules.
fn named(engine: &Engine, lisp: &mut Lisp, names: Val) -> Res<Vec<Val>> {
    if names.is_nil() { Ok(engine.rule_names()) } else { lisp.items(names) }
}

fn print(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let mut printed = Vec::new();
    for name in named(engine, lisp, arguments[0])? {
        let Some(id) = find(engine, lisp, name) else {
            engine.warn(lisp, "No production named ~S is defined", &[name])?;
            continue;
        };
        if engine.model.rules.merits[id as usize].disabled {
            engine.say(lisp, ";;; Production ~s is DISABLED", &[name])?;
        }
        let text = engine.rule_text(lisp, engine.model.rules.rule(id), None)?;
        engine.say_text(lisp, &text)?;
        printed.push(name);
    }
    Ok(lisp.list(&printed))
}

type Flag = fn(&mut Merit) -> &mut bool;

/// Sets a flag of the rules called `names`, and gives those that then have it.
fn mark(engine: &mut Engine, lisp: &mut Lisp, names: Val, flag: Flag, value: bool) -> Res<Val> {
    for name in named(engine, lisp, names)? {
        match find(engine, lisp, name) {
            Some(id) => *flag(&mut engine.model.rules.merits[id as usize]) = value,
            None => engine.warn(lisp, "~s is not the name of a production", &[name])?,
        }
    }
    Ok(marked(engine, lisp, flag))
}

/// The names of the rules that have a flag, newest first.
fn marked(engine: &Engine, lisp: &mut Lisp, flag: Flag) -> Val {
    let rules = &engine.model.rules;
    let flagged = rules.live().rev().filter(|id| *flag(&mut rules.merits[*id as usize].clone()));
    lisp.list(&flagged.map(|id| rules.name(id)).collect::<Vec<_>>())
}

fn used_buffers(engine: &mut Engine, lisp: &mut Lisp, _: &[Val]) -> Res<Val> {
    let rules = &engine.model.rules;
    let used = rules.used_buffers();
    let own = rules.live().next().map(|_| lisp.intern("PRODUCTION"));
    let names: Vec<Val> = own.into_iter().chain(used.iter().rev().map(|id| engine.model.buffers[*id].name)).collect();
    Ok(lisp.list(&names))
}
