//! Numbers and commands as people read them.

use crate::statistics::Estimate;
use mindwright_core::Metric;

/// A number to three significant digits, or whole if it is larger, with thousands marked.
pub(crate) fn number(x: f64) -> String {
    if x != 0.0 && !(1e-4..1e15).contains(&x.abs()) {
        return format!("{x:.2e}");
    }
    let places = if x == 0.0 { 0 } else { (2.0 - libm::log10(x.abs()).floor()).max(0.0) as usize };
    let text = format!("{:.places$}", x.abs());
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let text = format!("{}{}.{}", if x < 0.0 { "-" } else { "" }, groups.join(","), fraction.trim_end_matches('0'));
    text.trim_end_matches('.').to_owned()
}

/// What a row of results is called.
pub(crate) fn noun(is_experiment: bool, is_series: bool) -> &'static str {
    match (is_experiment, is_series) {
        (true, _) => "run",
        (_, true) => "series",
        _ => "game",
    }
}

pub(crate) fn plural(noun: &str) -> String {
    if noun.ends_with("series") { noun.to_owned() } else { format!("{noun}s") }
}

/// `count` and a noun.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {}", number(count as f64), if count == 1 { noun.to_owned() } else { plural(noun) })
}

/// A metric's value, as a percentage if it is a share of games.
pub(crate) fn measure(metric: &Metric, value: f64) -> String {
    match metric.yes_or_no {
        true => format!("{}%", number((value * 1000.0).round() / 10.0)),
        false => format!("{} {}", number(value), metric.unit).trim_end().to_owned(),
    }
}

pub(crate) fn estimate(metric: &Metric, estimate: Estimate) -> String {
    let interval = estimate
        .low
        .zip(estimate.high)
        .map(|(low, high)| format!(" ({} to {})", measure(metric, low), measure(metric, high)));
    measure(metric, estimate.mean) + &interval.unwrap_or_default()
}

pub(crate) fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// A command line that a POSIX shell reads back as these words.
pub(crate) fn command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words = Vec::from_iter(words);
    if let Some(call) = crate::calls::call(&words) {
        return call;
    }
    let plain = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-=.,:/+".contains(c));
    let quoted = words
        .into_iter()
        .map(|word| if plain(word) { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) });
    ["mindwright".to_owned()].into_iter().chain(quoted).collect::<Vec<_>>().join(" ")
}

/// Rows as aligned columns of text.
pub(crate) fn columns(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter(|row| row.len() > column + 1).map(|row| row[column].chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(cell, width)| format!("  {cell:width$}"))
            .collect::<String>()
            .trim_end()
            .to_owned()
            + "\n"
    };
    rows.iter().map(line).collect()
}

/// Writes a whole number without a point.
pub(crate) fn plain_number<S: serde::Serializer>(x: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if x.fract() == 0.0 && x.abs() < 9e15 { serializer.serialize_i64(*x as i64) } else { serializer.serialize_f64(*x) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        assert_eq!([0.0, 0.012_345, -2.5, 99.96, 97_600.0].map(number), ["0", "0.0123", "-2.5", "100", "97,600"]);
    }

    #[test]
    fn a_command_quotes_what_a_shell_would_act_on() {
        assert_eq!(command(["run", "it's $(x)", "a=1,2"]), r"mindwright run 'it'\''s $(x)' a=1,2");
    }
}
