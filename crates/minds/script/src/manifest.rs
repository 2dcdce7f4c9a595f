//! Writes what the runtime needs to know of a role, a script and its settings, as the source of one Lua table.

use crate::scan::Summary;
use mindwright_core::{Count, Data, Entry, Field, MindRequest, Symbol, Time, Type};

fn quoted(text: &str) -> String {
    let escaped =
        |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("\\{byte:03}") };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("{{{}}}", items.into_iter().collect::<Vec<_>>().join(",\n"))
}

fn table<K: AsRef<str>>(entries: impl IntoIterator<Item = (K, String)>) -> String {
    list(entries.into_iter().map(|(key, value)| format!("[{}]={value}", quoted(key.as_ref()))))
}

fn settings(entries: &[Entry]) -> String {
    table(entries.iter().map(|entry| (&entry.key, setting(&entry.value.data))))
}

fn setting(data: &Data) -> String {
    match data {
        Data::Flag(flag) => flag.to_string(),
        Data::Number(number) if number.fract() == 0.0 && number.abs() < 9e15 => (*number as i64).to_string(),
        Data::Number(number) if number.is_finite() => format!("{number:?}"),
        Data::Number(number) => format!("({}/0)", if number.is_nan() { 0.0 } else { number.signum() }),
        Data::Text(text) => quoted(text),
        Data::List(items) => list(items.iter().map(|item| setting(&item.data))),
        Data::Table(entries) => settings(entries),
    }
}

/// `modules` gives the number of each required file's outermost function.
pub fn write(request: &MindRequest<'_>, summary: &Summary, modules: &[(String, usize)], tick: Time) -> String {
    let (role, symbols) = (request.role, &request.interface.symbols);
    let key = |name: Symbol| symbols.name(name).replace('-', "_");
    let by_symbol = |spell: fn(&str) -> String| {
        list(symbols.names().enumerate().map(|(at, name)| format!("[{at}]={}", quoted(&spell(name)))))
    };
    let is_several = |field: &Field| matches!(field.holds, Type::Several(_));
    let holds = |field: &Field| quoted(if is_several(field) { "several" } else { "one" });
    let plural = role.percepts.iter().flat_map(|kind| &kind.attributes).filter(|field| is_several(field));
    let kinds = role.percepts.iter().map(|kind| {
        let count = match kind.count {
            Count::One => "one",
            Count::Many | Count::Part => "many",
            Count::Event => "event",
        };
        let fields = table(kind.attributes.iter().map(|field| (key(field.name), holds(field))));
        (key(kind.name), table([("count", quoted(count)), ("fields", fields)]))
    });
    let actions = role.actions.iter().map(|kind| {
        let takes_array = kind.arguments.first().is_some_and(|field| field.holds == Type::Array);
        (key(kind.name), quoted(if takes_array { "array" } else { "other" }))
    });
    let is_serving = role.task(symbols).is_some();
    let manifest = table([
        ("words", by_symbol(str::to_owned)),
        ("keys", by_symbol(|name| name.replace('-', "_"))),
        ("kinds", table(kinds)),
        ("plural", table(plural.map(|field| (key(field.name), true.to_string())))),
        ("actions", table(actions)),
        ("settings", settings(request.settings)),
        ("modules", table(modules.iter().map(|(name, number)| (name, number.to_string())))),
        ("globals", list(summary.library.iter().map(|name| quoted(name)))),
        ("is_open", role.open.to_string()),
        ("is_serving", is_serving.to_string()),
        ("is_restless", summary.is_restless.to_string()),
        ("assigned", list(summary.assigned.iter().map(|name| quoted(name)))),
        ("tick", tick.0.min(1 << 60).to_string()),
    ]);
    format!("return {manifest}")
}
