//! Reads descriptions of things, such as `open way whose ghost distance is above 1, with the lowest pellet distance`.

use super::cursor::{Cursor, Read, pick};
use super::glossary::{Kind, singulars};
use super::qualities::PLACES;
use super::values::Phrase;
use super::words::Sort;
use super::{Mention, Reader};
use crate::program::{Comparison, Condition, Expression, Search, Sense, is_alike, plain};
use mindwright_core::{ActionKind, Count, Type};
use std::rc::Rc;

pub const PERSONS: &str = "someone|somebody|anyone|anybody";
const LOWEST: &str = "lowest|least|smallest|shortest|fewest|earliest";
const HIGHEST: &str = "highest|most|largest|greatest|longest|biggest|latest";

impl<'a> Reader<'a> {
    /// The action `VERB-KIND`, if the role has it.
    pub fn action_on(&self, verb: &str, kind: &str) -> Option<&'a ActionKind> {
        pick(&self.role.actions, &format!("{verb}-{kind}"), |action| self.symbols.name(action.name))
    }

    pub fn shared_memory(&self, written: &str) -> Option<Rc<Kind>> {
        let kind = pick(&self.glossary.percepts, written, |kind| &kind.text)?;
        self.action_on("remember", &kind.text).map(|_| kind.clone())
    }

    fn kind_named(&self, written: &str, sense: Sense) -> Option<Rc<Kind>> {
        match sense {
            Sense::Remembered => {
                self.shared_memory(written).or_else(|| self.glossary.memories.get(&plain(written)).cloned())
            }
            _ => pick(&self.glossary.percepts, written, |kind| &kind.text).cloned(),
        }
    }

    /// Reads up to the end of the noun. Gives its kind, and how many words came before it.
    fn noun(&mut self, sense: Sense, is_plural: bool) -> Read<(Rc<Kind>, usize)> {
        let (words, mut run) = (self.words, self.words.run());
        run += usize::from(run > 0 && words.ahead(run).sort() == Some(Sort::Name));
        let find = |written: &str| {
            let written = if PERSONS.split('|').any(|word| is_alike(word, written)) { "person" } else { written };
            self.kind_named(written, sense).or_else(|| singulars(written).find_map(|one| self.kind_named(&one, sense)))
        };
        let found = (0..run).rev().filter_map(|before| words.ahead(before).known(find).map(|it| (before, it)));
        let is_open = self.role.open || self.is_surveying && sense == Sense::Remembered;
        match found.max_by_key(|(before, (_, length))| before + length) {
            Some((before, (kind, length))) if before + length >= run || !is_open => {
                self.words.at += before + length;
                let is_partial = self.is_surveying && sense == Sense::Remembered;
                return Ok((if is_partial { Rc::new(Kind { is_open, ..Kind::clone(&kind) }) } else { kind }, before));
            }
            _ => self.words.at += run.saturating_sub(1),
        }
        let (start, name) = (self.words.at, self.words.name_of(1, "a kind of thing")?);
        if is_open {
            let name = if PERSONS.split('|').any(|word| word == name) { "person".into() } else { name };
            let name = singulars(&name).next().filter(|_| is_plural).unwrap_or_else(|| name.clone());
            return Ok((Rc::new(self.glossary.any_kind(&name, self.symbols)), run - 1));
        }
        let percepts = self.glossary.percepts.iter();
        Err(if sense == Sense::Remembered {
            let shared = percepts.filter(|kind| self.shared_memory(&kind.text).is_some());
            let known = self.glossary.memories.values().take(1000).chain(shared).map(|kind| &kind.text);
            let error = self.words.error(start, format!("no rule remembers a `{name}`"));
            error.help(format!("add one such as `When I see a {name}, remember it.`")).suggest(&name, known)
        } else {
            let error = self.words.error(start, format!("the role `{}` perceives no `{name}`", self.role.name));
            match self.words.sees(",|and")
                && percepts.clone().flat_map(|kind| &kind.attributes).any(|it| it.text == name)
            {
                true => error.help("put no comma or `and` between the words that describe a thing"),
                false => error.suggest(&name, percepts.map(|kind| &kind.text)),
            }
        })
    }

    /// Reads a description from after its article, and makes its thing the latest that has been spoken of.
    pub fn description(&mut self, sense: Sense, is_plural: bool) -> Read<Search> {
        let is_other = self.words.eat("another|other");
        let is_latest = self.words.sees("latest|last|newest") && self.words.run() > 1;
        self.words.at += usize::from(is_latest);
        let start = self.words.at;
        let (kind, before) = self.noun(sense, is_plural)?;
        let sense = match (sense, kind.count) {
            (Sense::Remembered, _) if self.shared_memory(&kind.text).is_some() => Sense::Shared,
            (Sense::Lost, Some(Count::Event)) => {
                return Err(self.words.error(start, format!("a {} only passes, and is never in sight", kind.text)));
            }
            (Sense::Seen, Some(Count::Event)) => Sense::Heard,
            (Sense::Heard, Some(count)) if count != Count::Event => Sense::Seen,
            _ => sense,
        };
        if is_latest && matches!(sense, Sense::Seen | Sense::Shared) {
            let error = self.words.error(start - 1, "only what passes and what I remember myself has a latest");
            return Err(error.help("leave this word out; of shared memories, the strongest comes first"));
        }
        self.glossary.noticed.extend(sense.is_passing().then_some((sense, kind.name)));
        let mut search = Search { sense, kind: kind.name, tests: Vec::new(), extremes: Vec::new(), is_latest };
        let earlier = (0..).zip(&self.mentions).filter(|(_, it)| is_other && it.kind.name == kind.name);
        let earlier: Vec<Expression> = earlier.map(|(place, _)| Expression::Thing(place)).collect();
        let place = self.mentions.len();
        self.mentions.push(Mention { called: kind.text.clone(), kind, sense, is_pending: true });
        let (thing, end) = (self.mentioned(start, place), std::mem::replace(&mut self.words.at, start));
        if !earlier.is_empty() {
            let is_same = Condition::Compare(thing.expression.clone(), Comparison::Is(earlier));
            search.tests.push(Condition::Not(Box::new(is_same)));
        }
        let whole = self.words;
        self.words.tokens = &whole.tokens[..start + before];
        while !self.words.is_done() {
            search.tests.push(self.quality(&thing)?);
        }
        self.words = Cursor { at: end, ..whole };
        while self.clause(&thing, place, &mut search)? {}
        self.mentions[place].is_pending = false;
        Ok(search)
    }

    /// Reads what narrows a description, if that comes next.
    fn clause(&mut self, thing: &Phrase, place: usize, search: &mut Search) -> Read<bool> {
        let lead = if search.extremes.is_empty() { ",? and? with the" } else { ",? and? then? with? the" };
        let extreme = self.words.after(lead).filter(|after| after.sees(LOWEST) || after.sees(HIGHEST));
        if self.words.eat(",? and? whose") {
            let attribute = self.attribute(Phrase { start: self.words.at, ..thing.clone() })?;
            let attribute = self.path(attribute)?;
            search.tests.push(self.comparison(attribute)?);
        } else if self.words.eat(",? and? that|who|which is|are") {
            self.all_qualities(thing, search)?;
        } else if self.words.sees(PLACES) {
            search.tests.push(self.whereabouts(thing)?);
        } else if let Some(after) = extreme {
            self.words = after.ahead(1);
            let attribute = self.attribute(Phrase { start: self.words.at, ..thing.clone() })?;
            let attribute = self.path(attribute)?;
            search.extremes.push((self.fit(attribute, &Type::Number, "")?, after.sees(HIGHEST)));
        } else if let Some(after) =
            self.words.after("and? with a|an?").or(self.words.after(",? and? that|who|which has|have a|an?"))
            && !after.sees("chance")
            && !matches!(after.sort(), Some(Sort::Number(_)))
        {
            self.words = after;
            search.tests.push(self.possession(thing)?);
        } else if self.words.eat(",? called the?") {
            self.mentions[place].called = self.words.name("a name for it")?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}
