//! `runs.csv`: a row for each game.

use crate::scenario::{Choice, Point, Scenario};
use mindwright_core::{Diagnostic, Measures};
use mindwright_sim::{Outcome, Status};
use std::fmt::Write;

/// The columns that every table has, besides its parameters, metrics and places.
pub(crate) const OWN_COLUMNS: [&str; 4] = ["seed", "status", "digest", "fault"];

const STATUSES: [(&str, Status); 3] =
    [("finished", Status::Finished), ("timed-out", Status::TimedOut), ("faulted", Status::Faulted)];

pub fn status_word(status: Status) -> &'static str {
    STATUSES.iter().find(|(_, known)| *known == status).map_or("playing", |(word, _)| word)
}

/// What a row says of its game.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub status: Status,
    pub measures: Measures,
    pub digest: u64,
    /// The first fault, on one line.
    pub fault: String,
}

impl From<Outcome> for Row {
    fn from(outcome: Outcome) -> Row {
        let fault = outcome.faults.first().map(Diagnostic::brief).unwrap_or_default().replace(char::is_control, " ");
        Row { status: outcome.status, measures: outcome.measures, digest: outcome.digest, fault }
    }
}

/// Text that a spreadsheet would take for a formula gets an apostrophe first, as does text that starts with one.
fn guarded(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r', '\'']) { format!("'{text}") } else { text.to_owned() }
}

pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}

pub fn cell(text: &str) -> String {
    let text = guarded(text);
    if text.contains([',', '"', '\n']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

pub(crate) fn header(scenario: &Scenario) -> String {
    let interface = scenario.interface();
    let names = (scenario.parameters.iter().map(|parameter| parameter.name.clone()).chain(["seed".into()]))
        .chain(interface.metrics.iter().map(|metric| metric.name.clone()))
        .chain(interface.places.iter().flat_map(|place| ["x", "y"].map(|axis| format!("{}_{axis}", place.name))))
        .chain(OWN_COLUMNS[1..].iter().map(|name| name.to_string()));
    names.map(|name| cell(&name)).collect::<Vec<_>>().join(",") + "\n"
}

/// The refusal to resume from a table with a line that is not as it was written.
pub(crate) fn changed(path: &std::path::Path, line: u64) -> Diagnostic {
    Diagnostic::error(format!("{} has been changed at line {line}", path.display()))
        .help("give another folder with `--out`, or play afresh with `--overwrite`")
}

/// The start of every row at `point`, up to its seed.
pub(crate) fn prefix(point: &Point) -> String {
    point
        .iter()
        .map(|value| if let Choice::Word(word) = value { cell(word) } else { value.to_string() } + ",")
        .collect()
}

impl Row {
    pub fn write(&self, prefix: &str, seed: u64, out: &mut String) {
        _ = write!(out, "{prefix}{seed},");
        self.measures.metrics.iter().for_each(|metric| _ = write!(out, "{metric},"));
        for place in &self.measures.places {
            _ = if let Some([x, y]) = place { write!(out, "{x},{y},") } else { write!(out, ",,") };
        }
        // The letter keeps a spreadsheet from reading the digest as a number.
        _ = writeln!(out, "{},x{:016x},{}", status_word(self.status), self.digest, cell(&self.fault));
    }

    /// Reads back the line that [`Row::write`] made with this prefix and seed.
    pub fn read(scenario: &Scenario, prefix: &str, seed: u64, line: &str) -> Option<Row> {
        let (metrics, places) = (scenario.interface().metrics.len(), scenario.interface().places.len());
        let mut cells = line.strip_prefix(prefix)?.strip_suffix('\n')?.splitn(metrics + 2 * places + 4, ',').skip(1);
        let metrics = cells.by_ref().take(metrics).map(|cell| cell.parse().ok()).collect::<Option<_>>()?;
        let places = (0..places)
            .map(|_| Some(cells.next()?.parse().ok().zip(cells.next()?.parse().ok()).map(<[f32; 2]>::from)))
            .collect::<Option<_>>()?;
        let (status, digest, fault) = (cells.next()?, cells.next()?.get(1..)?, cells.next()?);
        let fault = fault
            .strip_prefix('"')
            .and_then(|inner| inner.strip_suffix('"'))
            .map_or(fault.to_owned(), |inner| inner.replace("\"\"", "\""));
        let row = Row {
            status: STATUSES.iter().find(|(word, _)| *word == status)?.1,
            measures: Measures { metrics, places },
            digest: u64::from_str_radix(digest, 16).ok()?,
            fault: unguarded(&fault).to_owned(),
        };
        let mut again = String::new();
        row.write(prefix, seed, &mut again);
        (again == line).then_some(row)
    }
}
