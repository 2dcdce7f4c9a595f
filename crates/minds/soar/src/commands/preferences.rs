//! `preferences`: what is preferred for an attribute, and which rules say so.

use super::options::{Flag, Options};
use super::{Reply, Word};
use crate::agent::Agent;
use crate::memory::{Preference, PreferenceId, Role, Source, TOP, WmeId};
use crate::production::Kind;
use crate::selection::{Candidates, Verdict};
use crate::trace::{Detail, significant};
use crate::value::{Id, Val, word};
use mindwright_core::Set;

const FLAGS: &[Flag] = &[
    ('0', "none"),
    ('1', "names"),
    ('n', "names"),
    ('N', "names"),
    ('2', "timetags"),
    ('t', "timetags"),
    ('3', "wmes"),
    ('w', "wmes"),
    ('o', "object"),
];

/// In the order of listing.
const HEADINGS: &[(Kind, &str)] = &[
    (Kind::Acceptable, "acceptables"),
    (Kind::Require, "requires"),
    (Kind::Reject, "rejects"),
    (Kind::Prohibit, "prohibits"),
    (Kind::Indifferent, "unary indifferents"),
    (Kind::Best, "bests"),
    (Kind::Worst, "worsts"),
    (Kind::IndifferentTo, "binary indifferents"),
    (Kind::Better, "betters"),
    (Kind::Worse, "worses"),
    (Kind::Numeric, "numeric indifferents"),
];

pub(super) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, FLAGS)?;
    let sources = match options.last_of("01nN2t3w") {
        None | Some('0') => None,
        Some('2' | 't') => Some(Detail::Timetags),
        Some('3' | 'w') => Some(Detail::Elements),
        Some(_) => Some(Detail::Nothing),
    };
    let [owner, name] = options.at_most()?;
    let id = owner.map_or(Ok(agent.state(agent.depth()).id), |owner| agent.identifier_of(owner))?;
    let is_unheard_of = |name: &&Word| {
        let text = name.text.trim_start_matches('^');
        let is_plain = text.starts_with(char::is_alphabetic) && agent.identifier_named(text).is_none();
        is_plain && agent.symbols.find(text).is_none()
    };
    if let Some(name) = name.filter(is_unheard_of) {
        return Err(name.error(format!("no rule or element has the attribute `{}`", name.text)).into());
    }
    let named = |name: &Word| agent.symbol_named(name.text.trim_start_matches('^')).map_err(|why| name.error(why));
    let attribute = name.map_or(Ok(word::OPERATOR), named)?;
    let mut report = Report { agent, sources, text: String::new() };
    if options.has('o') {
        report.object(id);
    } else if attribute == word::OPERATOR && report.agent.memory.objects[id].role != Role::State {
        report.links_to(id);
    } else {
        report.attribute(id, attribute);
    }
    Ok(report.text)
}

impl Agent {
    /// The preferences that are in force for an attribute, kind by kind.
    pub fn preferences_under(&self, id: Id, attribute: Val) -> Vec<PreferenceId> {
        let memory = &self.memory;
        let mut found: Vec<PreferenceId> = if self.is_operator_slot(id, attribute) {
            self.state(memory.objects[id].level).preferences.iter().rev().copied().collect()
        } else {
            let entries = memory.entries(id).filter(|wme| memory.wmes[*wme].attribute == attribute);
            entries.flat_map(|wme| memory.preferences_of(wme)).collect()
        };
        found.retain(|preference| memory.preferences[*preference].in_force);
        found.sort_by_key(|preference| (memory.preferences[*preference].kind, memory.preferences[*preference].level));
        found
    }
}

struct Report<'a> {
    agent: &'a mut Agent,
    /// How much is shown of the instance that made each preference.
    sources: Option<Detail>,
    text: String,
}

impl Report<'_> {
    /// `odds` are an operator's worth and its chance of being selected.
    fn preference(&mut self, handle: PreferenceId, odds: Option<(f64, f64)>) {
        let agent = &*self.agent;
        let Preference { id, attribute, value, kind, referent, persists, level, instance, .. } =
            agent.memory.preferences[handle];
        self.text += &match attribute {
            word::OPERATOR => format!("  {} {} ", agent.named_text(value), kind.sign()),
            _ => {
                let [id, attribute, value] = [id.into(), attribute, value].map(|it| agent.show_rereadable(it));
                format!("  ({id} ^{attribute} {value}) ")
            }
        };
        if referent != Val::NONE {
            self.text += &agent.named_text(agent.referent_of(handle));
        }
        let support = if persists { 'O' } else { 'I' };
        self.text += &match odds {
            Some((worth, chance)) => format!(" = {} :{support} ({:.2}%)\n", significant(worth, 16), chance * 100.0),
            None if level > TOP => format!(" :{support}  [level {level}]\n"),
            None => format!(" :{support}\n"),
        };
        if let Some(detail) = self.sources {
            self.text += &format!("    From {}\n", agent.instance_text(instance, detail));
        }
    }

    fn by_kind(&mut self, preferences: &[PreferenceId]) {
        for (kind, heading) in HEADINGS {
            let all = preferences.iter().filter(|it| self.agent.memory.preferences[**it].kind == *kind);
            for (place, preference) in all.collect::<Vec<_>>().into_iter().enumerate() {
                if place == 0 {
                    self.text += &format!("\n{heading}:\n");
                }
                self.preference(*preference, None);
            }
        }
    }

    fn heading(&mut self, start: &str, id: Id, attribute: Val) {
        self.text +=
            &format!("{start} for {} ^{}:\n", self.agent.memory.name(id), self.agent.show_rereadable(attribute));
    }

    /// The operators that a decision now would draw among, with their odds.
    fn draw(&mut self, state: Id) -> Vec<(PreferenceId, (f64, f64))> {
        let (level, mut candidates) = (self.agent.memory.objects[state].level, Candidates::new());
        match self.agent.weigh_operators(level, &mut candidates, None) {
            Verdict::Impasse(_) => Vec::new(),
            _ => candidates.iter().copied().zip(self.agent.chances(level, &candidates)).collect(),
        }
    }

    fn attribute(&mut self, id: Id, attribute: Val) {
        let (preferences, is_operator) =
            (self.agent.preferences_under(id, attribute), self.agent.is_operator_slot(id, attribute));
        if preferences.is_empty() && !is_operator {
            self.text += "  This is probably an io- or arch-wme and does not have preferences\n";
            return;
        }
        self.heading("Preferences", id, attribute);
        self.by_kind(&preferences);
        for (place, (candidate, odds)) in is_operator.then(|| self.draw(id)).into_iter().flatten().enumerate() {
            if place == 0 {
                self.text += "\nselection probabilities:\n";
            }
            self.preference(candidate, Some(odds));
        }
    }

    /// Every attribute of an object.
    fn object(&mut self, id: Id) {
        let memory = &self.agent.memory;
        let entries: Vec<WmeId> = memory.entries(id).collect();
        let preferred = entries.iter().map(|wme| &memory.wmes[*wme]).filter(|wme| wme.source == Source::Preferences);
        for attribute in preferred.map(|wme| wme.attribute).collect::<Set<Val>>() {
            let preferences = self.agent.preferences_under(id, attribute);
            if self.agent.is_operator_slot(id, attribute) {
                self.heading("Preferences", id, attribute);
                self.by_kind(&preferences);
            } else {
                self.heading("Support", id, attribute);
                preferences.into_iter().for_each(|preference| self.preference(preference, None));
            }
        }
        let agent = &*self.agent;
        for (source, heading) in [(Source::Architecture, "Arch-created"), (Source::Input, "Input (IO)")] {
            let is_listed = |wme: &&WmeId| {
                agent.memory.wmes[**wme].source == source && agent.memory.wmes[**wme].operator_level == 0
            };
            let lines: String = entries.iter().filter(is_listed).map(|wme| agent.element_text(*wme) + "\n").collect();
            if !lines.is_empty() {
                self.text += &format!("{heading} wmes for {} :\n{lines}", agent.memory.name(id));
            }
        }
    }

    /// Every element whose value is `id`.
    fn links_to(&mut self, id: Id) {
        let memory = &self.agent.memory;
        let mut links: Vec<_> = memory.all().map(|wme| memory.wmes[wme]).filter(|wme| wme.value == id.into()).collect();
        links.sort_by_key(|wme| std::cmp::Reverse(wme.timetag));
        for wme in links {
            let [owner, attribute, value] = wme.triple().map(|it| self.agent.show_rereadable(it));
            self.text += &format!("Support for ({}: {owner} ^{attribute} {value})\n", wme.timetag);
            let mut preferences = self.agent.preferences_under(wme.id, wme.attribute);
            let rivals = preferences.iter().filter(|it| self.agent.memory.preferences[**it].kind == Kind::Acceptable);
            let rivals: Vec<PreferenceId> = rivals.copied().collect();
            let odds = match self.agent.is_operator_slot(wme.id, wme.attribute) && !rivals.is_empty() {
                true => self.agent.chances(self.agent.memory.objects[wme.id].level, &rivals),
                false => vec![(0.0, 1.0 / rivals.len() as f64); rivals.len()],
            };
            preferences.retain(|it| self.agent.memory.preferences[*it].value == wme.value);
            if preferences.is_empty() {
                self.text += "    This is an input-wme and has no prefs.\n";
            }
            for preference in preferences {
                self.preference(preference, rivals.iter().position(|it| *it == preference).map(|place| odds[place]));
            }
        }
    }
}
