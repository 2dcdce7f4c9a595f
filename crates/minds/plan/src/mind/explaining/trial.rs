//! Tries a precondition in the order that it was written, to find how far it gets. The search has an order of its own.

use crate::logic::{Fuel, Situation, Truth, Wording};
use crate::model::{Form, Formula, Scope, Test};
use mindwright_core::explain::Condition;

const EFFORT: u64 = 1_000_000;
const MOST_FACTS: usize = 8;

pub struct Trial<'a> {
    scope: &'a Scope,
    situation: &'a Situation,
    fuel: Fuel,
    /// How many conditions have held at most, and the values of the parameters then.
    furthest: (usize, Vec<Option<u32>>),
}

impl<'a> Trial<'a> {
    /// The conditions as far as the first that fails, for the parameters that have `values` and the best choice of the
    /// others. Nothing if that is too much work.
    pub fn run(
        scope: &'a Scope,
        values: Vec<Option<u32>>,
        situation: &'a Situation,
        words: &Wording,
    ) -> Option<Vec<Condition>> {
        let mut trial = Trial { scope, situation, fuel: Fuel(EFFORT), furthest: (0, values.clone()) };
        trial.extend(0, values);
        let conditions = scope.conditions.iter().enumerate().take(trial.furthest.0 + 1);
        (!trial.fuel.is_dry())
            .then(|| conditions.map(|(at, it)| trial.told(it, at < trial.furthest.0, words)).collect())
    }

    /// Whether the conditions from `at` on can be met.
    fn extend(&mut self, mut at: usize, values: Vec<Option<u32>>) -> bool {
        let (scope, situation) = (self.scope, self.situation);
        let (condition, free) = loop {
            if at > self.furthest.0 {
                self.furthest = (at, values.clone());
            }
            let (Some(condition), mut free) = (scope.conditions.get(at), None) else { return true };
            condition.each_test(&mut |_, terms| {
                let mut variables = terms.iter().filter_map(|term| term.variable());
                free = free.or(variables.find(|variable| values.get(*variable) == Some(&None)));
            });
            let all = || scope.values(&Vec::from_iter(values.iter().map(|value| value.unwrap_or(0))));
            match free {
                Some(free) => break (condition, free),
                None if situation.holds(condition, scope, &mut all(), &mut self.fuel) => at += 1,
                None => return false,
            }
        };
        let mut objects = situation.members(scope.variables[free].kind).to_vec();
        if let Form::Test(Test::Fact(predicate), terms) = &condition.form
            && let Some(place) = terms.iter().position(|term| term.variable() == Some(free))
        {
            let facts = situation.facts.iter().filter(|fact| fact[0] == *predicate);
            let offered = mindwright_core::Set::from_iter(facts.map(|fact| fact[1 + place]));
            self.fuel.spend(situation.facts.len() / 8);
            objects.retain(|object| offered.contains(object));
        }
        objects.into_iter().any(|object| {
            let mut values = values.clone();
            values[free] = Some(object);
            !self.fuel.spend(1) || self.extend(at, values)
        })
    }

    fn told(&self, condition: &Formula, holds: bool, words: &Wording) -> Condition {
        let filled = |formula: &Formula| words.formula(formula, self.scope, &self.furthest.1);
        let actual = match &condition.form {
            Form::Not(inner) => format!("{} is {}", filled(inner), !holds),
            Form::Test(Test::Fact(predicate), terms) if !holds && !terms.is_empty() => {
                let mut facts = self.situation.facts.iter().filter(|fact| fact[0] == *predicate);
                let shown = Vec::from_iter(facts.by_ref().take(MOST_FACTS).map(|fact| words.fact(fact))).join(" ");
                match facts.count() {
                    _ if shown.is_empty() => format!("{} is true of nothing", words.model.predicates.name(*predicate)),
                    0 => format!("{} is false; what is true is {shown}", filled(condition)),
                    more => format!("{} is false; what is true is {shown} and {more} more", filled(condition)),
                }
            }
            _ => format!("{} is {holds}", filled(condition)),
        };
        let at = Some(words.model.locate(condition.at));
        Condition { text: words.formula(condition, self.scope, &[]), holds, actual, at }
    }
}
