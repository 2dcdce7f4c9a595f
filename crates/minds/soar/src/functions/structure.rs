//! Functions that read or copy what hangs from an identifier.

use super::{Mistake, Outcome, first, take_id};
use crate::agent::Agent;
use crate::memory::{Source, Wme};
use crate::value::{Id, Val, word};
use mindwright_core::Map;

/// Whether it is a proposal, or part of what the architecture says about a state, such as its `^superstate`.
fn describes_state(wme: &Wme) -> bool {
    let is_link = matches!(wme.attribute, word::OPERATOR | word::IO | word::SMEM | word::EPMEM | word::REWARD_LINK);
    wme.acceptable || wme.source == Source::Architecture && wme.state_level > 0 && !is_link
}

/// The functions on sets pass over input, as Soar's do.
fn is_own(wme: &&Wme) -> bool {
    wme.source != Source::Input && !describes_state(wme)
}

pub(super) fn own_elements(agent: &Agent, id: Id) -> impl Iterator<Item = &Wme> {
    agent.memory.elements(id).map(|wme| &agent.memory.wmes[wme]).filter(is_own)
}

/// A constant has none.
pub(super) fn own_values(agent: &Agent, owner: Val, attribute: Val) -> impl Iterator<Item = Val> {
    let elements = owner.id().into_iter().flat_map(move |id| agent.memory.elements_under(id, attribute));
    elements.map(|wme| &agent.memory.wmes[wme]).filter(is_own).map(|wme| wme.value)
}

pub(super) fn size(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let count = own_elements(agent, take_id(first::<1>(arguments)?[0])?).count();
    agent.give_int(count as i64)
}

/// Combines all the values of an identifier, which must be integers.
pub(super) fn combine(agent: &mut Agent, arguments: &[Val], start: i64, join: fn(i64, i64) -> i64) -> Outcome {
    let id = take_id(first::<1>(arguments)?[0])?;
    let total = own_elements(agent, id).try_fold(start, |total, wme| Ok(join(total, agent.take_int(wme.value)?)))?;
    agent.give_int(total)
}

/// Gives `reduce` the values at the end of a path of up to three attributes, once for each way that leads to them.
fn over_set(agent: &mut Agent, arguments: &[Val], reduce: impl Fn(&mut Agent, &[Val]) -> Outcome) -> Outcome {
    let [root] = first(arguments)?;
    if root.id().is_none() {
        return agent.give_text("|ERROR: First parameter needs to be an identifier.|");
    }
    let mut members = if arguments.len() > 1 { vec![root] } else { Vec::new() };
    for attribute in arguments.iter().skip(1).take(3) {
        for owner in std::mem::take(&mut members) {
            members.extend(own_values(agent, owner, *attribute));
            agent.afford(size_of_val(&members[..]))?;
        }
    }
    reduce(agent, &members)
}

pub(super) fn count(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    over_set(agent, arguments, |agent, members| agent.give_int(members.len() as i64))
}

/// A figure for the numbers of a set, or the text `NaN` if it has none.
pub(super) fn summarise(agent: &mut Agent, arguments: &[Val], figure: fn(&[f64]) -> f64) -> Outcome {
    over_set(agent, arguments, |agent, members| {
        let numbers: Vec<f64> = members.iter().filter_map(|member| agent.symbols.as_number(*member)).collect();
        if numbers.is_empty() { agent.give_text("NaN") } else { Ok(Val::float(figure(&numbers))) }
    })
}

pub(super) fn least(numbers: &[f64]) -> f64 {
    numbers.iter().copied().fold(f64::MAX, f64::min)
}

pub(super) fn most(numbers: &[f64]) -> f64 {
    numbers.iter().copied().fold(f64::MIN, f64::max)
}

pub(super) fn spread(numbers: &[f64]) -> f64 {
    most(numbers) - least(numbers)
}

pub(super) fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// That of the whole population.
pub(super) fn deviation(numbers: &[f64]) -> f64 {
    let middle = mean(numbers);
    libm::sqrt(numbers.iter().map(|x| (x - middle) * (x - middle)).sum::<f64>() / numbers.len() as f64)
}

/// Copies all that can be reached from an identifier. The copies have the support of the rule that is firing.
pub(super) fn deep_copy(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let Some(root) = first::<1>(arguments)?[0].id() else { return agent.give_text("*symbol not id*") };
    let level = agent.firing.level;
    let mut copies = Map::default();
    copies.insert(root, agent.memory.new_id(b'D', level));
    let mut done = 0;
    while let Some((&original, &id)) = copies.get_index(done) {
        done += 1;
        agent.afford(agent.memory.bytes())?;
        for wme in agent.memory.elements(original).collect::<Vec<_>>() {
            let element = agent.memory.wmes[wme];
            if describes_state(&element) {
                continue;
            }
            let [attribute, value] = [element.attribute, element.value].map(|value| {
                let Some(id) = value.id() else { return value };
                let letter = agent.memory.objects[id].letter;
                (*copies.entry(id).or_insert_with(|| agent.memory.new_id(letter, level))).into()
            });
            agent.prefer_copy(wme, id, attribute, value);
        }
    }
    Ok(copies[0].into())
}

pub(super) fn memory_number(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [value] = first(arguments)?;
    match agent.memory.objects[take_id(value)?].memory {
        0 => Err(Mistake::Takes("an instance of a long-term memory", value)),
        number => agent.give_int(number as i64),
    }
}

pub(super) fn link_to_memory(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [value, memory] = first(arguments)?;
    let (id, number) = (take_id(value)?, agent.take_int(memory)? as u64);
    if !agent.semantic.contains(number) {
        return Err(Mistake::Takes("the number of a long-term memory", memory));
    }
    agent.memory.objects[id].memory = number;
    Ok(Val::NONE)
}
