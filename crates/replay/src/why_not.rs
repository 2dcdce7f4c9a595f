//! "Why not?": when a part ran, and what stopped it when it did not.

use crate::event::At;
use crate::search::{Direction, Hit, Sought};
use crate::stretch::part_key;
use crate::timeline::Timeline;
use mindwright_core::explain::{Detail, Item, Miss, Part, PartName, Wants};
use mindwright_core::{Diagnostic, Set, Time};
use serde::Serialize;
use std::sync::Arc;

/// Misses are looked for in as much work as this many stretches, nearest the cursor first.
const WIDEST: u64 = 512;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WhyNot {
    pub name: PartName,
    /// Nothing for what was learnt.
    pub part: Option<Part>,
    /// How often this agent ran it in all that has been recorded.
    pub runs: u64,
    /// At or before the cursor, and after it. Their times are those of the notes.
    pub last_run: Option<Hit>,
    pub next_run: Option<Hit>,
    /// At or before the cursor.
    pub latest_miss: Option<Missed>,
    /// The one that came nearest to running; of equals, the latest by the cursor, or else the first after it.
    /// After a reload, those under the sources that play at the cursor come before all others.
    pub nearest_miss: Option<Missed>,
    /// How many there were between the times in `searched`.
    pub misses: u64,
    pub searched: [Time; 2],
    /// Whether that is all that has been recorded.
    pub is_whole: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Missed {
    pub round: u64,
    pub time: Time,
    #[serde(flatten)]
    pub miss: Miss,
}

fn in_full(name: &PartName) -> String {
    if name.layer.is_empty() { name.id.clone() } else { format!("{}:{}", name.layer, name.id) }
}

fn gather(items: &[Item], layer: &str, names: &mut Set<PartName>) {
    for item in items {
        names.extend(item.part.clone().map(|id| PartName { layer: layer.to_owned(), id }));
        gather(&item.children, layer, names);
    }
}

impl Timeline {
    fn role_of(&self, agent: u32) -> Result<usize, Diagnostic> {
        let name = &self.member(agent)?.role;
        Ok(self.recorder.game.interface().roles.iter().position(|role| role.name == *name).unwrap_or_default())
    }

    fn runs(&self, agent: u32, name: &PartName) -> u64 {
        let key = part_key(&name.layer, &name.id);
        self.stretches.iter().filter_map(|it| it.agents.get(&agent)?.parts.get(&key)).sum()
    }

    /// The parts of an agent's outline, and what its stores hold at a cursor.
    fn askable(&mut self, agent: u32, at: At) -> Result<Set<PartName>, Diagnostic> {
        let mut names = Set::default();
        for layer in self.outline(self.index(at), self.role_of(agent)?).layers {
            names.extend(layer.parts.into_iter().map(|part| PartName { layer: layer.name.clone(), id: part.id }));
        }
        let stores = self.frame(at, Some(agent)).focus.into_iter().flat_map(|focus| focus.stores);
        stores.for_each(|store| gather(&store.items, &store.layer, &mut names));
        Ok(names)
    }

    /// The part that a user means by `ID`, or in a hybrid by `LAYER:ID`. Letter case counts only if it must.
    pub fn part_named(&mut self, agent: u32, at: At, written: &str) -> Result<PartName, Diagnostic> {
        let names = self.askable(agent, at)?;
        let tests: [&dyn Fn(&PartName) -> bool; 3] = [&|it| in_full(it) == written, &|it| it.id == written, &|it| {
            it.id.eq_ignore_ascii_case(written) || in_full(it).eq_ignore_ascii_case(written)
        }];
        for test in tests {
            match &Vec::from_iter(names.iter().filter(|it| test(it)))[..] {
                [] => {}
                [only] => return Ok((*only).clone()),
                several => {
                    let listed = Vec::from_iter(several.iter().map(|it| in_full(it))).join(", ");
                    return Err(Diagnostic::error(format!("several parts are called `{written}`"))
                        .help(format!("use one of: {listed}")));
                }
            }
        }
        // What is learnt later, or lies beyond the items that a store shows, is known only to the mind itself.
        let layers = self.outline(self.index(at), self.role_of(agent)?).layers;
        let splits = written.match_indices(':').map(|(at, _)| (&written[..at], &written[at + 1..]));
        let splits = splits.filter(|(layer, _)| layers.iter().any(|it| it.name == *layer));
        let meant = splits.chain(layers.iter().map(|it| (&*it.name, written)));
        let meant = Set::from_iter(meant.map(|(layer, id)| PartName { layer: layer.into(), id: id.into() }));
        let has_run = meant.iter().find(|name| self.runs(agent, name) > 0);
        let found = has_run.or_else(|| meant.iter().find(|name| self.why_not(agent, at, name).is_ok()));
        found.cloned().ok_or_else(|| self.unknown(agent, written, &names))
    }

    fn unknown(&self, agent: u32, written: &str, names: &Set<PartName>) -> Diagnostic {
        let role = self.members.get(&agent).map_or("agent", |it| &it.role);
        let has_layer = names.iter().any(|it| !it.layer.is_empty() && written.starts_with(&format!("{}:", it.layer)));
        let known = Set::from_iter(names.iter().map(|it| if has_layer { in_full(it) } else { it.id.clone() }));
        Diagnostic::error(format!("the mind of {role} {agent} has no part `{written}`")).suggest(written, &known)
    }

    /// The nearest run beyond a round. A mind with a pace tells of it only at its next turn.
    fn run_beyond(&mut self, round: u64, direction: Direction, agent: u32, name: &PartName) -> Option<Hit> {
        let sought = Sought { agent: Some(agent), parts: vec![name.clone()], ..Sought::default() };
        let mut hit = self.find_beyond(round, direction, &sought)?;
        let page = self.page(self.index_of_round(hit.at.round), agent);
        hit.at.time = page.events.iter().find(|it| Some(it.id) == hit.event).map_or(hit.at.time, |it| it.time);
        Some(hit)
    }

    pub fn why_not(&mut self, agent: u32, at: At, name: &PartName) -> Result<WhyNot, Diagnostic> {
        let (role, runs) = (self.role_of(agent)?, self.runs(agent, name));
        let part = self.outline(self.index(at), role).find(name).cloned();
        let now = self.moment(at);
        let last_run = self.run_beyond(now.round + 1, Direction::Backwards, agent, name);
        let next_run = self.run_beyond(now.round, Direction::Forwards, agent, name);

        let (here, mut work) = (self.index_of_round(now.round), 0);
        let (mut indexes, most) = (Vec::from_iter(0..self.stretches.len()), WIDEST.saturating_mul(self.spacing()));
        indexes.retain(|index| self.stretches[*index].agents.contains_key(&agent));
        indexes.sort_by_key(|index| index.abs_diff(here));
        let all = indexes.len();
        indexes.retain(|index| (work <= most, work += self.stretches[*index].work).0);
        indexes.sort_unstable();

        let (mut latest_miss, mut nearest_miss, mut misses) = (None, None, 0);
        let (mut best, mut is_tested) = (None, false);
        let present = self.stretches[self.index(at)].opening.basis.scenario.clone();
        for &index in &indexes {
            let is_present = Arc::ptr_eq(&self.stretches[index].opening.basis.scenario, &present);
            let wants = Wants { why_not: Some(name.clone()), ..Wants::notes(Detail::Notes) };
            self.replay(
                index,
                |run| run.game.start_observing_number(wants, Some(agent)),
                |run| {
                    for miss in run.skim().thoughts.into_iter().flat_map(|thought| thought.trace.misses) {
                        let (round, time) = (run.round, Time(run.game.now().0.saturating_sub(miss.ago.0)));
                        let rank = Some((is_present, miss.nearness(), !miss.conditions.is_empty()));
                        if rank > best || rank == best && round <= now.round {
                            (best, nearest_miss) = (rank, Some(Missed { round, time, miss: miss.clone() }));
                        }
                        is_tested |= !miss.conditions.is_empty();
                        if round <= now.round {
                            latest_miss = Some(Missed { round, time, miss });
                        }
                        misses += 1;
                    }
                    true
                },
            );
        }
        // A mind may answer for any name that it has no such part, but it can test only one that it has.
        if part.is_none() && runs == 0 && !is_tested {
            let names = self.askable(agent, at)?;
            if !names.contains(name) {
                return Err(self.unknown(agent, &in_full(name), &names));
            }
        }
        let ends = indexes.first().zip(indexes.last()).filter(|_| indexes.len() < all);
        let within = ends.map(|(first, last)| [self.stretches[*first].start.time, self.stretches[*last].end.time]);
        let (searched, is_whole) = (within.unwrap_or([Time::ZERO, self.end().time]), within.is_none());
        Ok(WhyNot {
            name: name.clone(),
            part,
            runs,
            last_run,
            next_run,
            latest_miss,
            nearest_miss,
            misses,
            searched,
            is_whole,
        })
    }
}
