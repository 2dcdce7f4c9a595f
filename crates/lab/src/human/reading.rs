//! Reads the rows of a sheet as observations of a scenario's metrics.

use super::columns::{Column, Glossary, conversion, plain, split_unit, stem};
use super::sheet::{Row, Sheet};
use super::{Human, Observation, Options, numbers};
use crate::scenario::{Choice, Scenario, is_setting};
use crate::sitting::PROVENANCE;
use mindwright_core::{Diagnostic, Diagnostics, Map, Source};

const MOST_ERRORS: usize = 20;
const TOTALS: [&str; 6] = ["total", "totals", "grand_total", "mean", "average", "sum"];

struct Reader<'a> {
    scenario: &'a Scenario,
    options: &'a Options,
    sheet: Sheet<'a>,
    /// The place of each column that is known.
    columns: Vec<(usize, Column)>,
    /// The mark before a fraction, if anything tells.
    decimal: Option<char>,
    /// By result and step, the metric. The step is empty for a result that is on no curve of the sheet's.
    metrics: Map<(String, String), usize>,
    conditions: Map<String, Vec<Choice>>,
    /// By their names in lower case, as they are first written.
    people: Map<String, String>,
    observations: Vec<Observation>,
    skipped: u64,
}

pub(super) fn read(scenario: &Scenario, source: &Source, options: &Options) -> Result<Human, Diagnostics> {
    let names = scenario.column_names();
    let glossary = Glossary::new(&names, options);
    let sheet = Sheet::find(source, |cells| cells.iter().filter_map(|cell| glossary.column(cell)).count());
    let sheet = sheet.ok_or_else(|| Diagnostic::error(format!("{} is empty", source.name())))?;
    let (headings, mut problems) = (sheet.heading.cells.clone(), Diagnostics::default());
    let columns =
        Vec::from_iter(headings.iter().enumerate().filter_map(|(at, it)| Some((at, glossary.column(it)?.clone()))));
    for (place, (at, column)) in columns.iter().enumerate() {
        if let Some((twin, _)) = columns[..place].iter().find(|(_, other)| other == column) {
            let message = format!("the columns `{}` and `{}` stand for the same thing", headings[*twin], headings[*at]);
            return Err(sheet.error_at(&sheet.heading, *at, message).help("rename the one that is not meant").into());
        }
    }
    for (name, wanted) in options
        .columns
        .iter()
        .filter(|(_, it)| !headings.iter().any(|own| [own, split_unit(own).0].map(plain).contains(&plain(it))))
    {
        let message = format!("there is no column `{wanted}` to take `{name}` from");
        problems.push(sheet.error_at(&sheet.heading, 0, message).suggest(wanted, &headings));
    }
    for (at, heading) in headings.iter().enumerate().filter(|(_, it)| is_setting(it) && glossary.column(it).is_none()) {
        let problem = sheet.error_at(&sheet.heading, at, format!("the scenario does not declare `{heading}`"));
        problems.push(problem.help(format!("to make it a condition, write {heading:?} = VALUE under [parameters]")));
    }
    if !columns.iter().any(|(_, column)| matches!(column, Column::Result(_))) && !problems.has_errors() {
        let results = names.iter().filter(|(name, column)| *column == Column::Result(name.clone()));
        let results = Vec::from_iter(results.map(|(name, _)| name.as_str()).take(8)).join(", ");
        let problem = sheet.error_at(&sheet.heading, 0, "no column is named after one of the scenario's metrics");
        problems.push(problem.help(format!("name one {results}; or say which it is with `columns` under [human]")));
    }
    let decimal = options.decimal.or_else(|| decimal(&sheet, &columns));
    let (metrics, conditions, people, observations) = Default::default();
    let mut reader =
        Reader { scenario, options, sheet, columns, decimal, metrics, conditions, people, observations, skipped: 0 };
    reader.find_metrics(&mut problems);
    let rows = Vec::from_iter(reader.sheet.rows().filter(|_| !problems.has_errors()));
    for (index, row) in rows.iter().enumerate() {
        if problems.keep(reader.row(index, row)).is_none() && problems.iter().count() >= MOST_ERRORS {
            break;
        }
    }
    if reader.observations.is_empty() && !problems.has_errors() {
        problems.push(reader.sheet.error_at(&reader.sheet.heading, 0, "there are no results under this heading"));
    }
    if problems.has_errors() {
        return Err(problems);
    }
    let is_unconverted = |(at, name): &(usize, String)| {
        let mut metrics = reader.metrics.iter().filter(|((result, _), _)| result == name);
        !matches!(split_unit(&headings[*at]).1, "" | "%")
            && metrics.any(|(_, it)| scenario.interface().metrics[*it].unit.is_empty())
    };
    let unconverted = reader.results().into_iter().filter(is_unconverted).map(|(at, _)| headings[at].clone()).collect();
    let parameters =
        reader.columns.iter().filter_map(|(_, it)| if let Column::Condition(at) = it { Some(*at) } else { None });
    Ok(Human {
        file: source.name().to_owned(),
        parameters: parameters.collect(),
        conditions: reader.conditions.into_values().collect(),
        people: reader.people.into_values().collect(),
        unconverted,
        observations: reader.observations,
        unused: headings
            .into_iter()
            .filter(|it| !it.is_empty() && !PROVENANCE.contains(&&**it) && glossary.column(it).is_none())
            .collect(),
        skipped: reader.skipped,
    })
}

/// Refuses a person's name that a file of results would not give back as one.
pub(crate) fn check_person(name: &str) -> Result<(), Diagnostic> {
    let message = match name.trim() {
        "" => "the person has no name".into(),
        _ if name.contains(char::is_control) => "a person's name is one line of text".into(),
        name if numbers::is_missing(name) => format!("in a file of results, `{name}` stands for a missing value"),
        name if TOTALS.contains(&&*plain(name)) => format!("in a file of results, `{name}` marks a row of totals"),
        _ => return Ok(()),
    };
    Err(Diagnostic::error(message).help("give a name such as p01"))
}

/// The mark that the first telling number has. Failing that, a point if commas part the cells.
fn decimal(sheet: &Sheet, columns: &[(usize, Column)]) -> Option<char> {
    let numbers = Vec::from_iter(columns.iter().filter(|(_, column)| *column != Column::Person).map(|(at, _)| *at));
    let told = sheet.rows().find_map(|row| numbers.iter().find_map(|at| numbers::decimal_of(row.cells.get(*at)?)));
    told.or((sheet.delimiter == b',').then_some('.'))
}

impl Reader<'_> {
    fn place(&self, wanted: &Column) -> Option<usize> {
        self.columns.iter().find(|(_, column)| column == wanted).map(|(at, _)| *at)
    }

    fn results(&self) -> Vec<(usize, String)> {
        let result = |(at, column): &(usize, Column)| {
            if let Column::Result(name) = column { Some((*at, name.clone())) } else { None }
        };
        self.columns.iter().filter_map(result).collect()
    }

    /// The column that says which step of its curve a result is for.
    fn step_column(&self, result: &str) -> Option<usize> {
        let interface = self.scenario.interface();
        let curve = interface.curves.iter().find(|curve| stem(curve, &interface.metrics) == Some(result))?;
        self.place(&Column::Step(curve.across.clone()))
    }

    fn find_metrics(&mut self, problems: &mut Diagnostics) {
        let (metrics, curves) = (&self.scenario.interface().metrics, &self.scenario.interface().curves);
        for (at, name) in self.results() {
            let curve = curves.iter().find(|curve| stem(curve, metrics) == Some(&name));
            match (metrics.iter().position(|metric| metric.name == name), curve) {
                (_, Some(curve)) if self.step_column(&name).is_some() => {
                    self.metrics
                        .extend(curve.steps.iter().map(|(step, metric)| ((name.clone(), plain(step)), *metric)));
                }
                (Some(metric), _) => _ = self.metrics.insert((name, String::new()), metric),
                (None, curve) => {
                    let across = curve.map_or("step", |curve| &curve.across);
                    let problem =
                        self.sheet.error_at(&self.sheet.heading, at, format!("`{name}` is measured at each {across}"));
                    problems.push(problem.help(format!("add a column `{across}` that says which")));
                }
            }
        }
    }

    /// A cell's number in the unit `unit`. Nothing if it is missing and may be.
    fn number(&self, row: &Row, at: usize, unit: &str) -> Result<Option<f64>, Diagnostic> {
        let Some(cell) = self.cell(row, at)? else { return Ok(None) };
        let (written, error) =
            (split_unit(&self.sheet.heading.cells[at]).1, |fault: String| self.sheet.error(row, at, &fault));
        let scale = conversion(written, unit).ok_or_else(|| {
            self.sheet.error_at(
                &self.sheet.heading,
                at,
                format!("this column is in {written}, and the scenario's unit is {unit}"),
            )
        })?;
        let [first, second] = self.decimal.map_or(['.', ','], |mark| [mark; 2]).map(|mark| numbers::read(cell, mark));
        match first.or(numbers::flag(cell).map(f64::from)) {
            Some(value) if first == second && cell.ends_with('%') => {
                Ok(Some(if unit == "%" { value * 100.0 } else { value }))
            }
            Some(value) if first == second => Ok(Some(value * scale)),
            Some(_) => Err(error(format!("`{cell}` may be a fraction or thousands"))
                .help("say which mark comes before a fraction, with `decimal = \",\"` or `\".\"` under [human]")),
            None if numbers::decimal_of(cell).is_some() => {
                Err(error(format!("`{cell}` has another mark before its fraction than the other numbers")))
            }
            None => Err(error(format!("`{cell}` is not a number"))),
        }
    }

    /// A cell's text. Nothing if it is missing and may be.
    fn cell<'r>(&self, row: &'r Row, at: usize) -> Result<Option<&'r str>, Diagnostic> {
        match row.cells.get(at).filter(|cell| !numbers::is_missing(cell)) {
            None if !self.options.skips_missing => {
                Err(self.sheet.error(row, at, "the value is missing")).map_err(|problem| {
                    problem.help("fill it in, or leave such values out with `missing = \"skip\"` under [human]")
                })
            }
            cell => Ok(cell.map(String::as_str)),
        }
    }

    fn condition(&self, row: &Row, at: usize, parameter: usize) -> Result<Option<Choice>, Diagnostic> {
        let (Some(cell), declared) = (self.cell(row, at)?, &self.scenario.parameters[parameter]) else {
            return Ok(None);
        };
        let swept = self.scenario.axes.iter().filter(|axis| axis.parameter == parameter).flat_map(|axis| &axis.values);
        let mut words = declared.choices.keys().cloned().chain(swept.chain([&declared.default]).map(Choice::to_string));
        let may_be_number = ['.', ','].iter().any(|mark| numbers::read(cell, *mark).is_some());
        let value = match (&declared.default, numbers::flag(cell)) {
            _ if declared.mixed && may_be_number => self.number(row, at, &declared.unit)?.map(Choice::Number),
            (Choice::Number(_), _) if !declared.mixed => self.number(row, at, &declared.unit)?.map(Choice::Number),
            (Choice::Flag(_), Some(flag)) => Some(Choice::Flag(flag)),
            (Choice::Flag(_), None) if matches!(cell, "0" | "1") => Some(Choice::Flag(cell == "1")),
            _ if declared.choices.contains_key(cell) => Some(Choice::Word(cell.into())),
            _ => Some(Choice::Word(words.find(|word| plain(word) == plain(cell)).unwrap_or_else(|| cell.into()))),
        };
        let refuse = |problem: Diagnostic| {
            let mut located = self.sheet.error(row, at, &problem.message);
            located.help = problem.help;
            located
        };
        value.map(|value| declared.admit(value).map_err(refuse)).transpose()
    }

    fn row(&mut self, index: usize, row: &Row) -> Result<(), Diagnostic> {
        if let Some(extra) = (self.sheet.heading.cells.len()..row.cells.len()).find(|at| !row.cells[*at].is_empty()) {
            let problem = self.sheet.error(row, extra, "this cell has no heading");
            return Err(problem.help("if a number has a decimal comma, save the file with semicolons between cells"));
        }
        if let Some(at) =
            row.cells.iter().position(|cell| !cell.is_empty()).filter(|at| TOTALS.contains(&&*plain(&row.cells[*at])))
            && !self.columns.iter().any(|(own, column)| *own == at && matches!(column, Column::Condition(_)))
        {
            return Err(self.sheet.error(row, at, "this row seems to sum up the others").help("remove it"));
        }
        let (mut values, mut person, mut count) = (Vec::new(), Some(None), Some(1.0));
        for (at, column) in &self.columns {
            match column {
                Column::Condition(parameter) => values.push(self.condition(row, *at, *parameter)?),
                Column::Person => person = self.cell(row, *at)?.map(Some),
                Column::Count => match self.number(row, *at, "")? {
                    Some(n) if n < 1.0 => return Err(self.sheet.error(row, *at, "a mean is of at least one")),
                    n => count = n,
                },
                _ => {}
            }
        }
        let (Some(values), Some(person), Some(count)) = (values.into_iter().collect::<Option<Vec<_>>>(), person, count)
        else {
            self.skipped += self.results().len() as u64;
            return Ok(());
        };
        for (at, name) in self.results() {
            let Some((metric, value, sd)) = self.result(row, at, name, count)? else {
                self.skipped += 1;
                continue;
            };
            let condition = self.conditions.insert_full(crate::table::prefix(&values), values.clone()).0;
            let person = person.map(|name| {
                let entry = self.people.entry(name.to_lowercase());
                let index = entry.index();
                entry.or_insert_with(|| name.to_owned());
                index
            });
            self.observations.push(Observation { row: index, condition, person, metric, value, count, sd });
        }
        Ok(())
    }

    /// A result's metric, value and standard deviation.
    fn result(
        &self,
        row: &Row,
        at: usize,
        name: String,
        count: f64,
    ) -> Result<Option<(usize, f64, Option<f64>)>, Diagnostic> {
        let (sd, sem) = (self.place(&Column::Sd(name.clone())), self.place(&Column::Sem(name.clone())));
        let metric = match self.step_column(&name) {
            None => self.metrics[&(name, String::new())],
            Some(steps) => {
                let Some(cell) = self.cell(row, steps)? else { return Ok(None) };
                let number = numbers::read(cell, self.decimal.unwrap_or('.')).map(|number| number.to_string());
                let mut spellings = [Some(cell.to_owned()), number].into_iter().flatten();
                let found = spellings.find_map(|step| self.metrics.get(&(name.clone(), plain(&step))));
                *found.ok_or_else(|| self.sheet.error(row, steps, &format!("`{name}` is not measured at `{cell}`")))?
            }
        };
        let declared = &self.scenario.interface().metrics[metric];
        let Some(value) = self.number(row, at, &declared.unit)? else { return Ok(None) };
        if declared.yes_or_no && !(0.0..=1.0).contains(&value) {
            let problem = self.sheet.error(row, at, &format!("`{}` is a share, from 0 to 1", declared.name));
            return Err(problem.help("for percentages, end the heading with (%)"));
        }
        let Some((place, scale)) = sd.map(|at| (at, 1.0)).or(sem.map(|at| (at, count.sqrt()))) else {
            return Ok(Some((metric, value, None)));
        };
        let own_unit = conversion(split_unit(&self.sheet.heading.cells[at]).1, &declared.unit).unwrap_or(1.0);
        let is_bare = split_unit(&self.sheet.heading.cells[place]).1.is_empty()
            && !row.cells.get(place).is_some_and(|it| it.ends_with('%'));
        match self.number(row, place, &declared.unit)? {
            Some(size) if size < 0.0 => Err(self.sheet.error(row, place, "a deviation is never negative")),
            size => Ok(Some((metric, value, size.map(|size| size * scale * if is_bare { own_unit } else { 1.0 })))),
        }
    }
}
