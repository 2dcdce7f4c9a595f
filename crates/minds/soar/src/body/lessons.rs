//! What an agent has done to its rules, as it outlasts a patch: the rules that it has made, and the values of all.
//!
//! A rule that it has made is kept while the loaded rules that it came from read as they did.

use crate::agent::Agent;
use crate::fingerprint::Fingerprint;
use crate::production::{Class, Production};
use crate::reinforcement::Estimate;
use crate::rules::RuleId;
use crate::syntax::RuleStyle;
use crate::value::Val;
use mindwright_core::{Map, Set};
use serde::{Deserialize, Serialize};

/// The loaded rules that those made since may have come from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lineage {
    sources: Map<RuleId, Vec<RuleId>>,
    /// Those behind any justification in a substate, which keeps no account of its own.
    justifying: Set<RuleId>,
}

impl Lineage {
    /// `rules`, with the sources of each that has been made in its place.
    fn loaded(&self, rules: &[RuleId]) -> Set<RuleId> {
        rules
            .iter()
            .flat_map(|rule| self.sources.get(rule).map_or(std::slice::from_ref(rule), |it| it))
            .copied()
            .collect()
    }

    /// Notes that `made` came from the firings of `rules`, and perhaps from justifications.
    pub fn note_rule(&mut self, made: RuleId, rules: &[RuleId], is_justified: bool) {
        let mut sources = self.loaded(rules);
        sources.extend(self.justifying.iter().filter(|_| is_justified));
        self.sources.insert(made, sources.into_iter().collect());
    }

    pub fn note_justification(&mut self, rules: &[RuleId]) {
        self.justifying.extend(self.loaded(rules));
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Lessons {
    /// The name of each loaded rule that matters below, and a fingerprint of its text.
    loaded: Vec<(Val, u64)>,
    /// Places in `loaded`, as are the sources of each rule that was made.
    excised: Vec<u32>,
    made: Vec<(Production, Vec<u32>)>,
    values: Vec<(Val, Estimate)>,
}

impl Lessons {
    pub fn map_values(&mut self, map: &mut impl FnMut(Val) -> Val) {
        self.loaded.iter_mut().for_each(|(name, _)| *name = map(*name));
        self.made.iter_mut().for_each(|(production, _)| production.map_values(map));
        self.values.iter_mut().for_each(|(name, it)| (*name, it.number) = (map(*name), map(it.number)));
    }
}

/// Such as "3 chunks".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Agent {
    fn text_print(&self, rule: RuleId) -> u64 {
        let bare = Production { documentation: None, ..Production::clone(&self.rules[rule].production) };
        Fingerprint::of(self.show_rule(&bare, RuleStyle { exact: true, ..RuleStyle::default() }))
    }

    /// `image` is the agent that this one started as.
    pub(super) fn lessons(&self, image: &Agent) -> Lessons {
        let mut loaded = Set::default();
        let mut place = |rule: &RuleId| loaded.insert_full(*rule).0 as u32;
        let excised = image.rules.live().filter(|rule| !self.rules.is_live(*rule)).map(|it| place(&it)).collect();
        let made = self.rules.live().filter(|rule| *rule as usize >= image.rules.firings.len()).map(|rule| {
            let sources = self.body.lineage.sources.get(&rule).into_iter().flatten();
            (Production::clone(&self.rules[rule].production), sources.map(&mut place).collect())
        });
        let made = made.collect();
        let name = |rule: RuleId| self.rules[rule].production.name;
        let values = self.rules.live().filter_map(|rule| Some((name(rule), self.learnt_value(rule, image)?)));
        let loaded = loaded.iter().map(|rule| (name(*rule), self.text_print(*rule))).collect();
        Lessons { loaded, excised, made, values: values.collect() }
    }

    pub(super) fn take_lessons(&mut self, lessons: Lessons, dropped: &mut Vec<String>) {
        let Lessons { loaded, excised, made, values } = lessons;
        let same = |&(name, print): &(Val, u64)| self.rules.find(name).filter(|rule| self.text_print(*rule) == print);
        let unchanged: Vec<Option<RuleId>> = loaded.iter().map(same).collect();
        let fates = Vec::from_iter(loaded.iter().map(|it| self.rules.find(it.0).map_or("is gone", |_| "has changed")));
        excised.iter().filter_map(|place| unchanged[*place as usize]).for_each(|rule| self.excise(rule));
        let (mut lost, mut accounted) = (Map::<(u32, bool), usize>::default(), Set::default());
        for (production, places) in made {
            accounted.insert(production.name);
            if let Some(place) = places.iter().find(|place| unchanged[**place as usize].is_none()) {
                *lost.entry((*place, production.class == Class::Chunk)).or_default() += 1;
            } else if self.rules.find(production.name).is_none() {
                // One that is refused repeats a rule that the patch has added.
                let sources = Vec::from_iter(places.iter().filter_map(|place| unchanged[*place as usize]));
                self.add_rule(production).into_iter().for_each(|it| self.body.lineage.note_rule(it, &sources, false));
            }
        }
        for ((place, is_chunk), number) in lost {
            let (name, fate) = (self.show(loaded[place as usize].0), fates[place as usize]);
            dropped.push(match is_chunk {
                true => format!("{} that may have been learnt from `{name}`, which {fate}", count(number, "chunk")),
                false => format!("{} made by the template `{name}`, which {fate}", count(number, "rule")),
            });
        }
        for (name, estimate) in values {
            let why = match self.rules.find(name) {
                Some(rule) if self.restore_value(rule, estimate) => continue,
                None if accounted.contains(&name) => continue,
                Some(_) => "no longer has a value to learn",
                None => "is gone",
            };
            dropped.push(format!("the learnt value of `{}`, which {why}", self.show(name)));
        }
    }
}
