//! Reads an agent's `controls`: the actions that keys, clicks, cursor moves and speech stand for.

use mindwright_core::{
    Control, Data, Device, Diagnostic, Diagnostics, Entry, Field, Operand, Role, Setting, Symbols, Type, Value,
};
use std::sync::Arc;

/// The keys of the table, and whether each holds a control for every key or phrase that it lists.
const KEYS: [(&str, Device, bool); 6] = [
    ("keys", Device::Key, true),
    ("speech", Device::Speech, true),
    ("any_key", Device::Key, false),
    ("any_speech", Device::Speech, false),
    ("click", Device::Click, false),
    ("cursor", Device::Cursor, false),
];

/// `role` with the controls of `table` before its own.
pub(super) fn apply(table: &Setting, role: &Role, symbols: &Symbols, problems: &mut Diagnostics) -> Role {
    table.allow_keys("`controls`", &KEYS.map(|(key, ..)| key), problems);
    let mut controls = Vec::new();
    for (key, device, listed) in KEYS {
        let Some(setting) = table.get(key) else { continue };
        let each: Vec<(Option<String>, &Setting)> = if listed {
            let entries = problems.keep(setting.table()).unwrap_or_default();
            entries.iter().map(|entry| (Some(entry.key.clone()), &entry.value)).collect()
        } else {
            vec![(None, setting)]
        };
        controls
            .extend(each.into_iter().filter_map(|(only, it)| problems.keep(control(device, only, it, role, symbols))));
    }
    let mut role = role.clone();
    role.console.controls.splice(0..0, controls);
    role
}

/// From an action's name, or a table of `action` and its arguments.
fn control(
    device: Device,
    only: Option<String>,
    setting: &Setting,
    role: &Role,
    symbols: &Symbols,
) -> Result<Control, Diagnostic> {
    let (named, entries) = match &setting.data {
        Data::Text(_) => (setting, &[][..]),
        Data::Table(entries) => (setting.require("a control", "action")?, &entries[..]),
        _ => return Err(setting.expected("an action's name, or a table of `action` and its arguments")),
    };
    let name = named.text()?;
    let kind = role.actions.iter().find(|kind| symbols.name(kind.name) == name);
    let kind = kind.ok_or_else(|| role.refuse_action(name, symbols).at(named.locate()))?;
    let argument = |entry: &Entry| {
        let field = kind.arguments.iter().find(|field| symbols.name(field.name) == entry.key);
        let field = field.ok_or_else(|| kind.refuse_argument(&entry.key, symbols).at(entry.locate()))?;
        let operand = operand(device, &entry.value, field, symbols);
        Ok((field.name, operand.map_err(|problem| problem.at(entry.value.locate()))?))
    };
    let arguments = entries.iter().filter(|entry| entry.key != "action").map(argument);
    let arguments: Vec<_> = arguments.collect::<Result<_, Diagnostic>>()?;
    match kind.required().find(|field| arguments.iter().all(|(given, _)| *given != field.name)) {
        Some(missing) => Err(kind.miss_argument(missing, symbols).at(setting.locate())),
        None => Ok(Control { device, only, place: setting.locate(), action: kind.name, arguments }),
    }
}

fn operand(device: Device, setting: &Setting, field: &Field, symbols: &Symbols) -> Result<Operand, Diagnostic> {
    let Some(name) = setting.text().ok().filter(|text| text.starts_with('$')) else {
        let value = fixed(setting, &field.holds, symbols)?;
        let written = setting.text().map_or_else(|_| value.describe(symbols), str::to_owned);
        return if field.holds.admits(&value) {
            Ok(Operand::Fixed(value))
        } else {
            Err(field.refuse(&written, symbols))
        };
    };
    let offered: &[(&str, Operand, Type)] = match device {
        Device::Key | Device::Speech => &[("$text", Operand::Text, Type::Text)],
        Device::Click | Device::Cursor => &[
            ("$x", Operand::X, Type::Number),
            ("$y", Operand::Y, Type::Number),
            ("$target", Operand::Target, Type::Link),
        ],
    };
    match offered.iter().find(|(known, ..)| *known == name) {
        Some((_, operand, holds)) if field.holds == *holds || field.holds == Type::Any => Ok(operand.clone()),
        Some((_, Operand::Target, _)) if matches!(field.holds, Type::LinkTo(_)) => Ok(Operand::Target),
        Some(_) => Err(field.refuse(name, symbols)),
        None => Err(Diagnostic::error(format!("this input gives no `{name}`"))
            .suggest(name, offered.iter().map(|(known, ..)| known))),
    }
}

fn fixed(setting: &Setting, wanted: &Type, symbols: &Symbols) -> Result<Value, Diagnostic> {
    Ok(match &setting.data {
        Data::Flag(flag) => Value::Flag(*flag),
        Data::Number(x) if x.fract() == 0.0 && x.abs() < 9e15 => Value::Whole(*x as i64),
        Data::Number(_) => Value::Number(setting.number()?),
        Data::Text(text) => match symbols.find(text).filter(|_| *wanted != Type::Text) {
            Some(word) => Value::Word(word),
            None => Value::Text(Arc::new(text.clone())),
        },
        Data::List(items) => {
            Value::Array(Arc::new(items.iter().map(|item| fixed(item, &Type::Any, symbols)).collect::<Result<_, _>>()?))
        }
        Data::Table(_) => return Err(setting.expected("a number, a word, true, false or a list")),
    })
}
