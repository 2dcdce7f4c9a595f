//! Takes the news: objects, things that pass, rewards, and the ends of actions.

use super::state::{Happening, Identity, Thing};
use super::{Outcome, Turn};
use crate::program::Sense;
use mindwright_core::explain::Note;
use mindwright_core::{ActionId, Change, Ending, ObjectId, Symbol, Value};

/// Beyond this many things that pass, the oldest are missed.
const MOST_HAPPENINGS: usize = 1024;

impl Turn<'_, '_> {
    pub(super) fn take_news(&mut self) -> Outcome<()> {
        let now = self.now;
        self.state.happenings.retain(|happening| happening.is_new || now < happening.ends);
        self.scratch.chosen.clear();
        self.scratch.has_spent = false;
        for change in self.step.changes {
            match change {
                Change::Appear { object, kind } if self.state.percepts.apply(change) => {
                    self.state.by_kind.entry(*kind).or_default().insert(*object);
                }
                Change::Vanish { object } => {
                    let Some(gone) = self.state.snapshot(*object) else { continue };
                    self.state.percepts.apply(change);
                    self.state.by_kind.entry(gone.kind).or_default().swap_remove(object);
                    self.notice(Sense::Lost, gone.kind, gone.object, &gone.attributes);
                }
                Change::Event { kind, attributes } => self.notice(Sense::Heard, *kind, None, attributes),
                Change::Reward(reward) => self.reward(*reward)?,
                Change::Ended { action, ending } => self.take_ending(*action, ending),
                _ => _ = self.state.percepts.apply(change),
            }
        }
        let surplus = self.state.happenings.len().saturating_sub(MOST_HAPPENINGS);
        self.state.happenings.drain(..surplus);
        Ok(())
    }

    pub(super) fn notice(&mut self, sense: Sense, kind: Symbol, object: Option<ObjectId>, values: &[(Symbol, Value)]) {
        if self.program.noticed.iter().any(|(wanted, name)| *wanted == sense && self.symbol(*name) == kind) {
            let identity = Identity::Passing(self.state.new_identity());
            let thing = Thing { identity, kind, object, attributes: values.iter().cloned().collect() };
            self.note(|turn| turn.happening_note(sense, &thing));
            let ends = self.now + self.program.attention_span;
            self.state.happenings.push(Happening { thing, sense, ends, is_new: true, has_switched: false });
        }
    }

    fn take_ending(&mut self, action: ActionId, ending: &Ending) {
        let state = &mut *self.state;
        state.hidden.retain(|(hiding, _)| *hiding != action);
        let awaited = state.activity.as_mut().and_then(|activity| activity.awaits.take_if(|(id, _)| *id == action));
        let errand = state.errands.iter().position(|errand| errand.action == action);
        let Some(name) = awaited.map(|(_, name)| name).or(errand.map(|at| state.errands.remove(at).name)) else {
            return;
        };
        if let Ending::Done(result) = ending {
            state.result.clone_from(result);
            return self.notice(Sense::Managed, name, None, &[]);
        }
        self.say(|turn| format!("fails to {}", turn.step.symbols.name(name)));
        self.notice(Sense::Failed, name, None, &[]);
        if awaited.is_some() {
            self.end_activity();
        }
    }

    /// The rules that have been chosen since the last reward share in this one. The trace shows the rivals among them.
    pub(super) fn reward(&mut self, reward: f64) -> Outcome<()> {
        let traced = self.kernel.selections().iter().filter(|_| self.step.trace.is_some());
        let rewarded: mindwright_core::Set<u32> = traced.map(|(production, _)| *production).collect();
        let result = self.kernel.reward(reward);
        self.say(|_| format!("gets a reward of {reward}"));
        self.note(|_| Note::new("senses", format!("gets a reward of {reward}")));
        let rules = rewarded.into_iter().map(|production| (production, &self.program.rules[production as usize]));
        for (production, rule) in rules.filter(|(_, rule)| rule.has_rivals) {
            self.say(|turn| format!("  {} is now worth {:.3}", rule.title(), turn.kernel.utility(production)));
        }
        self.learnt(result)
    }
}
