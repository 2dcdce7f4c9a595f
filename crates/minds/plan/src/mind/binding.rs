//! Binds a domain to a role: types and predicates to percepts, and actions to actions. Names decide, unless settings do.

use super::sensor::{Name, Reading, Sensor, after, plain};
use super::settings::Settings;
use crate::model::{Model, Named, OBJECT, each_change};
use mindwright_core::{
    ActionKind, Count, Data, Diagnostic, Diagnostics, Entry, Field, Map, MindRequest, Role, Setting, Symbols, Type,
    Value,
};
use std::sync::Arc;

/// An action whose name starts with this word is only in the mind.
const MENTAL: &str = "think";

pub enum Operand {
    Parameter(usize),
    Fixed(Value),
}

/// The role's action that a primitive action stands for.
pub struct Deed {
    pub name: Name,
    /// Each with its declaration, if it has one.
    pub arguments: Vec<(Name, Option<Field>, Operand)>,
}

#[derive(Default)]
pub struct Binding {
    pub sensors: Vec<Sensor>,
    /// By predicate.
    pub is_sensed: Vec<bool>,
    /// Kinds of percept, each with the type that its objects have.
    pub kinds: Vec<(Name, u32)>,
    /// Words that actions take, each with the type that it is given.
    pub words: Vec<(Value, u32)>,
    /// By task. Nothing for a compound task, or an action that is only in the mind.
    pub deeds: Vec<Option<Deed>>,
}

struct Binder<'a> {
    model: &'a Model,
    role: &'a Role,
    symbols: &'a Symbols,
    binding: Binding,
}

/// The entries of a table, by the numbers of the things that their keys name.
fn by_name<'a, T>(
    table: &'a [Entry],
    named: &Named<T>,
    what: &str,
    problems: &mut Diagnostics,
) -> Map<u32, &'a Setting> {
    let find = |entry: &'a Entry| {
        let unknown =
            || entry.error(format!("the domain has no {what} `{}`", entry.key)).suggest(&entry.key, named.names());
        Some((problems.keep(named.find(&entry.key).ok_or_else(unknown))?, &entry.value))
    };
    table.iter().filter_map(find).collect()
}

pub fn bind(model: &Model, request: &MindRequest<'_>, problems: &mut Diagnostics) -> Binding {
    let (settings, symbols) = (Settings(request.settings), &request.interface.symbols);
    let mut binder = Binder { model, role: request.role, symbols, binding: Binding::default() };
    let types = by_name(settings.table("types", problems), &model.types, "type", problems);
    for kind in OBJECT + 1..model.types.count() {
        problems.keep(binder.kind(kind, types.get(&kind).copied()));
    }
    let mut is_own = vec![false; model.predicates.count() as usize];
    model
        .tasks
        .iter()
        .for_each(|(_, task)| each_change(&task.effects, &mut |atom, _| is_own[atom.head as usize] = true));
    model.init.iter().for_each(|fact| is_own[fact[0] as usize] = true);
    let given = by_name(settings.table("predicates", problems), &model.predicates, "predicate", problems);
    let preset = by_name(settings.table("facts", problems), &model.predicates, "predicate", problems);
    for (predicate, is_own) in (0..).zip(is_own) {
        let is_own = is_own || preset.contains_key(&predicate);
        let sensor = binder.sensor(predicate, is_own, given.get(&predicate).copied(), problems);
        if let (Some(_), Some(setting)) = (&sensor, preset.get(&predicate)) {
            problems
                .push(setting.error(format!("`{}` is perceived, and cannot be set", model.predicates.name(predicate))));
        }
        binder.binding.is_sensed.push(sensor.is_some());
        binder.binding.sensors.extend(sensor);
    }
    let given = by_name(settings.table("actions", problems), &model.tasks, "action", problems);
    let mental = settings.get("mental").map(Setting::several).unwrap_or_default().iter();
    let mental: Vec<u32> = mental.filter_map(|name| problems.keep(binder.action_named(name))).collect();
    for (number, task) in model.tasks.iter() {
        let setting = given.get(&number).copied();
        if let (false, Some(setting)) = (task.is_action, setting) {
            problems.push(setting.error(format!("`{}` is a compound task, not an action", model.tasks.name(number))));
        }
        let deed = (task.is_action && !mental.contains(&number)).then(|| binder.deed(number, setting, problems));
        binder.binding.deeds.push(deed.flatten());
    }
    binder.binding
}

impl<'a> Binder<'a> {
    fn action_named(&self, setting: &Setting) -> Result<u32, Diagnostic> {
        let (name, tasks) = (setting.text()?, &self.model.tasks);
        let unknown = || setting.error(format!("the domain has no action `{name}`")).suggest(name, tasks.names());
        tasks.find(name).filter(|task| tasks[*task].is_action).ok_or_else(unknown)
    }

    fn kind(&mut self, kind: u32, setting: Option<&Setting>) -> Result<(), Diagnostic> {
        if setting.is_some_and(|it| matches!(it.data, Data::Flag(false))) {
            return Ok(());
        }
        let written = setting.map_or(Ok(self.model.types.name(kind)), Setting::text)?;
        let name = plain(written);
        let found = self.role.percepts.iter().find(|it| plain(self.symbols.name(it.name)) == name);
        let name = match (found, setting) {
            (Some(found), _) if found.count != Count::Event => Name::Known(found.name),
            (Some(_), Some(setting)) => {
                return Err(setting.error(format!("`{written}` is an event, and has no objects")));
            }
            (None, _) if self.role.open => Name::Late(name),
            (None, Some(it)) => {
                Name::Known(self.role.percept_named(written, self.symbols).map_err(|e| e.at(it.locate()))?.name)
            }
            _ => return Ok(()),
        };
        self.binding.kinds.push((name, kind));
        Ok(())
    }

    /// A predicate `is_own` if the domain can make it true, so that it means something even if it is not perceived.
    fn sensor(
        &self,
        predicate: u32,
        is_own: bool,
        setting: Option<&Setting>,
        problems: &mut Diagnostics,
    ) -> Option<Sensor> {
        let (model, written) = (self.model, self.model.predicates.name(predicate));
        let name = match setting {
            Some(Setting { data: Data::Flag(false), .. }) => return None,
            Some(setting) => plain(problems.keep(setting.text())?),
            None => plain(written),
        };
        let reading = Reading { model, role: self.role, symbols: self.symbols, predicate };
        let is_wanted = setting.is_some() || !is_own;
        let at = || setting.and_then(Setting::locate).unwrap_or_else(|| model.locate(model.predicates[predicate].at));
        let found =
            reading.declared(&name).or_else(|| (is_wanted && self.role.open).then(|| reading.undeclared(&name)));
        match found {
            Some(Ok(sensor)) => return Some(sensor),
            Some(Err(mut error)) if is_wanted => {
                error.message = format!("the predicate `{written}` cannot be perceived: {}", error.message);
                problems.push(error.at(at()));
            }
            Some(Err(Diagnostic { message, help: Some(help), .. })) if help.starts_with("did you mean") => {
                problems.push(
                    Diagnostic::warning(format!("`{written}` is only in the mind: {message}")).help(help).at(at()),
                );
            }
            None if is_wanted => {
                let names = self.role.percepts.iter().flat_map(|kind| {
                    let own = self.symbols.name(kind.name);
                    let attributes =
                        kind.attributes.iter().map(move |it| format!("{own}-{}", self.symbols.name(it.name)));
                    attributes.chain([own.to_owned()])
                });
                let message =
                    format!("`{written}` is never true: it names no percept, and is in no effect and no `:init`");
                let error = Diagnostic::error(message)
                    .help("name it KIND-ATTRIBUTE, or bind it under `predicates` in the settings");
                problems.push(error.suggest(&name, names).at(at()));
            }
            _ => {}
        }
        None
    }

    fn deed(&mut self, task: u32, setting: Option<&Setting>, problems: &mut Diagnostics) -> Option<Deed> {
        let (model, symbols) = (self.model, self.symbols);
        let (scope, table) = (&model.tasks[task].scope, setting.and_then(|it| it.table().ok()));
        let chosen = if table.is_some() { setting?.get("action") } else { setting };
        let written = match chosen {
            Some(Setting { data: Data::Flag(false), .. }) => return None,
            Some(chosen) => problems.keep(chosen.text())?,
            None => model.tasks.name(task),
        };
        let (name, at) =
            (plain(written), || chosen.and_then(Setting::locate).unwrap_or_else(|| model.locate(scope.at)));
        let fitting =
            self.role.actions.iter().filter_map(|kind| Some((after(&name, symbols.name(kind.name))?.len(), kind)));
        let is_mental = chosen.is_none() && after(&name, MENTAL).is_some();
        let may_be_longer = chosen.is_none() && !is_mental;
        let kind =
            fitting.filter(|(rest, _)| *rest == 0 || may_be_longer).min_by_key(|(rest, _)| *rest).map(|(_, it)| it);
        if kind.is_none() && (is_mental || !self.role.open) {
            let mut error = self.role.refuse_action(written, symbols).at(at());
            let hint = format!(
                "an action that is only in the mind starts with `{MENTAL}-`, or is under `mental` in the settings"
            );
            error.help = Some(error.help.map_or(hint.clone(), |help| format!("{help}\n{hint}")));
            return problems.keep(if is_mental { Ok(None) } else { Err(error) })?;
        }
        let mut deed =
            Deed { name: kind.map_or(Name::Late(name), |kind| Name::Known(kind.name)), arguments: Vec::new() };
        let mut operands: Map<String, (Operand, Option<&Entry>)> = Map::default();
        for (at, parameter) in scope.parameters().iter().enumerate() {
            operands.insert(plain(&parameter.name[1..]), (Operand::Parameter(at), None));
        }
        for entry in table.unwrap_or_default().iter().filter(|entry| entry.key != "action") {
            let operand = problems.keep(self.operand(task, &entry.value));
            operands.extend(operand.map(|it| (plain(entry.key.trim_start_matches('?')), (it, Some(entry)))));
        }
        let Some(kind) = kind else {
            deed.arguments.extend(operands.into_iter().map(|(name, (operand, _))| (Name::Late(name), None, operand)));
            return Some(deed);
        };
        for field in &kind.arguments {
            match operands.shift_remove(&plain(symbols.name(field.name))) {
                Some((operand, entry)) => {
                    let operand = self.fit(task, operand, field).map_err(|it| it.at(entry.and_then(Entry::locate)));
                    deed.arguments
                        .extend(problems.keep(operand).map(|it| (Name::Known(field.name), Some(field.clone()), it)));
                }
                None if field.is_optional => {}
                None => problems.push(self.missing(kind, field).at(model.locate(scope.at))),
            }
        }
        for entry in operands.values().filter_map(|(_, entry)| *entry) {
            problems.push(kind.refuse_argument(&entry.key, symbols).at(entry.locate()));
        }
        Some(deed)
    }

    fn missing(&self, kind: &ActionKind, field: &Field) -> Diagnostic {
        let help = format!(
            "give it a parameter `?{}`, or a value under `actions` in the settings",
            self.symbols.name(field.name)
        );
        kind.miss_argument(field, self.symbols).help(help)
    }

    fn operand(&self, task: u32, setting: &Setting) -> Result<Operand, Diagnostic> {
        Ok(Operand::Fixed(match &setting.data {
            Data::Text(name) if name.starts_with('?') => {
                let names = || self.model.tasks[task].scope.parameters().iter().map(|it| &it.name);
                let unknown = || setting.error(format!("the action has no parameter `{name}`")).suggest(name, names());
                return names()
                    .position(|it| it.eq_ignore_ascii_case(name))
                    .map(Operand::Parameter)
                    .ok_or_else(unknown);
            }
            Data::Text(text) => Value::Text(Arc::new(text.clone())),
            Data::Flag(flag) => Value::Flag(*flag),
            Data::Number(number) if number.fract() == 0.0 && number.abs() < 9e15 => Value::Whole(*number as i64),
            Data::Number(_) => Value::Number(setting.number()?),
            Data::List(_) | Data::Table(_) => {
                return Err(setting.expected("a parameter such as \"?to\", or a plain value"));
            }
        }))
    }

    /// A type that has no objects of its own takes the words that the field allows.
    fn fit(&mut self, task: u32, operand: Operand, field: &Field) -> Result<Operand, Diagnostic> {
        match (operand, &field.holds) {
            (Operand::Fixed(value), _) => field.fit(value, self.symbols).map(Operand::Fixed),
            (Operand::Parameter(at), Type::Word(words)) => {
                let (model, kind) = (self.model, self.model.tasks[task].scope.variables[at].kind);
                let is_declared = (0..model.objects.count()).any(|object| model.has_type(object, kind));
                if !is_declared
                    && !self.binding.kinds.iter().any(|(name, own)| *own == kind && matches!(name, Name::Known(_)))
                {
                    self.binding.words.extend(words.iter().map(|word| (Value::Word(*word), kind)));
                }
                Ok(Operand::Parameter(at))
            }
            (operand, _) => Ok(operand),
        }
    }
}
