//! Justifications: instances that make a result again from exactly the elements that it rested on.

use super::backtrace::Trail;
use super::draft::Draft;
use super::negations::{bind, fill_in};
use super::settings::Scope;
use crate::agent::Agent;
use crate::collector::Roots;
use crate::matcher::{InstanceId, Stage};
use crate::memory::{Preference, Role, TOP, WmeId};
use crate::production::{Action, Check, Class, Condition, Expression, Kind, Pattern, Production, Term};
use crate::rules::RuleId;
use crate::value::Val;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Justification {
    number: u64,
    /// The rule whose firing gave the results.
    pub origin: Option<RuleId>,
    /// Its negations. If a chunk may yet be learnt through it, this is the whole rule that it is an instance of.
    pub rule: Production,
}

impl Justification {
    pub fn roots(&self, roots: &mut Roots) {
        for condition in &self.rule.conditions {
            condition.each_pattern(&mut |pattern| {
                for field in &pattern.fields {
                    let compared = field.checks.iter().filter_map(|check| match check {
                        Check::Compare(_, term) => Some(*term),
                        _ => None,
                    });
                    for term in compared.chain([field.term]) {
                        if let Term::Constant(value) = term {
                            roots.value(value);
                        }
                    }
                }
            });
        }
    }
}

/// The action that makes `preference`, given what to write for its identifier, attribute, value and referent.
pub(super) fn action_for(preference: &Preference, mut write: impl FnMut(usize, Val) -> Expression) -> Action {
    let Preference { kind, id, attribute, value, referent, .. } = *preference;
    Action::Prefer {
        fields: [write(0, id.into()), write(1, attribute), write(2, value)],
        kind: if kind == Kind::Numeric { Kind::IndifferentTo } else { kind },
        referent: (referent != Val::NONE).then(|| write(3, referent)),
    }
}

impl Agent {
    pub(super) fn make_justification(&mut self, trail: &mut Trail) -> Option<InstanceId> {
        let level = self.level_of(&trail.grounds);
        if level >= trail.level {
            return None;
        }
        let draft =
            (level > TOP && self.chunking.settings.scope != Scope::Never).then(|| Draft::new(self, trail, false));
        let elaborates = |operator| trail.results.iter().any(|result| self.memory.preferences[*result].id == operator);
        let persists = self.applied_operator(trail.maker, &trail.grounds, level).is_some_and(|it| !elaborates(it));
        let instance = self.matcher.agenda.create(None, level, persists);
        let (general, grounds) = draft.map(Draft::into_rule).unzip();
        let grounds = grounds.as_ref().unwrap_or(&trail.grounds);
        let elements: SmallVec<[WmeId; 32]> = grounds.iter().map(|ground| ground.wme).collect();
        let conditions: Vec<Condition> = trail.negations.found.drain(..).map(|(negation, _)| negation).collect();
        if !self.justify(instance, &elements, &conditions, trail.negations.variables) {
            self.note_trouble();
        }
        let rule = general.unwrap_or_else(|| Production {
            conditions,
            variables: vec![Val::NONE; trail.negations.variables],
            ..Production::default()
        });
        self.chunking.counts.justifications += 1;
        let justification =
            Justification { number: self.chunking.counts.justifications, origin: self.origin(trail.maker), rule };
        self.matcher.agenda.instances[instance].notes.get_or_insert_default().justification = Some(justification);
        self.take_over(instance, trail, grounds, |index| index as u32);
        Some(instance)
    }

    /// The rule that an instance matches, or whose results it justifies.
    pub(super) fn origin(&self, instance: InstanceId) -> Option<RuleId> {
        self.instance_at(instance).rule.or_else(|| self.as_justification(instance)?.origin)
    }

    fn as_justification(&self, instance: InstanceId) -> Option<&Justification> {
        self.instance_at(instance).notes.as_ref()?.justification.as_ref()
    }

    /// Nothing if the instance is not a justification.
    pub fn justification_name(&self, instance: InstanceId) -> Option<String> {
        self.as_justification(instance).map(|justification| format!("justify{}", justification.number))
    }

    /// The justifications that still match, oldest first.
    pub fn justifications(&self) -> Vec<InstanceId> {
        let all = self.matcher.agenda.instances.iter();
        let holding =
            all.filter(|(_, it)| it.stage == Stage::Fired && self.memory.objects[it.state].role == Role::State);
        let mut found: Vec<_> = holding.filter_map(|(it, _)| Some((self.as_justification(it)?.number, it))).collect();
        found.sort_unstable();
        found.into_iter().map(|(_, instance)| instance).collect()
    }

    /// A justification that still matches, as a rule to print.
    pub fn justification_as_rule(&mut self, instance: InstanceId) -> Option<Production> {
        let name = self.symbols.text(&self.justification_name(instance)?);
        let (rule, tests, mut values) = (&self.as_justification(instance)?.rule, self.tests_of(instance), Vec::new());
        let mut elements: Vec<_> = tests.iter().map(|tested| &self.memory.wmes[tested.wme]).collect();
        elements.sort_by_key(|wme| (std::cmp::Reverse(wme.state_level), wme.timetag));
        elements.dedup_by_key(|wme| wme.timetag);
        let patterns = elements.iter().map(|wme| {
            let fields = wme.triple().map(|value| Term::Constant(value).into());
            Condition::Has(Pattern { fields, is_state: wme.state_level != 0, acceptable: wme.acceptable })
        });
        bind(self, rule, &tests, &mut values);
        let negations = rule.conditions.iter().filter(|it| it.positive().is_none()).map(|it| fill_in(it, &values).0);
        let conditions = patterns.chain(negations).collect();
        let literal = |made| action_for(&self.memory.preferences[made], |_, it| Expression::Term(Term::Constant(it)));
        let mut actions: Vec<Action> = self.made_by(instance).map(literal).collect();
        actions.reverse();
        let variables = (1..=values.len()).map(|number| self.symbols.text(&format!("v{number}"))).collect();
        Some(Production { name, class: Class::Justification, variables, conditions, actions, ..Production::default() })
    }
}
