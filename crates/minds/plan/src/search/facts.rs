//! The facts that a search has met, with their indexes, and its states as sets of bits.
//!
//! Everything here only grows, so a position in a list stays good while a query is paused.

use crate::compile::Program;
use crate::logic::{Changes, Situation, Truth};
use crate::model::Tuple;
use mindwright_core::{Map, Set};
use serde::{Deserialize, Serialize};

/// In place of a bit, for a fact that no action changes.
const ALWAYS: u32 = u32::MAX;

#[derive(Clone, Serialize, Deserialize)]
pub struct Facts {
    /// Each fact with its bit.
    all: Map<Tuple, u32>,
    bits: u32,
    /// From an index and its key to the facts that have that key.
    lists: Map<Tuple, Tuple>,
    members: Vec<Vec<u32>>,
    /// With no zero word at the end. The first is the start.
    states: Set<Box<[u64]>>,
    pub bytes: u64,
}

impl Facts {
    pub fn new(program: &Program, start: &Situation) -> Facts {
        let (all, lists, states) = Default::default();
        let mut facts = Facts { all, bits: 0, lists, members: start.members.clone(), states, bytes: 0 };
        let mut words = Vec::new();
        for fact in &start.facts {
            let bit = facts.bit(program, fact);
            if bit != ALWAYS {
                set(&mut words, bit);
            }
        }
        facts.states.insert(words.into());
        facts
    }

    fn bit(&mut self, program: &Program, fact: &Tuple) -> u32 {
        if let Some(bit) = self.all.get(fact) {
            return *bit;
        }
        let (number, is_fluent) = (self.all.len() as u32, program.is_fluent[fact[0] as usize]);
        let bit = if is_fluent { self.bits } else { ALWAYS };
        self.bits += u32::from(is_fluent);
        self.all.insert(fact.clone(), bit);
        self.bytes += 64 + 4 * fact.len() as u64;
        for &index in &program.indexes_of[fact[0] as usize] {
            let key = program.indexes[index as usize].1.iter().map(|position| fact[*position as usize]);
            self.lists.entry([index].into_iter().chain(key).collect()).or_default().push(number);
            self.bytes += 32;
        }
        bit
    }

    /// The state after `changes`. `words` is scratch space, and is left holding that state.
    pub fn after(&mut self, program: &Program, state: u32, changes: &Changes, words: &mut Vec<u64>) -> u32 {
        words.clear();
        if changes.is_empty() {
            return state;
        }
        words.extend_from_slice(&self.states[state as usize]);
        for (fact, is_true) in changes {
            if *is_true {
                set(words, self.bit(program, fact));
            } else if let Some((bit, word)) =
                self.all.get(fact).and_then(|it| Some((it, words.get_mut(*it as usize / 64)?)))
            {
                *word &= !(1 << (bit % 64));
            }
        }
        while words.pop_if(|word| *word == 0).is_some() {}
        self.states.get_index_of(&words[..]).unwrap_or_else(|| {
            self.bytes += 56 + 8 * words.len() as u64;
            self.states.insert_full(words[..].into()).0
        }) as u32
    }

    pub fn find_list(&self, key: &[u32]) -> Option<u32> {
        self.lists.get_index_of(key).map(|list| list as u32)
    }

    pub fn list(&self, list: u32) -> &[u32] {
        &self.lists[list as usize]
    }

    pub fn view(&self, state: u32) -> View<'_> {
        View { facts: self, words: &self.states[state as usize] }
    }
}

fn set(words: &mut Vec<u64>, bit: u32) {
    let word = bit as usize / 64;
    words.resize(words.len().max(word + 1), 0);
    words[word] |= 1 << (bit % 64);
}

/// One state.
pub struct View<'a> {
    pub facts: &'a Facts,
    pub words: &'a [u64],
}

impl View<'_> {
    fn has(&self, bit: u32) -> bool {
        bit == ALWAYS || self.words.get(bit as usize / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    pub fn situation(&self) -> Situation {
        let facts = self.facts.all.iter().filter(|(_, bit)| self.has(**bit)).map(|(fact, _)| fact.clone()).collect();
        Situation { facts, members: self.facts.members.clone() }
    }

    /// The fact of this number, if it is true.
    pub fn fact(&self, number: u32) -> Option<&[u32]> {
        self.facts.all.get_index(number as usize).filter(|(_, bit)| self.has(**bit)).map(|(fact, _)| &fact[..])
    }
}

impl Truth for View<'_> {
    fn is_true(&self, fact: &[u32]) -> bool {
        self.facts.all.get(fact).is_some_and(|bit| self.has(*bit))
    }

    fn members(&self, kind: u32) -> &[u32] {
        &self.facts.members[kind as usize]
    }
}
