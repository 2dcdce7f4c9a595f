//! A user's game in another process, as a world. `docs/protocol.md` defines what is said.
//!
//! A copy of the game plays one game at a time, and is reused for as long as it behaves.

mod copy;
mod feed;
pub mod guest;
mod launch;
mod listener;
mod process;
mod tape;
mod world;

pub use listener::{Listener, Visitor};
pub use tape::Tape;

use copy::Copy;
use launch::Launch;
use mindwright_core::{Diagnostic, Diagnostics, Map, Setting, Stage, WorldRequest};
use mindwright_host::Declaration;
use mindwright_host::wire::{Hello, from_setting};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use world::{Origin, Remote};

/// Loads the worlds of one scenario, and holds the copies of its game that they share.
pub struct Games {
    source: Source,
    /// The roles that people play.
    people: Vec<String>,
}

enum Source {
    Commands(Arc<Pool>),
    Visitor(Visitor),
    Tape(Tape),
}

#[derive(Default)]
struct Pool {
    /// Each waits for a `start`.
    idle: Mutex<Vec<(Launch, Copy)>>,
    /// What each command has said when it was first run in each folder.
    hellos: Mutex<Map<(Vec<String>, PathBuf), Hello>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    /// A copy that is idle. One of another command is ended to make room, so there are never more copies than workers.
    fn take(&self, launch: &Launch) -> Option<Copy> {
        let mut idle = lock(&self.idle);
        let at = idle.iter().position(|(own, _)| own == launch).unwrap_or(0);
        let taken = (at < idle.len()).then(|| idle.remove(at));
        drop(idle);
        taken.filter(|(own, _)| own == launch).map(|(_, copy)| copy)
    }

    fn put(&self, launch: &Launch, copy: Copy) {
        lock(&self.idle).push((launch.clone(), copy));
    }

    fn hello(&self, launch: &Launch) -> Result<Hello, Diagnostic> {
        let (mut hellos, program) = (lock(&self.hellos), (launch.command.clone(), launch.folder.clone()));
        if !hellos.contains_key(&program) {
            let copy = self.take(launch).map_or_else(|| launch.start(), Ok)?;
            hellos.insert(program.clone(), copy.hello.clone());
            self.put(launch, copy);
        }
        Ok(hellos[&program].clone())
    }
}

impl Games {
    /// Runs the scenario's `command`.
    pub fn commanded() -> Games {
        Games { source: Source::Commands(Arc::default()), people: Vec::new() }
    }

    /// Plays with a game that has connected by itself, and runs no command.
    pub fn visited(visitor: Visitor) -> Games {
        Games { source: Source::Visitor(visitor), people: Vec::new() }
    }

    /// Plays a recording's tape, and reaches nothing outside.
    pub fn replayed(tape: &str) -> Games {
        Games { people: tape::people(tape), source: Source::Tape(tape.into()) }
    }

    /// Plays a tape that a visitor is writing. Its reader must keep behind the game that writes it.
    pub fn following(tape: Tape) -> Games {
        Games { source: Source::Tape(tape), people: Vec::new() }
    }

    /// Leaves a role to a person. The game may then take as long as it likes, and `person_command` starts it.
    pub fn with_person(mut self, role: &str) -> Games {
        self.people.push(role.into());
        self
    }

    pub fn load(&self, request: &WorldRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<dyn Stage>> {
        let table = request.settings;
        table.allow_keys("[world]", &[&Declaration::KEYS[..], &Declaration::RUNNING_KEYS].concat(), problems);
        let launch = Launch::read(table, request.shelf, !self.people.is_empty(), problems)?;
        let origin = match &self.source {
            Source::Commands(pool) => Origin::Command(launch, pool.clone()),
            Source::Visitor(visitor) => Origin::Visitor(visitor.clone()),
            Source::Tape(tape) => Origin::Tape(tape.clone()),
        };
        let is_declared = table.get("roles").is_some();
        let mut declaration = if is_declared {
            Declaration::read(table, problems)
        } else {
            refuse_parts(table, problems);
            ask(&origin, table.get("command").unwrap_or(table), "the game's hello", problems)
        }?;
        declaration.interface.is_outside = true;
        let settings = settings(table, &declaration, problems)?;
        let remote = Remote::new(declaration, is_declared, origin, settings, self.people.clone());
        problems.keep(remote).map(|remote| Arc::new(remote) as Arc<dyn Stage>)
    }
}

fn refuse_parts(table: &Setting, problems: &mut Diagnostics) {
    for entry in table.table().unwrap_or_default().iter().filter(|entry| Declaration::KEYS.contains(&&*entry.key)) {
        let problem = entry.error(format!("`{}` is part of a declaration, and this one has no `roles`", entry.key));
        problems.push(problem.help("declare the whole game here, or all of it in its hello"));
    }
}

/// The declaration in the game's hello, which its user knows as `what`. Its problems are put where the game is `named`.
fn ask(origin: &Origin, named: &Setting, what: &str, problems: &mut Diagnostics) -> Option<Declaration> {
    let (place, mut found) = (named.locate(), Diagnostics::default());
    let declared = origin.hello().and_then(|hello| {
        let help = "give `roles` in its hello, or under [world]";
        hello.declaration.ok_or_else(|| Diagnostic::error("the game declares no roles").help(help))
    });
    let declaration = Declaration::read(&problems.keep(declared.map_err(|it| it.at(place.clone())))?, &mut found);
    for mut problem in found.iter().cloned() {
        problem.message.insert_str(0, &format!("{what} is wrong: "));
        problems.push(problem.at(place.clone()));
    }
    declaration
}

/// The game's defaults, with the scenario's settings over them.
fn settings(table: &Setting, declaration: &Declaration, problems: &mut Diagnostics) -> Option<serde_json::Value> {
    let given = problems.keep(table.get("settings").map_or(Ok(&[][..]), Setting::table))?;
    if let Some((defaults, given)) = declaration.defaults.as_ref().zip(table.get("settings")) {
        given.allow_keys("the game's `defaults`", &Vec::from_iter(defaults.iter().map(|it| &*it.key)), problems);
    }
    let all = declaration.defaults.iter().flatten().chain(given);
    Some(all.map(|entry| (entry.key.clone(), from_setting(&entry.value))).collect())
}
