//! The small commands, the obsolete ones, and those that are refused.

use super::options::Options;
use super::{COMMANDS, Reply, Word};
use crate::agent::Agent;
use mindwright_core::Diagnostic;

/// Commands of earlier versions of Soar, whose settings have gone.
const OBSOLETE: &[&str] = &[
    "attribute-preferences-mode",
    "explain-backtraces",
    "input-period",
    "o-support-mode",
    "save-backtraces",
    "save_backtraces",
    "soar8",
];

const TCL: &[&str] = &["eval", "expr", "for", "foreach", "global", "if", "namespace", "proc", "puts", "set", "while"];

/// `subject` ends with its verb.
pub(super) fn refuse(subject: &str, help: &str) -> Reply {
    Err(Diagnostic::error(format!("{subject} not supported")).help(help).into())
}

pub(super) fn refuse_tcl() -> Reply {
    refuse("Tcl is", "expand the agent to plain `sp` commands first")
}

pub(super) fn refuse_percepts(_: &mut Agent, _: &[Word]) -> Reply {
    refuse("files of percepts are", "record a game and replay it instead")
}

pub(super) fn refuse_rete(_: &mut Agent, _: &[Word]) -> Reply {
    refuse("binary rete files are", "keep the rules as text, as `save agent` writes them")
}

pub(super) fn debug(agent: &mut Agent, words: &[Word]) -> Reply {
    match words.split_first().map(|(name, rest)| (&*name.text, rest)) {
        Some(("allocate", _)) => Ok(String::new()),
        Some(("time", rest)) => agent.dispatch(rest),
        _ => refuse("this form of `debug` is", "`stats --memory` shows what the agent holds"),
    }
}

/// Answers a command that is not in the table.
pub(super) fn unknown(agent: &mut Agent, name: &Word, rest: &[Word]) -> Reply {
    let turns_off =
        matches!(rest, [flag] if matches!(&*flag.text, "-d" | "--off" | "--disable" | "--disable-in-substates"));
    match &*name.text {
        "svs" if turns_off => Ok(String::new()),
        "svs" => refuse("SVS, the spatial and visual system, is", "a world can put spatial facts on the input link"),
        "explain" => refuse("`explain` is", "`print --chunks --full` shows what has been learnt"),
        "visualize" => refuse("`visualize` is", "`print --tree --depth 3 s1` shows working memory"),
        text if TCL.contains(&text) => refuse_tcl(),
        text if OBSOLETE.contains(&text) => {
            agent.warn(Diagnostic::warning(format!("`{text}` is obsolete, and has no effect")).at(name.locate()));
            Ok(String::new())
        }
        text if text.starts_with(['(', ')', '}', '^', '-']) => {
            let help = "the rule before it may have a `}` too many, or lack its `sp {`";
            Err(name.error(format!("`{text}` stands outside any rule")).help(help).into())
        }
        text => {
            let (problem, names) = (name.error(format!("there is no command `{text}`")), agent.command_names());
            Err(match text {
                "sp{" | "gp{" => problem.help("put a space before the `{`"),
                _ => problem.suggest(text, names),
            }
            .into())
        }
    }
}

pub(super) fn echo(_: &mut Agent, words: &[Word]) -> Reply {
    let (flags, words): (Vec<&str>, _) =
        words.iter().map(|word| &*word.text).partition(|text| matches!(*text, "-n" | "--nonewline"));
    let (joined, mut text, mut ends_line) = (words.join(" "), String::new(), flags.is_empty());
    let mut letters = joined.chars();
    while let Some(letter) = letters.next() {
        match (letter == '\\').then(|| letters.next()).flatten() {
            None | Some('\\') => text.push(letter),
            Some('c') => ends_line = false,
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some(other) => text.extend([letter, other]),
        }
    }
    text.extend(ends_line.then_some('\n'));
    Ok(text)
}

pub(super) fn exit(agent: &mut Agent, _: &[Word]) -> Reply {
    agent.refuse_while_firing("exit")?;
    agent.shell.has_quit = true;
    Ok(String::new())
}

pub(super) fn help(agent: &mut Agent, words: &[Word]) -> Reply {
    let describe =
        |(name, _, text): &(&str, _, &str)| format!("{name}{}{text}\n", if text.starts_with(':') { "" } else { " " });
    let Some(topic) = words.first() else {
        return Ok(COMMANDS.iter().map(describe).collect::<String>() + "`alias` lists the short and older names.\n");
    };
    let name = agent.alias(&topic.text).map_or(&*topic.text, |words| words[0]);
    let unknown = || topic.error(format!("there is no command `{name}`")).suggest(name, agent.command_names());
    Ok(COMMANDS.iter().find(|(known, ..)| *known == name).map(describe).ok_or_else(unknown)?)
}

/// Each option of `learn`, and the words of `chunk` that it means.
const LEARNING: &[(char, &str, &str)] = &[
    ('a', "all-levels", "bottom-only off"),
    ('b', "bottom-up", "bottom-only on"),
    ('d', "disable", "never"),
    ('d', "off", "never"),
    ('e', "enable", "always"),
    ('e', "on", "always"),
    ('E', "except", "except"),
    ('l', "list", ""),
    ('o', "only", "only"),
    ('n', "local-negations", "allow-local-negations on"),
    ('N', "no-local-negations", "allow-local-negations off"),
    ('p', "desirability-prefs", "add-osk on"),
    ('P', "no-desirability-prefs", "add-osk off"),
];

pub(super) fn learn(agent: &mut Agent, words: &[Word]) -> Reply {
    let flags: Vec<_> = LEARNING.iter().map(|&(letter, name, _)| (letter, name)).collect();
    let options = Options::read(words, &flags)?;
    let ([], Some(place)) = (options.at_most()?, words.first()) else { return agent.execute("chunk") };
    let chosen = LEARNING.iter().filter(|(letter, ..)| options.has(*letter));
    let replies = chosen.map(|(.., meaning)| {
        let words: Vec<Word> = meaning.split_whitespace().map(|text| place.replaced(text)).collect();
        agent.dispatch_exactly(&place.replaced("chunk"), &words)
    });
    replies.collect()
}
