//! The events of the procedural and utility modules, other than conflict resolution and firing.

use super::RuleId;
use crate::agenda::{Content, Task};
use crate::buffers::{BufferId, GOAL, PRODUCTION};
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Step {
    Select(RuleId),
    /// Prints the selected rule, which `pbreak` has marked.
    Show(RuleId),
    /// The next four only show in the trace.
    Read(BufferId),
    Query(BufferId),
    Search(BufferId),
    Extend(BufferId),
    /// Follows an `!output!`, and does nothing.
    Note,
    /// The two steps by which a requested thread's chunk reaches the goal buffer.
    StartThread(Val),
    PlaceThread(Val),
    TriggerReward(Val),
    PropagateReward(Val),
}

impl Task for Step {
    #[inline]
    fn perform(self, engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
        match self {
            Step::Select(rule) => engine.select_with_events(rule),
            Step::Show(rule) => engine.print_selected(lisp, rule)?,
            Step::StartThread(chunk) => engine.start_thread(chunk),
            Step::PlaceThread(chunk) => _ = engine.overwrite_buffer(lisp, GOAL, Content::Chunk(chunk), true)?,
            Step::TriggerReward(reward) => _ = engine.give_reward(lisp, reward, Val::NIL)?,
            Step::PropagateReward(reward) => engine.propagate_reward(lisp, reward)?,
            Step::Read(_) | Step::Query(_) | Step::Search(_) | Step::Extend(_) | Step::Note => {}
        }
        Ok(())
    }

    fn text(&self, engine: &Engine, lisp: &Lisp) -> String {
        let name = |buffer: BufferId| engine.model.buffers[buffer].name;
        let (verb, object) = match *self {
            Step::Select(rule) => ("PRODUCTION-SELECTED", engine.model.rules.name(rule)),
            Step::Show(rule) => ("PRINT-INSTANTIATION", engine.model.rules.name(rule)),
            Step::Read(buffer) => ("BUFFER-READ-ACTION", name(buffer)),
            Step::Query(buffer) => ("QUERY-BUFFER-ACTION", name(buffer)),
            Step::Search(buffer) => ("BUFFER-SEARCH", name(buffer)),
            Step::Note => ("RECORD-BUFFER-TRACE-NOTES", name(PRODUCTION)),
            Step::StartThread(_) => ("CREATE-NEW-BUFFER-CHUNK", name(GOAL)),
            Step::PlaceThread(chunk) => ("OVERWRITE-BUFFER-CHUNK GOAL", chunk),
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
