//! Production compilation (Taatgen and Anderson, 2002): two rules that fire in turn give a new one that does the work
//! of both.
//!
//! This file follows the firings. `fitness` and `obstacles` decide which rules and pairs can be composed; `pairing`,
//! `unify` and `merge` compose them; `learning` decides what comes of the result; `memo` saves doing any of it twice.

mod episode;
mod fitness;
mod learning;
mod likeness;
mod memo;
mod merge;
mod names;
mod obstacles;
mod outline;
mod pairing;
mod styles;
mod unify;

pub(crate) use styles::Style;

use super::RuleId;
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::modules::Faculty;
use crate::output::literal;
use crate::parameters::parameters;
use fitness::Fitness;
use learning::Experience;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

pub(crate) const FACULTIES: &[Faculty] = &[Faculty {
    name: "PRODUCTION-COMPILATION",
    parameters: PARAMETERS,
    commands: styles::COMMANDS,
    roots: |_, model, roots| model.compilation.experience.iter().for_each(|experience| experience.roots(roots)),
    ..Faculty::PLAIN
}];

parameters! {
    in compilation.settings;
    ":EPL" enabled: bool = "nil", Flag, "Enable Production Learning";
    ":PCT" traced: bool = "nil", Flag, "Production Compilation Trace";
    ":TT" longest_gap: i64 = "2.0", PositiveSeconds, "Threshold time";
    ":CIA" expand_indirect: bool = "nil", Flag, "Compile Indirect Actions";
    ":RIR" keep_indirect: bool = "nil", Flag, "Retain indirect retrievals";
    ":NU" new_utility: Val = "0", Number, "default U(0) value for a newly learned production";
}

/// What one model holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Compilation {
    pub settings: Settings,
    /// The styles that the model has given to buffers.
    styles: Vec<(BufferId, Style)>,
    /// Nothing until a rule fires with compilation on.
    experience: Option<Box<Experience>>,
}

impl Engine {
    /// Whether learning from a firing may read the chunks that its actions change, or run a program's own code.
    #[inline]
    pub fn compilation_looks_on(&self) -> bool {
        let (settings, rules) = (&self.model.compilation.settings, &self.model.rules.settings);
        settings.expand_indirect || rules.penalty.is_true() || rules.add_hooks.is_true() || self.verbose()
    }
    #[inline]
    fn experience(&mut self) -> &mut Experience {
        self.model.compilation.experience.get_or_insert_default()
    }

    fn matches_partially(&self) -> bool {
        self.model.rules.settings.penalty.is_true()
    }

    /// A line of the compilation trace, with the names of `rules`.
    #[inline]
    fn narrate(&mut self, lisp: &mut Lisp, text: &str, rules: &[RuleId]) -> Res<()> {
        if self.model.compilation.settings.traced { self.trace_rules(lisp, text, rules) } else { Ok(()) }
    }

    #[cold]
    fn trace_rules(&mut self, lisp: &mut Lisp, text: &str, rules: &[RuleId]) -> Res<()> {
        self.trace(lisp, text, &rules.iter().map(|rule| self.model.rules.name(*rule)).collect::<Vec<_>>())
    }

    #[inline]
    fn fitness(&mut self, lisp: &mut Lisp, rule: RuleId) -> &Fitness {
        let index = rule as usize;
        let assessed = match self.experience().fitness.get(index) {
            Some(Some(_)) => None,
            _ => Some(self.assess(lisp, self.model.rules.rule(rule))),
        };
        let known = &mut self.experience().fitness;
        known.resize(known.len().max(index + 1), None);
        known[index].get_or_insert_with(|| assessed.unwrap_or_default())
    }

    /// Learns from the rule that has just fired with `bindings`.
    pub fn learn_from(&mut self, lisp: &mut Lisp, rule: RuleId, bindings: &[Val]) -> Res<()> {
        // A hook may have reset the model.
        if rule as usize >= self.model.rules.merits.len() {
            return Ok(());
        }
        self.narrate(lisp, "Production Compilation process started for ~s", &[rule])?;
        let fitness = self.fitness(lisp, rule);
        let (fits, leads) = (fitness.fault.is_none(), fitness.fault_as_first.is_none());
        let (name, deadline) = (self.model.rules.name(rule), self.clock - self.model.compilation.settings.longest_gap);
        match self.experience().previous.take() {
            _ if !fits => return self.explain_unfitness(lisp, rule),
            None => self.narrate(lisp, "  No previous production to compose with.", &[])?,
            Some((first, time)) if time < deadline => {
                let text = "  Cannot compile ~s and ~s because the time between them exceeds the threshold time.";
                self.narrate(lisp, text, &[first, rule])?;
            }
            Some((first, _)) => self.learn_from_pair(lisp, [first, rule], bindings)?,
        }
        if rule as usize >= self.model.rules.merits.len() || self.model.rules.name(rule) != name {
            return Ok(());
        }
        if !leads {
            return self.explain_unfitness(lisp, rule);
        }
        let (now, count) = (self.clock, self.model.rules.rule(rule).variables.len());
        let experience = self.experience();
        experience.previous = Some((rule, now));
        experience.bindings.clear();
        experience.bindings.extend_from_slice(&bindings[..count.min(bindings.len())]);
        self.narrate(lisp, "  Setting previous production to ~S.", &[rule])
    }

    fn explain_unfitness(&mut self, lisp: &mut Lisp, rule: RuleId) -> Res<()> {
        if !self.model.compilation.settings.traced {
            return Ok(());
        }
        let Fitness { fault, fault_as_first } = self.fitness(lisp, rule);
        let role = if fault.is_some() { "" } else { "as a first production " };
        let reason = literal(fault.as_deref().or(fault_as_first.as_deref()).unwrap_or_default());
        self.narrate(lisp, &format!("  Production ~s is not valid {role}for compilation~%   because {reason}"), &[rule])
    }
}
