//! The concepts, their facts, and the index from a feature to the concepts that have it.
//!
//! Never here: activation, or working memory.

use crate::value::Val;
use mindwright_core::{Layered, LayeredMap, share};
use serde::{Deserialize, Serialize};

/// A concept's place in the store. Users know it by its number, as in `@12`.
pub(super) type ConceptId = u32;

/// Counts the facts that have been stored, from 1. Of two equally active concepts, the later fact decides.
pub(super) type Stamp = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Term {
    Link(ConceptId),
    Constant(Val),
}

impl Term {
    pub fn link(self) -> Option<ConceptId> {
        if let Term::Link(concept) = self { Some(concept) } else { None }
    }
}

/// An attribute with one value, or with any.
pub(super) type Feature = (Val, Option<Term>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Fact {
    pub attribute: Val,
    pub value: Term,
    /// The share of spreading activation that a link carries. In a fact that is yet to be stored, 0 asks for an even one.
    pub weight: f64,
    pub stamp: Stamp,
}

impl Fact {
    pub fn new(attribute: Val, value: Term) -> Fact {
        Fact { attribute, value, weight: 0.0, stamp: 0 }
    }

    fn key(&self) -> (Val, Term) {
        (self.attribute, self.value)
    }

    fn features(&self) -> [Feature; 2] {
        [(self.attribute, None), (self.attribute, Some(self.value))]
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Concept {
    pub number: u64,
    /// In the order of attribute and value.
    pub facts: Vec<Fact>,
    /// The stamp of its latest fact.
    pub newest: Stamp,
    /// Its facts up to this stamp have been removed.
    erased: Stamp,
    /// Whether it has been stored itself, and is not only linked to.
    pub is_described: bool,
}

impl Concept {
    pub fn facts_with(&self, (attribute, value): Feature) -> &[Fact] {
        let order = |fact: &Fact| (fact.attribute, value.and(Some(fact.value))).cmp(&(attribute, value));
        let rest = &self.facts[self.facts.partition_point(|fact| order(fact).is_lt())..];
        &rest[..rest.partition_point(|fact| order(fact).is_eq())]
    }

    /// The concepts that it links to, with the weight of each link.
    pub fn links(&self) -> impl Iterator<Item = (ConceptId, f64)> {
        self.facts.iter().filter_map(|fact| Some((fact.value.link()?, fact.weight)))
    }
}

/// The facts that have a feature, oldest first. Removed ones stay until they are the greater part.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Listing {
    facts: Vec<(Stamp, ConceptId)>,
    removed: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Store {
    concepts: Layered<Concept>,
    numbers: LayeredMap<u64, ConceptId>,
    aliases: LayeredMap<Val, ConceptId>,
    listings: Layered<Listing>,
    features: LayeredMap<Feature, u32>,
    /// A new concept gets the first free number after this.
    last_number: u64,
    highest_number: u64,
    stamp: Stamp,
    pub fact_count: u64,
}

share!(Store {
    shared: [concepts, numbers, aliases, listings, features],
    own: [last_number, highest_number, stamp, fact_count]
});

impl std::ops::Index<ConceptId> for Store {
    type Output = Concept;

    fn index(&self, concept: ConceptId) -> &Concept {
        &self.concepts[concept]
    }
}

impl Store {
    pub fn concept_count(&self) -> u32 {
        self.concepts.len()
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.concepts.len()) * 96 + u64::from(self.listings.len()) * 96 + self.fact_count * 96
    }

    pub fn find(&self, number: u64) -> Option<ConceptId> {
        self.numbers.get(&number)
    }

    pub fn find_alias(&self, alias: Val) -> Option<ConceptId> {
        self.aliases.get(&alias)
    }

    /// The concept `@number`, which is made if it is new.
    pub fn numbered(&mut self, number: u64) -> ConceptId {
        self.find(number).unwrap_or_else(|| {
            let concept = self.concepts.push(Concept { number, ..Concept::default() });
            (*self.numbers.entry(number), self.highest_number) = (concept, self.highest_number.max(number));
            concept
        })
    }

    /// The concept `@alias`, which is made if it is new.
    pub fn aliased(&mut self, alias: Val) -> ConceptId {
        self.find_alias(alias).unwrap_or_else(|| {
            let concept = self.create();
            *self.aliases.entry(alias) = concept;
            concept
        })
    }

    pub fn create(&mut self) -> ConceptId {
        self.last_number += 1;
        while self.find(self.last_number).is_some() {
            self.last_number += 1;
        }
        self.numbered(self.last_number)
    }

    /// Numbers new concepts from `first`, which is at least 1.
    pub fn number_from(&mut self, first: u64) {
        self.last_number = first - 1;
    }

    pub fn number_after_highest(&mut self, first: u64) {
        self.number_from(first.max(self.highest_number));
    }

    /// Gives a concept those of `facts` that it lacks.
    pub fn extend(&mut self, id: ConceptId, mut facts: Vec<Fact>) {
        let links = || facts.iter().filter(|fact| fact.value.link().is_some());
        let evens_out = links().next().is_some() && links().all(|fact| fact.weight == 0.0);
        facts.sort_by_key(Fact::key);
        facts.dedup_by_key(|fact| fact.key());
        facts.retain(|fact| self[id].facts_with((fact.attribute, Some(fact.value))).is_empty());
        for fact in &mut facts {
            self.stamp += 1;
            fact.stamp = self.stamp;
            for feature in fact.features() {
                let listing = self.listing(feature);
                self.listings[listing].facts.push((fact.stamp, id));
            }
        }
        self.fact_count += facts.len() as u64;
        let concept = &mut self.concepts[id];
        (concept.newest, concept.is_described) = (facts.last().map_or(concept.newest, |fact| fact.stamp), true);
        concept.facts.reserve_exact(facts.len());
        concept.facts.append(&mut facts);
        concept.facts.sort_by_key(Fact::key);
        let even = 1.0 / concept.links().count().max(1) as f64;
        concept.facts.iter_mut().filter(|fact| evens_out || fact.weight == 0.0).for_each(|fact| fact.weight = even);
    }

    fn listing(&mut self, feature: Feature) -> u32 {
        self.features.get(&feature).unwrap_or_else(|| {
            let listing = self.listings.push(Listing::default());
            *self.features.entry(feature) = listing;
            listing
        })
    }

    /// Makes `facts` all that a concept has.
    pub fn replace(&mut self, id: ConceptId, facts: Vec<Fact>) {
        let concept = &mut self.concepts[id];
        concept.erased = concept.newest;
        let old = std::mem::take(&mut concept.facts);
        let lists: Vec<u32> = old.iter().flat_map(Fact::features).filter_map(|it| self.features.get(&it)).collect();
        lists.iter().for_each(|listing| self.listings[*listing].removed += 1);
        for listing in lists {
            let listing = &mut self.listings[listing];
            if listing.removed as usize * 2 > listing.facts.len() {
                listing.facts.retain(|(stamp, concept)| *stamp > self.concepts[*concept].erased);
                listing.removed = 0;
            }
        }
        self.fact_count -= old.len() as u64;
        self.extend(id, facts);
    }

    /// Sets the weight of each link of a concept from where it leads.
    pub fn reweigh(&mut self, id: ConceptId, weight: impl Fn(ConceptId) -> f64) {
        for fact in &mut self.concepts[id].facts {
            fact.weight = fact.value.link().map_or(fact.weight, &weight);
        }
    }

    /// How many facts have a feature; nothing if none ever had.
    pub fn frequency(&self, feature: Feature) -> Option<usize> {
        let listing = &self.listings[self.features.get(&feature)?];
        Some(listing.facts.len() - listing.removed as usize)
    }

    /// The stamp and the concept of each fact that has a feature, newest first.
    pub fn holders(&self, feature: Feature) -> impl Iterator<Item = (Stamp, ConceptId)> {
        let facts = self.features.get(&feature).map_or(&[][..], |listing| &self.listings[listing].facts);
        facts.iter().rev().copied().filter(|(stamp, concept)| *stamp > self[*concept].erased)
    }
}
