//! Reads a predicate's name as a question about percepts, such as `person-near-armed` or `room-least-last-visit`.

use crate::model::{Model, lower};
use mindwright_core::{Count, Diagnostic, Field, Role, Symbol, Symbols, Type};

/// The one attribute of a reward or a result.
pub const VALUE: Symbol = Symbol(u32::MAX);

/// A name of the interface. In an open one it may have no symbol until the game makes one.
#[derive(Clone)]
pub enum Name {
    Known(Symbol),
    Late(String),
}

impl Name {
    pub fn find(&self, symbols: &Symbols) -> Option<Symbol> {
        match self {
            Name::Known(symbol) => Some(*symbol),
            Name::Late(name) => symbols.find(name).or_else(|| symbols.find(&name.replace('-', "_"))),
        }
    }

    pub fn intern(&self, symbols: &mut Symbols) -> Symbol {
        match self {
            Name::Known(symbol) => *symbol,
            Name::Late(name) => self.find(symbols).unwrap_or_else(|| symbols.intern(name)),
        }
    }
}

/// HDDL ignores letter case, and an underscore stands for a hyphen.
pub fn plain(name: &str) -> String {
    lower(name).replace('_', "-")
}

/// What follows `start` and a hyphen in `name`, or nothing at all if they are the same.
pub fn after<'a>(name: &'a str, start: &str) -> Option<&'a str> {
    name.strip_prefix(&plain(start)).and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('-') })
}

pub enum Subject {
    /// The objects of a kind, or its last event.
    Kind(Name),
    Reward,
    /// The value with which an action last ended.
    Result(Name),
}

pub enum Use {
    /// It is an argument of the fact.
    Argument,
    /// It has a value other than false or zero.
    Set,
    Is(String),
    Above(f64),
    Below(f64),
    /// Facts come in the order of the attribute times `sign`, with ties at random. It may give only the first rank.
    Rank {
        sign: f64,
        is_best_only: bool,
    },
}

pub struct Sensor {
    pub predicate: u32,
    pub subject: Subject,
    /// Whether the first argument is the object itself.
    pub names_object: bool,
    pub parts: Vec<(Name, Use)>,
}

const RANKS: [(&str, f64, bool); 4] =
    [("least", 1.0, true), ("most", -1.0, true), ("rising", 1.0, false), ("falling", -1.0, false)];

pub struct Reading<'a> {
    pub model: &'a Model,
    pub role: &'a Role,
    pub symbols: &'a Symbols,
    pub predicate: u32,
}

impl Reading<'_> {
    /// Nothing if the name starts with no declared kind.
    pub fn declared(&self, name: &str) -> Option<Result<Sensor, Diagnostic>> {
        let (role, symbols) = (self.role, self.symbols);
        let mut kinds: Vec<_> =
            role.percepts.iter().filter_map(|it| Some((after(name, symbols.name(it.name))?, it))).collect();
        kinds.sort_by_key(|(rest, _)| rest.len());
        let readings = kinds.iter().map(|(rest, kind)| {
            let fields = Some(&kind.attributes[..]).filter(|fields| !role.open || !fields.is_empty());
            self.sensor(Name::Known(kind.name), symbols.name(kind.name), Some(kind.count), fields, rest)
        });
        let results = role.actions.iter().filter_map(|action| {
            Some((Subject::Result(Name::Known(action.name)), after(after(name, symbols.name(action.name))?, "result")?))
        });
        let signals = results.chain(after(name, "reward").map(|rest| (Subject::Reward, rest)));
        readings
            .chain(signals.map(|(subject, rest)| self.signal(subject, rest)))
            .reduce(|first, other| first.or_else(|error| other.or(Err(error))))
    }

    /// For an open role: the kind is the first word, and an attribute is all up to the next comparison.
    pub fn undeclared(&self, name: &str) -> Result<Sensor, Diagnostic> {
        let (kind, rest) = name.split_once('-').unwrap_or((name, ""));
        match after(rest, "result") {
            Some(rest) => self.signal(Subject::Result(Name::Late(kind.into())), rest),
            None => self.sensor(Name::Late(kind.into()), kind, None, None, rest),
        }
    }

    fn signal(&self, subject: Subject, mut rest: &str) -> Result<Sensor, Diagnostic> {
        let comparison = self.comparison(&mut rest, &Type::Any)?;
        let part = match (comparison, self.model.predicates[self.predicate].arity, rest) {
            (Some(comparison), 0, "") => comparison,
            (None, 0, "") => Use::Set,
            (None, 1, "") => Use::Argument,
            _ => {
                return Err(Diagnostic::error(
                    "a reward or a result has one value, to compare or to take as the argument",
                ));
            }
        };
        Ok(Sensor { predicate: self.predicate, subject, names_object: false, parts: vec![(Name::Known(VALUE), part)] })
    }

    fn sensor(
        &self,
        kind: Name,
        label: &str,
        count: Option<Count>,
        fields: Option<&[Field]>,
        mut rest: &str,
    ) -> Result<Sensor, Diagnostic> {
        let (mut parts, mut free) = (Vec::new(), Vec::new());
        while !rest.is_empty() {
            let field_at = |text| {
                let found = fields?.iter().filter_map(|it| Some((after(text, self.symbols.name(it.name))?, it)));
                found.min_by_key(|(rest, _)| rest.len())
            };
            let rank = RANKS.iter().find_map(|(word, sign, is_best_only)| {
                Some((after(rest, word)?, Use::Rank { sign: *sign, is_best_only: *is_best_only }))
            });
            let rank = rank.filter(|_| field_at(rest).is_none());
            rest = rank.as_ref().map_or(rest, |(rest, _)| rest);
            let (attribute, holds) = match (field_at(rest), fields) {
                (Some((tail, field)), _) => {
                    rest = tail;
                    (Name::Known(field.name), &field.holds)
                }
                (None, Some(fields)) => {
                    let names = fields.iter().map(|field| self.symbols.name(field.name));
                    return Err(Diagnostic::error(format!("`{label}` has no attribute `{rest}`")).suggest(rest, names));
                }
                (None, None) => {
                    let end = ["-is-", "-above-", "-below-"].iter().filter_map(|word| rest.find(word)).min();
                    let (name, tail) = end.map_or((rest, ""), |end| (&rest[..end], &rest[end + 1..]));
                    rest = tail;
                    (Name::Late(name.into()), &Type::Any)
                }
            };
            let comparison = if rank.is_some() { None } else { self.comparison(&mut rest, holds)? };
            let part = rank.map(|(_, rank)| rank).or(comparison);
            if matches!(part, Some(Use::Rank { .. } | Use::Above(_) | Use::Below(_)))
                && !holds.admits(&mindwright_core::Value::Whole(0))
            {
                return Err(Diagnostic::error(format!(
                    "only a number can be ranked or compared, not {}",
                    holds.describe(self.symbols)
                )));
            }
            free.extend(part.is_none().then_some((*holds != Type::Flag, parts.len())));
            parts.push((attribute, part.unwrap_or(Use::Set)));
        }
        let parameters = self.model.predicates[self.predicate].parameters();
        let is_typed_so =
            parameters.first().is_some_and(|first| plain(self.model.types.name(first.kind)) == plain(label));
        let values = free.iter().filter(|(is_value, _)| *is_value).count();
        let is_object = matches!(count, None | Some(Count::Many | Count::Part)) || parameters.len() > free.len();
        let names_object = count != Some(Count::Event) && is_object && (is_typed_so || parameters.len() > values);
        let wanted = parameters.len() - usize::from(names_object);
        if wanted > free.len() {
            let message = format!(
                "its name gives {} arguments, and it has {}",
                free.len() + usize::from(names_object),
                parameters.len()
            );
            return Err(Diagnostic::error(message).help("name an attribute for each, as in `(door-from-to ?from ?to)`"));
        }
        free.sort_unstable();
        free.iter().rev().take(wanted).for_each(|(_, at)| parts[*at].1 = Use::Argument);
        Ok(Sensor { predicate: self.predicate, subject: Subject::Kind(kind), names_object, parts })
    }

    /// Takes `is-WORD`, `above-N` or `below-N` from the start of `rest`.
    fn comparison(&self, rest: &mut &str, holds: &Type) -> Result<Option<Use>, Diagnostic> {
        let found = ["is", "above", "below"].into_iter().find_map(|word| Some((word, after(rest, word)?)));
        let Some((word, tail)) = found else { return Ok(None) };
        let (value, remainder) = tail.split_once('-').unwrap_or((tail, ""));
        *rest = remainder;
        match (word, if let Type::Several(each) = holds { each } else { holds }) {
            ("is", Type::Word(words)) => {
                let words = || words.iter().map(|word| self.symbols.name(*word));
                let found =
                    words().filter_map(|word| Some((after(tail, word)?, word))).min_by_key(|(rest, _)| rest.len());
                let unknown = || Diagnostic::error(format!("the attribute is never `{value}`")).suggest(value, words());
                let (remainder, word) = found.ok_or_else(unknown)?;
                *rest = remainder;
                Ok(Some(Use::Is(plain(word))))
            }
            ("is", _) => Ok(Some(Use::Is(value.into()))),
            _ => {
                let number =
                    value.parse().map_err(|_| Diagnostic::error(format!("expected a number after `{word}`")))?;
                Ok(Some(if word == "above" { Use::Above(number) } else { Use::Below(number) }))
            }
        }
    }
}
