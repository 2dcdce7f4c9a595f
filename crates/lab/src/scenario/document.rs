//! Reads TOML into settings that remember where they were written.

use mindwright_core::{Data, Diagnostic, Diagnostics, Entry, Setting, Source, Span};
use std::ops::Range;
use std::sync::Arc;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(super) fn read(source: &Arc<Source>) -> Result<Setting, Diagnostics> {
    let (table, errors) = DeTable::parse_recoverable(source.text());
    let mut problems = Diagnostics::default();
    for error in errors.iter().take(20) {
        problems.push(Diagnostic::error(error.message().trim()).at(source.locate(error.span().unwrap_or(0..1))));
    }
    let whole = Spanned::new(0..1, DeValue::Table(table.into_inner()));
    if problems.is_empty() { Ok(convert(source, &whole)) } else { Err(problems) }
}

fn convert(source: &Arc<Source>, value: &Spanned<DeValue>) -> Setting {
    let span = |range: Range<usize>| Some(Span { source: source.clone(), range });
    let data = match value.get_ref() {
        DeValue::String(text) => Data::Text(text.to_string()),
        DeValue::Boolean(flag) => Data::Flag(*flag),
        DeValue::Integer(whole) => {
            Data::Number(i128::from_str_radix(whole.as_str(), whole.radix()).map_or(f64::INFINITY, |n| n as f64))
        }
        DeValue::Float(float) => Data::Number(float.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Datetime(date) => Data::Text(date.to_string()),
        DeValue::Array(items) => Data::List(items.iter().map(|item| convert(source, item)).collect()),
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| Entry {
                key: key.get_ref().to_string(),
                key_span: span(key.span()),
                value: convert(source, value),
            });
            Data::Table(entries.collect())
        }
    };
    Setting { data, span: span(value.span()) }
}
