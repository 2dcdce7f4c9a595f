//! The events of the procedural and utility modules, other than conflict resolution and firing.

use super::RuleId;
use crate::agenda::Task;
use crate::buffers::BufferId;
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Step {
    Select(RuleId),
    /// Shows in the trace that the selected rule read a buffer, or queried it.
    Read {
        buffer: BufferId,
        query: bool,
    },
    Extend(BufferId),
    TriggerReward(Val),
    PropagateReward(Val),
}

impl Task for Step {
    #[inline]
    fn perform(self, engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
        match self {
            Step::Select(rule) => engine.select(rule),
            Step::TriggerReward(reward) => engine.trigger_reward(reward),
            Step::PropagateReward(reward) => engine.propagate_reward(lisp, reward)?,
            Step::Read { .. } | Step::Extend(_) => {}
        }
        Ok(())
    }

    fn text(&self, engine: &Engine, lisp: &Lisp) -> String {
        let name = |buffer: BufferId| engine.model.buffers[buffer].name;
        let (verb, object) = match *self {
            Step::Select(rule) => ("PRODUCTION-SELECTED", engine.model.rules.name(rule)),
            Step::Read { buffer, query: false } => ("BUFFER-READ-ACTION", name(buffer)),
            Step::Read { buffer, query: true } => ("QUERY-BUFFER-ACTION", name(buffer)),
            Step::Extend(buffer) => ("EXTEND-BUFFER-CHUNK", name(buffer)),
            Step::TriggerReward(reward) => ("TRIGGER-REWARD", reward),
            Step::PropagateReward(reward) => ("PROPAGATE-REWARD", reward),
        };
        format!("{verb} {}", lisp.princ(object))
    }

    fn roots(&self, roots: &mut Vec<Val>) {
        if let Step::TriggerReward(reward) | Step::PropagateReward(reward) = self {
            roots.push(*reward);
        }
    }
}
