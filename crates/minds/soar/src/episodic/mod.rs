//! Episodic memory: records the top state as time passes, and answers the commands on each state's `^epmem`.
//!
//! Never here: a database or a file. The episodes are part of the agent, and are saved with it.

mod answers;
mod commands;
mod cue;
mod keepsake;
mod query;
mod recorder;
mod request;
mod settings;
mod showing;
mod store;
mod structure;
mod surface;
#[cfg(test)]
mod tests;

pub(crate) use commands::command;
pub(crate) use keepsake::Episodes;

use crate::agent::Agent;
use crate::collector::Roots;
use crate::matcher::InstanceId;
use crate::memory::{Level, Source, TOP, WmeId};
use crate::recall::Seen;
use crate::trace::Topic;
use crate::value::{Id, word};
use mindwright_core::explain::Note;
use mindwright_core::{Set, Shared, share};
use recorder::Recorder;
use serde::{Deserialize, Serialize};
use settings::{Settings, Trigger};
use store::{Store, Time};

/// What `epmem --stats` reports.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Counts {
    retrievals: u64,
    queries: u64,
    nexts: u64,
    previouses: u64,
    /// The size of the last episode that was retrieved.
    elements: u64,
    /// The size of the last query's cues.
    positive_clauses: u64,
    negative_clauses: u64,
    /// The episode and the cardinality of the last query that succeeded.
    found: Time,
    cardinality: i64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Episodic {
    pub is_on: bool,
    settings: Settings,
    store: Shared<Store>,
    recorder: Recorder,
    counts: Counts,
    /// The newest timetag that the `output` trigger has seen on the output link.
    last_output: u64,
    /// Room for the identifiers of a command while it is looked through.
    #[serde(skip)]
    visited: Set<Id>,
}

share!(Episodic { shared: [store], own: [is_on, settings, recorder, counts, last_output, visited] });

/// What one state holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Local {
    command: Seen,
    /// What made the status of its result.
    status: InstanceId,
    /// The episode that `^next` and `^previous` start from.
    recalled: Option<Time>,
}

impl Episodic {
    /// The number that the next episode will have.
    pub fn present_id(&self) -> i64 {
        self.store.last.cast_signed() + 1
    }

    /// Whether it has recorded an episode. From then on it follows working memory, even while it is off.
    #[inline]
    pub fn follows_memory(&self) -> bool {
        self.recorder.has_begun()
    }

    pub fn bytes(&self) -> u64 {
        (self.store.bytes() + self.recorder.bytes()) as u64
    }

    fn erase(&mut self) {
        if self.follows_memory() {
            (self.store, self.recorder) = Default::default();
        }
    }
}

impl Agent {
    /// Ends a decision phase or an output phase. If it is the one that is set, records and answers, and leaves memory settled.
    pub fn serve_episodic(&mut self) {
        if self.cycle.phase != self.episodic.settings.phase {
            return;
        }
        self.settle();
        if self.is_episode_due() {
            self.record_episode();
        }
        for level in (TOP..=self.depth()).rev() {
            self.serve_episodic_command(level);
        }
        self.settle();
    }

    fn is_episode_due(&mut self) -> bool {
        let (episodic, memory) = (&mut self.episodic, &self.memory);
        episodic.settings.force.take().unwrap_or_else(|| match episodic.settings.trigger {
            Trigger::Never => false,
            Trigger::Decision => true,
            Trigger::Output => {
                let elements = memory.elements(self.io.output).map(|wme| &memory.wmes[wme]);
                let timetags = elements.filter(|it| it.source != Source::Input).map(|it| it.timetag);
                let newest = timetags.fold(episodic.last_output, u64::max);
                std::mem::replace(&mut episodic.last_output, newest) < newest
            }
        })
    }

    fn record_episode(&mut self) {
        if self.trace.shows(Topic::Episodic) {
            self.trace_line(&format!("New episodic memory recorded for time {}.", self.episodic.present_id()));
        }
        if self.is_witnessed() {
            self.tell(|agent| Note::new("episodic memory", format!("records episode {}", agent.episodic.present_id())));
        }
        let top = self.state(TOP).id;
        let (Episodic { recorder, store, settings, .. }, memory) = (&mut self.episodic, &mut self.memory);
        recorder.record(store.edit(), memory, top, &settings.exclusions);
        self.show_present_id();
    }

    fn show_present_id(&mut self) {
        let (present, memory) = (self.symbols.int(self.episodic.present_id()), &mut self.memory);
        for link in self.states.iter().rev().map(|state| state.epmem.link) {
            let is_own = |wme: &WmeId| memory.wmes[*wme].source == Source::Architecture;
            let old = memory.elements_under(link, word::PRESENT_ID).find(is_own);
            old.into_iter().for_each(|wme| memory.remove(wme));
            memory.add(link, word::PRESENT_ID, present, Source::Architecture);
        }
    }

    fn serve_episodic_command(&mut self, level: Level) {
        if !self.has_episodic_command_changed(level) {
            return;
        }
        let (port, old) = (self.state(level).epmem, std::mem::take(&mut self.state_mut(level).episodic.status));
        self.take_back(old);
        if self.memory.elements(port.command).next().is_some() {
            let answer = self.consult_episodes(level);
            self.state_mut(level).episodic.status = self.answer(level, port, &answer);
        }
    }

    /// Whether an element has come or gone anywhere below a state's command link.
    fn has_episodic_command_changed(&mut self, level: Level) -> bool {
        let (state, memory) = (&mut self.states[usize::from(level - TOP)], &self.memory);
        let (command, visited) = (state.epmem.command, &mut self.episodic.visited);
        visited.clear();
        let (mut next, mut done) = (Some(command), 0);
        while let Some(id) = next {
            let children = memory.elements(id).filter_map(|wme| memory.wmes[wme].value.id());
            visited.extend(children.filter(|child| *child != command));
            (next, done) = (visited.get_index(done).copied(), done + 1);
        }
        state.episodic.command.update(memory, visited.iter().chain([&command]).flat_map(|id| memory.elements(*id)))
    }

    /// Looks at what has been added to memory and removed, before the matcher does.
    pub fn note_changes_for_episodes(&mut self) {
        self.episodic.recorder.note_changes(&self.memory);
    }

    pub fn restart_episodic(&mut self) {
        self.episodic.erase();
        (self.episodic.counts, self.episodic.last_output) = Default::default();
    }

    pub fn episodic_roots(&self, roots: &mut Roots) {
        self.episodic.recorder.roots(roots);
        self.states.iter().for_each(|state| roots.instance(state.episodic.status));
    }
}
