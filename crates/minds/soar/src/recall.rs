//! What the long-term memories share: noticing a new command on a state's port, and answering it in working memory.
//!
//! An answer is explained as if a rule had matched the port and the cue and made it, so chunks can be traced through it.
//! Never here: what a command means.

use crate::agent::Agent;
use crate::matcher::{InstanceId, Tested};
use crate::memory::{Level, Memory, Preference, PreferenceId, WmeId};
use crate::states::Port;
use crate::value::{Id, Val};
use serde::{Deserialize, Serialize};

/// Enough about the elements of a command to tell when one has come or gone.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Seen {
    newest: u64,
    count: u64,
}

impl Seen {
    /// Takes note of the elements that a command has now. Gives whether they have changed.
    #[inline]
    pub fn update(&mut self, memory: &Memory, elements: impl IntoIterator<Item = WmeId>) -> bool {
        let before = std::mem::replace(self, Seen { count: 0, ..*self });
        for wme in elements {
            (self.newest, self.count) = (self.newest.max(memory.wmes[wme].timetag), self.count + 1);
        }
        self.newest > before.newest || self.count != before.count
    }
}

/// An element that is to be made.
pub(crate) type Triple = (Id, Val, Val);

/// What a memory says to a command.
#[derive(Debug, Default)]
pub(crate) struct Answer {
    /// The elements of the command that it rests on, each once.
    pub cue: Vec<WmeId>,
    /// What is taken back when the command changes.
    pub status: Vec<Triple>,
    /// What was recalled. It stays for as long as anything links to it.
    pub content: Vec<Triple>,
}

impl Agent {
    /// Gives an answer to the state at `level`; memory follows when it is next settled. The caller keeps the instance
    /// that is returned, as a root, for [`Agent::take_back`].
    pub fn answer(&mut self, level: Level, port: Port, answer: &Answer) -> InstanceId {
        if self.is_witnessed() {
            self.witness_answer(level, port, answer);
        }
        let status = self.recall(level, port, &answer.cue, &answer.status);
        self.recall(level, port, &answer.cue, &answer.content);
        status
    }

    /// Withdraws the status of an answer. [`InstanceId::NONE`] stands for no answer.
    pub fn take_back(&mut self, status: InstanceId) {
        self.withdraw_made(status, true);
    }

    fn recall(&mut self, level: Level, port: Port, cue: &[WmeId], triples: &[Triple]) -> InstanceId {
        if triples.is_empty() {
            return InstanceId::NONE;
        }
        // As in the reference, it has the support of the last wave.
        let instance = self.matcher.agenda.create(None, level, self.cycle.wave.applies);
        let mut tested = std::mem::take(&mut self.matcher.agenda.instances[instance].tested);
        tested.clear();
        tested.extend(port.elements.map(|wme| Tested { support: PreferenceId::NONE, ..self.as_tested(wme) }));
        tested.extend(cue.iter().map(|wme| self.as_tested(*wme)));
        self.matcher.agenda.instances[instance].tested = tested;
        self.enrol(instance);

        for &(id, attribute, value) in triples {
            let preference = self.record(instance, Preference { id, attribute, value, ..Preference::default() });
            self.memory.support(preference, attribute, !self.settings.keeps_all_preferences);
        }
        instance
    }
}
