//! Reads whole sentences: headings, the first mode, and rules with their labels.

use super::cursor::{Cursor, Read};
use super::{Mention, Reader};
use crate::program::{Case, Deed, Expression, Name, Rehearsal, Rule, Trigger, as_number, plain};
use mindwright_core::{Diagnostics, Map};
use std::ops::Range;
use std::sync::Arc;

const OPTIONS: &str = "`priority`, `worth`, `uninterrupted`, `with rehearsal` or `without rehearsal`";

/// Triggers whose rules are rivals.
pub struct Group {
    pub triggers: Range<u32>,
    pub priority: f64,
}

#[derive(Default)]
pub struct Draft {
    pub triggers: Vec<Trigger>,
    pub rules: Vec<Rule>,
    pub groups: Vec<Group>,
    start: Option<u32>,
    first_heading: Option<u32>,
    /// The heading in force, its words and its place.
    heading: (Arc<[u32]>, String, Range<usize>),
    /// The things that each case of the last trigger speaks of, if `Or` can follow it.
    above: Option<Vec<Vec<Mention>>>,
    /// The words of that trigger's conditions.
    conditions: String,
    /// How many lines have ended before the last rule, and where that starts.
    lines: (usize, usize),
    /// The first trigger that an `Otherwise` would refer to.
    chain: u32,
    /// How often each key of a rule or a trigger has occurred.
    keys: Map<String, u32>,
    ids: Map<String, u32>,
}

impl Draft {
    pub fn first_mode(&self) -> Option<u32> {
        self.start.or(self.first_heading)
    }

    /// No label has a colon, so a repeated id is told apart with one.
    fn distinct_id(&mut self, id: String) -> String {
        let count = self.ids.entry(id.clone()).or_default();
        *count += 1;
        if *count == 1 { id } else { format!("{id}:{count}") }
    }

    fn distinct(&mut self, key: String) -> String {
        let count = self.keys.entry(key.clone()).or_default();
        *count += 1;
        if *count == 1 { key } else { format!("{key} ({count})") }
    }
}

/// What stands before a rule.
#[derive(Default)]
struct Label {
    name: Option<String>,
    priority: Option<f64>,
    worth: f64,
    is_uninterrupted: bool,
    rehearsal: Option<Rehearsal>,
}

impl<'a> Reader<'a> {
    pub fn spelling(&self, name: Name) -> &str {
        match name {
            Name::World(symbol) => self.symbols.name(symbol),
            Name::Own(number) => &self.glossary.own_names[number as usize],
        }
    }

    pub fn sentences(&mut self, all: impl Iterator<Item = Cursor<'a>>, problems: &mut Diagnostics) -> Draft {
        let (mut draft, mut is_after_mistake) = (Draft::default(), false);
        for words in all {
            // An `Or` may rest on the rule above, and would only repeat its mistake.
            let leans = words.after("or ,?").is_some_and(|next| !self.starts_condition(next));
            if !(leans && is_after_mistake) {
                self.words = words;
                is_after_mistake = problems.keep(self.sentence(&mut draft)).is_none();
            }
        }
        draft
    }

    fn sentence(&mut self, draft: &mut Draft) -> Read<()> {
        let is_heading = self.words.sees("while|always") && self.words.tokens.last().is_some_and(|it| it.key == ":");
        if is_heading {
            let modes = if self.words.eat("while i? am?") { self.modes(true)? } else { (self.words.at += 1, vec![]).1 };
            draft.first_heading = draft.first_heading.or(modes.first().copied());
            draft.heading = (modes.into(), plain(&self.words.quote(0)), self.words.span(0));
            (draft.above, draft.chain) = (None, draft.triggers.len() as u32);
            self.words.need(":", "a colon")
        } else if self.words.eat("i start out? as?") {
            if draft.start.replace(self.mode(true, true)?).is_some() {
                return Err(self.words.error(0, "an earlier sentence says how I start"));
            }
            if self.words.is_done() { Ok(()) } else { Err(self.words.expected("a full stop")) }
        } else {
            self.rule(draft)
        }
    }

    fn fixed_number(&mut self) -> Read<f64> {
        let start = self.words.at;
        let number = if let Expression::Constant(value) = self.amount()? { as_number(&value) } else { None };
        number.ok_or_else(|| self.words.error(start, "this must be a number, or the name of one that never changes"))
    }

    fn label(&mut self) -> Read<Label> {
        let (mut label, tokens) = (Label::default(), self.words.tokens);
        let is_plain = self.words.sees("when|whenever|if|otherwise|or|unless|every|after") || self.words.sees("(");
        let end = tokens.iter().position(|token| matches!(&*token.key, "(" | ":" | ","));
        let has_colon = tokens.iter().any(|token| token.key == ":");
        if let Some(end) = end.filter(|end| !is_plain && has_colon && tokens[*end].key != ",") {
            self.words.at = end;
            label.name = Some(plain(&self.words.quote(0)));
        }
        if self.words.eat("(") {
            self.mentions.clear();
            loop {
                match () {
                    () if self.words.eat("priority") => label.priority = Some(self.fixed_number()?),
                    () if self.words.eat("worth") => label.worth = self.fixed_number()?,
                    () if self.words.eat("uninterrupted") => label.is_uninterrupted = true,
                    () if self.words.eat("with rehearsal") => label.rehearsal = Some(Rehearsal::Always),
                    () if self.words.eat("without rehearsal") => label.rehearsal = Some(Rehearsal::Never),
                    () => return Err(self.words.expected(OPTIONS)),
                }
                if !self.words.eat(",|and") {
                    break;
                }
            }
            self.words.need(")", "`)`")?;
        }
        self.words.eat(":");
        Ok(label)
    }

    fn rule(&mut self, draft: &mut Draft) -> Read<()> {
        let label = self.label()?;
        let start = self.words.at;
        let (is_rival, is_fallback) = (self.words.eat("or ,?"), self.words.eat("otherwise|else ,?"));
        let is_rival = is_rival && !is_fallback;
        self.words.eat("always ,?");
        let has_conditions = self.starts_condition(self.words);
        if is_rival && (draft.above.is_none() || label.priority.is_some()) {
            let message = "`Or` makes this a rival of the rule above, whose priority it takes";
            let help =
                if label.priority.is_some() { "leave the priority out" } else { "there is none under this heading" };
            return Err(self.words.error(start, message).help(help));
        }
        let (cases, scopes): (Vec<Case>, Vec<Vec<Mention>>) = match &draft.above {
            _ if has_conditions => self.cases()?.into_iter().unzip(),
            Some(scopes) if is_rival => (Vec::new(), scopes.clone()),
            _ => (vec![Case::default()], vec![Vec::new()]),
        };
        let (steps, mut plans) = (self.words, Vec::new());
        for scope in &scopes {
            (self.words, self.mentions) = (steps, scope.clone());
            plans.push(self.deeds()?);
        }
        let (text, place, number) = (self.words.quote(0), self.words.span(0), draft.rules.len() as u32);
        if !cases.is_empty() {
            let next = draft.triggers.len() as u32;
            draft.conditions = if has_conditions { steps.quote(start) } else { String::new() };
            if !is_rival {
                let inherited = draft.groups.last().filter(|_| is_fallback && draft.above.is_some());
                let priority = label.priority.or(inherited.map(|group| group.priority)).unwrap_or(0.0);
                draft.groups.push(Group { triggers: next..next, priority });
                draft.chain = if is_fallback { draft.chain } else { next };
            }
            let first = draft.groups.last_mut().map_or(0, |group| (group.triggers.end += 1, group.triggers.start).1);
            let key = draft.distinct(format!("{}: {}", draft.heading.1, self.words.quote(start)));
            let (modes, others) = (draft.heading.0.clone(), draft.chain..first);
            let heading = draft.heading.2.clone();
            draft.triggers.push(Trigger { key, modes, heading, cases, rules: number..number, others, is_note: false });
        }
        let trigger = draft.triggers.len() - 1;
        draft.triggers[trigger].rules.end += 1;
        let is_switch = plans[0].iter().all(|deed| deed.is_note() || matches!(deed, Deed::Become(_)));
        let mode = |deed: &Deed| if let Deed::Become(mode) = deed { Some(*mode) } else { None };
        let wording = format!("{}: {} / {}", draft.heading.1, draft.conditions, self.words.quote(steps.at));
        let key = label.name.as_ref().map_or_else(|| wording.clone(), |name| format!("{name}:"));
        let passed = &self.words.source.text()[draft.lines.1..place.start];
        draft.lines = (draft.lines.0 + passed.matches('\n').count(), place.start);
        let shared = draft.rules.get(draft.triggers[trigger].rules.start as usize).map(|first| first.rehearsal);
        let rule = Rule {
            id: draft.distinct_id(label.name.unwrap_or_else(|| format!("line-{}", draft.lines.0 + 1))),
            key: draft.distinct(key),
            wording,
            text,
            line: draft.lines.0 as u32 + 1,
            place,
            trigger: trigger as u32,
            switch: plans[0].iter().rev().find_map(mode).filter(|_| is_switch),
            plans,
            rank: 0,
            has_rivals: false,
            rehearsal: label.rehearsal.or(shared).unwrap_or(Rehearsal::WhenPrompted),
            worth: label.worth,
            is_uninterrupted: label.is_uninterrupted,
        };
        draft.rules.push(rule);
        draft.above = Some(scopes);
        Ok(())
    }
}
