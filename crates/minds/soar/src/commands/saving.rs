//! Commands that write files: `save`, `output command-to-file` and `output log`.

use super::options::Options;
use super::{Command, Reply, Word, general, subcommand};
use crate::agent::Agent;
use crate::production::Class;
use crate::syntax::RuleStyle;
use mindwright_core::Diagnostic;

/// The settings that a saved agent starts with.
const SAVED_SETTINGS: &[&str] = &[
    "chunk learn",
    "chunk bottom-only",
    "chunk add-osk",
    "chunk allow-local-negations",
    "chunk max-chunks",
    "chunk max-dupes",
    "soar max-elaborations",
    "soar max-goal-depth",
    "soar wait-snc",
];

fn write(agent: &Agent, name: &Word, text: &str, append: bool) -> Reply {
    agent.files()?.write(&agent.path(name), text, append).map_err(|problem| problem.at(name.locate()))?;
    Ok(String::new())
}

fn only_file(words: &[Word]) -> Result<&Word, Diagnostic> {
    let [name] = Options::read(words, &[])?.at_most()?;
    name.ok_or_else(|| Diagnostic::error("name the file to write"))
}

/// The rules of the `wanted` classes, oldest first, with what they have learnt.
fn rules_text(agent: &Agent, wanted: impl Fn(Class) -> bool) -> String {
    let style = RuleStyle { exact: true, ..RuleStyle::default() };
    let rules = agent.rules.live().filter(|rule| wanted(agent.rules[*rule].production.class));
    rules.map(|rule| agent.show_rule(&agent.as_learnt(rule), style) + "\n").collect()
}

fn chunks(agent: &mut Agent, words: &[Word]) -> Reply {
    write(agent, only_file(words)?, &rules_text(agent, |class| class == Class::Chunk), false)
}

/// Its rules and semantic memory, and the main settings.
fn whole_agent(agent: &mut Agent, words: &[Word]) -> Reply {
    let modules = [
        (agent.reinforcement.is_on, "rl --set learning on\n"),
        (agent.semantic.is_on, "smem --enable\n"),
        (agent.episodic.is_on, "epmem --enable\n"),
    ];
    let mut text: String = modules.into_iter().filter_map(|(is_on, line)| is_on.then_some(line)).collect();
    for setting in SAVED_SETTINGS {
        text += &format!("{setting} {}\n", agent.execute(&setting.replace(' ', " --get "))?);
    }
    text += &rules_text(agent, |_| true);
    text += &agent.export_text(None);
    write(agent, only_file(words)?, &text, false)
}

pub(super) fn save(agent: &mut Agent, words: &[Word]) -> Reply {
    let table: [(_, Command); _] = [
        ("agent", whole_agent),
        ("chunks", chunks),
        ("percepts", general::refuse_percepts),
        ("rete-network", general::refuse_rete),
    ];
    subcommand(agent, &table, words)
}

pub(crate) fn command_to_file(agent: &mut Agent, words: &[Word]) -> Reply {
    let flag = words.iter().take(2).position(|word| matches!(&*word.text, "-a" | "--append"));
    let mut words = words.to_vec();
    flag.into_iter().for_each(|flag| _ = words.remove(flag));
    let [name, _, ..] = &words[..] else { return Err(Diagnostic::error("name a file, and then a command").into()) };
    let (outer, was_quiet) =
        (agent.trace.capture(Some(String::new())), std::mem::take(&mut agent.shell.progress.is_quiet));
    let reply = agent.dispatch(&words[1..]);
    agent.shell.progress.is_quiet = was_quiet;
    let text = agent.trace.capture(outer).unwrap_or_default() + &reply?;
    write(agent, name, &(text + "\n"), flag.is_some())
}

pub(crate) fn log(agent: &mut Agent, words: &[Word]) -> Reply {
    let options =
        Options::read(words, &[('a', "add"), ('A', "append"), ('c', "close"), ('c', "off"), ('c', "disable")])?;
    match (options.last_of("ac"), agent.trace.log()) {
        (Some(_), None) => return Err(Diagnostic::error("no log is open").into()),
        (Some('a'), Some(path)) => agent.files()?.write(path, &(options.joined() + "\n"), true)?,
        (Some(_), Some(_)) => agent.trace.set_log(None),
        (None, open) => {
            let [Some(name)] = options.at_most()? else {
                return Ok(open.map_or("Log file closed.\n".into(), |path| format!("Log file '{path}' open.\n")));
            };
            write(agent, name, "", options.has('A'))?;
            agent.trace.set_log(Some(agent.path(name)));
        }
    }
    Ok(String::new())
}
