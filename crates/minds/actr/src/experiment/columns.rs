//! The columns that an experiment declares, and how the values that it returns fill them.

use mindwright_core::{Curve, Data, Diagnostic, Diagnostics, Interface, Location, Map, Metric, Setting};
use mindwright_lisp::{Lisp, Val};

const MOST_COLUMNS: usize = 10_000;
/// How many parts of a result are looked at. A circular list has no end.
const MOST_PARTS: usize = 1_000_000;
/// The name that leaves a value out.
const SKIP: &str = "_";

#[derive(Default)]
pub(super) struct Columns {
    /// One for each value of the result. `None` leaves it out.
    wanted: Vec<Option<Metric>>,
    place: Option<Location>,
}

/// A step of a repeat that a column is in: what the steps are called, and this one's name.
type Turn<'a> = (&'a str, &'a str);

#[derive(Default)]
struct Builder {
    wanted: Vec<Option<Metric>>,
    metrics: Map<String, Metric>,
    /// By the name that its columns share.
    curves: Map<String, Curve>,
}

impl Builder {
    fn add(&mut self, item: &Setting, turns: &[Turn]) -> Result<(), Diagnostic> {
        match &item.data {
            Data::List(items) if items.is_empty() => Err(item.error("this list names no column")),
            Data::List(items) => items.iter().try_for_each(|item| self.add(item, turns)),
            _ if self.wanted.len() >= MOST_COLUMNS => Err(item.error(format!("there are over {MOST_COLUMNS} columns"))),
            Data::Table(_) if ["each", "of", "columns"].iter().any(|key| item.get(key).is_some()) => {
                only_keys(item, "a repeat", &["each", "of", "columns"])?;
                let [each, of, columns] = ["each", "of", "columns"].map(|key| item.require("a repeat", key));
                let (each, columns) = (each?.text()?, columns?);
                steps(of?)?.iter().try_for_each(|step| self.add(columns, &[turns, &[(each, step)]].concat()))
            }
            Data::Table(_) => {
                only_keys(item, "a column", &["name", "label", "unit", "yes_or_no"])?;
                self.column(item.require("a column", "name")?, item, turns)
            }
            Data::Text(_) => self.column(item, item, turns),
            _ => Err(item.expected("a column's name, a table or a list")),
        }
    }

    fn column(&mut self, named: &Setting, table: &Setting, turns: &[Turn]) -> Result<(), Diagnostic> {
        let stem = named.text()?;
        if stem == SKIP {
            self.wanted.push(None);
            return Ok(());
        }
        let text = |key| table.get(key).map(Setting::text).transpose();
        let label = text("label")?.map_or_else(|| stem.replace('_', " "), str::to_owned);
        let name_at = |turns: &[Turn]| turns.iter().fold(stem.to_owned(), |name, (_, step)| format!("{name}_{step}"));
        let label_at =
            |turns: &[Turn]| turns.iter().fold(label.clone(), |label, (each, step)| format!("{label}, {each} {step}"));
        let (name, unit) = (name_at(turns), text("unit")?.unwrap_or_default().to_owned());
        if !name.starts_with(char::is_alphanumeric) || !name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
            let problem = named.error(format!("`{name}` cannot name a column"));
            return Err(problem.help("use letters, digits, `_`, `-` and `.`, and give other words as its `label`"));
        }
        if let Some(((each, step), outer)) = turns.split_last() {
            let curve = || Curve { label: label_at(outer), across: (*each).to_owned(), steps: Vec::new() };
            let curve = self.curves.entry(format!("{} {each}", name_at(outer))).or_insert_with(curve);
            curve.steps.push(((*step).to_owned(), self.metrics.len()));
        }
        let yes_or_no = table.get("yes_or_no").map_or(Ok(false), Setting::flag)?;
        let metric = Metric { name: name.clone(), label: label_at(turns), unit, yes_or_no };
        self.wanted.push(Some(metric.clone()));
        match self.metrics.insert(name, metric) {
            Some(twin) => Err(named.error(format!("there are two columns `{}`", twin.name))),
            None => Ok(()),
        }
    }
}

fn only_keys(table: &Setting, owner: &str, known: &[&str]) -> Result<(), Diagnostic> {
    let mut problems = Diagnostics::default();
    table.allow_keys(owner, known, &mut problems);
    problems.first_error().cloned().map_or(Ok(()), Err)
}

/// The names of a repeat's steps, from their count or a list of them.
fn steps(of: &Setting) -> Result<Vec<String>, Diagnostic> {
    let name = |step: &Setting| step.number().map(|x| x.to_string()).or_else(|_| step.text().map(str::to_owned));
    match &of.data {
        Data::List(steps) if !steps.is_empty() => steps.iter().map(name).collect(),
        Data::Number(_) => Ok((1..=of.whole(1)?).take(MOST_COLUMNS + 1).map(|step| step.to_string()).collect()),
        _ => Err(of.expected("a count, or a list of the steps")),
    }
}

/// The atoms of nested lists and arrays, in order. `nil` is one, unless it ends a list.
fn leaves(lisp: &mut Lisp, whole: Val) -> Vec<Val> {
    let (mut pending, mut leaves) = (vec![whole], Vec::new());
    for _ in 0..MOST_PARTS {
        let Some(part) = pending.pop() else { break };
        if let Some((first, rest)) = lisp.split(part) {
            pending.extend(rest.some().into_iter().chain([first]));
        } else if !part.is_symbol()
            && !lisp.is_number(part)
            && lisp.as_str(part).is_none()
            && pending.len() < MOST_PARTS
            && let Ok(items) = lisp.elements(part)
        {
            pending.extend(items.into_iter().rev());
        } else {
            leaves.push(part);
        }
    }
    leaves
}

impl Columns {
    pub fn read(list: &Setting, problems: &mut Diagnostics) -> Option<(Columns, Interface)> {
        let mut builder = Builder::default();
        list.several().iter().for_each(|item| _ = problems.keep(builder.add(item, &[])));
        if builder.metrics.is_empty() && !problems.has_errors() {
            let problem = list.error("this list names no column");
            return problems.keep(Err(problem.help("name the values that the call returns, in order")));
        }
        let (metrics, curves) = (builder.metrics.into_values().collect(), builder.curves.into_values().collect());
        Some((
            Columns { wanted: builder.wanted, place: list.locate() },
            Interface { metrics, curves, ..Interface::default() },
        ))
    }

    /// The metrics, from the list of a call's values. As in Lisp, values after those that are wanted are ignored.
    pub fn fill(&self, lisp: &mut Lisp, values: Val) -> Result<Vec<f64>, Diagnostic> {
        let (values, mut found): (Vec<Val>, _) = (lisp.iter(values).collect(), Vec::new());
        for value in &values {
            if found.len() < self.wanted.len() {
                found.extend(leaves(lisp, *value));
            }
        }
        if found.len() != self.wanted.len() {
            let shown: Vec<String> = values.iter().map(|value| lisp.describe(*value)).collect();
            let shown = if shown.is_empty() { "nothing".into() } else { shown.join(", ") };
            let plural = if self.wanted.len() == 1 { "" } else { "s" };
            let message = format!(
                "`columns` takes {} value{plural}, but the call gave {}: {shown}",
                self.wanted.len(),
                found.len()
            );
            let help = match values[..] {
                [] | [Val::NIL] => {
                    "call a function that returns its results, or keep what this one prints with `transcript`"
                }
                _ => "give a column for each value, in the order of the result, and \"_\" for one to leave out",
            };
            return Err(Diagnostic::error(message).help(help).at(self.place.clone()));
        }
        let filled =
            self.wanted.iter().zip(found).filter_map(|(metric, value)| Some(cell(lisp, metric.as_ref()?, value)));
        filled.collect::<Result<_, _>>().map_err(|problem| problem.at(self.place.clone()))
    }
}

fn cell(lisp: &Lisp, metric: &Metric, value: Val) -> Result<f64, Diagnostic> {
    // A single float counts as the digits that Lisp prints for it.
    let number = match lisp.as_number(value) {
        Some(mindwright_lisp::Number::Single(single)) => single.to_string().parse().ok(),
        other => other.map(|number| number.to_f64()),
    };
    let (wanted, help) = match (number, metric.yes_or_no) {
        (Some(number), false) | (Some(number @ (0.0 | 1.0)), true) => return Ok(number + 0.0),
        (None, true) if value == Val::T || value.is_nil() => return Ok(value.is_true().into()),
        (None, false) if value.is_nil() => return Ok(f64::NAN),
        (_, true) => ("t, nil, 1 or 0", "make the call test the value, or drop `yes_or_no`".to_owned()),
        _ if value == Val::T => ("a number", format!("declare it as {{ name = {:?}, yes_or_no = true }}", metric.name)),
        _ => ("a number", "make the call turn it into a number, or leave it out with the name \"_\"".to_owned()),
    };
    let message = format!("the column `{}` takes {wanted}, but the call gave it {}", metric.name, lisp.describe(value));
    Err(Diagnostic::error(message).help(help))
}
