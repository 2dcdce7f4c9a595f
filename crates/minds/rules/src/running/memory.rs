//! Remembering and forgetting. What a memory is about is kept here, and how strong it is in the kernel.

use super::explaining::thing_link;
use super::state::{Found, Identity, Memory, Thing};
use super::working::is_same;
use super::{Outcome, Turn};
use crate::program::{Call, Expression, Name, Search};

/// Beyond this many memories, a new one replaces the one that fades first.
const MOST_MEMORIES: usize = 4096;

impl Turn<'_, '_> {
    /// Two memories are one if they are about the same object, or about none and have the same attributes.
    fn place_of(&mut self, new: &Thing) -> Outcome<Option<usize>> {
        self.spend(self.state.memories.len() / 4)?;
        let has_all = |a: &Thing, b: &Thing| {
            let is_in_b = |(name, value): &(_, _)| {
                b.attributes.iter().any(|(other, held)| other == name && is_same(value, held, self.step.symbols))
            };
            a.attributes.iter().all(is_in_b)
        };
        let is_it = |old: &Thing| {
            (old.kind, old.object) == (new.kind, new.object)
                && (old.object.is_some() || has_all(old, new) && has_all(new, old))
        };
        Ok(self.state.memories.iter().position(|memory| memory.thing.as_ref().is_some_and(is_it)))
    }

    pub(super) fn remember(&mut self, kind: u32, thing: Option<u32>, values: &[(Name, Expression)]) -> Outcome<()> {
        let original = thing.and_then(|place| self.snapshot(self.scratch.bound[place as usize]));
        let (object, attributes) = original.map(|it| (it.object, it.attributes)).unwrap_or_default();
        let (sort, identity) = (&self.program.memories[kind as usize], Identity::Memory(self.state.new_identity()));
        let mut new = Thing { identity, kind: self.symbol(sort.name), object, attributes };
        for (name, value) in values {
            let (name, values) = (self.symbol(*name), self.values(value));
            new.attributes.retain(|(other, _)| *other != name);
            new.attributes.extend(values.into_iter().map(|value| (name, value)));
        }
        let (known, memories) = (self.place_of(&new)?, &self.state.memories);
        let weakest =
            || (0..memories.len()).min_by_key(|at| memories[*at].fades).filter(|_| memories.len() >= MOST_MEMORIES);
        let place = known.or_else(|| memories.iter().position(|it| it.thing.is_none())).or_else(weakest);
        let place = place.unwrap_or(memories.len());
        // One that had faded comes back as a new thing, but with its old strength added.
        if let Some(old) =
            known.map(|at| &memories[at]).filter(|old| self.now < old.fades).and_then(|it| it.thing.as_ref())
        {
            new.identity = old.identity;
        }
        let used =
            if known.is_some() { self.kernel.rehearse(place as u32) } else { self.kernel.memorise(place as u32) };
        let fades = used.and_then(|()| self.kernel.fades_at(place as u32, sort.threshold));
        let fades = self.learnt(fades)?;
        self.say(|turn| format!("  remembers {}, until {:.3} s", turn.describe(&new), fades.seconds()));
        self.note(|turn| {
            turn.deed_note("memory", format!("remembers {}", turn.describe(&new))).making(thing_link(new.identity))
        });
        let memory =
            Memory { thing: Some(new), kind, last_use: self.now, fades, activation: None, prompts: Vec::new() };
        match self.state.memories.get_mut(place) {
            Some(old) => *old = memory,
            None => self.state.memories.push(memory),
        }
        Ok(())
    }

    pub(super) fn forget(&mut self, thing: u32, call: Option<&Call>) -> Outcome<()> {
        let Some(thing) = self.snapshot(self.scratch.bound[thing as usize]) else { return Ok(()) };
        if let Some(call) = call {
            let hiding = self.order(call).zip(thing.object).map(|((action, _), object)| (action, object));
            self.state.hidden.extend(hiding);
        } else if let Some(place) = self.place_of(&thing)? {
            self.state.memories[place].thing = None;
        } else {
            return Ok(());
        }
        self.say(|turn| format!("  forgets {}", turn.describe(&thing)));
        self.note(|turn| turn.deed_note("memory", format!("forgets {}", turn.describe(&thing))));
        Ok(())
    }

    /// Also wipes out those that have faded, which would otherwise strengthen a later memory of the same thing.
    pub(super) fn forget_kind(&mut self, kind: Name) {
        let kind = self.symbol(kind);
        self.state.memories.iter_mut().for_each(|memory| _ = memory.thing.take_if(|thing| thing.kind == kind));
    }

    /// A memory's activation now. Noise is drawn once in a step.
    pub(super) fn activation(&mut self, at: usize) -> Outcome<f64> {
        if let Some((_, known)) = self.state.memories[at].activation.filter(|(step, _)| *step == self.state.steps) {
            return Ok(known);
        }
        let drawn = self.kernel.activation(at as u32);
        let drawn = self.learnt(drawn)?;
        self.state.memories[at].activation = Some((self.state.steps, drawn));
        Ok(drawn)
    }

    /// Adds each memory that can be recalled now to the candidates.
    pub(super) fn list_memories(&mut self, search: &Search) -> Outcome<()> {
        let (kind, is_noisy) = (self.symbol(search.kind), self.program.has_memory_noise);
        self.spend(self.state.memories.len() / 8)?;
        for at in 0..self.state.memories.len() {
            let Memory { ref thing, kind: sort, last_use, fades, .. } = self.state.memories[at];
            if thing.as_ref().is_none_or(|thing| thing.kind != kind) || self.now >= fades && !is_noisy {
                continue;
            }
            let activation = self.activation(at)?;
            if self.now < fades {
                self.wake_at(fades);
            }
            if !is_noisy || activation >= self.program.memories[sort as usize].threshold {
                let order = if search.is_latest { last_use.seconds() } else { activation };
                self.scratch.candidates.push((Found::Memory(at as u32), order));
            }
        }
        Ok(())
    }
}
