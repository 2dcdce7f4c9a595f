//! Reads the short ways of testing an attribute: `armed`, `in my room`, `with a weight of 3`.

use super::Reader;
use super::comparisons::negated_if;
use super::cursor::{Cursor, Read, pick};
use super::values::Phrase;
use crate::program::{Comparison, Condition, Expression, Search, is_alike};
use mindwright_core::{Type, Value};

pub const PLACES: &str = "in|inside|from";

impl Reader<'_> {
    /// Reads qualities with `and` between them.
    pub fn all_qualities(&mut self, thing: &Phrase, search: &mut Search) -> Read<()> {
        search.tests.push(self.qualities(thing)?);
        while self.words.after("and not?").is_some_and(|next| self.is_quality(thing, next) || next.sees(PLACES)) {
            self.words.at += 1;
            search.tests.push(self.qualities(thing)?);
        }
        Ok(())
    }

    /// Reads a quality; and after `or`, other words that the same attribute may hold.
    pub fn qualities(&mut self, thing: &Phrase) -> Read<Condition> {
        let mut test = self.quality(thing)?;
        while self.words.after("or").is_some_and(|next| self.is_quality(thing, next)) {
            self.words.at += 1;
            test = Condition::Either(Box::new([test, self.quality(thing)?]));
        }
        Ok(test)
    }

    /// Reads an attribute and what is said of it with no `is`, as in `face 3` or `weight of at least 2`.
    pub fn possession(&mut self, thing: &Phrase) -> Read<Condition> {
        let start = self.words.at;
        let attribute = match thing.kind.as_ref().filter(|kind| kind.attributes.is_empty() && kind.is_open) {
            // With no `is` to end it, an undeclared name leaves its last word for the value.
            Some(_) => {
                let run = self.words.run();
                let has_value =
                    !self.words.ahead(run).is_done() && !self.words.ahead(run).sees(",|and|or|then|whose|with|is");
                let name =
                    self.words.name_of(if has_value { run } else { run.max(2) - 1 }, "the name of an attribute")?;
                let attribute = self.any_attribute(name);
                self.part_of(thing, &attribute)
            }
            None => self.attribute(thing.clone())?,
        };
        self.words.eat("of");
        self.predicate(Phrase { start, ..attribute })
    }

    /// Reads `in room A`, `in my room` or `in the hall`. The attribute is the one that the place names or fits.
    pub fn whereabouts(&mut self, thing: &Phrase) -> Read<Condition> {
        let attributes = thing.kind.as_ref().map_or(&[][..], |kind| &kind.attributes);
        let (start, is_open) = (self.words.at, thing.kind.as_ref().is_none_or(|kind| kind.is_open));
        self.words.at += 1;
        if self.words.known(|written| pick(attributes, written, |it| &it.text)).is_some() {
            return self.possession(thing);
        } else if let Some(place) =
            self.words.after("the?").filter(|place| self.is_quality(thing, *place) && !place.ahead(1).sees("'s"))
        {
            self.words = place;
            return self.quality(thing);
        } else if is_open && !self.words.is_joint() {
            return self.possession(thing);
        }
        let place = self.value(&Type::Any)?;
        let name =
            place.attribute.clone().or_else(|| place.kind.as_ref().map(|kind| kind.text.clone())).unwrap_or_default();
        let named = [&*name, &self.words.tokens[start].key]
            .iter()
            .find_map(|name| pick(attributes, name, |it| &it.text))
            .cloned();
        let Some(attribute) = named.or_else(|| (is_open && !name.is_empty()).then(|| self.any_attribute(name))) else {
            let error = self
                .words
                .error(start, format!("I cannot tell which attribute `{}` is about", self.words.quote(start)));
            return Err(error.help("name it, as in `whose ... is ...`"));
        };
        let place = self.fit(place, &attribute.holds, &attribute.text)?;
        Ok(Condition::Compare(self.part_of(thing, &attribute).expression, Comparison::Is(vec![place])))
    }

    /// The test that a word such as `armed`, `unarmed` or `heavy` stands for: a flag, or a word that an attribute holds.
    fn declared_quality(&self, thing: &Phrase, written: &str) -> Option<Condition> {
        let attributes = &thing.kind.as_ref()?.attributes;
        let is = |attribute, value| {
            let wanted = Comparison::Is(vec![Expression::Constant(value)]);
            Condition::Compare(self.part_of(thing, attribute).expression, wanted)
        };
        let flag = |name: &str| {
            let is_named = |text: &str| is_alike(text, name) || is_alike(text, &format!("is-{name}"));
            attributes.iter().find(|it| matches!(it.holds, Type::Flag | Type::Any) && is_named(&it.text))
        };
        let mut holders = attributes.iter().filter_map(|attribute| match &attribute.holds {
            Type::Word(words) => Some((attribute, *pick(words, written, |word| self.symbols.name(*word))?)),
            _ => None,
        });
        let holder = holders.clone().find(|(it, _)| it.text == "name");
        let holder = holder.or_else(|| holders.next().filter(|_| holders.next().is_none()));
        (flag(written).map(|flag| is(flag, Value::Flag(true))))
            .or_else(|| holder.map(|(attribute, word)| is(attribute, Value::Word(word))))
            .or_else(|| flag(written.strip_prefix("un")?).map(|flag| is(flag, Value::Flag(false))))
    }

    pub fn is_quality(&self, thing: &Phrase, words: Cursor) -> bool {
        let is_loose = || thing.kind.as_ref().is_some_and(|kind| kind.is_open) && !words.is_joint() && words.run() == 1;
        let is_named = || words.known(|written| self.glossary.value_named(written)).is_some();
        words.known(|written| self.declared_quality(thing, written)).is_some() || is_loose() && !is_named()
    }

    pub fn quality(&mut self, thing: &Phrase) -> Read<Condition> {
        let is_negated = self.words.eat("not");
        if self.words.sees(PLACES) {
            return self.whereabouts(thing).map(|test| negated_if(is_negated, test));
        }
        let (start, mut words) = (self.words.at, self.words);
        let declared = words.take(|written| self.declared_quality(thing, written));
        self.words = words;
        let test = match (declared, &thing.kind) {
            (Some(test), _) => test,
            (None, Some(kind)) if !kind.is_open => {
                let word = self.words.name_of(1, "a word that describes it")?;
                if word.ends_with("est") {
                    let error = self.words.error(start, format!("`{word}` does not say which attribute to compare"));
                    return Err(error.help(format!("write `the {} with the lowest ...`, or `highest`", kind.text)));
                }
                let qualities = kind.attributes.iter().flat_map(|attribute| match &attribute.holds {
                    Type::Flag => vec![&*attribute.text],
                    Type::Word(words) => words.iter().map(|word| self.symbols.name(*word)).collect(),
                    _ => Vec::new(),
                });
                let others = qualities.filter(|quality| !is_alike(quality, &word));
                let error = self.words.error(start, format!("I cannot tell whether a {} is `{word}`", kind.text));
                return Err(error.help("name the attribute, as in `whose ... is ...`").suggest(&word, others));
            }
            (None, _) => {
                let word = self.words.name_of(1, "a word that describes it")?;
                Condition::Quality(thing.expression.clone(), self.glossary.name(&word, self.symbols))
            }
        };
        Ok(negated_if(is_negated, test))
    }
}
