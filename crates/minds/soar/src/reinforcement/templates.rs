//! Templates: each match makes a rule that tests the same constants and has a value of its own to learn.

use super::estimates::lone_referent;
use crate::agent::Agent;
use crate::matcher::InstanceId;
use crate::production::{Action, Check, Class, Condition, Expression, Pattern, Production, Term, Variable};
use crate::rules::{Rule, RuleId};
use crate::value::{Symbols, Val};
use mindwright_core::{LayeredMap, Map, share};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Templates {
    /// The number in the name of the last rule that was made.
    serial: u64,
    /// The shapes of the matches that need no new rule, and how many they are.
    known: LayeredMap<u64, bool>,
    shapes: u64,
    /// How many rules, other than templates, have each set of conditions. A template never repeats such a set.
    conditions: LayeredMap<u64, u32>,
}

share!(Templates { shared: [known, conditions], own: [serial, shapes] });

impl Templates {
    pub fn add(&mut self, rule: &Rule, symbols: &Symbols) {
        *self.conditions.entry(rule.conditions) += u32::from(!rule.is_template);
        let made = symbols.as_text(rule.production.name).and_then(|name| name.strip_prefix("rl*"));
        let number = made.and_then(|name| name.rsplit('*').next()?.parse::<u32>().ok());
        self.serial = self.serial.max(number.unwrap_or(0).into());
    }

    pub fn remove(&mut self, rule: &Rule) {
        *self.conditions.entry(rule.conditions) -= u32::from(!rule.is_template);
        if std::mem::take(&mut self.shapes) > 0 {
            self.known = LayeredMap::default();
        }
    }

    pub fn bytes(&self) -> usize {
        self.shapes as usize * 32
    }
}

/// Stirs a word into a hash, with a multiplication that loses none of its bits.
#[inline(always)]
fn stir(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64).wrapping_add(0x2545_f491_4f6c_dd1d)
}

/// What each variable of a template becomes.
struct Bindings(Vec<Term>);

impl Bindings {
    fn term(&self, term: &mut Term) {
        if let Term::Variable(variable) = *term {
            *term = self.0[variable as usize];
        }
    }

    fn pattern(&self, pattern: &mut Pattern) {
        for field in &mut pattern.fields {
            self.term(&mut field.term);
            for check in &mut field.checks {
                if let Check::Compare(_, other) = check {
                    self.term(other);
                }
            }
        }
    }

    fn condition(&self, condition: &mut Condition) {
        match condition {
            Condition::Has(pattern) | Condition::Lacks(pattern) => self.pattern(pattern),
            Condition::LacksAll(inner) => inner.iter_mut().for_each(|condition| self.condition(condition)),
        }
    }

    fn expression(&self, expression: &mut Expression) {
        match expression {
            Expression::Term(term) => self.term(term),
            Expression::Call(_, arguments) => arguments.iter_mut().for_each(|argument| self.expression(argument)),
        }
    }
}

/// A match has passed its checks against constants already. As in the reference, a negated pattern loses them too.
fn drop_constant_checks(condition: &mut Condition) {
    if let Condition::Has(pattern) | Condition::Lacks(pattern) = condition {
        for field in &mut pattern.fields {
            let is_open = matches!(field.term, Term::Variable(_));
            field
                .checks
                .retain(|check| is_open && matches!(check, Check::Compare(_, Term::Variable(_)) | Check::IsMemory(_)));
        }
    }
}

impl Agent {
    /// Makes a rule from a template's match, unless there is one already.
    pub fn instantiate_template(&mut self, instance: InstanceId, template: RuleId) {
        let shape = self.shape_of(instance, template);
        if self.reinforcement.templates.known.get(&shape).is_none() {
            self.add_specialised(instance, template);
            let templates = &mut self.reinforcement.templates;
            (*templates.known.entry(shape), templates.shapes) = (true, templates.shapes + 1);
        }
    }

    /// A hash of all that the rule for a match depends on: its constants, which identifiers are the same, and which are states.
    #[inline]
    fn shape_of(&self, instance: InstanceId, template: RuleId) -> u64 {
        let (mut hash, mut ids) = (stir(0, template.into()), SmallVec::<[Val; 32]>::new());
        for wme in self.matcher.elements(self.matcher.agenda.instances[instance].token) {
            let wme = &self.memory.wmes[wme];
            for symbol in [wme.attribute, wme.value] {
                let place = symbol.id().map(|_| {
                    ids.iter().position(|id| *id == symbol).unwrap_or_else(|| {
                        ids.push(symbol);
                        ids.len() - 1
                    })
                });
                hash = stir(hash, place.map_or(symbol.bits(), |place| place as u64));
            }
            hash = hash.wrapping_add(u64::from(wme.state_level != 0));
        }
        hash
    }

    #[cold]
    fn add_specialised(&mut self, instance: InstanceId, template: RuleId) {
        let mut production = self.specialise(instance, template);
        let has_number = matches!(lone_referent(&production), Some(Term::Constant(value)) if value.is_number());
        let Some(plan) = self.plan_rule(&mut production).ok().filter(|_| has_number) else { return };
        if self.reinforcement.templates.conditions.get(&plan.fingerprint()).unwrap_or(0) > 0 {
            return;
        }
        let stem = self.symbols.as_text(production.name).unwrap_or_default().to_owned();
        while self.rules.find(production.name).is_some() || production.name == self.rules[template].production.name {
            self.reinforcement.templates.serial += 1;
            production.name = self.symbols.text(&format!("rl*{stem}*{}", self.reinforcement.templates.serial));
        }
        if let (Ok(made), true) = (self.add_planned_rule(production, plan), self.shell.is_driven) {
            self.body.lineage.note_rule(made, &[template], false);
            if self.is_witnessed() {
                self.witness_learning(made, instance);
            }
        }
    }

    /// The template with this match's constants in place of its variables, and one variable for each identifier.
    fn specialise(&self, instance: InstanceId, template: RuleId) -> Production {
        let written = Production { written: None, ..Production::clone(&self.rules[template].production) };
        let mut production =
            Production { class: Class::User, documentation: None, persists: None, interrupts: false, ..written };
        let mut bindings = Bindings((0..production.variables.len() as Variable).map(Term::Variable).collect());
        let (mut names, mut states) = (Map::default(), Vec::new());
        let patterns = production.conditions.iter_mut().filter_map(|condition| match condition {
            Condition::Has(pattern) => Some(pattern),
            _ => None,
        });
        for (pattern, wme) in patterns.zip(self.matched_by(instance)) {
            let wme = &self.memory.wmes[wme];
            for (field, symbol) in pattern.fields.iter().zip(wme.triple()) {
                if let Term::Variable(variable) = field.term {
                    bindings.0[variable as usize] = match symbol.id() {
                        Some(id) => *names.entry(id).or_insert(field.term),
                        None => Term::Constant(symbol),
                    };
                }
            }
            pattern.is_state = wme.state_level != 0 && !states.contains(&wme.id);
            states.extend(pattern.is_state.then_some(wme.id));
        }
        for condition in &mut production.conditions {
            bindings.condition(condition);
            drop_constant_checks(condition);
        }
        for action in &mut production.actions {
            if let Action::Prefer { fields, referent, .. } = action {
                fields.iter_mut().chain(referent).for_each(|expression| bindings.expression(expression));
            }
        }
        production
    }

    /// Numbers the rules that templates make from 1 again.
    pub fn renumber_templates(&mut self) {
        self.reinforcement.templates.serial = 0;
    }
}
