//! The commands of the procedural and utility modules.

use super::{Command, Subjects, function, inspect, listed};
use crate::engine::Engine;
use crate::output::written;
use crate::rules::RuleId;
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Res, Val};

const RULES: Subjects = Subjects {
    all,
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
    function("all-productions", 0, 0, |e, l, _| Ok(l.list(&all(e)))),
    listed("spp", |e, l, a| inspect(e, l, &RULES, a[0])),
    listed("pp", |e, l, a| {
        each_rule(e, l, a[0], |e, l, id| {
            if e.model.rules.merits[id as usize].disabled {
                e.say(l, ";;; Production ~s is DISABLED", &[e.model.rules.name(id)])?;
            }
            let book = e.model.rules.book.lend();
            e.print_rule(l, &book.rules[id as usize], None)
        })
    }),
    listed("pdisable", |e, l, a| switch(e, l, a[0], true)),
    listed("penable", |e, l, a| switch(e, l, a[0], false)),
    function("pmatches", 0, 0, |e, l, _| e.explain_rules(l, None)),
    listed("whynot", |e, l, a| {
        let names = if a[0].is_nil() { all(e) } else { l.items(a[0])? };
        e.explain_rules(l, Some(&names))
    }),
    function("trigger-reward", 1, 2, |e, l, a| match a[0] {
        Val::NIL => e.refuse(
            l,
            "Trigger-reward must be called with a non-null value -- nil does not indicate a null reward anymore.",
            &[],
        ),
        reward => Ok((e.trigger_reward(reward), Val::T).1),
    }),
];

fn all(engine: &Engine) -> Vec<Val> {
    engine.model.rules.book.by_name.keys().copied().collect()
}

fn find(engine: &mut Engine, lisp: &Lisp, name: Val) -> Option<RuleId> {
    let found = engine.model.rules.book.by_name.get(&name).copied();
    if found.is_none() {
        let (name, known) = (written(lisp, name), all(engine).into_iter().map(|known| written(lisp, known)));
        engine.report(lisp, 0, Diagnostic::error(format!("there is no rule `{name}`")).suggest(&name, known));
    }
    found
}

/// Visits the rules called `names`, or all if there are none, and gives the names of those that exist.
fn each_rule(
    engine: &mut Engine,
    lisp: &mut Lisp,
    names: Val,
    mut visit: impl FnMut(&mut Engine, &mut Lisp, RuleId) -> Res<()>,
) -> Res<Val> {
    let mut visited = Vec::new();
    for name in if names.is_nil() { all(engine) } else { lisp.items(names)? } {
        match find(engine, lisp, name) {
            Some(id) => visit(engine, lisp, id).map(|()| visited.push(name))?,
            None => engine.warn(lisp, "No production named ~S is defined", &[name])?,
        }
    }
    Ok(lisp.list(&visited))
}

/// Disables or enables rules, and gives the names of all that are disabled. `penable` alone enables all.
fn switch(engine: &mut Engine, lisp: &mut Lisp, names: Val, disabled: bool) -> Res<Val> {
    if names.is_true() || !disabled {
        each_rule(engine, lisp, names, |engine, _, id| {
            engine.model.rules.merits[id as usize].disabled = disabled;
            Ok(())
        })?;
    }
    if !disabled {
        engine.resolve_now();
    }
    let rules = &engine.model.rules;
    let off = rules.book.by_name.iter().filter(|(_, id)| rules.merits[**id as usize].disabled);
    Ok(lisp.list(&off.map(|(name, _)| *name).collect::<Vec<_>>()))
}
