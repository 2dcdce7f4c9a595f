//! Carries a mind's state, by name, to a changed rule set.

use super::{Deed, Design, Job, Running, State};
use crate::book::EntryId;
use crate::choosing::{EntryName, NamedMemory};
use mindwright_core::{Adoption, Diagnostic, Keepsake, Map, Random, Set, Time, Value};
use serde::{Deserialize, Serialize};

const TECHNIQUE: &str = "response rules";

#[derive(Serialize, Deserialize)]
struct Kept {
    random: Random,
    memory: NamedMemory,
    running: Vec<Running>,
    agenda: Vec<(Time, Job)>,
    /// Of the entries that those two refer to.
    names: Map<EntryId, EntryName>,
    quiet_until: Time,
    has_started: bool,
    open_asks: Vec<u64>,
    asks: u64,
    cycles: u64,
}

pub fn keepsake(design: &Design, state: &State) -> Keepsake {
    let waiting =
        state.agenda.iter().filter_map(|(_, job)| if let Job::Perform(deed) = job { Some(deed.entry) } else { None });
    let entries = state.running.iter().map(|running| running.deed.entry).chain(waiting);
    let kept = Kept {
        random: state.random.clone(),
        memory: state.memory.by_name(&design.book),
        running: state.running.clone(),
        agenda: state.agenda.iter().cloned().collect(),
        names: entries.map(|entry| (entry, EntryName::of(&design.book, entry))).collect(),
        quiet_until: state.quiet_until,
        has_started: state.has_started,
        open_asks: state.open_asks.clone(),
        asks: state.asks,
        cycles: state.cycles,
    };
    Keepsake::new(TECHNIQUE, &kept)
}

pub fn adopt(design: &Design, adoption: &mut Adoption<'_>) -> Result<Option<State>, Diagnostic> {
    let Some(kept) = adoption.read::<Kept>(TECHNIQUE)? else { return Ok(None) };
    let Kept { random, quiet_until, has_started, open_asks, asks, cycles, names, .. } = kept;
    let mut state = State { random, quiet_until, has_started, open_asks, asks, cycles, ..State::default() };
    let mut mover = Mover { entries: EntryName::all(&design.book), names, adoption };
    state.memory = kept.memory.fit(&design.book, &mover.entries, &mut mover.adoption.dropped);
    state.memory.contexts.all.retain(|name, (value, until)| {
        let is_live = until.is_none_or(|until| until > mover.adoption.now);
        let is_used = name == "name" || name == "subject" || design.book.keys.contains_key(name);
        let fits = is_used && mover.value(value).is_some();
        mover
            .adoption
            .dropped
            .extend((is_live && !fits).then(|| format!("the context `{name}`, which no rule can use")));
        is_live && fits
    });
    for mut running in kept.running {
        if mover.deed(&mut running.deed).is_some() {
            mover.adoption.kept.push(running.id);
            state.running.push(running);
        }
    }
    state.agenda =
        kept.agenda.into_iter().filter_map(|(time, mut job)| mover.job(&mut job).map(|()| (time, job))).collect();
    (state.is_being_retold, state.muse_at, state.instant) = (has_started, Some(adoption.now), adoption.now);
    Ok(Some(state))
}

/// Each method gives nothing, and says why, if its part does not fit.
struct Mover<'a, 'b> {
    entries: Set<EntryName>,
    names: Map<EntryId, EntryName>,
    adoption: &'a mut Adoption<'b>,
}

impl Mover<'_, '_> {
    fn value(&self, value: &mut Value) -> Option<()> {
        self.adoption.value(value).map(|moved| *value = moved)
    }

    fn deed(&mut self, deed: &mut Deed) -> Option<()> {
        let name = self.names.get(&deed.entry)?;
        let mut fit = || {
            deed.entry = self.entries.get_index_of(name)? as EntryId;
            deed.action = deed.action.map_or(Some(None), |action| self.adoption.symbol(action).map(Some))?;
            deed.arguments.iter_mut().try_for_each(|(name, value)| {
                *name = if *name == super::deeds::UNNAMED { *name } else { self.adoption.symbol(*name)? };
                self.value(value)
            })
        };
        if fit().is_none() {
            self.adoption.dropped.push(format!("{}, which was under way", name.describe()));
            return None;
        }
        deed.sequels.retain_mut(|(_, job)| self.job(job).is_some());
        Some(())
    }

    fn job(&mut self, job: &mut Job) -> Option<()> {
        let (moved, name) = match job {
            Job::Perform(deed) => return self.deed(deed),
            Job::Fire(input, target) => (self.value(target), input),
            Job::Pass(_, call) | Job::Answer(call) => {
                (call.facts.iter_mut().try_for_each(|(_, value)| self.value(value)), &mut call.concept)
            }
        };
        self.adoption
            .dropped
            .extend(moved.is_none().then(|| format!("the follow-up `{name}`, whose facts do not fit")));
        moved
    }
}
