//! The command `gp`, which adds a rule for each way of choosing from the lists in square brackets.

use super::Lexer;
use super::lexer::is_space;
use super::loading::only_word;
use super::parser::Parsed;
use crate::agent::Agent;
use crate::commands::{Reply, Word};
use mindwright_core::Diagnostic;
use std::ops::Range;

/// The stretches of the text that may stand at one place. Text outside the lists is a choice of one.
type Choice = Vec<Range<usize>>;

/// The rules are numbered from 1, and the first list varies fastest.
pub(crate) fn gp(agent: &mut Agent, words: &[Word]) -> Reply {
    let body = only_word("gp", words)?;
    let name = Lexer::new(&body.text, &body.span)?;
    let choices = choices(body, &name)?;
    let total = choices.iter().fold(1u64, |total, choice| total.saturating_mul(choice.len() as u64));
    let most = agent.shell.customs.max_gp;
    if total > most {
        let error = name.error(format!("this would make {total} rules, and the limit is {most}"));
        return Err(error.help("if this is intended, raise the limit with `soar max-gp`").into());
    }
    if total.saturating_mul(body.text.len() as u64) > agent.limits.load_work {
        let error = name.error(format!("this would make {total} rules, which is too much work"));
        return Err(error.help(mindwright_core::Limits::how_to_raise("load_work")).into());
    }
    let (mut text, mut pieces) = (String::new(), Vec::new());
    for number in 0..total {
        text.clear();
        text.push_str(&format!("{}*{}", &body.text[..name.range.end], number + 1));
        pieces.clear();
        let mut rest = number;
        for choice in &choices {
            let piece = &choice[(rest % choice.len() as u64) as usize];
            rest /= choice.len() as u64;
            pieces.push((text.len(), piece.start));
            text.push_str(&body.text[piece.clone()].replace("\\ ", " "));
        }
        agent.load_rule(Lexer::pieced(&text, &body.span, &pieces)?)?;
    }
    Ok(String::new())
}

/// Splits what follows the name. In a list, a value ends at a space or a closing bar, and `\ ` is a space within one.
fn choices(body: &Word, name: &Lexer) -> Parsed<Vec<Choice>> {
    let bytes = body.text.as_bytes();
    let error = |at: usize, message: &str| {
        Diagnostic::error(message).help("a list of values is written `[a b c]`").at(name.locate(at..at + 1))
    };
    let (mut choices, mut values, mut opened) = (Vec::new(), Choice::new(), None);
    let (mut from, mut at, mut is_barred) = (name.range.end, name.range.end, false);
    while let Some(&byte) = bytes.get(at) {
        let mut next = at + 1;
        let mut value_end = None;
        match (byte, opened) {
            (b'\\', _) => next += 1,
            (b'|', _) => {
                is_barred = !is_barred;
                value_end = (!is_barred).then_some(next);
            }
            _ if is_barred => {}
            (b'#', _) => {
                next += bytes[next..].iter().take_while(|byte| **byte != b'\n').count();
                value_end = Some(at);
            }
            (b'[', None) => {
                choices.push(std::iter::once(from..at).collect());
                (opened, from) = (Some(at), next);
            }
            (b'[', Some(start)) => return Err(error(start, "this `[` is not closed before the next one")),
            (b']', None) => return Err(error(at, "this `]` closes nothing")),
            _ => value_end = (byte == b']' || is_space(byte)).then_some(at),
        }
        if let (Some(end), Some(start)) = (value_end, opened) {
            values.extend((from < end).then_some(from..end));
            from = next;
            if byte == b']' {
                if values.is_empty() {
                    return Err(error(start, "this list is empty"));
                }
                choices.push(std::mem::take(&mut values));
                opened = None;
            }
        }
        at = next;
    }
    choices.push(std::iter::once(from..bytes.len()).collect());
    opened.map_or(Ok(choices), |start| Err(error(start, "this `[` is never closed")))
}
