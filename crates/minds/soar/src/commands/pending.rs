//! Stands in for the parser and the printer.

use super::{Reply, Word};
use crate::agent::Agent;

pub(super) fn sp(_: &mut Agent, _: &[Word]) -> Reply {
    Err(mindwright_core::Diagnostic::error("there is no parser yet").into())
}

impl Agent {
    pub fn show_rereadable(&self, value: crate::value::Val) -> String {
        self.show(value)
    }

    pub fn rule_text(&self, rule: crate::rules::RuleId, _is_internal: bool) -> String {
        self.rule_name(rule)
    }
}
