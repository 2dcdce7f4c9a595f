//! Loading files, and the folder that paths start from.

use super::options::Options;
use super::{Reply, Word, general, subcommand};
use crate::agent::Agent;
use mindwright_core::{Diagnostic, Diagnostics, Limits, Shelf, Source};
use std::sync::Arc;

/// How deeply files may load each other.
const DEEPEST: usize = 64;

/// The files that a host grants. A path has `/` between its parts, and is absolute or starts from the host's folder.
pub trait Files {
    fn read(&self, path: &str, limits: &Limits) -> Result<Arc<Source>, Diagnostic>;
    /// The names in a folder, in order. Nothing if there is no such folder.
    fn list(&self, path: &str) -> Option<Vec<String>>;
    /// Makes the file if there is none, and replaces or extends its text.
    fn write(&self, path: &str, _text: &str, _append: bool) -> Result<(), Diagnostic> {
        Err(Diagnostic::error(format!("cannot write {path}: this agent may only read files")))
    }
}

/// Whatever the shelf can read, and no writing.
impl Files for Shelf {
    fn read(&self, path: &str, limits: &Limits) -> Result<Arc<Source>, Diagnostic> {
        Shelf::read(self, path, limits)
    }

    fn list(&self, path: &str) -> Option<Vec<String>> {
        Shelf::list(self, path)
    }
}

/// `path` as seen from `folder`, with no `.`, and `..` only at its start.
fn resolve(folder: &str, path: &str) -> String {
    let path = path.replace('\\', "/");
    let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
    let whole = if is_absolute || folder.is_empty() { path } else { format!("{folder}/{path}") };
    let mut parts = Vec::new();
    for part in whole.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    format!("{}{}", if whole.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

fn shown(folder: &str) -> &str {
    if folder.is_empty() { "." } else { folder }
}

impl Agent {
    /// The path that a word names. A backslash in it separates folders, unless a space follows.
    pub fn path(&self, word: &Word) -> String {
        let written = &word.span.source.text()[word.span.range.clone()];
        let path = if written.contains('\\') { &written.replace("\\ ", " ") } else { &word.text };
        resolve(&self.shell.customs.folder, path)
    }

    pub fn files(&self) -> Result<&(dyn Files + Send + Sync), Diagnostic> {
        self.shell.grants.files.as_deref().ok_or_else(|| Diagnostic::error("this agent has been granted no files"))
    }

    /// Runs `work` with paths starting from the folder of the file at `path`.
    pub fn within_file<T>(&mut self, path: &str, work: impl FnOnce(&mut Agent) -> T) -> T {
        let customs = self.shell.customs.edit();
        let before = (std::mem::replace(&mut customs.folder, resolve(path, "..")), customs.folders.clone());
        self.shell.progress.files.push(resolve("", path));
        let result = work(self);
        self.shell.progress.files.pop();
        let customs = self.shell.customs.edit();
        (customs.folder, customs.folders) = before;
        if self.shell.progress.files.is_empty() {
            (self.shell.progress.is_abandoned, self.shell.progress.loaded) = (false, 0);
        }
        result
    }

    /// Carries out the commands of the file at `path`, and reports their problems. Gives whether all succeeded.
    pub fn load(&mut self, path: &str, source: &Arc<Source>) -> bool {
        self.within_file(path, |agent| agent.obey_all(source))
    }

    /// Why loading `path` now would never end.
    fn endless_loading(&self, path: &str) -> Option<Diagnostic> {
        let progress = &self.shell.progress;
        if let Some(first) = progress.files.iter().position(|open| open == path) {
            let cycle = progress.files[first..].join(" -> ");
            return Some(Diagnostic::error(format!("this file loads itself: {cycle} -> {path}")));
        }
        if progress.files.len() >= DEEPEST {
            return Some(Diagnostic::error(format!("files load each other more than {DEEPEST} deep")));
        }
        let problem = || Diagnostic::error(format!("loading takes more than {} units of work", self.limits.load_work));
        (progress.loaded > self.limits.load_work).then(|| problem().help(Limits::how_to_raise("load_work")))
    }
}

/// The work that opening a file counts as, on top of a unit for each of its bytes.
const OPENING: u64 = 1000;

fn source(agent: &mut Agent, words: &[Word]) -> Reply {
    agent.refuse_while_firing("source")?;
    let [Some(name)] = Options::read(words, &[('a', "all"), ('d', "disable"), ('v', "verbose")])?.at_most()? else {
        return Err(Diagnostic::error("name the file to load").into());
    };
    let path = agent.path(name);
    if let Some(problem) = agent.endless_loading(&path) {
        agent.shell.progress.is_abandoned = true;
        return Err(problem.at(name.locate()).into());
    }
    let source = agent.files()?.read(&path, &agent.limits).map_err(|problem| problem.at(name.locate()))?;
    agent.shell.progress.loaded += OPENING + source.text().len() as u64;
    // Its problems have been reported.
    if agent.load(&path, &source) { Ok(String::new()) } else { Err(Diagnostics::default()) }
}

pub(super) fn load(agent: &mut Agent, words: &[Word]) -> Reply {
    let table: [(_, super::Command); _] = [
        ("file", source),
        ("library", |_, _| general::refuse("native libraries are", "the host can add functions to a session")),
        ("percepts", general::refuse_percepts),
        ("rete-network", general::refuse_rete),
    ];
    subcommand(agent, &table, words)
}

fn folder(agent: &Agent, name: &Word) -> Result<String, Diagnostic> {
    let path = agent.path(name);
    agent.files()?.list(shown(&path)).ok_or_else(|| name.error(format!("there is no folder {path}")))?;
    Ok(path)
}

pub(super) fn cd(agent: &mut Agent, words: &[Word]) -> Reply {
    let [name] = Options::read(words, &[])?.at_most()?;
    agent.shell.customs.edit().folder = name.map(|name| folder(agent, name)).transpose()?.unwrap_or_default();
    Ok(String::new())
}

pub(super) fn pushd(agent: &mut Agent, words: &[Word]) -> Reply {
    agent.refuse_while_firing("pushd")?;
    let [name] = words else {
        return Err(Diagnostic::error("`pushd` takes one folder").help("put a path with spaces in quotes").into());
    };
    let (path, customs) = (folder(agent, name)?, agent.shell.customs.edit());
    customs.folders.push(std::mem::replace(&mut customs.folder, path));
    Ok(String::new())
}

pub(super) fn popd(agent: &mut Agent, words: &[Word]) -> Reply {
    let ([], customs) = (Options::read(words, &[])?.at_most()?, agent.shell.customs.edit());
    customs.folder = customs.folders.pop().ok_or_else(|| Diagnostic::error("no `pushd` comes before this `popd`"))?;
    Ok(String::new())
}

pub(super) fn pwd(agent: &mut Agent, _: &[Word]) -> Reply {
    Ok(format!("{}\n", shown(&agent.shell.customs.folder)))
}

pub(super) fn dirs(agent: &mut Agent, _: &[Word]) -> Reply {
    let customs = &agent.shell.customs;
    Ok(customs.folders.iter().chain([&customs.folder]).rev().map(|folder| format!("{}\n", shown(folder))).collect())
}

pub(super) fn ls(agent: &mut Agent, _: &[Word]) -> Reply {
    let names = agent.files()?.list(shown(&agent.shell.customs.folder));
    Ok(names.into_iter().flatten().map(|name| name + "\n").collect())
}
