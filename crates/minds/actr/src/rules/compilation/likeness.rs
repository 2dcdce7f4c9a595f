//! When two rules count as the same: the order of clauses and the names of most variables do not matter.

use super::outline::{Clause, Kind, Outline};
use crate::engine::Engine;
use crate::rules::Rule;
use crate::spec::{Relation, is_variable};
use mindwright_lisp::{Lisp, Res, Val};
use std::fmt::Write;

/// Each variable that has been given a standard name, and that name.
type Roles = Vec<(Val, String)>;

/// Adds a text that is the same for values that are `equalp`.
fn spell(lisp: &mut Lisp, roles: &Roles, value: Val, text: &mut String) -> Res<()> {
    lisp.spend(1)?;
    if let Some((first, rest)) = lisp.split(value) {
        text.push('(');
        return lisp.descend(|lisp| [first, rest].into_iter().try_for_each(|part| spell(lisp, roles, part, text)));
    }
    _ = match (roles.iter().find(|(variable, _)| *variable == value), lisp.as_f64(value), lisp.as_str(value)) {
        (Some((_, role)), ..) => write!(text, "={role} "),
        (_, Some(number), _) => write!(text, "{} ", number + 0.0),
        (.., Some(string)) => write!(text, "{:?} ", string.to_uppercase()),
        _ => write!(text, "#{:x} ", value.bits()),
    };
    Ok(())
}

fn spell_clause(lisp: &mut Lisp, roles: &Roles, clause: &Clause, forms: &[Val]) -> Res<String> {
    let mut text = format!("|{}", lisp.word(clause.head));
    forms.iter().try_for_each(|form| spell(lisp, roles, *form, &mut text))?;
    for line in &clause.lines {
        text += line.relation.sign();
        [line.slot, line.value].into_iter().try_for_each(|part| spell(lisp, roles, part, &mut text))?;
    }
    Ok(text)
}

impl Engine {
    /// A text that two rules share just when they count as the same.
    pub(super) fn likeness(&self, lisp: &mut Lisp, rule: &Rule) -> Res<String> {
        let (outline, mut roles, mut text) = (Outline::new(lisp, &self.model, rule), Roles::new(), String::new());
        // A variable is known by the first slot that gives it a value.
        for test in outline.conditions.iter().filter(|clause| clause.kind == Kind::Slots) {
            for line in test.lines.iter().filter(|line| line.relation == Relation::Is && is_variable(lisp, line.value))
            {
                let names_buffer = self.buffer_named_by(lisp, line.value).and_then(|it| outline.use_of(it).test);
                if names_buffer.is_none() && outline.conditions.iter().all(|it| it.target() != Some(line.value)) {
                    roles.push((line.value, format!("{}:{:x}", test.buffer, line.slot.bits())));
                }
            }
        }
        for clauses in [&outline.conditions, &outline.actions] {
            // Any other is known by the rank of the form that binds it.
            let mut binds = Vec::new();
            for (bind, target) in clauses.iter().filter_map(|clause| Some((clause, clause.target()?))) {
                binds.push((spell_clause(lisp, &roles, bind, &bind.forms[1..])?, target));
            }
            binds.sort_by(|a, b| a.0.cmp(&b.0));
            roles.extend(binds.iter().enumerate().map(|(rank, bind)| (bind.1, format!("{}.{rank}", text.len()))));
            let spelt = clauses.iter().map(|clause| spell_clause(lisp, &roles, clause, &clause.forms));
            let mut spelt = spelt.collect::<Res<Vec<String>>>()?;
            spelt[..clauses.partition_point(|clause| clause.kind.is_lisp())].sort();
            text += &(spelt.concat() + "==>");
        }
        Ok(text)
    }
}
