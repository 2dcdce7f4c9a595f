//! What of semantic memory outlasts a patch: the concepts that an agent has stored, and its use of any.
//!
//! A loaded concept is known again by its facts, or failing that by its number. Where the patch has changed one that the
//! agent has stored over, the patch wins.

use super::store::{ConceptId, Fact, Store, Term};
use super::usage::Record;
use crate::agent::Agent;
use crate::body::count;
use crate::fingerprint::Fingerprint;
use crate::value::{Symbols, Val};
use mindwright_core::{Map, Set};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Knowledge {
    /// The links of their facts are places in this list.
    concepts: Vec<Known>,
    accesses: u64,
}

#[derive(Serialize, Deserialize)]
struct Known {
    number: u64,
    /// A fingerprint of what it was loaded with, if it was loaded.
    loaded: Option<u64>,
    /// Its facts, if the agent has stored it.
    stored: Option<Vec<Fact>>,
    record: Option<Record>,
}

impl Knowledge {
    pub fn map_values(&mut self, map: &mut impl FnMut(Val) -> Val) {
        for fact in self.concepts.iter_mut().filter_map(|known| known.stored.as_mut()).flatten() {
            fact.attribute = map(fact.attribute);
            if let Term::Constant(value) = &mut fact.value {
                *value = map(*value);
            }
        }
    }
}

/// Of a concept's attributes and constants, in any agent.
fn print(store: &Store, concept: ConceptId, symbols: &Symbols) -> u64 {
    let sign = |fact: &Fact| {
        let constant = if let Term::Constant(value) = fact.value { symbols.signature(value) } else { 0 };
        Fingerprint::of((symbols.signature(fact.attribute), constant))
    };
    store[concept].facts.iter().map(sign).fold(0, u64::wrapping_add)
}

impl Agent {
    /// What it has stored and used since it started as `image`, and the concepts with the `mentioned` numbers.
    pub fn knowledge(&self, image: &Agent, mentioned: impl Iterator<Item = u64>) -> Knowledge {
        let (store, usage, loaded) = (&self.semantic.store, &self.semantic.usage, &image.semantic.store);
        let was_loaded = |id: ConceptId| id < loaded.concept_count() && loaded[id].number == store[id].number;
        let is_stored = |id| if was_loaded(id) { store[id].facts != loaded[id].facts } else { store[id].is_described };
        let record = |id| usage.record(id).filter(|record| Some(*record) != image.semantic.usage.record(id));
        let touched = (0..store.concept_count()).filter(|id| is_stored(*id) || record(*id).is_some());
        let mut ids: Set<ConceptId> = touched.chain(mentioned.filter_map(|number| store.find(number))).collect();
        let mut concepts = Vec::new();
        while let Some(&id) = ids.get_index(concepts.len()) {
            let mut stored = is_stored(id).then(|| store[id].facts.clone());
            for fact in stored.iter_mut().flatten() {
                if let Term::Link(to) = &mut fact.value {
                    *to = ids.insert_full(*to).0 as ConceptId;
                }
            }
            let loaded = was_loaded(id).then(|| print(loaded, id, &self.symbols));
            concepts.push(Known { number: store[id].number, loaded, stored, record: record(id).cloned() });
        }
        Knowledge { concepts, accesses: usage.now() - 1 }
    }

    /// Gives the number that each of its concepts has now, if it is still there.
    pub fn take_knowledge(&mut self, knowledge: Knowledge, dropped: &mut Vec<String>) -> Map<u64, u64> {
        let Knowledge { concepts, accesses } = knowledge;
        let places = self.place_concepts(&concepts);
        let (mut stores, mut overruled, mut loose) = (Vec::new(), 0, 0);
        for (known, place) in concepts.iter().zip(&places) {
            match (&known.stored, place) {
                (Some(facts), Some((id, true))) => stores.push((*id, facts)),
                (Some(_), _) => overruled += 1,
                (None, _) => {}
            }
        }
        stores.sort_by_key(|(_, facts)| facts.iter().map(|fact| fact.stamp).max());
        let semantic = &mut self.semantic;
        for (id, facts) in stores {
            let follow = |fact: &Fact| match fact.value {
                Term::Link(to) => Some(Fact { value: Term::Link(places[to as usize]?.0), ..*fact }),
                Term::Constant(_) => Some(*fact),
            };
            let followed: Vec<Fact> = facts.iter().filter_map(follow).collect();
            loose += facts.len() - followed.len();
            semantic.store.replace(id, followed);
        }
        let placed = || concepts.iter().zip(&places).filter_map(|(known, place)| Some((known, (*place)?.0)));
        semantic.restore_usage(accesses, placed().filter_map(|(known, id)| Some((id, known.record.clone()?))));
        if overruled > 0 {
            dropped.push(format!("what was stored over {} that the patch changes", count(overruled, "loaded concept")));
        }
        if loose > 0 {
            dropped.push(format!("{} to concepts that are no longer loaded", count(loose, "stored link")));
        }
        placed().map(|(known, id)| (known.number, semantic.store[id].number)).collect()
    }

    /// The concept that each is now, and whether the patch has left that as it was. Those that were not loaded are made.
    fn place_concepts(&mut self, concepts: &[Known]) -> Vec<Option<(ConceptId, bool)>> {
        let (store, symbols) = (&mut self.semantic.store, &self.symbols);
        let unmoved = |it: &Known| store.find(it.number).filter(|id| it.loaded == Some(print(store, *id, symbols)));
        let mut places: Vec<_> = concepts.iter().map(|known| Some((unmoved(known)?, true))).collect();
        let mut taken: Set<ConceptId> = places.iter().flatten().map(|(id, _)| *id).collect();
        let mut by_print = Map::<u64, Vec<ConceptId>>::default();
        if concepts.iter().zip(&places).any(|(known, place)| known.loaded.is_some() && place.is_none()) {
            let free = (0..store.concept_count()).rev().filter(|id| !taken.contains(id));
            free.for_each(|id| by_print.entry(print(store, id, symbols)).or_default().push(id));
        }
        for (known, place) in concepts.iter().zip(&mut places).filter(|(_, place)| place.is_none()) {
            *place = match known.loaded {
                Some(print) => by_print.get_mut(&print).and_then(Vec::pop),
                None => store.find(known.number).is_none().then(|| store.numbered(known.number)),
            }
            .map(|id| (id, true));
            taken.extend(place.map(|(id, _)| id));
        }
        for (known, place) in concepts.iter().zip(&mut places).filter(|(_, place)| place.is_none()) {
            *place = match known.loaded {
                Some(_) => store.find(known.number).filter(|id| taken.insert(*id)).map(|id| (id, false)),
                None => Some((store.create(), true)).inspect(|(id, _)| _ = taken.insert(*id)),
            };
        }
        places
    }
}
