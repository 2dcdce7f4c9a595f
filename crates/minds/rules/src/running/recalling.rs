//! The retrievals that a rule makes before its first step: one for each memory of its own that made it apply.
//!
//! Each takes the kernel's latency, except in a note or with a pace, and is harvested when it arrives. One that is
//! broken off changes nothing.

use super::state::{Activity, Identity};
use super::{Outcome, Turn};
use crate::program::{Deed, Rehearsal, Sense};
use mindwright_core::Time;

/// How many of its latest prompts a memory knows again.
const MOST_PROMPTS: usize = 32;

impl Turn<'_, '_> {
    /// Takes the activity's retrievals as far as they can go now. Gives whether they are over.
    pub(super) fn recall(&mut self, activity: &mut Activity) -> Outcome<bool> {
        if let [Deed::Rest] = self.program.rules[activity.rule as usize].plans[activity.case as usize][..] {
            return Ok(true);
        }
        while let Some(thing) = activity.things.get(activity.recalled as usize) {
            let was_on_its_way = std::mem::take(&mut activity.is_recalling);
            if let Some(at) = self.place_of_memory(thing.identity)? {
                let latency = if was_on_its_way { Time(0) } else { self.latency(at)? };
                if latency.0 > 0 {
                    self.say(|_| format!("  takes {} seconds to recall", latency.seconds()));
                    self.note(|turn| {
                        turn.deed_note("memory", format!("takes {} seconds to recall", latency.seconds()))
                    });
                    (activity.until, activity.is_recalling) = (Some(self.now + latency), true);
                    self.wake_at(self.now + latency);
                    return Ok(false);
                }
                self.harvest(at, activity)?;
            }
            activity.recalled += 1;
        }
        Ok(true)
    }

    /// Nothing if it is no memory, or has been forgotten since the rule was chosen.
    fn place_of_memory(&mut self, identity: Identity) -> Outcome<Option<usize>> {
        let Identity::Memory(_) = identity else { return Ok(None) };
        self.spend(self.state.memories.len() / 8)?;
        Ok(self.state.memories.iter().position(|it| it.thing.as_ref().is_some_and(|it| it.identity == identity)))
    }

    fn threshold(&self, at: usize) -> f64 {
        self.program.memories[self.state.memories[at].kind as usize].threshold
    }

    /// A memory that has sunk below the threshold while it waited for its turn comes as slowly as any can.
    fn latency(&mut self, at: usize) -> Outcome<Time> {
        if self.step.waiting_since.is_some() || self.program.triggers[self.trigger as usize].is_note {
            return Ok(Time(0));
        }
        let activation = self.activation(at)?.max(self.threshold(at));
        Ok(self.kernel.latency(activation))
    }

    /// A digest of the things of the world's that made the rule apply.
    fn prompt(&self, activity: &Activity) -> u64 {
        let searches = self.program.triggers[self.trigger as usize].cases[activity.case as usize].searches();
        let things = searches.zip(&activity.things);
        let outer = things.filter(|(search, _)| matches!(search.sense, Sense::Seen | Sense::Heard | Sense::Lost));
        outer.fold(0, |digest, (_, thing)| thing.identity.added_to(digest))
    }

    fn harvest(&mut self, at: usize, activity: &Activity) -> Outcome<()> {
        let (prompt, threshold) = (self.prompt(activity), self.threshold(at));
        let prompts = &mut self.state.memories[at].prompts;
        match self.program.rules[activity.rule as usize].rehearsal {
            Rehearsal::Always => {}
            Rehearsal::WhenPrompted if !prompts.contains(&prompt) => {
                prompts.drain(..prompts.len().saturating_sub(MOST_PROMPTS - 1));
                prompts.push(prompt);
            }
            Rehearsal::WhenPrompted | Rehearsal::Never => return Ok(()),
        }
        let fades = self.kernel.rehearse(at as u32).and_then(|()| self.kernel.fades_at(at as u32, threshold));
        let fades = self.learnt(fades)?;
        let memory = &mut self.state.memories[at];
        (memory.fades, memory.activation) = (fades, None);
        self.say(|_| format!("  strengthens the memory, until {:.3} s", fades.seconds()));
        Ok(())
    }
}
