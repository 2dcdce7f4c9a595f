//! Puts into words the condition at which a trial stopped: what is there instead, and which rule to ask about next.

use super::trial::{Partial, Trial, referent};
use super::wording::{Wording, listed};
use crate::agent::Agent;
use crate::memory::{Role, Source, WmeId};
use crate::production::{Action, Expression, Kind, Pattern, Term};
use crate::rules::RuleId;
use crate::value::{Id, Val, word};
use mindwright_core::explain::Miss;
use mindwright_core::{Set, closest};

impl Agent {
    /// The conditions of a rule that has no match, as far as the first that fails.
    pub(super) fn failure(&self, rule: RuleId, trial: &Trial<'_>) -> Miss {
        let (wording, end) = (Wording::new(self, &self.rules[rule].production), &trial.ends[0]);
        let held = trial.steps.iter().zip(&end.elements).filter_map(|(step, wme)| wording.held(step.condition, *wme));
        let mut conditions = Vec::from_iter(held);
        let Some(failed) = trial.steps.get(trial.reach()).map(|step| step.condition).filter(|_| !trial.is_cut_short)
        else {
            let summary = "it does not match, and has too many partial matches to find which condition fails".into();
            return Miss { summary, ..Miss::default() };
        };
        let (actual, blame) = match failed.positive() {
            Some(pattern) => {
                let found = Set::from_iter(trial.ends.iter().map(|end| self.lack(&wording, pattern, end)));
                (listed(found, "; "), self.supplier(rule, &wording, pattern, end))
            }
            None => {
                let blockers = trial.blockers(self, end);
                let maker = blockers.iter().rev().find_map(|wme| self.maker_of(self.memory.wmes[*wme].support));
                (format!("there is {}", listed(blockers.iter().map(|wme| self.element_words(*wme)), ", ")), maker)
            }
        };
        let failed = wording.told(failed, false, actual);
        let summary = format!("{} failed: {}", failed.text, failed.actual);
        conditions.push(failed);
        Miss { summary, conditions, blame: blame.map(|rule| self.rule_name(rule)), ..Miss::default() }
    }

    /// What is there in place of what a pattern wants, and the variables that it was compared with.
    fn lack(&self, wording: &Wording<'_>, pattern: &Pattern, end: &Partial) -> String {
        let [id, attribute, value] = pattern.fields.each_ref().map(|field| end.value(field.term));
        let found = match id.map(|value| value.id().ok_or(value)) {
            Some(Ok(id)) => self.holding(id, attribute, pattern.acceptable),
            Some(Err(constant)) => format!("{} is a constant, which has no attributes", self.value_words(constant)),
            None if pattern.is_state => {
                listed(self.states.iter().rev().map(|it| self.holding(it.id, attribute, pattern.acceptable)), "; ")
            }
            None => "no object fits".into(),
        };
        let compared = pattern.fields.iter().flat_map(|field| &field.checks).filter_map(referent);
        let variables = pattern.fields[1..].iter().map(|field| field.term).chain(compared);
        let variables = Set::from_iter(variables.filter(|it| matches!(it, Term::Variable(_))));
        let binding = |term| Some(format!("{} is {}", wording.term(term), self.value_words(end.value(term)?)));
        let bindings = Vec::from_iter(variables.into_iter().filter_map(binding));
        let held = id.and_then(Val::id).zip(attribute).into_iter().flat_map(|(id, it)| self.memory.values(id, it));
        let is_twin = |it: Val| {
            Some(it) != value
                && self
                    .symbols
                    .as_number(it)
                    .is_some_and(|number| Some(number) == value.and_then(|wanted| self.symbols.as_number(wanted)))
        };
        let twin = if held.into_iter().any(is_twin) { " (an integer never equals a float)" } else { "" };
        if bindings.is_empty() { found + twin } else { format!("{found}{twin}, where {}", bindings.join(", ")) }
    }

    /// The values that `id` has under an attribute, or else the attributes that it has.
    fn holding(&self, id: Id, attribute: Option<Val>, is_proposal: bool) -> String {
        let (memory, owner) = (&self.memory, self.memory.name(id));
        let oldest_first = |mut elements: Vec<WmeId>| {
            elements.sort_by_key(|wme| memory.wmes[*wme].timetag);
            elements.into_iter().map(|wme| &memory.wmes[wme])
        };
        let Some(attribute) = attribute else {
            let pairs = self.pairs_words(oldest_first(memory.elements(id).collect()).map(|wme| wme.triple()));
            return format!("{owner} has {}", if pairs.is_empty() { "nothing" } else { &pairs });
        };
        let is_operator = self.is_operator_slot(id, attribute);
        let under = if is_proposal && is_operator { Val::PROPOSALS } else { attribute };
        let show = |value| if is_operator { self.operator_words(value) } else { self.value_words(value) };
        let values = listed(oldest_first(memory.elements_under(id, under).collect()).map(|wme| show(wme.value)), " ");
        let name = self.value_words(attribute);
        match (values.is_empty(), is_operator, is_proposal) {
            (true, true, true) => format!("{owner} has no operator proposed"),
            (true, true, false) => format!("{owner} has no operator selected"),
            (false, true, true) => format!("{owner} has {values} proposed"),
            (false, false, true) => format!("{owner} has ^{name} {values}, and + matches only a proposed operator"),
            (false, _, false) => format!("{owner} has ^{name} {values}"),
            (true, false, _) => {
                let others = oldest_first(memory.elements(id).collect()).map(|wme| self.value_words(wme.attribute));
                let others = Set::from_iter(others);
                match closest(&name, others.iter().map(String::as_str)) {
                    Some(near) => format!("{owner} has no ^{name}, but has ^{near}"),
                    None => format!("{owner} has no ^{name}"),
                }
            }
        }
    }

    /// The one other rule that could add what a pattern wants, if there is just one. For an operator, that goes by name.
    fn supplier(&self, asked: RuleId, wording: &Wording<'_>, pattern: &Pattern, end: &Partial) -> Option<RuleId> {
        let owner = end.value(pattern.fields[0].term).and_then(Val::id);
        let is_sensed = |id: Id| {
            let has_input = || self.memory.elements(id).any(|wme| self.memory.wmes[wme].source == Source::Input);
            id == self.io.input || self.memory.objects[id].role != Role::State && has_input()
        };
        let names_it = |it: &&&Pattern| {
            [it.fields[0].term, it.fields[1].term] == [pattern.fields[2].term, Term::Constant(word::NAME)]
        };
        let is_operator = pattern.fields[1].term == Term::Constant(word::OPERATOR);
        let wanted = if is_operator { *wording.patterns.iter().find(names_it)? } else { pattern };
        let [_, attribute @ Term::Constant(_), value] = wanted.fields.each_ref().map(|it| it.term) else { return None };
        let supplies = |action: &Action| match action {
            Action::Prefer { fields: [_, name, given], kind: Kind::Acceptable, .. } => {
                *name == Expression::Term(attribute)
                    && (matches!(value, Term::Variable(_)) || *given == Expression::Term(value))
            }
            _ => false,
        };
        let mut rules =
            self.rules.live().filter(|it| *it != asked && self.rules[*it].production.actions.iter().any(supplies));
        rules.next().filter(|_| rules.next().is_none() && !owner.is_some_and(is_sensed))
    }
}
