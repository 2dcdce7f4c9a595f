//! Tables of settings, and the forms of command that read and change them.

use super::{Reply, Word};
use crate::agent::Agent;
use mindwright_core::Diagnostic;

pub(crate) struct Setting {
    /// Its name, and then any older ones.
    pub names: &'static [&'static str],
    pub get: fn(&Agent) -> String,
    /// The error says what it takes, such as "a number from 0 to 1".
    pub set: fn(&mut Agent, &str) -> Result<(), String>,
}

pub(crate) fn switch(text: &str) -> Result<bool, String> {
    match text {
        "on" | "yes" | "true" | "enabled" => Ok(true),
        "off" | "no" | "false" | "disabled" => Ok(false),
        _ => Err("`on` or `off`".into()),
    }
}

pub(crate) fn on_or_off(flag: bool) -> String {
    if flag { "on" } else { "off" }.into()
}

/// A number that `fits`, as `wanted` describes it.
pub(crate) fn number<T: std::str::FromStr>(text: &str, wanted: &str, fits: impl Fn(&T) -> bool) -> Result<T, String> {
    text.parse().ok().filter(fits).ok_or_else(|| wanted.into())
}

pub(crate) fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let names = || choices.iter().map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    choices.iter().find(|(name, _)| *name == text).map(|(_, value)| *value).ok_or_else(|| format!("one of {}", names()))
}

pub(crate) fn name_of<T: PartialEq>(value: T, choices: &[(&str, T)]) -> String {
    choices.iter().find(|(_, known)| *known == value).map_or("", |(name, _)| name).into()
}

/// Carries out `[--get | --set] NAME [VALUE]`, or with no words lists the table.
pub(crate) fn adjust(agent: &mut Agent, table: &[Setting], words: &[Word]) -> Reply {
    let flagged = words.first().is_some_and(|word| matches!(&*word.text, "-g" | "--get" | "-s" | "--set"));
    let Some((name, values)) = words[usize::from(flagged)..].split_first() else {
        return Ok(table.iter().map(|setting| format!("{}: {}\n", setting.names[0], (setting.get)(agent))).collect());
    };
    let Some(setting) = table.iter().find(|setting| setting.names.contains(&&*name.text)) else {
        let problem = Diagnostic::error(format!("there is no setting `{}`", name.text));
        return Err(problem.suggest(&name.text, table.iter().map(|setting| setting.names[0])).at(name.locate()).into());
    };
    match values {
        [] => Ok((setting.get)(agent)),
        [value] => (setting.set)(agent, &value.text).map(|()| String::new()).map_err(|wanted| {
            Diagnostic::error(format!("`{}` takes {wanted}, not `{}`", name.text, value.text)).at(value.locate()).into()
        }),
        [_, extra, ..] => Err(Diagnostic::error(format!("`{}` takes one value", name.text)).at(extra.locate()).into()),
    }
}
