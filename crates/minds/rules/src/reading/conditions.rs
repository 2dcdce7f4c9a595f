//! Reads the first half of a rule: what must be seen, heard, remembered or true.

use super::comparisons::{ORDERS, negated_if};
use super::cursor::{Cursor, Read};
use super::glossary::Kind;
use super::qualities::PLACES;
use super::things::PERSONS;
use super::values::Phrase;
use super::words::Sort;
use super::{Mention, Reader};
use crate::program::{Case, Comparison, Condition, Expression, Search, Sense, as_number, plain};
use mindwright_core::{Type, Value};
use std::rc::Rc;

/// The steps are read once for each.
const MOST_CASES: usize = 16;

const SENSES: [(&str, Sense); 4] = [
    ("see|notice", Sense::Seen),
    ("hear|get|receive", Sense::Heard),
    ("remember|recall", Sense::Remembered),
    ("lose sight of", Sense::Lost),
];

impl Reader<'_> {
    pub fn starts_condition(&self, words: Cursor) -> bool {
        const STARTS: [&str; 6] = [
            "when|whenever|if|unless|while|there|my|its|their|his|her|it|they|he|she|the|every|once|after",
            "i am|have|can|see|notice|hear|get|receive|recall|lose|manage",
            "i do not",
            "i fail to",
            "only once|when|if",
            "with a",
        ];
        let named = words.known(|written| self.glossary.value_named(written));
        STARTS.iter().any(|start| words.sees(start))
            || words.sees("at most")
            || words.after("a|an|no").is_some_and(|after| !after.is_joint())
            || words.sees(PERSONS)
            || words.after("i remember").is_some_and(|after| !after.sees("it|them|him|her|that"))
            || matches!(words.sort(), Some(Sort::Number(_))) && words.ahead(1).sees("%|percent")
            || named.is_some_and(|(_, length)| words.ahead(length).sees("is|are|=|<|>|<=|>="))
    }

    /// Reads up to the first step. Gives each way for the rule to apply, with the things that it speaks of.
    pub fn cases(&mut self) -> Read<Vec<(Case, Vec<Mention>)>> {
        let (mut cases, mut case) = (Vec::new(), Case::default());
        self.mentions.clear();
        loop {
            self.words.eat("only? when|whenever|if");
            let start = self.words.at;
            match self.chance()? {
                None if self.words.eat("unless") => self.exceptions(&mut case)?,
                Some(_) if case.chance.is_some() => {
                    return Err(self.words.error(start, "this rule has a chance already"));
                }
                Some(chance) => case.chance = Some(chance),
                None => self.add_condition(&mut case, false)?,
            }
            let next = self.words.after(",?").filter(|next| self.starts_condition(*next));
            if self.words.eat(",? and|but") || next.map(|next| self.words = next).is_some() {
                continue;
            }
            cases.push((std::mem::take(&mut case), std::mem::take(&mut self.mentions)));
            if !self.words.eat(",? or") {
                break;
            } else if cases.len() == MOST_CASES {
                return Err(self.words.error(self.words.at - 1, format!("a rule has at most {MOST_CASES} cases")));
            }
        }
        if self.words.eat(",|: then?") || self.words.eat("then") {
            return Ok(cases);
        }
        Err(self.words.expected(if self.words.is_done() { "a comma and something to do" } else { "a comma" }))
    }

    fn add_condition(&mut self, case: &mut Case, is_exception: bool) -> Read<()> {
        let start = self.words.at;
        case.conditions.push(self.condition(is_exception)?);
        let lead = if is_exception { "unless " } else { "" };
        case.wordings.push((format!("{lead}{}", self.words.quote(start)), self.words.span(start)));
        Ok(())
    }

    /// Reads what follows `unless`. Any one of several that `or` joins keeps the rule from applying.
    fn exceptions(&mut self, case: &mut Case) -> Read<()> {
        const AFRESH: &str = "only? when|whenever|if";
        self.add_condition(case, true)?;
        while let Some(next) = self.words.after(",? or").filter(|next| !next.sees(AFRESH)) {
            self.words = next.after("unless").unwrap_or(next);
            self.add_condition(case, true)?;
        }
        if self.words.after("and").is_some_and(|next| !next.sees(AFRESH) && !next.sees("unless")) {
            let help = "for two exceptions write `or`; for a condition that must hold, write `and when`";
            return Err(self.words.error(self.words.at, "it is not clear how far `unless` reaches").help(help));
        }
        Ok(())
    }

    fn chance(&mut self) -> Read<Option<Expression>> {
        let start = self.words.at;
        let is_share = matches!(self.words.sort(), Some(Sort::Number(_))) && self.words.ahead(1).sees("%|percent of");
        let (chance, end) = match () {
            () if self.words.eat("with a chance of") => (self.amount()?, None),
            () if self.words.eat("with a|an") => (self.amount()?, Some(("chance", "`chance`"))),
            () if is_share => (self.amount()?, Some(("of the time", "`of the time`"))),
            () => return Ok(None),
        };
        end.map_or(Ok(()), |(phrase, what)| self.words.need(phrase, what))?;
        if let Expression::Constant(value) = &chance
            && !as_number(value).is_some_and(|share| (0.0..=1.0).contains(&share))
        {
            return Err(self.words.error(start, "a chance is from 0% to 100%").help("write one such as `30%`"));
        }
        Ok(Some(chance))
    }

    /// A length of time. A bare number is refused, as it could be seconds or milliseconds.
    pub fn duration(&mut self) -> Read<Expression> {
        let start = self.words.at;
        let is_bare = matches!(self.words.sort(), Some(Sort::Number(_)));
        let mut unit = self.words.after("a|an?").unwrap_or(self.words);
        if let Some(one) = unit.unit().and_then(crate::program::number).filter(|_| unit.is_joint()) {
            self.words = unit;
            return Ok(Expression::Constant(one));
        }
        let length = self.amount()?;
        if is_bare && self.words.at == start + 1 {
            let help = format!("write `{0} seconds` or `{0} ms`", self.words.quote(start));
            return Err(self.words.error(start, "this length of time has no unit").help(help));
        }
        self.words.eat("seconds");
        Ok(length)
    }

    fn condition(&mut self, is_negated: bool) -> Read<Condition> {
        let known = self.mentions.len();
        let condition = match () {
            () if self.words.eat("at? most? once? every") => Condition::Every(self.duration()?),
            () if self.words.eat("only? once") => Condition::Once,
            () if self.words.eat("after") => Condition::After(self.duration()?),
            () if self.words.eat("while i? am?") || self.words.eat("i am") => self.state()?,
            () if self.words.eat("i have been") => {
                let modes = self.modes(false)?;
                self.words.need("for at? least?", "`for` and a length of time")?;
                Condition::Mode(modes, Some(self.duration()?))
            }
            () if self.words.eat("i have") => self.stock()?,
            () if self.words.sees("a|an|no") && !self.words.sees("a random? number") || self.words.sees(PERSONS) => {
                self.statement()?
            }
            () if self.words.eat("i fail to") => self.outcome(Sense::Failed)?,
            () if self.words.eat("i manage to") => self.outcome(Sense::Managed)?,
            () if self.words.eat("there is|are") => self.perception(Sense::Seen, false)?,
            () if self.words.eat("i") => {
                let (start, is_denied) = (self.words.at, self.words.eat("do|can not"));
                self.words.eat("can");
                let Some((_, sense)) = SENSES.iter().find(|(verb, _)| self.words.eat(verb)) else {
                    if is_denied
                        && self.words.known(|it| self.role.action_named(&plain(it), self.symbols).ok()).is_some()
                    {
                        return Err(self.refuse_ban(start));
                    }
                    let verbs = ["see", "hear", "remember", "am", "have been", "lose sight of", "fail to", "manage to"];
                    let error = self.words.expected("a word such as `see`, `hear` or `remember`");
                    return Err(error.suggest(self.words.token().map_or("", |token| token.text), verbs));
                };
                self.perception(*sense, is_denied)?
            }
            () if self.words.is_done() || self.words.sees(",") => return Err(self.words.expected("a condition")),
            () => {
                let left = self.value(&Type::Number)?;
                self.comparison(left)?
            }
        };
        if is_negated {
            self.mentions.truncate(known);
        }
        Ok(negated_if(is_negated, condition))
    }

    /// Reads how many, as in `at least 3`, `3 or fewer` or `3`, if that comes next.
    fn quantity(&mut self) -> Read<Option<Comparison>> {
        let is_number = matches!(self.words.sort(), Some(Sort::Number(_)));
        let order = ORDERS.iter().find(|(words, _)| self.words.eat(words)).map(|(_, order)| *order);
        let Some(order) = order.or(is_number.then_some(Comparison::AtLeast)) else { return Ok(None) };
        let amount = self.atom(&Type::Number).and_then(|it| self.fit(it, &Type::Number, ""))?;
        self.words.eat("or more");
        Ok(Some(if self.words.eat("or fewer|less") { Comparison::AtMost(amount) } else { order(amount) }))
    }

    /// What follows `I have`: an amount of one of the character's own attributes.
    fn stock(&mut self) -> Read<Condition> {
        let (start, quantity) = (self.words.at, self.quantity()?);
        let is_none = self.words.eat("no");
        self.words.eat("some|any");
        let myself = self.myself(start).ok_or_else(|| self.words.error(start, "I have no attributes in this game"))?;
        let amount = self.attribute(myself).and_then(|it| self.fit(it, &Type::Number, ""))?;
        let quantity = quantity.unwrap_or(Comparison::Above(Expression::Constant(Value::Whole(0))));
        Ok(negated_if(is_none, Condition::Compare(amount, quantity)))
    }

    /// Reads `a person is near` as `I see a person who is near`.
    fn statement(&mut self) -> Read<Condition> {
        let (known, start, is_none) = (self.mentions.len(), self.words.at, self.words.eat("no"));
        self.words.eat("a|an");
        let mut search = self.description(Sense::Seen, false)?;
        self.words.need("is|are", "`is`").map_err(|error| error.help("or start with `I see`"))?;
        self.all_qualities(&self.mentioned(start, known), &mut search)?;
        self.mentions.truncate(known + usize::from(!is_none));
        Ok(negated_if(is_none, Condition::Find(search)))
    }

    fn perception(&mut self, sense: Sense, is_denied: bool) -> Read<Condition> {
        let (known, count) = (self.mentions.len(), self.quantity()?);
        let is_none = self.words.eat("no");
        self.words.eat("a|an|the|any|some");
        let search = self.description(sense, count.is_some())?;
        if is_denied || is_none || count.is_some() {
            self.mentions.truncate(known);
        }
        Ok(match count {
            Some(count) => negated_if(is_denied, Condition::Count(search, count)),
            None => negated_if(is_denied || is_none, Condition::Find(search)),
        })
    }

    fn outcome(&mut self, sense: Sense) -> Read<Condition> {
        let name = self.verb()?.0;
        self.glossary.noticed.insert((sense, name));
        let kind = Kind { name, text: String::new(), attributes: Vec::new(), count: None, is_open: false };
        self.mentions.push(Mention { kind: Rc::new(kind), sense, called: String::new(), is_pending: false });
        Ok(Condition::Find(Search { sense, kind: name, tests: Vec::new(), extremes: Vec::new(), is_latest: false }))
    }

    /// Reads the name of a mode, and notes that it is entered here or else spoken of. Any name will do if `declares`.
    pub fn mode(&mut self, declares: bool, enters: bool) -> Read<u32> {
        let (start, name) = (self.words.at, plain(&self.words.name("the name of a mode")?));
        let modes = &mut self.glossary.modes;
        if !declares && !modes.contains_key(&name) {
            let error = self.words.error(start, format!("there is no mode `{name}`, and I have no such quality"));
            let error = error.help(format!("add a rule that says `become {name}`"));
            return if self.is_surveying { Ok(0) } else { Err(error.suggest(&name, modes.keys().take(1000))) };
        }
        let entry = modes.entry(name);
        let (number, mode) = (entry.index() as u32, entry.or_default());
        (if enters { &mut mode.entered } else { &mut mode.used }).get_or_insert(self.words.span(start));
        Ok(number)
    }

    pub fn modes(&mut self, is_heading: bool) -> Read<Vec<u32>> {
        let mut modes = vec![self.mode(is_heading, false)?];
        let or = |words: Cursor<'_>| words.after(",? or").or(words.after(",").filter(|_| is_heading)).map(|it| it.at);
        while let Some(at) = or(self.words).filter(|at| !self.starts_condition(Cursor { at: *at, ..self.words })) {
            self.words.at = at;
            modes.push(self.mode(is_heading, false)?);
        }
        Ok(modes)
    }

    /// What follows `I am`: a mode, a quality of the character's own, or `busy` or `idle`.
    fn state(&mut self) -> Read<Condition> {
        let is_negated = self.words.eat("not");
        let is_mode = self.words.known(|written| self.glossary.modes.get(&plain(written))).is_some();
        if let Some(myself) = self.myself(self.words.at).filter(|_| !is_mode && self.words.sees(PLACES)) {
            return self.whereabouts(&myself).map(|test| negated_if(is_negated, test));
        }
        let myself = self.myself(self.words.at).filter(|_| !is_mode);
        let is_declared = |it: &Phrase| it.kind.as_ref().is_some_and(|kind| kind.count.is_some() && !kind.is_open);
        let myself = myself.filter(|it| self.is_quality(it, self.words));
        let condition = match myself {
            Some(myself) if is_declared(&myself) || !self.words.sees("busy|idle") => self.quality(&myself)?,
            _ if !is_mode && self.words.eat("busy") => Condition::Busy,
            _ if !is_mode && self.words.eat("idle") => Condition::Not(Box::new(Condition::Busy)),
            _ => Condition::Mode(self.modes(false)?, None),
        };
        Ok(negated_if(is_negated, condition))
    }
}
