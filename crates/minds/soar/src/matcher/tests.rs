//! Random rules and changes, checked against a matcher that tries every element for every condition,
//! and against levels that are found by walking down from the states.

use super::relations::holds;
use crate::agent::Agent;
use crate::memory::{Level, Role, Source, TOP, WmeId};
use crate::production::{Check, Condition, Field, Pattern, Production, Relation, Term};
use crate::rules::RuleId;
use crate::states::Impasse;
use crate::value::{Id, Val, word};
use mindwright_core::{Limits, Map, Random, Share};

const VARIABLES: u32 = 64;
const ATTRIBUTES: [Val; 3] = [word::NAME, word::ITEM, word::TIE];

struct Trial {
    agent: Agent,
    random: Random,
    numbers: [Val; 3],
}

impl Trial {
    fn new(seed: u64) -> Trial {
        let mut agent = Agent::new(Limits::default());
        let numbers = [0, 1, 2].map(|n| agent.symbols.int(n));
        Trial { agent, random: Random::new(seed), numbers }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len() as u64) as usize]
    }

    fn new_variable(&self, bound: &mut Vec<u32>, fresh: &mut u32) -> u32 {
        *fresh += 1;
        bound.push(*fresh);
        *fresh
    }

    fn field(&mut self, constants: [Val; 3], bound: &mut Vec<u32>, fresh: &mut u32) -> Field {
        let term = match self.random.below(6) {
            0 | 1 => Term::Constant(self.pick(&constants)),
            2 => Term::Variable(self.pick(bound)),
            _ => Term::Variable(self.new_variable(bound, fresh)),
        };
        let relation = self.pick(&[Relation::NotEqual, Relation::Less, Relation::AtLeast, Relation::SameType]);
        let check = match self.random.below(12) {
            0 => Some(Check::Compare(relation, Term::Variable(self.pick(bound)))),
            1 => Some(Check::Compare(relation, Term::Constant(self.pick(&constants)))),
            2 => Some(Check::OneOf(vec![self.pick(&constants), self.pick(&constants)])),
            _ => None,
        };
        Field { term, checks: check.into_iter().collect() }
    }

    fn pattern(&mut self, id: u32, bound: &mut Vec<u32>, fresh: &mut u32) -> Pattern {
        let attribute = match self.random.below(4) {
            0 => self.field(ATTRIBUTES, bound, fresh),
            _ => Term::Constant(self.pick(&ATTRIBUTES)).into(),
        };
        let fields = [Term::Variable(id).into(), attribute, self.field(self.numbers, bound, fresh)];
        Pattern { fields, is_state: id == 0, acceptable: false }
    }

    /// Each condition uses only variables that those before it bind.
    fn conditions(&mut self, bound: &mut Vec<u32>, fresh: &mut u32, nesting: u32) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for index in 0..=self.random.below(3) {
            let id = if (nesting > 0 || index > 0) && self.random.below(10) == 0 {
                self.new_variable(bound, fresh)
            } else {
                self.pick(bound)
            };
            conditions.push(match self.random.below(if index == 0 { 1 } else { 4 }) {
                2 => Condition::Lacks(self.pattern(id, &mut bound.clone(), fresh)),
                3 if nesting < 2 => Condition::LacksAll(self.conditions(&mut bound.clone(), fresh, nesting + 1)),
                _ => Condition::Has(self.pattern(id, bound, fresh)),
            });
        }
        conditions
    }

    fn add_rule(&mut self) {
        let (conditions, name) = (self.conditions(&mut vec![0], &mut 0, 0), format!("rule{}", self.random.below(12)));
        let (name, variables) = (self.agent.symbols.text(&name), vec![word::NAME; VARIABLES as usize]);
        _ = self.agent.add_rule(Production { name, conditions, variables, ..Production::default() });
    }

    /// The level of each identifier that a state reaches.
    fn levels(&self) -> Map<Id, Level> {
        let (memory, mut levels) = (&self.agent.memory, Map::default());
        for (state, level) in self.agent.states.iter().zip(TOP..) {
            let mut left = vec![state.id];
            while let Some(id) = left.pop() {
                if !levels.contains_key(&id) {
                    levels.insert(id, level);
                    let children = memory.elements(id).filter_map(|wme| memory.wmes[wme].value.id());
                    left.extend(children.filter(|child| memory.objects[*child].role == Role::Plain));
                }
            }
        }
        levels
    }

    fn change_memory(&mut self, ids: &[Id]) {
        let memory = &self.agent.memory;
        let own: Vec<WmeId> = memory.all().filter(|wme| ATTRIBUTES.contains(&memory.wmes[*wme].attribute)).collect();
        if self.random.below(40) < own.len() as u64 {
            let wme = self.pick(&own);
            return self.agent.memory.remove(wme);
        }
        let (id, attribute) = (self.pick(ids), self.pick(&ATTRIBUTES));
        let value = match self.random.below(4) {
            0 => self.agent.memory.new_id(b'N', self.agent.memory.objects[id].level).into(),
            1 => self.pick(ids).into(),
            _ => self.pick(&self.numbers.clone()),
        };
        self.agent.memory.add(id, attribute, value, Source::Input);
    }

    fn step(&mut self) {
        let live: Vec<RuleId> = self.agent.rules.live().collect();
        match self.random.below(24) {
            0..4 => self.add_rule(),
            4 if !live.is_empty() => {
                let rule = self.pick(&live);
                self.agent.excise(rule);
            }
            5 if self.agent.depth() < 3 => self.agent.make_substate(Impasse::Tie),
            6 => self.agent.end_states_below((self.agent.depth() - 1).max(TOP)),
            7 => self.agent.collect(),
            8 => self.agent.freeze(),
            9 => self.agent.run_phase(true),
            _ => {
                let objects = &self.agent.memory.objects;
                let ids: Vec<Id> =
                    self.levels().into_keys().filter(|id| b"SN".contains(&objects[*id].letter)).collect();
                (0..=self.random.below(4)).for_each(|_| self.change_memory(&ids));
            }
        }
        self.agent.settle();
    }

    /// Every way to match `conditions`, as the elements of those that are not negated.
    fn search(&self, conditions: &[Condition], bindings: &[Option<Val>]) -> Vec<Vec<WmeId>> {
        let Some((first, rest)) = conditions.split_first() else { return vec![Vec::new()] };
        let absent = match first {
            Condition::Has(pattern) => {
                let fits = self.agent.memory.all().filter_map(|wme| Some((wme, self.fit(pattern, wme, bindings)?)));
                let extend = |(wme, bindings): (WmeId, Vec<_>)| {
                    self.search(rest, &bindings).into_iter().map(move |others| [vec![wme], others].concat())
                };
                return fits.flat_map(extend).collect();
            }
            Condition::Lacks(pattern) => vec![Condition::Has(pattern.clone())],
            Condition::LacksAll(inner) => inner.clone(),
        };
        if self.search(&absent, bindings).is_empty() { self.search(rest, bindings) } else { Vec::new() }
    }

    fn fit(&self, pattern: &Pattern, wme: WmeId, bindings: &[Option<Val>]) -> Option<Vec<Option<Val>>> {
        let (Agent { memory, symbols, .. }, mut bindings) = (&self.agent, bindings.to_vec());
        let element = &memory.wmes[wme];
        let mut fits = !pattern.is_state || memory.objects[element.id].role == Role::State;
        for (field, value) in pattern.fields.iter().zip(element.triple()) {
            let mut value_of = |term| match term {
                Term::Constant(constant) => constant,
                Term::Variable(variable) => *bindings[variable as usize].get_or_insert(value),
            };
            fits &= value_of(field.term) == value;
            fits &= field.checks.iter().all(|check| match check {
                Check::Compare(relation, term) => holds(memory, symbols, value, *relation, value_of(*term)),
                Check::OneOf(values) => values.contains(&value),
                Check::IsMemory(_) => false,
            });
        }
        fits.then_some(bindings)
    }
}

#[test]
fn matches_are_those_that_trying_everything_finds() {
    let mut compared = 0;
    for seed in 0..40 {
        let mut trial = Trial::new(seed);
        for step in 0..100 {
            trial.step();
            let agent = &trial.agent;
            for rule in agent.rules.live() {
                let conditions = &agent.rules[rule].production.conditions;
                let mut expected = trial.search(conditions, &[None; VARIABLES as usize]);
                let mut found: Vec<_> =
                    agent.matches_of(rule).iter().map(|it| agent.matched_by(*it).to_vec()).collect();
                expected.sort();
                found.sort();
                assert_eq!(found, expected, "seed {seed}, step {step}: {conditions:?}");
                let is_found = agent.matches_on_trial(&agent.rules[rule].production);
                assert_eq!(is_found, !expected.is_empty(), "\"why not\", seed {seed}, step {step}: {conditions:?}");
                compared += found.len();
            }
        }
    }
    assert!(compared > 10_000, "the rules should match often, but did {compared} times");
}

#[test]
fn levels_are_those_that_walking_down_from_the_states_finds() {
    for seed in 0..60 {
        let mut trial = Trial::new(seed);
        for step in 0..200 {
            trial.step();
            let (levels, memory) = (trial.levels(), &trial.agent.memory);
            for id in memory.all().map(|wme| memory.wmes[wme].id).chain(levels.keys().copied()) {
                assert_eq!(
                    Some(&memory.objects[id].level),
                    levels.get(&id),
                    "seed {seed}, step {step}: {}",
                    memory.name(id)
                );
            }
        }
    }
}
