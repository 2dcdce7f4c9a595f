//! A rule set on its own, and the questions that can be put to it.

use crate::book::Book;
use crate::contexts::Contexts;
use crate::index::{self, Found};
use crate::matcher::{Facts, Key, USUAL_WEIGHT, Values};
use crate::reading;
use mindwright_core::{Diagnostics, Limits, Map, Set, Shelf, Source, Symbols, Time, Value};
use std::path::Path;
use std::sync::Arc;

/// Response rules, read and indexed. A clone shares them.
#[derive(Clone, Debug)]
pub struct ResponseRules {
    pub(crate) book: Arc<Book>,
    warnings: Arc<Diagnostics>,
    /// Empty: only a world has words.
    pub(crate) symbols: Arc<Symbols>,
}

/// The facts of one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// The value and weight under each lower-case name.
    facts: Map<String, (Arc<String>, f64)>,
}

/// The rules that share the best score.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Best<'a> {
    /// In the order of the file. Empty if no rule scores 0.001.
    pub rules: Vec<&'a str>,
    pub score: f64,
    /// How many criteria were tested, with a look-up in the index counted as one.
    pub tested: u64,
}

impl Query {
    pub fn new(concept: &str) -> Query {
        Query::default().with("concept", concept)
    }

    /// Adds or replaces a fact: text, a number, a flag or `[enumeration::key]`.
    pub fn with(self, name: &str, value: impl ToString) -> Query {
        self.weighted(name, value, 1.0)
    }

    /// The same with a weight, from 0 to a million, which multiplies that of each criterion on it.
    pub fn weighted(mut self, name: &str, value: impl ToString, weight: f64) -> Query {
        self.facts.insert(name.to_ascii_lowercase(), (Arc::new(value.to_string()), weight));
        self
    }
}

/// A query's facts, and behind them those that are remembered.
pub struct Asked<'a> {
    rules: &'a ResponseRules,
    query: &'a Query,
    weights: Vec<(Key, i64)>,
    pub remembered: &'a [&'a Contexts],
    pub now: Time,
    pub random_number: Option<i64>,
}

impl<'a> Asked<'a> {
    pub fn new(rules: &'a ResponseRules, query: &'a Query) -> Asked<'a> {
        let weight = |weight: f64| (weight.clamp(0.0, 1e6) * USUAL_WEIGHT as f64).round() as i64;
        let unusual = query.facts.iter().filter(|(_, fact)| fact.1 != 1.0);
        let weights = unusual.filter_map(|(name, fact)| Some((rules.book.key(name)?, weight(fact.1)))).collect();
        Asked { rules, query, weights, remembered: &[], now: Time::ZERO, random_number: None }
    }
}

impl Facts for Asked<'_> {
    fn values(&self, key: Key) -> Values {
        let (book, name) = (&self.rules.book, self.rules.book.key_name(key));
        let given = self.query.facts.get(name).map(|(text, _)| Value::Text(text.clone()));
        let remembered = || self.remembered.iter().find_map(|contexts| contexts.find(name, self.now)).cloned();
        let drawn = || self.random_number.filter(|_| name == "randomnum").map(Value::Whole);
        let enumerated = |value: Value| match &value {
            Value::Text(text) => book.enumerated(text).map_or(value, Value::Number),
            _ => value,
        };
        given.or_else(remembered).or_else(drawn).map(enumerated).into_iter().collect()
    }

    fn symbols(&self) -> &Symbols {
        &self.rules.symbols
    }

    fn weights(&self) -> &[(Key, i64)] {
        &self.weights
    }
}

impl ResponseRules {
    /// Reads a file and those that it includes.
    pub fn read(path: impl AsRef<Path>) -> Result<ResponseRules, Diagnostics> {
        let (path, limits) = (path.as_ref(), Limits::default());
        let shelf = Shelf::on_disk(path.parent().unwrap_or(Path::new("")));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        ResponseRules::load(&shelf.read(&name, &limits)?, &shelf, &name, limits)
    }

    /// Reads text that includes nothing. A `name` that ends in `.talker` makes each mistake an error.
    pub fn parse(name: &str, text: &str) -> Result<ResponseRules, Diagnostics> {
        ResponseRules::load(&Source::new(name, text), &Shelf::default(), name, Limits::default())
    }

    /// Reads a source that is at `path` on a shelf.
    pub fn load(source: &Arc<Source>, shelf: &Shelf, path: &str, limits: Limits) -> Result<ResponseRules, Diagnostics> {
        let (book, report) = reading::read(source, shelf, path, limits);
        if report.problems.has_errors() {
            return Err(report.problems);
        }
        Ok(ResponseRules { book: Arc::new(book), warnings: Arc::new(report.problems), symbols: Arc::default() })
    }

    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The files that were read, in order.
    pub fn files(&self) -> &[String] {
        &self.book.files
    }

    /// How many there are of each thing: `rules`, `rules left out`, `criteria`, `responses` and `entries`.
    pub fn counts(&self) -> Vec<(&'static str, usize)> {
        let Book { rules, rules_left_out, criteria, groups, entries, .. } = &*self.book;
        let counts = [rules.len(), *rules_left_out, criteria.len(), groups.len(), entries.len()];
        ["rules", "rules left out", "criteria", "responses", "entries"].into_iter().zip(counts).collect()
    }

    /// The best rules for these facts alone. It remembers nothing and draws nothing.
    pub fn best(&self, query: &Query) -> Best<'_> {
        self.named(self.book.index.search(&self.book, &Asked::new(self, query), &Set::default()))
    }

    /// The same by trying every rule, to check the index against.
    pub fn best_by_scan(&self, query: &Query) -> Best<'_> {
        self.named(index::scan(&self.book, &Asked::new(self, query), &Set::default()))
    }

    fn named(&self, found: Found) -> Best<'_> {
        let rules: Vec<_> = found.rules.iter().map(|rule| self.book.rules[*rule as usize].name.as_str()).collect();
        Best { score: if rules.is_empty() { 0.0 } else { found.score as f64 / 1e9 }, rules, tested: found.tested }
    }
}
