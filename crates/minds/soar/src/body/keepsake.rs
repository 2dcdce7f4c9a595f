//! What an agent hands on to one with patched rules, and how it stops what it is doing.
//!
//! A keepsake has a table of symbols of its own, so it can be read without the rules that it came from.

use super::lessons::{Lessons, count};
use super::mind::Image;
use super::structure::Structure;
use crate::agent::Agent;
use crate::cycle::Halt;
use crate::memory::TOP;
use crate::value::Symbols;
use crate::{episodic, reinforcement, semantic};
use mindwright_core::{Adoption, Diagnostic, Keepsake, Time};
use serde::{Deserialize, Serialize};

const TECHNIQUE: &str = "Soar";

#[derive(Serialize, Deserialize)]
struct Kept {
    structure: Structure,
    lessons: Lessons,
    habits: reinforcement::Habits,
    knowledge: semantic::Knowledge,
    episodes: episodic::Episodes,
    /// Its decision phases, its output phases, and the decisions that it has really taken.
    decisions: [u64; 3],
    due: Time,
    substates: u32,
    has_activation: bool,
}

impl Kept {
    fn translate(&mut self, from: &Symbols, to: &mut Symbols) {
        let map = &mut |value| to.copy_of(value, from);
        self.structure.map_values(map);
        self.lessons.map_values(map);
        self.habits.map_values(map);
        self.knowledge.map_values(map);
        self.episodes.map_values(map);
    }
}

impl Agent {
    pub(super) fn keepsake(&self, image: &Image) -> Keepsake {
        let (body, episodes) = (&self.body, self.episodes());
        let structure = body.inherited.as_deref().cloned().unwrap_or_else(|| self.structure());
        let concepts = structure.nodes.iter().map(|node| node.memory).chain(episodes.concepts());
        let mut kept = Kept {
            knowledge: self.knowledge(&image.agent, concepts),
            structure,
            lessons: self.lessons(&image.agent),
            habits: self.habits(&image.agent),
            episodes,
            decisions: [self.cycle.decisions, self.cycle.outputs, body.decisions],
            due: body.due,
            substates: u32::from(self.depth() - TOP),
            has_activation: self.activation.is_on,
        };
        let mut symbols = Symbols::default();
        kept.translate(&self.symbols, &mut symbols);
        Keepsake::new(TECHNIQUE, &(symbols, kept))
    }

    /// The agent must be new.
    pub(super) fn adopt(&mut self, image: &Image, adoption: &mut Adoption<'_>) -> Result<(), Diagnostic> {
        self.body.due = adoption.now + image.decision_time;
        let Some((symbols, mut kept)) = adoption.read::<(Symbols, Kept)>(TECHNIQUE)? else { return Ok(()) };
        kept.translate(&symbols, &mut self.symbols);
        if kept.substates > 0 {
            adoption.dropped.push(format!("{}, to be derived again", count(kept.substates as usize, "substate")));
        }
        if kept.has_activation {
            adoption.dropped.push("the activation of working memory, which starts afresh".into());
        }
        self.take_lessons(kept.lessons, &mut adoption.dropped);
        self.take_habits(kept.habits);
        let numbers = self.take_knowledge(kept.knowledge, &mut adoption.dropped);
        let renumber = |old: u64| numbers.get(&old).copied().unwrap_or(0);
        kept.structure.nodes.iter_mut().for_each(|node| node.memory = renumber(node.memory));
        self.take_episodes(kept.episodes, renumber);
        [self.cycle.decisions, self.cycle.outputs, self.body.decisions] = kept.decisions;
        if kept.due > adoption.now && !kept.structure.has_acted {
            self.body.due = self.body.due.min(kept.due);
        }
        adoption.kept.extend(kept.structure.running.iter().map(|(action, _)| *action));
        self.body.inherited = Some(Box::new(kept.structure));
        match &self.cycle.halt {
            Some(Halt::Fault(fault)) => Err((**fault).clone()),
            _ => Ok(()),
        }
    }

    /// Gives up its substates, its operator and its commands. What it knows and has learnt stays.
    pub(super) fn break_off(&mut self, due: Time) {
        self.body.inherited.iter_mut().for_each(|structure| structure.interrupt());
        self.undo_decision(TOP);
        self.stir_state(TOP);
        for command in self.memory.elements(self.io.output).collect::<Vec<_>>() {
            self.memory.remove(command);
        }
        self.body.running.clear();
        (self.body.pause, self.body.due) = (None, due);
    }
}
