//! Works out at load which of a role's actions each entry starts.

use super::sources::respell;
use super::talk::{self, Channel};
use crate::book::{Body, Book, Entry, ResponseKind, Then, WORLD};
use crate::matcher::{Atom, counted};
use crate::reading::Report;
use mindwright_core::{
    ActionKind, Device, Diagnostic, Field, Map, MindRequest, Operand, Role, Setting, Span, Symbol, Symbols, Type, Value,
};

/// Actions that hybrids and teams add, each named after a percept. They end at once, and displace nothing.
const INSTANT: [&str; 5] = ["send-", "set-", "clear-", "remember-", "forget-"];

pub enum Plan {
    /// It starts no action of its own.
    Other,
    Declared {
        action: Symbol,
        arguments: Vec<Slot>,
        is_aside: bool,
    },
    /// Of an open role.
    Undeclared,
    Verdict {
        is_success: bool,
    },
}

pub enum Slot {
    Fixed(Symbol, Value),
    FromFacts(Field),
}

/// The action that says lines, the argument for the line, and any for its kind.
pub enum Voice {
    Declared { action: Symbol, line: Symbol, kind: Option<Field> },
    Undeclared(String),
}

pub struct Actions {
    /// By entry.
    pub plans: Vec<Plan>,
    pub voice: Option<Voice>,
    pub talk: Option<Channel>,
    /// The action that writes the blackboard `world`, and its entries by the name of their context.
    pub board: Option<(Symbol, Map<String, Field>)>,
}

pub fn action_named<'a>(role: &'a Role, written: &str, symbols: &Symbols) -> Result<&'a ActionKind, Diagnostic> {
    role.action_named(respell(written, role.actions.iter().map(|kind| kind.name), symbols), symbols)
}

pub fn argument_named<'a>(kind: &'a ActionKind, written: &str, symbols: &Symbols) -> Result<&'a Field, Diagnostic> {
    kind.argument_named(respell(written, kind.arguments.iter().map(|field| field.name), symbols), symbols)
}

/// Text as the number or flag that it spells, for where no type is declared.
pub fn loosen(value: Value) -> Value {
    let Value::Text(text) = &value else { return value };
    match (text.parse(), Atom::read(text)) {
        (Ok(flag), _) => Value::Flag(flag),
        (_, Atom::Number(number)) => counted(number),
        _ => value,
    }
}

pub fn fit(field: &Field, value: Value, symbols: &Symbols) -> Result<Value, Diagnostic> {
    match (&field.holds, &value) {
        (Type::Any, _) => Ok(loosen(value)),
        (Type::Word(words), Value::Text(text)) => {
            let word = respell(text, words.iter().copied(), symbols);
            field.holds.read(word, symbols).ok_or_else(|| field.refuse(text, symbols))
        }
        _ => field.fit(value, symbols),
    }
}

impl Actions {
    pub fn bind(book: &Book, request: &MindRequest<'_>, voice: Option<&Setting>, report: &mut Report) -> Actions {
        let (role, symbols) = (request.role, &request.interface.symbols);
        let board = action_named(role, &format!("set-{WORLD}"), symbols).ok().map(|kind| {
            let context = |field: &Field| format!("{WORLD}{}", symbols.name(field.name).to_ascii_lowercase());
            (kind.name, kind.arguments.iter().map(|field| (context(field), field.clone())).collect())
        });
        let actions = Actions {
            plans: book.entries.iter().map(|entry| plan(entry, role, symbols, report)).collect(),
            voice: report.problems.keep(find_voice(voice, role, symbols)).flatten(),
            talk: Channel::find(role, symbols),
            board,
        };
        if role.open {
            return actions;
        }
        let is_to_others =
            |then: &&Then| !["self", "from"].iter().any(|it| then.target.written.eq_ignore_ascii_case(it));
        let mut thens = book.entries.iter().filter_map(|entry| entry.options.then.as_deref());
        if let Some(then) = thens.find(is_to_others).filter(|_| actions.talk.is_none()) {
            let problem = Diagnostic::error("follow-ups reach no other character, as the role has no `talk` message");
            report.warning(&then.span, || problem.help(talk::HOW_TO_DECLARE));
        }
        for fire in book.entries.iter().filter_map(|entry| entry.options.fire.as_deref()) {
            if let Err(problem) = input_named(role, &fire.what, symbols) {
                report.mistake(&fire.span, ", so nothing is fired", || problem);
            }
        }
        actions
    }
}

/// The action that `fire` starts for an input, and its argument for the target.
pub fn input_named<'a>(
    role: &'a Role,
    input: &str,
    symbols: &Symbols,
) -> Result<(Symbol, Option<&'a Field>), Diagnostic> {
    let kind = action_named(role, input, symbols)?;
    let target = argument_named(kind, "target", symbols).ok();
    match kind.required().find(|field| Some(*field) != target) {
        Some(other) => Err(kind.miss_argument(other, symbols).help("`fire` gives only `target`; use `do` for more")),
        None => Ok((kind.name, target)),
    }
}

fn find_voice(setting: Option<&Setting>, role: &Role, symbols: &Symbols) -> Result<Option<Voice>, Diagnostic> {
    let voice = |kind: &ActionKind| {
        let of_kind = argument_named(kind, "kind", symbols).ok();
        let others = || kind.arguments.iter().filter(|field| Some(*field) != of_kind);
        let takes_text = |field: &&Field| matches!(field.holds, Type::Text | Type::Any);
        let line = others().filter(takes_text).min_by_key(|field| field.is_optional)?;
        let voice = Voice::Declared { action: kind.name, line: line.name, kind: of_kind.cloned() };
        others().all(|field| field == line || field.is_optional).then_some(voice)
    };
    let Some(setting) = setting else {
        let named = ["say", "speak"].into_iter().filter_map(|name| action_named(role, name, symbols).ok());
        let controls = role.console.controls.iter().filter(|control| control.device == Device::Speech);
        let controls = controls.filter(|control| control.arguments.iter().any(|(_, it)| matches!(it, Operand::Text)));
        let spoken = controls.filter_map(|control| role.actions.iter().find(|kind| kind.name == control.action));
        return Ok(named.chain(spoken).find_map(voice).or(role.open.then(|| Voice::Undeclared("say".into()))));
    };
    let name = setting.text()?;
    match action_named(role, name, symbols) {
        _ if name.is_empty() => Ok(None),
        Ok(kind) => {
            voice(kind).map(Some).ok_or_else(|| setting.error(format!("`{name}` does not take a line of text alone")))
        }
        Err(_) if role.open => Ok(Some(Voice::Undeclared(name.into()))),
        Err(problem) => Err(problem.at(setting.locate())),
    }
}

fn plan(entry: &Entry, role: &Role, symbols: &Symbols, report: &mut Report) -> Plan {
    if entry.body != Body::Leaf(ResponseKind::Do) {
        return Plan::Other;
    }
    let (name, mut refuse) = (entry.text.written.as_str(), |span: &Span, problem| report.error(span, || problem));
    let mut given = mindwright_core::Set::default();
    for argument in entry.arguments.iter().filter(|it| !given.insert(it.name.to_ascii_lowercase().replace('_', "-"))) {
        refuse(&argument.span, Diagnostic::error(format!("`{}` is given twice", argument.name)));
    }
    let kind = match action_named(role, name, symbols) {
        Ok(kind) => kind,
        Err(_) if name.eq_ignore_ascii_case("succeed") || name.eq_ignore_ascii_case("fail") => {
            let is_success = name.eq_ignore_ascii_case("succeed");
            for other in entry.arguments.iter().filter(|it| !is_success || it.name != "result") {
                refuse(&other.span, Diagnostic::error(format!("`{name}` has no argument `{}`", other.name)));
            }
            return Plan::Verdict { is_success };
        }
        Err(_) if role.open => return Plan::Undeclared,
        Err(problem) => {
            refuse(&entry.span, problem);
            return Plan::Other;
        }
    };
    let (mut arguments, mut named) = (Vec::new(), Vec::new());
    for argument in &entry.arguments {
        let slot = argument_named(kind, &argument.name, symbols).and_then(|field| {
            named.push(field.name);
            if !argument.value.is_constant() {
                return Ok(Slot::FromFacts(field.clone()));
            }
            Ok(Slot::Fixed(field.name, fit(field, Value::Text(argument.value.written.clone()), symbols)?))
        });
        arguments.extend(slot.map_err(|problem| refuse(&argument.span, problem)));
    }
    for missing in kind.required().filter(|field| !named.contains(&field.name) && named.len() == entry.arguments.len())
    {
        let help = format!("write `{}=VALUE` after the action's name", symbols.name(missing.name));
        refuse(&entry.span, kind.miss_argument(missing, symbols).help(help));
    }
    let name = symbols.name(kind.name);
    let mut stores = INSTANT.iter().filter_map(|start| name.strip_prefix(start));
    let is_aside = stores.any(|store| role.percept_named(store, symbols).is_ok());
    Plan::Declared { action: kind.name, arguments, is_aside }
}
