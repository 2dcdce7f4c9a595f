//! Short and older names for commands, and the user's own.

use super::{Reply, Word};
use crate::agent::Agent;
use mindwright_core::Diagnostic;

/// Each command, and the names that stand for it.
const STANDARD: &[(&str, &str)] = &[
    ("alias", "a"),
    ("alias -r", "un unalias"),
    ("cd", "chdir"),
    ("chunk max-chunks", "max-chunks"),
    ("chunk naming-style", "chunk-name-format"),
    ("chunk stats", "cs"),
    ("debug allocate", "allocate"),
    ("debug internal-symbols", "internal-symbols"),
    ("debug port", "port"),
    ("debug time", "time"),
    ("decide indifferent-selection", "indifferent-selection inds"),
    ("decide numeric-indifferent-mode", "numeric-indifferent-mode"),
    ("decide predict", "predict"),
    ("decide select", "select"),
    ("decide srand", "srand"),
    ("exit", "quit"),
    ("explain", "c ef ei es et i wt"),
    ("help", "? man"),
    ("load file", "source"),
    ("load library", "load-library"),
    ("load percepts", "replay-input"),
    ("load rete-network", "rete-net rn"),
    ("ls", "dir"),
    ("output command-to-file", "command-to-file ctf"),
    ("output echo-commands", "echo-commands"),
    ("output log", "clog"),
    ("output print-depth", "default-wme-depth set-default-depth"),
    ("output warnings", "warnings"),
    ("print", "p"),
    ("print --chunks", "pc"),
    ("print --depth 0 --internal", "wmes"),
    ("print --gds", "gds_print gds-print"),
    ("print --stack", "ps"),
    ("print -v -d 100", "varprint"),
    ("production break", "pbreak"),
    ("production excise", "ex excise"),
    ("production find", "production-find"),
    ("production firing-counts", "fc firing-counts"),
    ("production matches", "matches"),
    ("production memory-usage", "memories"),
    ("production optimize-attribute", "multi-attributes"),
    ("production watch", "pw pwatch"),
    ("pwd", "topd"),
    ("run", "r"),
    ("run -d", "d step"),
    ("run -e", "e"),
    ("run 1", "s"),
    ("save percepts", "capture-input"),
    ("soar", "soarnews"),
    ("soar init", "init init-soar is"),
    ("soar max-dc-time", "max-dc-time"),
    ("soar max-elaborations", "max-elaborations"),
    ("soar max-goal-depth", "max-goal-depth"),
    ("soar max-gp", "gp-max"),
    ("soar max-memory-usage", "max-memory-usage"),
    ("soar max-nil-output-cycles", "max-nil-output-cycles"),
    ("soar stop", "interrupt ss stop stop-soar"),
    ("soar stop-phase", "set-stop-phase"),
    ("soar tcl", "cli tcl"),
    ("soar timers", "timers"),
    ("soar version", "version"),
    ("soar wait-snc", "waitsnc"),
    ("stats", "st"),
    ("trace", "w watch"),
    ("trace -A", "verbose"),
    ("wm activation", "wma"),
    ("wm add", "add-wme aw"),
    ("wm remove", "remove-wme rw"),
    ("wm watch", "watch-wmes"),
];

impl Agent {
    /// The words that `name` stands for.
    pub(super) fn alias(&self, name: &str) -> Option<Vec<&str>> {
        match self.shell.customs.aliases.get(name) {
            Some(words) => (!words.is_empty()).then(|| words.iter().map(String::as_str).collect()),
            None => {
                let (command, _) = STANDARD.iter().find(|(_, names)| names.split(' ').any(|known| known == name))?;
                Some(command.split(' ').collect())
            }
        }
    }

    /// In alphabetical order.
    pub(super) fn alias_names(&self) -> Vec<&str> {
        let standard = STANDARD.iter().flat_map(|(_, names)| names.split(' '));
        let mut names: Vec<&str> = standard.chain(self.shell.customs.aliases.keys().map(String::as_str)).collect();
        names.retain(|name| self.alias(name).is_some());
        names.sort_unstable();
        names.dedup();
        names
    }
}

pub(super) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let describe = |name: &str| Some(format!("{name} = {}\n", agent.alias(name)?.join(" ")));
    let unknown = |name: &Word| name.error(format!("there is no alias `{}`", name.text));
    let (name, meaning) = match words {
        [] => return Ok(agent.alias_names().into_iter().filter_map(describe).collect()),
        [flag, rest @ ..] if matches!(&*flag.text, "-r" | "--remove") => match rest {
            [name] if agent.alias(&name.text).is_none() => return Err(unknown(name).into()),
            [name] => (name, &[][..]),
            _ => return Err(Diagnostic::error("`alias --remove` takes the name of one alias").into()),
        },
        [name] => return Ok(describe(&name.text).ok_or_else(|| unknown(name))?),
        [name, meaning @ ..] => (name, meaning),
    };
    agent.refuse_while_firing("alias")?;
    let meaning = meaning.iter().map(|word| word.text.clone()).collect();
    agent.shell.customs.edit().aliases.insert(name.text.clone(), meaning);
    Ok(String::new())
}
