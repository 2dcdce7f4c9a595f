//! The relations that conditions test.

use crate::memory::Memory;
use crate::production::Relation;
use crate::value::{Atom, Symbols, Val};
use std::cmp::Ordering;

#[inline(always)]
pub(crate) fn holds(memory: &Memory, symbols: &Symbols, left: Val, relation: Relation, right: Val) -> bool {
    let order = || match (left.small_int(), right.small_int()) {
        (Some(left), Some(right)) => left.cmp(&right),
        _ => compare(memory, symbols, left, right),
    };
    match relation {
        Relation::Equal => left == right,
        Relation::NotEqual => left != right,
        Relation::Less => order().is_lt(),
        Relation::Greater => order().is_gt(),
        Relation::AtMost => order().is_le(),
        Relation::AtLeast => order().is_ge(),
        Relation::Literal => left == right && left.id().is_none(),
        Relation::SameType => is_same_type(symbols, left, right),
        Relation::SameMemory => is_same_memory(memory, left, right),
        Relation::NotSameMemory => !is_same_memory(memory, left, right),
    }
}

/// Numbers go by size, and texts and identifiers by name. Of two that cannot be compared, the left is less.
#[inline(never)]
fn compare(memory: &Memory, symbols: &Symbols, left: Val, right: Val) -> Ordering {
    match (symbols.atom(left), symbols.atom(right)) {
        (Atom::Int(left), Atom::Int(right)) => left.cmp(&right),
        (Atom::Text(left), Atom::Text(right)) => left.cmp(right),
        (Atom::Id(left), Atom::Id(right)) => {
            let [left, right] = [left, right].map(|id| (memory.objects[id].letter, memory.objects[id].number));
            left.cmp(&right)
        }
        _ => match symbols.as_number(left).zip(symbols.as_number(right)) {
            Some((left, right)) => left.partial_cmp(&right).unwrap_or(Ordering::Equal),
            None => Ordering::Less,
        },
    }
}

#[inline(never)]
fn is_same_type(symbols: &Symbols, left: Val, right: Val) -> bool {
    std::mem::discriminant(&symbols.atom(left)) == std::mem::discriminant(&symbols.atom(right))
}

fn long_term(value: Val, memory: &Memory) -> u64 {
    value.id().map_or(0, |id| memory.objects[id].memory)
}

pub(crate) fn is_memory(value: Val, memory: &Memory) -> bool {
    long_term(value, memory) != 0
}

#[inline(never)]
fn is_same_memory(memory: &Memory, left: Val, right: Val) -> bool {
    is_memory(left, memory) && long_term(left, memory) == long_term(right, memory)
}
