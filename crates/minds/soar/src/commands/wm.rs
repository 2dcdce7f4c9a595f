//! `wm`: adding and removing elements by hand.

use super::naming::identifier_name;
use super::{Command, Reply, Word, subcommand};
use crate::agent::Agent;
use crate::memory::{Role, Source};
use crate::value::{Id, Val, word};
use crate::{activation, trace};
use mindwright_core::Diagnostic;

const SUBCOMMANDS: &[(&str, Command)] =
    &[("activation", activation::command), ("add", add), ("remove", remove), ("watch", trace::watch_elements)];

pub(super) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    subcommand(agent, SUBCOMMANDS, words)
}

/// The symbol that `text`, which is part of `word`, names. `*` makes a new identifier under `owner`.
fn symbol(agent: &mut Agent, owner: Id, text: &str, word: &Word) -> Result<Val, Diagnostic> {
    match text {
        "*" => Ok(agent.memory.new_id(b'I', agent.memory.objects[owner].level).into()),
        _ => agent.symbol_named(text).map_err(|why| word.error(why)),
    }
}

/// A new identifier under `owner` that has this letter and number. Later ones have higher numbers.
fn named_identifier(agent: &mut Agent, owner: Id, (letter, number): (u8, u32)) -> Val {
    let id = agent.memory.new_id(letter, agent.memory.objects[owner].level);
    let last = &mut agent.memory.numbers[usize::from(letter - b'A')];
    *last = (*last - 1).max(number.into());
    agent.memory.objects[id].number = number.into();
    id.into()
}

fn add(agent: &mut Agent, words: &[Word]) -> Reply {
    let [owner, attribute, value] = words else {
        return Err(match words {
            [_, _, _, plus] if plus.text == "+" => plus.error("only a rule can make an acceptable preference"),
            _ => Diagnostic::error("write `wm add ID ^ATTRIBUTE VALUE`").help("a `*` makes a new identifier"),
        }
        .into());
    };
    let id = agent.identifier_of(owner)?;
    let name = symbol(agent, id, attribute.text.trim_start_matches('^'), attribute)?;
    if name == word::OPERATOR && agent.memory.objects[id].role == Role::State {
        return Err(attribute.error("only a decision can select an operator").help("see `decide select`").into());
    }
    let value = match identifier_name(&value.text) {
        Some(name) if agent.identifier_of(value).is_err() => named_identifier(agent, id, name),
        _ => symbol(agent, id, &value.text, value)?,
    };
    let wme = agent.memory.add(id, name, value, Source::Input);
    agent.settle_unless_firing();
    Ok(format!("Timetag: {}", agent.memory.wmes[wme].timetag))
}

fn remove(agent: &mut Agent, words: &[Word]) -> Reply {
    agent.refuse_while_firing("wm remove")?;
    let [timetag] = words else { return Err(Diagnostic::error("`wm remove` takes one timetag").into()) };
    if let Some(wme) = agent.element_tagged(timetag.count()?) {
        if agent.memory.wmes[wme].source == Source::Architecture || agent.memory.wmes[wme].acceptable {
            return Err(timetag.error(format!("{} belongs to the architecture", agent.element_text(wme))).into());
        }
        agent.remove_input(wme);
        agent.settle();
    }
    Ok(String::new())
}
