//! From the best rules to one entry, and what a speaker remembers of its choices.
//!
//! Choosing changes nothing. A choice counts only once it is committed, so a speaker that cannot speak loses no line.

use crate::book::{Body, Book, Change, Context, Entry, EntryId, Group, Options, ResponseKind, Rule, RuleId};
use crate::contexts::{Contexts, Update};
use crate::matcher::Facts;
use mindwright_core::{Map, Random, Set, Time};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// Holds only what has been used, so that it stays small beside a large rule set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    pub contexts: Contexts,
    /// The `matchonce` rules that have.
    pub spent: Set<RuleId>,
    uses: Map<EntryId, Use>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Use {
    in_this_pass: bool,
    is_spent: bool,
    ready_at: Time,
}

pub struct Choice {
    pub rule: RuleId,
    /// The entry taken in each group on the way down, and whether it starts a new pass through that group.
    path: SmallVec<[(EntryId, bool); 4]>,
    pub outcome: Outcome,
    /// How many entries were looked at.
    pub work: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Entry(EntryId, ResponseKind),
    /// The rule names no group, and is there for its contexts.
    Bare,
    UsedUp,
    LostOdds,
}

impl Choice {
    pub fn takes_effect(&self) -> bool {
        matches!(self.outcome, Outcome::Entry(..) | Outcome::Bare)
    }

    /// An option of the chosen entry, or else of the nearest `response` entry that led to it.
    pub fn option<'a, T>(&self, book: &'a Book, option: impl Fn(&'a Options) -> Option<T>) -> Option<T> {
        self.path.iter().rev().find_map(|(entry, _)| option(&book.entries[*entry as usize].options))
    }
}

impl Context {
    pub fn update(&self, facts: &impl Facts) -> Update {
        match &self.change {
            Change::Fixed(update) => update.clone(),
            Change::From(template) => template.value(facts).map_or(Update::Forget, Update::Set),
        }
    }
}

fn draw<T: Copy>(among: &[T], random: &mut Random) -> Option<T> {
    among.get(if among.len() > 1 { random.below(among.len() as u64) as usize } else { 0 }).copied()
}

impl Memory {
    pub fn clear(&mut self) {
        self.contexts.all.clear();
        self.spent.clear();
        self.uses.clear();
    }

    pub fn choose(&self, book: &Book, best: &[RuleId], now: Time, random: &mut Random) -> Option<Choice> {
        let rule = draw(best, random)?;
        let mut choice = Choice { rule, path: SmallVec::new(), outcome: Outcome::Bare, work: 0 };
        let mut next = draw(&book.rules[rule as usize].groups, random);
        while let Some(group) = next.take().map(|group| &book.groups[group as usize]) {
            choice.outcome = Outcome::UsedUp;
            choice.work += group.entries.len() as u64;
            let mut take = |is_new_pass| Some((self.take(book, group, is_new_pass, now, random)?, is_new_pass));
            let Some(taken) = take(false).or_else(|| if group.runs_once { None } else { take(true) }) else { break };
            choice.path.push(taken);
            let entry = &book.entries[taken.0 as usize];
            match entry.body {
                _ if entry.options.odds.is_some_and(|odds| random.unit() * 100.0 >= odds) => {
                    choice.outcome = Outcome::LostOdds;
                }
                Body::Leaf(kind) => choice.outcome = Outcome::Entry(taken.0, kind),
                Body::Group(inner) => next = inner,
            }
        }
        Some(choice)
    }

    fn take(&self, book: &Book, group: &Group, is_new_pass: bool, now: Time, random: &mut Random) -> Option<EntryId> {
        let repeats = group.permits_repeats && !group.is_sequential && !group.runs_once;
        let open = group.entries.clone().map(|id| (id, &book.entries[id as usize].options)).filter(|(id, options)| {
            let used = self.uses.get(id).copied().unwrap_or_default();
            let is_due = !used.in_this_pass || is_new_pass || repeats && !options.is_first;
            is_due && !used.is_spent && used.ready_at <= now
        });
        if let Some((id, _)) = open.clone().find(|(_, options)| group.is_sequential || options.is_first) {
            return Some(id);
        }
        let weighed = open.clone().filter(|(_, options)| repeats || !options.is_last);
        let weighed = weighed.map(|(id, options)| (id, options.weight.unwrap_or(1.0))).filter(|it| it.1 > 0.0);
        let mut mark = weighed.clone().map(|(_, weight)| weight).sum::<f64>() * random.unit();
        let drawn = weighed.take_while(|(_, weight)| {
            let is_reached = mark >= 0.0;
            mark -= weight;
            is_reached
        });
        drawn.last().map(|(id, _)| id).or_else(|| open.clone().find(|(_, options)| options.is_last).map(|(id, _)| id))
    }

    pub fn commit(&mut self, book: &Book, choice: &Choice, now: Time, random: &mut Random) {
        if book.rules[choice.rule as usize].matches_once {
            self.spent.insert(choice.rule);
        }
        for &(id, is_new_pass) in &choice.path {
            let Entry { group, options, .. } = &book.entries[id as usize];
            for other in book.groups[*group as usize].entries.clone().filter(|_| is_new_pass) {
                self.uses.get_mut(&other).into_iter().for_each(|used| used.in_this_pass = false);
            }
            let used = self.uses.entry(id).or_default();
            used.in_this_pass = true;
            if choice.takes_effect() {
                used.is_spent = options.speaks_once;
                used.ready_at = options.respeak_delay.map_or(Time::ZERO, |delay| now + delay.draw(random));
            }
        }
    }

    pub fn by_name(&self, book: &Book) -> NamedMemory {
        NamedMemory {
            contexts: self.contexts.clone(),
            spent: self.spent.iter().map(|rule| book.rules[*rule as usize].name.clone()).collect(),
            uses: self.uses.iter().map(|(entry, used)| (EntryName::of(book, *entry), *used)).collect(),
        }
    }
}

/// Tells an entry from the others in a rule set that has been edited.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EntryName {
    group: String,
    written: String,
    /// How many like it come before it in its group.
    twins: u32,
}

impl EntryName {
    pub fn of(book: &Book, id: EntryId) -> EntryName {
        let entry = &book.entries[id as usize];
        EntryName {
            group: book.groups[entry.group as usize].name.clone(),
            written: entry.written(),
            twins: entry.twins,
        }
    }

    pub fn all(book: &Book) -> Set<EntryName> {
        (0..book.entries.len()).map(|id| EntryName::of(book, id as EntryId)).collect()
    }

    pub fn describe(&self) -> String {
        format!("`{}` in the response `{}`", self.written, self.group)
    }
}

/// A memory that does not depend on the order of the rule set.
#[derive(Serialize, Deserialize)]
pub struct NamedMemory {
    contexts: Contexts,
    spent: Vec<String>,
    uses: Vec<(EntryName, Use)>,
}

impl NamedMemory {
    /// `entries` are those of `book`.
    pub fn fit(self, book: &Book, entries: &Set<EntryName>, dropped: &mut Vec<String>) -> Memory {
        let mut memory = Memory { contexts: self.contexts, ..Memory::default() };
        let once = book.rules.iter().zip(0..).filter(|(rule, _): &(&Rule, RuleId)| rule.matches_once);
        let rules: Map<&str, RuleId> = once.map(|(rule, id)| (rule.name.as_str(), id)).collect();
        for name in self.spent {
            match rules.get(name.as_str()) {
                Some(rule) => _ = memory.spent.insert(*rule),
                None => dropped.push(format!("that the rule `{name}` has matched once")),
            }
        }
        for (name, mut used) in self.uses {
            let Some(entry) = entries.get_index_of(&name) else {
                dropped.push(format!("the use of {}, which has gone", name.describe()));
                continue;
            };
            used.is_spent &= book.entries[entry].options.speaks_once;
            memory.uses.insert(entry as EntryId, used);
        }
        memory
    }
}
