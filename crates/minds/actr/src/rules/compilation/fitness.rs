//! Whether a rule, on its own, can take part in compilation.

use super::Style;
use super::outline::{Clause, Kind, Outline, variables_of};
use crate::engine::Engine;
use crate::rules::{Rule, Statement};
use crate::spec::{Relation, is_variable};
use mindwright_lisp::{Lisp, Val};
use serde::{Deserialize, Serialize};

/// Each fault is the reason that the trace gives.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Fitness {
    /// What keeps it from being composed at all.
    pub fault: Option<String>,
    /// What keeps it from being the first of a pair.
    pub fault_as_first: Option<String>,
}

/// Whether one of the binds among `clauses` reads what one of them binds.
fn has_nested_binds(lisp: &Lisp, clauses: &[Clause]) -> bool {
    let binds = clauses.iter().filter(|clause| clause.kind == Kind::SafeBind);
    let read = variables_of(lisp, binds.clone().flat_map(|bind| bind.forms.last().copied()));
    binds.filter_map(Clause::target).any(|target| read.contains(&target))
}

/// Whether some slot is tested against two variables.
pub(super) fn has_redundant_variables(lisp: &Lisp, rule: &Rule) -> bool {
    rule.conditions.iter().filter(|condition| condition.sign == '=').any(|condition| {
        let open = || condition.patterns.iter().filter(|pattern| is_variable(lisp, pattern.value.value));
        open().any(|pattern| open().filter(|other| other.slot.value == pattern.slot.value).count() > 1)
    })
}

impl Engine {
    pub(super) fn assess(&self, lisp: &mut Lisp, rule: &Rule) -> Fitness {
        let outline = Outline::new(lisp, &self.model, rule);
        let has = |kind: Kind| outline.clauses().any(|clause| clause.kind == kind);
        let compares = outline.conditions.iter().flat_map(|it| &it.lines).any(|line| line.relation != Relation::Is);
        let faults = [
            (has(Kind::Eval), "it contains one or more !eval! operators"),
            (has(Kind::Bind) || has(Kind::BindSeveral), "it contains one or more !bind! operators"),
            (has(Kind::Overwrite), "it contains one or more buffer overwrite actions."),
            (compares, "it has conditions with modifiers on slot tests"),
            (has_nested_binds(lisp, &outline.conditions), "it has nested safe-bind variables on the LHS"),
            (has_nested_binds(lisp, &outline.actions), "it has nested safe-bind variables on the RHS"),
        ];
        let fault = faults.iter().find(|(found, _)| *found).map(|(_, reason)| (*reason).into());
        let fault = fault.or_else(|| self.indirection_fault(lisp, rule, &outline));
        let stops = has(Kind::Stop).then(|| "it has a !stop! action".into());
        Fitness { fault, fault_as_first: stops.or_else(|| self.repetition_fault(lisp, rule)) }
    }

    fn indirection_fault(&self, lisp: &Lisp, rule: &Rule, outline: &Outline) -> Option<String> {
        let settings = &self.model.compilation.settings;
        let mut indirect = rule.actions.iter().filter_map(|action| Some((action.buffer, action.chunk?.value)));
        if !settings.expand_indirect {
            let name = self.model.buffers[indirect.next()?.0].name;
            return Some(format!("it has an indirect action with the {} buffer", lisp.name(name)));
        }
        let bound = |chunk: Val| outline.clauses().any(|clause| clause.target() == Some(chunk));
        indirect
            .filter(|(buffer, _)| !settings.keep_indirect || self.buffer_style(*buffer) != Style::Retrieval)
            .any(|(_, chunk)| bound(chunk))
            .then(|| "it has an indirect action using a variable bound with a !safe-bind!".into())
    }

    fn repetition_fault(&self, lisp: &Lisp, rule: &Rule) -> Option<String> {
        let kinds = [('=', "modification actions for"), ('+', "requests to"), ('*', "modification requests to")];
        kinds.into_iter().find_map(|(sign, actions)| {
            let alike = || rule.actions.iter().filter(|action| action.sign == sign);
            let repeated = |action: &&Statement| alike().filter(|other| other.buffer == action.buffer).count() > 1;
            let name = self.model.buffers[alike().find(repeated)?.buffer].name;
            Some(format!("it has multiple {actions} the {} buffer", lisp.name(name)))
        })
    }
}
