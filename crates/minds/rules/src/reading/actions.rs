//! Reads the world's actions with their arguments, such as `move that way` or `give the coin to the guard`.

use super::Reader;
use super::cursor::{Cursor, Read, pick};
use super::glossary::{Attribute, each};
use super::values::Phrase;
use super::words::Sort;
use crate::program::{Argument, Call, Expression, Name, is_alike};
use mindwright_core::{ActionKind, Count, Field, Type};

/// The little words before an argument, which mean nothing.
const FILLER: &str = "to|at|in|on|with|toward|towards|from|for|into|by|using|about|onto";

/// The steps that the language has of its own.
const VERBS: [&str; 12] =
    ["wait", "become", "remember", "forget", "set", "add", "subtract", "start", "stop", "succeed", "fail", "send"];

fn is_value(words: Cursor) -> bool {
    !words.is_done() && !words.sees(",|and|then|)|'s|:") && !words.sees("when|if|otherwise|or|while|unless")
}

impl<'a> Reader<'a> {
    /// Reads the name of an action. An article may follow its first word, as in `send an alarm`.
    pub fn verb(&mut self) -> Read<(Name, Option<&'a ActionKind>)> {
        let (start, words) = (self.words.at, self.words);
        let find = |written: &str| pick(&self.role.actions, written, |action| self.symbols.name(action.name));
        let object = words.ahead(1).after("a|an|the").filter(|_| words.sort() == Some(Sort::Word));
        let split = object.and_then(|object| {
            let (action, length) = object.known(|written| find(&format!("{}-{written}", words.spelt(1))))?;
            Some((action, length + 2))
        });
        if let Some((action, length)) = split.or_else(|| words.known(find)) {
            self.words.at += length;
            return Ok((Name::World(action.name), Some(action)));
        }
        let mut name = self.words.name_of(1, "something to do")?;
        if name == "send" && self.words.eat("a|an|the?") {
            name = format!("send-{}", self.words.name("the name of a message")?);
        }
        if !self.role.open {
            let actions = self.role.actions.iter().map(|action| self.symbols.name(action.name));
            let error = self.words.error(start, format!("the role `{}` has no action `{name}`", self.role.name));
            let error = error.suggest(&name, actions.clone());
            return Err(match mindwright_core::closest(&name, actions.chain(VERBS)) {
                Some(near) => error.help(format!("did you mean `{near}`?")),
                None => error,
            });
        }
        Ok((self.glossary.name(&name, self.symbols), None))
    }

    /// Reads an action and its arguments. Also gives whether it only tells other minds something.
    pub fn call(&mut self) -> Read<(Call, bool)> {
        let start = self.words.at;
        let (action, declared) = self.verb()?;
        let mut arguments = Vec::new();
        while match declared {
            Some(declared) => self.argument(declared, &mut arguments)?,
            None => self.undeclared_argument(&mut arguments)?,
        } {}
        let is_given = |field: &Field| arguments.iter().any(|it: &Argument| it.name == Name::World(field.name));
        if let Some((declared, missing)) = declared.and_then(|it| Some((it, it.required().find(|it| !is_given(it))?))) {
            return Err(declared
                .miss_argument(missing, self.symbols)
                .at(self.words.source.locate(self.words.span(start))));
        }
        let tells = self.spelling(action).split_once('-').is_some_and(|(verb, object)| {
            let count = pick(&self.glossary.percepts, object, |kind| &kind.text).and_then(|kind| kind.count);
            matches!(
                (verb, count),
                ("send", Some(Count::Event))
                    | ("set" | "clear", Some(Count::One))
                    | ("remember" | "forget", Some(Count::Many))
            ) || verb == "send" && declared.is_none()
        });
        Ok((Call { action, arguments, place: self.words.span(start) }, tells))
    }

    pub fn given(&self, field: &Field, value: Expression) -> Argument {
        Argument { name: Name::World(field.name), field: Some(field.clone()), value }
    }

    fn fit_field(&mut self, phrase: Phrase, field: &Field) -> Read<Argument> {
        let is_spelt_out = (&phrase.holds, each(&field.holds)) == (&Type::Number, &Type::Text);
        let wanted = if is_spelt_out { &Type::Number } else { &field.holds };
        self.fit(phrase, wanted, self.symbols.name(field.name)).map(|value| self.given(field, value))
    }

    /// Reads one argument, if one comes next. One with no name goes to the argument that is called as its attribute
    /// is, or else to the first that it suits.
    pub fn argument(&mut self, action: &ActionKind, given: &mut Vec<Argument>) -> Read<bool> {
        let is_free = |field: &&Field| given.iter().all(|it| it.name != Name::World(field.name));
        let mut free: Vec<&Field> = action.arguments.iter().filter(is_free).collect();
        free.sort_by_key(|field| field.is_optional);
        let lead = if given.is_empty() { ",? whose" } else { ",? and? whose" };
        let is_described = self.words.eat(lead);
        let joint = self.words.after(if given.is_empty() { "with?" } else { ",? and? with?" }).unwrap_or(self.words);
        let starts =
            [self.words, joint, joint.after("the").unwrap_or(joint), self.words.after(FILLER).unwrap_or(joint)];
        let named = starts.into_iter().find_map(|words| {
            let (field, length) = words.known(|written| pick(&free, written, |it| self.symbols.name(it.name)))?;
            let after = words.ahead(length);
            let value = after.after("set to").or(after.after("is|of|=|:")).unwrap_or(after);
            (is_value(value) && (value.at > after.at || !value.sees(FILLER))).then_some((*field, value))
        });
        if let Some((field, value)) = named {
            self.words = value;
            let phrase = self.value(&field.holds)?;
            given.push(self.fit_field(phrase, field)?);
            return Ok(true);
        } else if is_described {
            let (start, name) = (self.words.at, self.words.name("the name of an argument")?);
            return Err(action
                .refuse_argument(&name, self.symbols)
                .at(self.words.source.locate(self.words.span(start))));
        } else if !is_value(self.words) {
            return Ok(false);
        }
        self.words.eat(FILLER);
        let (start, mut first_error, mut first_fit) = (self.words, None, None);
        for field in free {
            self.words = start;
            let phrase = self.value(&field.holds);
            let is_namesake = phrase.iter().flat_map(|it| &it.attribute).any(|it| it == self.symbols.name(field.name));
            match phrase.and_then(|phrase| self.fit_field(phrase, field)) {
                Ok(argument) if is_namesake || first_fit.is_none() => first_fit = Some((argument, self.words)),
                Ok(_) => {}
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        let Some((argument, end)) = first_fit else {
            let message = format!("`{}` needs nothing more", self.symbols.name(action.name));
            let help = "put a comma before the next step, or a full stop before the next rule";
            return Err(first_error.unwrap_or_else(|| start.error(start.at, message).help(help)));
        };
        given.push(argument);
        self.words = end;
        Ok(true)
    }

    /// Where nothing declares the action, an argument with no name is called as its attribute is, or else `target`
    /// if it is a thing, and `value` if it is not.
    fn undeclared_argument(&mut self, given: &mut Vec<Argument>) -> Read<bool> {
        let start = self.words.at;
        let is_name =
            |words: &Cursor| (words.sort() == Some(Sort::Name) || !words.is_joint()) && is_value(words.ahead(1));
        let mut name = None;
        if self.words.eat(",? and? whose") {
            name = Some(self.words.name("the name of an argument")?);
            self.words.need("is", "`is`")?;
        } else if let Some(after) = self.words.after("and? with").filter(is_name) {
            self.words = after;
            name = Some(self.words.name_of(1, "the name of an argument")?);
            _ = self.words.eat("set to") || self.words.eat("is|of|=");
        } else if !is_value(self.words) {
            return Ok(false);
        } else {
            self.words.eat(FILLER);
        }
        let phrase = self.value(&Type::Any)?;
        let usual = if phrase.kind.is_some() { "target" } else { "value" };
        let text = name.or(phrase.attribute).unwrap_or_else(|| usual.to_owned());
        let name = self.glossary.name(&text, self.symbols);
        if given.iter().any(|argument| argument.name == name) {
            let error = self.words.error(start, format!("this action has a `{text}` already"));
            return Err(error.help("name each argument, as in `with speed 2 and with goal it`"));
        }
        given.push(Argument { name, field: None, value: phrase.expression });
        Ok(true)
    }

    /// Gives each argument of `action` that has no value yet the attribute of `thing` with its name, or else the thing
    /// itself if it takes a link.
    pub fn fill_from(&mut self, thing: &Phrase, action: &ActionKind, given: &mut Vec<Argument>) {
        let Some(kind) = &thing.kind else { return };
        for field in &action.arguments {
            let wanted = Attribute::of(field, self.symbols);
            let namesake = kind.attributes.iter().find(|it| is_alike(&it.text, &wanted.text));
            let value = match (namesake, &wanted.holds) {
                _ if given.iter().any(|argument| argument.name == wanted.name) => continue,
                (Some(attribute), _) => self.part_of(thing, attribute).expression,
                (None, Type::Link | Type::LinkTo(_)) => thing.expression.clone(),
                (None, _) if kind.is_open => self.part_of(thing, &wanted).expression,
                (None, _) => continue,
            };
            given.push(self.given(field, value));
        }
    }
}
