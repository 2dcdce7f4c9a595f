//! One character's use of a rule set, for a game that plays the lines itself.

use crate::book::{Interval, ResponseKind, Then};
use crate::choosing::{Choice, EntryName, Memory, NamedMemory, Outcome};
use crate::contexts::{Contexts, seconds};
use crate::matcher::{Facts, spell};
use crate::query::Asked;
use crate::{Query, ResponseRules};
use mindwright_core::{Diagnostic, Random, saved};

const SAVED: saved::Format = saved::Format { kind: "speaker", version: 1 };

/// Remembers its contexts and the lines that it has used.
#[derive(Clone, Debug)]
pub struct Speaker {
    rules: ResponseRules,
    memory: Memory,
    random: Random,
}

/// What to say or do. Times are in seconds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Response {
    pub rule: String,
    pub kind: ResponseKind,
    /// The line, or the name of the sound, scene or action.
    pub text: String,
    pub arguments: Vec<(String, String)>,
    /// How long to wait before it, to keep quiet after it, and to hold fire.
    pub predelay: f64,
    pub delay: f64,
    pub weapon_delay: f64,
    pub sound_level: Option<String>,
    pub no_scene: bool,
    pub stop_on_nonidle: bool,
    pub follow_up: Option<FollowUp>,
    pub fire: Option<Fire>,
}

/// A query to put to `target`, `delay` seconds after the line ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FollowUp {
    /// `self`, `subject`, `from`, `any`, `all` or a name.
    pub target: String,
    pub concept: String,
    /// The concept and its contexts, to which the game adds the target's own facts.
    pub query: Query,
    pub delay: f64,
}

/// An input for something in the game, `delay` seconds after the line ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fire {
    pub target: String,
    pub input: String,
    pub delay: f64,
}

impl Speaker {
    pub fn new(rules: &ResponseRules, seed: u64) -> Speaker {
        Speaker { rules: rules.clone(), memory: Memory::default(), random: Random::new(seed) }
    }

    pub fn contexts(&mut self) -> &mut Contexts {
        &mut self.memory.contexts
    }

    /// The score of its best rule, if it has one: for choosing who answers a follow-up to `any`.
    pub fn score(&self, query: &Query, now: f64, world: &Contexts) -> Option<f64> {
        let (book, remembered) = (&*self.rules.book, [&self.memory.contexts, world]);
        let found = book.index.search(book, &self.ask(query, now, &remembered), &self.memory.spent);
        (!found.rules.is_empty()).then(|| found.score as f64 / 1e9)
    }

    /// Answers a query at a time in seconds, and applies the rule's contexts. `world` is shared by all speakers.
    pub fn respond(&mut self, query: &Query, now: f64, world: &mut Contexts) -> Option<Response> {
        let (book, remembered, time) = (&*self.rules.book, [&self.memory.contexts, &*world], seconds(now));
        let (facts, mut random) = (self.ask(query, now, &remembered), self.random.clone());
        random.bits();
        let found = book.index.search(book, &facts, &self.memory.spent);
        let Some(choice) = self.memory.choose(book, &found.rules, time, &mut random) else {
            self.random = random;
            return None;
        };
        let (rule, response) = (&book.rules[choice.rule as usize], self.response(&choice, &facts, &mut random));
        let contexts = rule.contexts.iter().filter(|_| choice.takes_effect());
        let updates: Vec<_> = contexts.map(|context| (context, context.update(&facts))).collect();
        self.memory.commit(book, &choice, time, &mut random);
        self.random = random;
        let held = if rule.is_for_world { world } else { &mut self.memory.contexts };
        for (context, update) in updates {
            let value = update.after(held.find(&context.name, time), &self.rules.symbols);
            held.put(&context.name, value, context.lifetime.map(|lifetime| time + lifetime));
        }
        response
    }

    /// Its state by name, so that it can be restored after the rules have been edited.
    pub fn save(&self) -> Vec<u8> {
        SAVED.seal(&saved::encode(&(self.memory.by_name(&self.rules.book), &self.random)))
    }

    /// The saved speaker, and a description of each thing that no longer fits `rules`.
    pub fn restore(rules: &ResponseRules, bytes: &[u8]) -> Result<(Speaker, Vec<String>), Diagnostic> {
        let (memory, random): (NamedMemory, Random) = saved::decode(SAVED.open(bytes)?)?;
        let mut dropped = Vec::new();
        let memory = memory.fit(&rules.book, &EntryName::all(&rules.book), &mut dropped);
        Ok((Speaker { rules: rules.clone(), memory, random }, dropped))
    }

    fn ask<'a>(&'a self, query: &'a Query, now: f64, remembered: &'a [&'a Contexts]) -> Asked<'a> {
        let mut facts = Asked::new(&self.rules, query);
        (facts.remembered, facts.now) = (remembered, seconds(now));
        facts.random_number = Some(self.random.clone().below(101) as i64);
        facts
    }

    fn response(&self, choice: &Choice, facts: &impl Facts, random: &mut Random) -> Option<Response> {
        let (Outcome::Entry(entry, kind), book) = (choice.outcome, &*self.rules.book) else { return None };
        let entry = &book.entries[entry as usize];
        let mut time = |time: Option<Interval>| time.unwrap_or_default().draw(random).seconds();
        let query = |then: &Then| {
            then.contexts.iter().fold(Query::new(&then.what), |query, context| {
                let value = context.update(facts).after(None, facts.symbols());
                query.with(&context.name, value.map_or_else(String::new, |value| spell(&value, facts.symbols())))
            })
        };
        Some(Response {
            rule: book.rules[choice.rule as usize].name.clone(),
            kind,
            text: entry.text.text(facts).to_string(),
            arguments: entry.arguments.iter().map(|it| (it.name.clone(), it.value.text(facts).to_string())).collect(),
            predelay: time(choice.option(book, |options| options.predelay)),
            delay: time(choice.option(book, |options| options.delay)),
            weapon_delay: time(choice.option(book, |options| options.weapon_delay)),
            sound_level: choice.option(book, |options| options.sound_level.as_deref().cloned()),
            no_scene: choice.option(book, |options| options.has_no_scene.then_some(())).is_some(),
            stop_on_nonidle: choice.option(book, |options| options.stops_on_nonidle.then_some(())).is_some(),
            follow_up: choice.option(book, |options| options.then.as_deref()).map(|then| FollowUp {
                target: then.target.text(facts).to_string(),
                concept: then.what.to_string(),
                query: query(then),
                delay: time(Some(then.delay)),
            }),
            fire: choice.option(book, |options| options.fire.as_deref()).map(|fire| Fire {
                target: fire.target.text(facts).to_string(),
                input: fire.what.to_string(),
                delay: time(Some(fire.delay)),
            }),
        })
    }
}
