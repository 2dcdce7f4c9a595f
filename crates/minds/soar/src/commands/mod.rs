//! The commands of files and of the prompt: their table, and carrying them out.

mod aliases;
mod files;
mod find;
mod general;
mod matches;
mod naming;
pub(crate) mod options;
mod preferences;
mod print;
mod production;
mod run;
pub(crate) mod saving;
mod script;
pub(crate) mod settings;
mod soar;
mod stats;
mod wm;

pub use files::Files;
pub use run::Outcome;
pub(crate) use script::Script;
pub(crate) use soar::{adjust_with_options, inert};

use crate::agent::Agent;
use crate::cycle::Phase;
use crate::rules::RuleId;
use crate::{reinforcement, syntax, trace};
use mindwright_core::{Diagnostic, Diagnostics, Location, Map, Set, Share, Shared, Source, Span, share};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// One word of a command, without the braces or quotes around it.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    /// For a word in braces, this is exactly its text.
    pub span: Span,
}

impl Word {
    pub fn locate(&self) -> Location {
        self.span.locate()
    }

    /// An error at this word.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.locate())
    }

    /// The whole number, from 0 up, that it is.
    pub fn count(&self) -> Result<u64, Diagnostic> {
        self.text.parse().map_err(|_| self.error(format!("expected a whole number from 0 up, not `{}`", self.text)))
    }

    /// A word that stands in its place.
    fn replaced(&self, text: &str) -> Word {
        Word { text: text.into(), span: self.span.clone() }
    }
}

/// What a command prints, or why it failed. A problem with no place is given the command's.
pub(crate) type Reply = Result<String, Diagnostics>;

/// How deeply commands may lie within each other. Files reach their own limit first.
const DEEPEST: u32 = 100;

/// It is given the words that follow its name.
type Command = fn(&mut Agent, &[Word]) -> Reply;

/// Each command's name, and what `help` says of it.
const COMMANDS: &[(&str, Command, &str)] = &[
    ("alias", aliases::command, "[-r] [NAME [COMMAND...]]: lists, defines or removes other names for commands"),
    ("cd", files::cd, "[FOLDER]: changes the folder that paths start from"),
    ("chunk", crate::chunking::command, "always | never | only | except | stats | NAME [VALUE]: sets up chunking"),
    ("debug", general::debug, "allocate ... | time COMMAND: is accepted, so that older agents load"),
    ("decide", reinforcement::decide_command, "srand | indifferent-selection | select ...: chooses among operators"),
    ("dirs", files::dirs, ": lists the present folder and those that `pushd` has left"),
    ("echo", general::echo, "[-n] WORD...: prints its words"),
    (
        "epmem",
        crate::episodic::command,
        "--enable | --set NAME VALUE | --stats | --print EPISODE: sets up episodic memory",
    ),
    ("exit", general::exit, ": ends the session"),
    ("gp", syntax::gp, "{RULE}: adds a rule for each combination of the values in square brackets"),
    ("help", general::help, "[COMMAND]: lists the commands, or describes one"),
    ("learn", general::learn, "--on | --off | --only | --except: the older form of `chunk`"),
    ("load", files::load, "file PATH: carries out a file's commands, as `source PATH` does"),
    ("ls", files::ls, ": lists the present folder"),
    ("output", trace::output_command, "[SETTING [VALUE]]: controls what is printed"),
    ("popd", files::popd, ": goes back to the folder that `pushd` left"),
    (
        "preferences",
        preferences::command,
        "[--names] [--object] [ID [ATTRIBUTE]]: shows what is preferred, and by which rules",
    ),
    (
        "print",
        print::command,
        "[-d DEPTH] [-t] [-i] ID | TIMETAG | (PATTERN) | RULE | --all | --chunks | --rl | --stack",
    ),
    ("production", production::command, "excise | firing-counts | matches | find | watch | break ...: works on rules"),
    ("pushd", files::pushd, "FOLDER: changes folder, and remembers the present one"),
    ("pwd", files::pwd, ": prints the present folder"),
    ("rl", reinforcement::command, "--set NAME VALUE | --get NAME | --stats: sets up reinforcement learning"),
    (
        "run",
        run::command,
        "[-d | -p | -e | -o] [COUNT]: runs decisions, phases, elaborations or outputs, or to the end",
    ),
    ("save", saving::save, "agent PATH | chunks PATH: writes rules to a file"),
    ("smem", crate::semantic::command, "--enable | --add {CLAUSES} | --set NAME VALUE ...: works on semantic memory"),
    ("soar", soar::command, "init | stop | version | SETTING [VALUE]: restarts the agent, or sets up its cycle"),
    ("sp", syntax::sp, "{RULE}: adds a rule"),
    ("stats", stats::command, "[--decision]: counts rules, decisions, firings and changes"),
    ("trace", trace::command, "[LEVEL] [OPTION [remove]]...: chooses what a run shows, from 0 (nothing) to 5"),
    ("wm", wm::command, "add ID ^ATTRIBUTE VALUE | remove TIMETAG | activation ...: works on working memory"),
];

/// What commands have set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Customs {
    /// One with no words has been removed.
    aliases: Map<String, Vec<String>>,
    /// Where paths start from. It is empty for the host's own folder.
    folder: String,
    /// The folders that `pushd` has left.
    folders: Vec<String>,
    /// `run` stops before this phase.
    stop_phase: Phase,
    /// How many rules one `gp` may make.
    pub max_gp: u64,
    /// How many decisions `run --output` waits for an output.
    pub max_nil_output_cycles: u64,
    /// The values of settings that change nothing here.
    inert: Map<String, String>,
}

impl Default for Customs {
    fn default() -> Customs {
        let (aliases, folder, folders, inert) = Default::default();
        Customs { aliases, folder, folders, stop_phase: Phase::Apply, max_gp: 20_000, max_nil_output_cycles: 15, inert }
    }
}

/// What the host has lent. It is not saved; a restored agent takes its image's.
#[derive(Clone, Default)]
pub(crate) struct Grants {
    pub files: Option<Arc<dyn Files + Send + Sync>>,
    /// Setting it stops a run.
    pub interrupt: Option<Arc<AtomicBool>>,
}

impl Share for Grants {
    fn freeze(&mut self) {}

    fn attach(&mut self, image: &Grants) {
        self.clone_from(image);
    }
}

impl std::fmt::Debug for Grants {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "files: {}", self.files.is_some())
    }
}

/// How far the command that the host gave has got.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    /// The files that are being loaded, outermost first.
    files: Vec<String>,
    /// The bytes of files that have been loaded.
    loaded: u64,
    /// Whether the rest of those files is left out.
    is_abandoned: bool,
    /// Whether replies are left out.
    pub is_quiet: bool,
    /// Whether a rule's action gave the command.
    is_firing: bool,
    /// The name of the command that is being carried out.
    command: Option<Span>,
    /// How many commands it lies within.
    depth: u32,
    /// The rules whose matches stop its run.
    breaks: Set<RuleId>,
}

/// Which commands are carried out for a file that is only being checked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Checking {
    All,
    /// A run has been left out, and other commands may rely on what it would have done.
    RulesAndFiles,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shell {
    pub customs: Shared<Customs>,
    #[serde(skip)]
    pub grants: Grants,
    #[serde(skip)]
    pub progress: Progress,
    /// How the last run ended.
    pub outcome: Outcome,
    /// Whether a world sets the pace, so that `run` is left out with a warning.
    pub is_driven: bool,
    pub checking: Option<Checking>,
    /// Whether `exit` has been given.
    pub has_quit: bool,
}

share!(Shell { shared: [customs, grants], own: [progress, outcome, is_driven, checking, has_quit] });

/// Carries out the entry of `table` that the first word names.
fn subcommand(agent: &mut Agent, table: &[(&str, Command)], words: &[Word]) -> Reply {
    let names = || table.iter().map(|(name, _)| *name);
    let Some((name, rest)) = words.split_first().filter(|(name, _)| !matches!(&*name.text, "?" | "help")) else {
        return Ok(names().map(|name| format!("{name}\n")).collect());
    };
    match table.iter().find(|(known, _)| *known == name.text) {
        Some((_, command)) => command(agent, rest),
        None => Err(name.error(format!("there is no subcommand `{}`", name.text)).suggest(&name.text, names()).into()),
    }
}

impl Agent {
    /// The names of the commands, and then their aliases.
    pub fn command_names(&self) -> Vec<&str> {
        COMMANDS.iter().map(|(name, ..)| *name).chain(self.alias_names()).collect()
    }

    /// Carries out one command, which may be an alias or the start of a name.
    fn dispatch(&mut self, words: &[Word]) -> Reply {
        let Some((name, rest)) = words.split_first() else { return Ok(String::new()) };
        let Some(meaning) = self.alias(&name.text) else { return self.dispatch_exactly(name, rest) };
        let words: Vec<Word> = meaning.iter().map(|text| name.replaced(text)).chain(rest.iter().cloned()).collect();
        self.dispatch_exactly(&words[0], &words[1..])
    }

    fn dispatch_exactly(&mut self, name: &Word, rest: &[Word]) -> Reply {
        if self.shell.progress.depth == DEEPEST {
            return Err(name.error(format!("commands lie within each other more than {DEEPEST} deep")).into());
        }
        let outer = self.shell.progress.command.replace(name.span.clone());
        self.shell.progress.depth += 1;
        let reply = match options::by_prefix(COMMANDS, &name.text, |(name, ..)| name) {
            Some((name, ..)) if self.leaves_out(name) => Ok(String::new()),
            Some((_, command, _)) => command(self, rest),
            None => general::unknown(self, name, rest),
        };
        (self.shell.progress.command, self.shell.progress.depth) = (outer, self.shell.progress.depth - 1);
        reply.map_err(|problems| {
            let mut placed = Diagnostics::default();
            problems.iter().for_each(|problem| placed.push(problem.clone().at(name.locate())));
            placed
        })
    }

    fn leaves_out(&mut self, command: &str) -> bool {
        if let (Some(checking), "run") = (&mut self.shell.checking, command) {
            *checking = Checking::RulesAndFiles;
        }
        self.shell.checking == Some(Checking::RulesAndFiles)
            && !matches!(command, "sp" | "gp" | "load" | "cd" | "pushd" | "popd" | "alias")
    }

    /// Carries out a command, prints its reply and reports its problems. Gives whether it succeeded.
    pub fn obey(&mut self, command: <Script as Iterator>::Item) -> bool {
        match command.map_err(|malformed| malformed.problem.into()).and_then(|words| self.dispatch(&words)) {
            Ok(reply) => {
                self.reply(&reply);
                true
            }
            Err(problems) => {
                problems.iter().for_each(|problem| self.warn(problem.clone()));
                false
            }
        }
    }

    fn reply(&mut self, text: &str) {
        if !text.is_empty() && !self.shell.progress.is_quiet {
            self.start_line();
            self.print(text);
        }
    }

    /// Carries out each command of a text, whether or not those before it fail. Gives whether all succeeded.
    pub fn obey_all(&mut self, source: &Arc<Source>) -> bool {
        let mut succeeded = true;
        for command in Script::new(source.clone()) {
            succeeded &= self.obey(command);
            if self.is_done_loading() {
                break;
            }
        }
        succeeded
    }

    /// Whether the rest of a text is to be left out.
    pub fn is_done_loading(&self) -> bool {
        self.shell.has_quit || self.shell.progress.is_abandoned
    }

    /// Lets memory follow a command's changes. In mid-firing, the end of the wave does that.
    fn settle_unless_firing(&mut self) {
        if !self.shell.progress.is_firing {
            self.settle();
        }
    }

    /// Carries out commands for a rule that is firing, up to the first that fails, and gives their replies.
    pub fn execute(&mut self, text: &str) -> Reply {
        let was_firing = std::mem::replace(&mut self.shell.progress.is_firing, true);
        let replies = Script::new(Source::new("cmd", text))
            .map(|command| self.dispatch(&command.map_err(|malformed| malformed.problem)?))
            .collect();
        self.shell.progress.is_firing = was_firing;
        replies
    }

    /// Where the command that is being carried out was written.
    pub fn command_place(&self) -> Option<Location> {
        self.shell.progress.command.as_ref().map(Span::locate)
    }

    /// Fails if a rule's action gave the command.
    pub fn refuse_while_firing(&self, command: &str) -> Result<(), Diagnostic> {
        match self.shell.progress.is_firing {
            true => Err(Diagnostic::error(format!("`{command}` cannot be used while a rule fires"))),
            false => Ok(()),
        }
    }
}
