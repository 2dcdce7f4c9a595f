//! People's results, read from a spreadsheet's file and matched with a scenario's parameters and metrics.
//!
//! Nothing is guessed: a value that is missing or could mean two things is an error that names its row and column.

mod agreement;
mod columns;
mod numbers;
mod reading;
mod sheet;
#[cfg(test)]
mod tests;

pub use agreement::Agreement;
pub(crate) use agreement::Means;
pub(crate) use reading::check_person;

use crate::scenario::{Choice, Scenario};
use crate::words::counted;
use mindwright_core::{Diagnostic, Diagnostics, Map, Setting, Source};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Human {
    pub file: String,
    /// The parameters that it has a column for.
    pub parameters: Vec<usize>,
    /// Each combination of their values that occurs.
    pub conditions: Vec<Vec<Choice>>,
    /// Empty if it has no column of people.
    pub people: Vec<String>,
    pub observations: Vec<Observation>,
    /// The headings that mean nothing to the scenario.
    pub unused: Vec<String>,
    /// The headings that give a unit for a metric that has none.
    pub unconverted: Vec<String>,
    /// How many results were missing, and left out.
    pub skipped: u64,
}

/// One result in one row: a single trial's, or a mean.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Observation {
    /// Counts the rows under the heading, from zero.
    pub row: usize,
    pub condition: usize,
    pub person: Option<usize>,
    pub metric: usize,
    /// In the metric's unit.
    pub value: f64,
    /// How many it is the mean of, and their standard deviation if that is given.
    pub count: f64,
    pub sd: Option<f64>,
}

/// By condition and metric, and then by person, the sum of their trials and how many those are.
pub(crate) type Totals = Map<(usize, usize), Map<Option<usize>, [f64; 2]>>;

pub(crate) fn totals<'a>(observations: impl IntoIterator<Item = &'a Observation>) -> Totals {
    let mut totals = Totals::default();
    for it in observations {
        let [sum, count] = totals.entry((it.condition, it.metric)).or_default().entry(it.person).or_default();
        (*sum, *count) = (*sum + it.value * it.count, *count + it.count);
    }
    totals
}

/// By condition and metric, the mean in which each person counts once.
pub(crate) fn means<'a>(observations: impl IntoIterator<Item = &'a Observation>) -> Map<(usize, usize), f64> {
    let mean =
        |people: Map<_, [f64; 2]>| people.values().map(|[sum, count]| sum / count).sum::<f64>() / people.len() as f64;
    totals(observations).into_iter().map(|(cell, people)| (cell, mean(people))).collect()
}

/// What a scenario's `[human]` says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// The file's path on the shelf, and where the scenario names it.
    pub file: Option<(String, Option<Setting>)>,
    /// What a program has given in place of a file.
    held: Option<Arc<Source>>,
    /// By the scenario's name for a column, its heading.
    columns: Map<String, String>,
    decimal: Option<char>,
    skips_missing: bool,
}

impl Scenario {
    /// Takes people's results from this file, in place of the one under `[human]`. It is looked for in the working
    /// folder first, and then in the scenario's.
    pub fn use_human_data(&mut self, file: &str) {
        (self.human.file, self.human.held) = (Some((self.shelf.find_named(file), None)), None);
        self.options.extend(["--human".into(), file.into()]);
    }

    /// As [`Scenario::use_human_data`], from text that is in memory.
    #[doc(hidden)]
    pub fn use_human_source(&mut self, source: Arc<Source>) {
        (self.human.file, self.human.held) = (Some((source.name().into(), None)), Some(source));
        self.options.extend(["--human".into(), crate::calls::HELD_DATA.into()]);
    }

    /// People's results, if the scenario has any.
    pub(crate) fn human(&self) -> Result<Option<Human>, Diagnostics> {
        let Some((path, named)) = &self.human.file else { return Ok(None) };
        let read = || self.shelf.peek(path, &self.limits).map_err(|it| it.at(named.as_ref().and_then(Setting::locate)));
        let source = self.human.held.clone().map_or_else(read, Ok)?;
        reading::read(self, &source, &self.human).map(Some)
    }

    pub(crate) fn read_human_options(&mut self, table: &Setting, problems: &mut Diagnostics) {
        table.allow_keys("[human]", &["file", "columns", "decimal", "missing"], problems);
        let mut among = |key, allowed: [&str; 2]| {
            let setting = table.get(key)?;
            let found = allowed.iter().position(|word| setting.text().is_ok_and(|text| text == *word));
            problems.keep(found.ok_or_else(|| setting.expected(&format!("{:?} or {:?}", allowed[0], allowed[1]))))
        };
        let (decimal, missing) = (among("decimal", [".", ","]), among("missing", ["refuse", "skip"]));
        let file = table.get("file").and_then(|it| Some((problems.keep(it.text())?.to_owned(), Some(it.clone()))));
        let (names, mut columns) =
            (Vec::from_iter(self.column_names().into_iter().map(|(name, _)| name)), Map::default());
        for entry in table.get("columns").and_then(|table| problems.keep(table.table())).unwrap_or_default() {
            if !names.contains(&entry.key) {
                let problem = entry.error(format!("the scenario has no metric or parameter `{}`", entry.key));
                problems.push(problem.suggest(&entry.key, &names));
            }
            columns.extend(problems.keep(entry.value.text()).map(|heading| (entry.key.clone(), heading.to_owned())));
        }
        let decimal = decimal.map(|at| ['.', ','][at]);
        self.human = Options { file, held: None, columns, decimal, skips_missing: missing == Some(1) };
    }
}

impl Human {
    /// What was left out of the file.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let unused = (!self.unused.is_empty()).then(|| {
            Diagnostic::warning(format!("these columns of {} are not used: {}", self.file, self.unused.join(", ")))
                .help("if one is a parameter or a metric, say which with `columns` under [human]")
        });
        let missing = (self.skipped > 0).then(|| {
            Diagnostic::warning(format!("{} lacks {}, which are left out", self.file, counted(self.skipped, "result")))
        });
        let unconverted = self.unconverted.iter().map(|heading| {
            Diagnostic::warning(format!("the column `{heading}` is taken as it is, since its metric has no unit"))
                .help("give the metric a `unit`, and the column is converted to that")
        });
        unused.into_iter().chain(missing).chain(unconverted)
    }
}
