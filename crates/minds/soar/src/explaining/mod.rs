//! What an agent in a world tells of itself: its rules, what it holds, what it does, and why a rule does not fire.
//!
//! All of it only reads the agent. The engine calls in here only while [`Agent::is_witnessed`].
//! Never here: the reference's own trace.

mod contest;
mod decisions;
mod failure;
mod inspection;
mod notes;
mod trial;
mod why_not;
mod wording;

pub(crate) use inspection::unfold;

use crate::agent::Agent;
use crate::memory::{Level, TOP};
use crate::rules::RuleId;
use mindwright_core::Time;
use mindwright_core::explain::{Detail, Note, Outline, Part, Reason, Trace};

/// States below this one share a lane.
const DEEPEST_LANE: Level = 6;

/// Holds a step's trace for as long as the step lasts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Witness {
    trace: Trace,
    /// How many notes and misses there were when the step began, and as each of its decisions ended.
    marks: Vec<(usize, usize)>,
    /// The operators as they stood for this decision, before it learnt from them.
    ballot: decisions::Ballot,
    inquiry: why_not::Inquiry,
}

/// Such as "operator" for the top state, and "operator 2" for the next.
fn lane(name: &str, level: Level) -> String {
    match level {
        TOP => name.into(),
        ..=DEEPEST_LANE => format!("{name} {level}"),
        _ => "deeper states".into(),
    }
}

impl Agent {
    #[inline(always)]
    pub fn is_witnessed(&self) -> bool {
        self.trace.witness.is_some()
    }

    /// Takes `trace` until [`Agent::dismiss_witness`], if more than text is wanted of it.
    #[cold]
    pub fn call_witness(&mut self, trace: &mut Trace) {
        if trace.wants.detail > Detail::NoNotes || trace.why_not().is_some() {
            let (marks, stand_in) = (vec![(trace.notes.len(), trace.misses.len())], Trace::new(trace.wants.clone()));
            let trace = std::mem::replace(trace, stand_in);
            self.trace.witness = Some(Box::new(Witness { trace, marks, ..Witness::default() }));
        }
    }

    /// Gives the trace back. The step's decisions are laid `apart`, or closer if they must be to lie `within` a wait.
    #[cold]
    pub fn dismiss_witness(&mut self, to: &mut Trace, apart: Time, within: Time) {
        let Some(witness) = self.trace.witness.take() else { return };
        let Witness { mut trace, marks, .. } = *witness;
        let apart = apart.0.min(within.0 / (marks.len() as u64 - 1).max(1));
        for ((from, until), later) in marks.iter().zip(&marks[1..]).rev().zip(0..) {
            trace.notes[from.0..until.0].iter_mut().for_each(|note| note.ago = Time(later * apart));
            trace.misses[from.1..until.1].iter_mut().for_each(|miss| miss.ago = Time(later * apart));
        }
        *to = trace;
    }

    /// A whole decision cycle is over, with its output.
    #[cold]
    pub fn witness_cycle(&mut self) {
        self.close_inquiry();
        if let Some(witness) = &mut self.trace.witness {
            witness.marks.push((witness.trace.notes.len(), witness.trace.misses.len()));
            witness.ballot = decisions::Ballot::default();
        }
    }

    fn wants(&self, test: impl FnOnce(&Trace) -> bool) -> bool {
        self.trace.witness.as_ref().is_some_and(|witness| test(&witness.trace))
    }

    /// Makes a note, if notes are wanted.
    pub fn tell(&mut self, note: impl FnOnce(&Agent) -> Note) {
        self.tell_why(note, |_| None);
    }

    fn tell_why(&mut self, note: impl FnOnce(&Agent) -> Note, reason: impl FnOnce(&Agent) -> Option<Reason>) {
        if self.wants(Trace::wants_notes) {
            let reason = self.wants(Trace::wants_reasons).then(|| reason(self)).flatten().map(Box::new);
            let note = Note { reason, ..note(self) };
            self.trace.witness.as_mut().into_iter().zip([note]).for_each(|(it, note)| it.trace.note(|| note));
        }
    }

    pub fn outline(&self, outline: &mut Outline) {
        let part = |rule: RuleId| {
            let (id, at) = (self.rule_name(rule), self.rules[rule].production.location.as_deref().cloned());
            let kind = if self.rules[rule].is_template { "template" } else { "rule" };
            Part { label: id.clone(), id, kind, parent: None, at }
        };
        outline.add("Soar", self.rules.live().map(part).collect());
    }
}
