//! Justifications: instances that make a result again from exactly the elements that it rested on.

use super::PART_BYTES;
use super::backtrace::Trail;
use super::draft::Draft;
use super::negations::{bind, fill_in};
use super::settings::Scope;
use crate::agent::Agent;
use crate::collector::Roots;
use crate::matcher::{Instance, InstanceId, Stage};
use crate::memory::{Preference, Role, TOP, WmeId};
use crate::production::{Action, Check, Class, Condition, Expression, Kind, Pattern, Production, Term};
use crate::rules::RuleId;
use crate::value::Val;
use mindwright_core::Set;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Justification {
    /// It has none once it has been excised.
    number: Option<u64>,
    /// The elements that it tested, and whether each is a proposal. They outlast the history of the top state.
    grounds: Vec<([Val; 3], bool)>,
    /// The rule whose firing gave the results.
    pub origin: Option<RuleId>,
    /// Its negations. If a chunk may yet be learnt through it, this is the whole rule that it is an instance of.
    pub rule: Production,
}

impl Justification {
    pub fn bytes(&self) -> u64 {
        let parts = 1 + self.rule.conditions.len() + self.rule.actions.len();
        size_of_val(&self.grounds[..]) as u64 + parts as u64 * PART_BYTES
    }
    pub fn roots(&self, roots: &mut Roots) {
        self.grounds.iter().flat_map(|(triple, _)| triple).for_each(|value| roots.value(*value));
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
        if draft.is_some() && self.shell.is_driven {
            let rules = self.rules_behind(trail);
            self.body.lineage.note_justification(&rules);
        }
        let elaborates = |operator| trail.results.iter().any(|result| self.memory.preferences[*result].id == operator);
        let persists = self.applied_operator(trail.maker, &trail.grounds, level).is_some_and(|it| !elaborates(it));
        let instance = self.matcher.agenda.create(None, level, persists);
        let (general, grounds) = draft.map(Draft::into_rule).unzip();
        let grounds = grounds.as_ref().unwrap_or(&trail.grounds);
        let elements: SmallVec<[WmeId; 32]> = grounds.iter().map(|ground| ground.wme).collect();
        let conditions: Vec<Condition> = trail.negations.found.drain(..).map(|(negation, _)| negation).collect();
        if !self.justify(instance, &elements, &conditions, trail.negations.variables) {
            self.note_trouble(trail.maker, "has a justification that does not match");
        }
        let rule = general.unwrap_or_else(|| Production {
            conditions,
            variables: vec![Val::NONE; trail.negations.variables],
            ..Production::default()
        });
        self.chunking.counts.justifications += 1;
        let symbols = |wme: &WmeId| (self.memory.wmes[*wme].triple(), self.memory.wmes[*wme].acceptable);
        let justification = Justification {
            number: Some(self.chunking.counts.justifications),
            grounds: elements.iter().map(symbols).collect(),
            origin: self.origin(trail.maker),
            rule,
        };
        self.matcher.agenda.instances[instance].notes.get_or_insert_default().justification = Some(justification);
        self.take_over(instance, trail, grounds, |index| index as u32);
        self.announce_justification(instance);
        Some(instance)
    }

    /// The rule that an instance matches, or whose results it justifies.
    pub fn origin(&self, instance: InstanceId) -> Option<RuleId> {
        self.instance_at(instance).rule.or_else(|| self.as_justification(instance)?.origin)
    }

    pub(super) fn as_justification(&self, instance: InstanceId) -> Option<&Justification> {
        self.instance_at(instance).notes.as_ref()?.justification.as_ref()
    }

    /// Nothing if the instance is not a justification.
    pub fn justification_name(&self, instance: InstanceId) -> Option<String> {
        Some(format!("justify{}", self.as_justification(instance)?.number?))
    }

    /// The justifications that still match or support something, oldest first.
    pub fn justifications(&self) -> Vec<InstanceId> {
        let is_live = |(handle, it): &(InstanceId, &Instance)| {
            let supports = || self.made_by(*handle).any(|made| self.memory.preferences[made].in_force);
            it.notes.is_some()
                && self.memory.objects[it.state].role == Role::State
                && (it.stage == Stage::Fired || supports())
        };
        let live = self.matcher.agenda.instances.iter().filter(is_live);
        let mut found: Vec<_> = live.filter_map(|(it, _)| Some((self.as_justification(it)?.number?, it))).collect();
        found.sort_unstable();
        found.into_iter().map(|(_, instance)| instance).collect()
    }

    /// Excises every justification, and gives how many there were. What lacks o-support goes in the next wave.
    pub fn excise_justifications(&mut self) -> usize {
        let all = self.justifications();
        for &instance in &all {
            self.matcher.dismiss(instance);
            let notes = self.matcher.agenda.instances[instance].notes.iter_mut();
            notes.filter_map(|notes| notes.justification.as_mut()).for_each(|it| it.number = None);
        }
        all.len()
    }

    /// A justification as a rule to print.
    pub fn justification_as_rule(&mut self, instance: InstanceId) -> Option<Production> {
        let name = self.symbols.text(&self.justification_name(instance)?);
        let (Justification { rule, grounds, .. }, mut values) = (self.as_justification(instance)?, Vec::new());
        let pattern = |&(triple, acceptable): &([Val; 3], bool)| {
            let is_state = triple[0].id().is_some_and(|id| self.memory.objects[id].role == Role::State);
            Pattern { fields: triple.map(|value| Term::Constant(value).into()), is_state, acceptable }
        };
        let mut patterns = Vec::from_iter(grounds.iter().map(pattern).collect::<Set<_>>());
        patterns.sort_by_key(|pattern| !pattern.is_state);
        let patterns = patterns.into_iter().map(Condition::Has);
        bind(self, rule, &self.tests_of(instance), &mut values);
        let negations = rule.conditions.iter().filter(|it| it.positive().is_none()).map(|it| fill_in(it, &values).0);
        let conditions = patterns.chain(negations).collect();
        let literal = |made| action_for(&self.memory.preferences[made], |_, it| Expression::Term(Term::Constant(it)));
        let mut actions: Vec<Action> = self.made_by(instance).map(literal).collect();
        actions.reverse();
        let variables = (1..=values.len()).map(|number| self.symbols.text(&format!("v{number}"))).collect();
        Some(Production { name, class: Class::Justification, variables, conditions, actions, ..Production::default() })
    }
}
