//! The threads extra (Salvucci and Taatgen, 2008): the goal buffer has a set of goals, which take turns.

use super::Step;

use crate::agenda::{Action, Content, Detail, FIRST, LAST, Module};
use crate::buffers::{BufferId, GOAL};
use crate::chunks::{Chunk, Slots};
use crate::commands::function;
use crate::engine::Engine;
use crate::modules::Faculty;
use crate::spec::Spec;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

pub(super) const THREADS: Faculty = Faculty {
    name: "GOAL",
    extra: Some("threads"),
    commands: &[function("threads-pprint", 0, 0, |e, l, _| {
        let threads = e.threads_in_turn();
        threads.iter().try_for_each(|name| e.print_chunk(l, *name).map(drop))?;
        Ok(l.list(&threads))
    })],
    prepare: |engine, _| {
        engine.add_buffer_set(GOAL, true, false);
        (engine.model.buffers[GOAL].spread, engine.model.rules.threads.on) = (Val::single(1.0), true);
        Ok(())
    },
    ..Faculty::PLAIN
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Threads {
    on: bool,
    /// The goals, the one that has waited longest first.
    pub line: Vec<Val>,
    /// The goal that goes to the back of the line at the next search.
    pub served: Val,
    /// Each goal that `goal-focus` made, and the chunk that it is a copy of.
    origins: Vec<(Val, Val)>,
}

impl Engine {
    /// Whether `buffer` is the goal buffer of the threads extra.
    #[inline]
    pub fn is_threaded(&self, buffer: BufferId) -> bool {
        buffer == GOAL && self.model.rules.threads.on
    }

    fn add_goal(&mut self, name: Val) {
        self.model.rules.threads.line.push(name);
        self.set_index(GOAL).into_iter().for_each(|index| self.model.rules.sets[index].add(name));
    }

    pub(super) fn threads_in_turn(&mut self) -> Vec<Val> {
        let Threads { line, served, .. } = &mut self.model.rules.threads;
        if let Some(index) = line.iter().position(|goal| goal == served) {
            line[index..].rotate_left(1);
        }
        *served = Val::NIL;
        line.clone()
    }

    /// A request to the goal buffer adds a goal.
    pub fn request_thread(&mut self, lisp: &mut Lisp, spec: Spec) -> Res<()> {
        let (name, slots) = (
            self.model.chunks.new_name(lisp, "CHUNK"),
            spec.iter().map(|it| (it.slot, it.value)).collect::<Slots>().reversed(),
        );
        self.add_chunk(lisp, Chunk { slots, ..Chunk::named(name) })?;
        spec.iter().try_for_each(|constraint| self.ensure_chunk(lisp, constraint.value))?;
        self.add_goal(name);
        self.schedule(0, Action::Rules(Step::StartThread(name))).priority(-100.0).by(Module::Goal, Detail::High).add();
        Ok(())
    }

    pub(super) fn start_thread(&mut self, name: Val) {
        self.schedule(0, Action::Rules(Step::PlaceThread(name))).priority(-1000.0).by(Module::Goal, Detail::Low).add();
    }

    /// `goal-focus` adds a copy of the chunk called `name` to the goals, in place of any earlier copy of it.
    pub fn focus_thread(&mut self, lisp: &mut Lisp, name: Val) -> Res<Val> {
        let Some(original) = self.model.chunks.find(name) else {
            return self.refuse(
                lisp,
                "~S is not the name of a chunk in the current model - goal-focus failed",
                &[name],
            );
        };
        let copy = self.copy_chunk(lisp, original)?;
        let (copy, held) =
            (self.model.chunks[copy].name, self.model.buffers[GOAL].chunk.map(|id| self.model.chunks[id].name));
        let Threads { line, origins, .. } = &mut self.model.rules.threads;
        origins.retain(|(goal, _)| line.contains(goal));
        let earlier = line.iter().copied().find(|goal| origins.contains(&(*goal, name)));
        origins.push((copy, name));
        let replaces = earlier.is_some() && earlier == held;
        earlier.into_iter().filter(|_| !replaces).for_each(|earlier| self.leave_buffer_set(GOAL, earlier));
        let action = match Content::Chunk(copy) {
            content if replaces || self.model.rules.threads.line.is_empty() => {
                Action::Set { buffer: GOAL, content, requested: false }
            }
            content => Action::Overwrite(GOAL, content),
        };
        self.add_goal(copy);
        self.model.goal.pending = Some(copy);
        self.schedule(0, action).priority(FIRST).by(Module::Goal, Detail::Low).add();
        self.schedule(0, Action::GoalPlaced).priority(LAST).by(Module::Goal, Detail::Never).quietly();
        Ok(name)
    }
}
