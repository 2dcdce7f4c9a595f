//! Concepts as text: for people, and as a command that stores them again.

use super::store::{ConceptId, Fact, Term};
use crate::agent::Agent;
use crate::syntax::exact_float;
use mindwright_core::Map;
use mindwright_core::explain::{Inspection, Item};
use std::collections::BTreeMap;

/// Deeper levels are indented no further, so that a long chain does not take quadratic space.
const MOST_INDENTED: u64 = 200;

impl Agent {
    /// What `print @name` prints, where `name` is a number, an alias, or nothing for all concepts.
    pub fn memories_text(&self, name: &str, depth: u64) -> String {
        let concepts = match self.concept_named(name) {
            None if !name.is_empty() => return format!("LTI @{name} not found in semantic memory.\n"),
            root => self.concepts_under(root, depth),
        };
        let line = |(concept, depth): (ConceptId, u64)| {
            "  ".repeat(depth.min(MOST_INDENTED) as usize) + &self.concept_text(concept)
        };
        concepts.into_iter().map(line).collect()
    }

    pub fn inspect_concepts(&self, inspection: &mut Inspection<'_>) {
        let (semantic, store) = (&self.semantic, &self.semantic.store);
        let line = |fact: &Fact| {
            Item::new(format!("^{}", self.value_words(fact.attribute)), self.term_text(fact.value, exact_float))
        };
        if semantic.is_on || store.concept_count() > 0 {
            inspection.store("semantic memory", (0..store.concept_count()).rev(), |it| {
                let activation = semantic.activation_with_spread(it).unwrap_or_else(|| semantic.usage.activation(it));
                let children = store[it].facts.iter().take(Inspection::MOST_ITEMS).map(line).collect();
                Item { children, ..Item::new(format!("@{}", store[it].number), format!("activation {activation:.3}")) }
            });
        }
    }

    pub(super) fn concept_named(&self, name: &str) -> Option<ConceptId> {
        match name.parse() {
            Ok(number) => self.semantic.store.find(number),
            Err(_) => self.semantic.store.find_alias(self.symbols.find(name)?),
        }
    }

    /// The first `depth` levels from `root`, breadth first, each with its distance. With no root, all by their numbers.
    fn concepts_under(&self, root: Option<ConceptId>, depth: u64) -> Map<ConceptId, u64> {
        let store = &self.semantic.store;
        let by_number = |mut concepts: Vec<ConceptId>| {
            concepts.sort_by_key(|concept| store[*concept].number);
            concepts.into_iter()
        };
        let Some(root) = root else {
            return by_number((0..store.concept_count()).collect()).map(|it| (it, 0)).collect();
        };
        let (mut found, mut next) = (Map::from_iter([(root, 0)]), 0);
        while let Some((&concept, &distance)) = found.get_index(next).filter(|(_, distance)| *distance + 1 < depth) {
            for child in by_number(store[concept].links().map(|(child, _)| child).collect()) {
                found.entry(child).or_insert(distance + 1);
            }
            next += 1;
        }
        found
    }

    /// A concept's line, with its activation.
    pub(super) fn concept_text(&self, concept: ConceptId) -> String {
        let semantic = &self.semantic;
        let activation = semantic.activation_with_spread(concept).unwrap_or_else(|| semantic.usage.activation(concept));
        let facts = self.facts_text(concept, |x| format!("{x:.16}"), |_| String::new());
        format!("(@{}{facts} [{activation:+.3}])\n", semantic.store[concept].number)
    }

    /// A concept's attributes in alphabetical order, each with its values and what `after` says of them.
    fn facts_text(&self, concept: ConceptId, float: fn(f64) -> String, after: impl Fn(&Fact) -> String) -> String {
        let mut attributes = BTreeMap::<String, String>::new();
        for fact in &self.semantic.store[concept].facts {
            let [attribute, value] =
                [Term::Constant(fact.attribute), fact.value].map(|term| self.term_text(term, float));
            attributes.entry(attribute).or_default().extend([" ", &value, &after(fact)]);
        }
        attributes.into_iter().map(|(attribute, values)| format!(" ^{attribute}{values}")).collect()
    }

    /// Traces that a concept's facts have been replaced.
    #[cold]
    pub(super) fn trace_store(&mut self, concept: ConceptId) {
        let (number, facts) = (self.semantic.store[concept].number, self.semantic.store[concept].facts.clone());
        self.trace_line(&format!("<=SMEM: (@{number} ^* *)"));
        for fact in facts {
            let (attribute, value) =
                (self.show_rereadable(fact.attribute), self.term_text(fact.value, |x| format!("{x:.6}")));
            self.trace_line(&format!("=>SMEM: (@{number} ^{attribute} {value})"));
        }
    }

    fn term_text(&self, term: Term, float: fn(f64) -> String) -> String {
        match term {
            Term::Link(concept) => format!("@{}", self.semantic.store[concept].number),
            Term::Constant(value) => value.as_float().map_or_else(|| self.show_rereadable(value), float),
        }
    }

    /// An `smem --add` command for all that `root` leads to, or for every concept. It keeps uneven weights.
    pub fn export_text(&self, root: Option<ConceptId>) -> String {
        let (store, mut clauses) = (&self.semantic.store, String::new());
        for concept in self.concepts_under(root, u64::MAX).into_keys().filter(|it| !store[*it].facts.is_empty()) {
            let even = 1.0 / store[concept].links().count() as f64;
            let is_even = store[concept].links().all(|(_, weight)| weight == even);
            let weight = |fact: &Fact| match fact.value {
                Term::Link(_) if !is_even => format!(" ({})", fact.weight),
                _ => String::new(),
            };
            clauses += &format!("(@{}{})\n", store[concept].number, self.facts_text(concept, exact_float, weight));
        }
        if clauses.is_empty() { clauses } else { format!("smem --add {{\n{clauses}}}\n") }
    }
}
