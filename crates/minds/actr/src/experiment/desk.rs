//! The files of one run. It reads only what the scenario grants, and what it writes stays in memory, where it alone
//! sees it, until the run ends.

use crate::session::Session;
use mindwright_core::{Diagnostic, Limits, Map, Set, Shelf, Source};
use mindwright_lisp::Files;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The folder of a run's files for those that it meant for places outside the scenario's folder.
const ELSEWHERE: &str = "elsewhere";
/// The memory that a file or a folder counts as, apart from its text.
const ENTRY_BYTES: usize = 4096;

/// What every run may read. Paths are absolute.
pub(super) struct Access {
    pub shelf: Arc<Shelf>,
    pub limits: Limits,
    /// What `ACT-R:` stands for.
    pub root: String,
    pub granted: Vec<String>,
}

pub(super) struct Desk {
    access: Arc<Access>,
    papers: Mutex<Papers>,
}

#[derive(Default)]
struct Papers {
    /// `None` for a file that has been deleted.
    files: Map<String, Option<String>>,
    folders: Set<String>,
    printed: String,
    bytes: usize,
    /// The last path that was looked for in vain.
    missed: Option<String>,
}

impl Papers {
    fn charge(&mut self, bytes: usize, limits: &Limits) -> io::Result<()> {
        self.bytes += bytes;
        if (self.bytes >> 20) as u64 >= limits.memory_mib {
            let mib = limits.memory_mib;
            return Err(io::Error::other(format!("this run has written {mib} MiB, which is the limit `memory_mib`")));
        }
        Ok(())
    }

    /// The names of what has been made in `folder`.
    fn names_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        let made = self.files.iter().filter(|(_, text)| text.is_some()).map(|(path, _)| path).chain(&self.folders);
        made.filter_map(move |path| {
            path.strip_prefix(folder.trim_end_matches('/'))?.strip_prefix('/')?.split('/').next()
        })
    }
}

impl Access {
    fn allows(&self, path: &str) -> bool {
        self.granted.iter().any(|place| self.shelf.is_within(path, place))
    }

    fn has_file(&self, path: &str) -> bool {
        self.allows(path) && self.shelf.is_file(path)
    }

    fn list(&self, path: &str) -> Option<Vec<String>> {
        self.allows(path).then(|| self.shelf.list(path))?
    }
}

impl Desk {
    pub fn new(access: &Arc<Access>) -> Arc<Desk> {
        Arc::new(Desk { access: access.clone(), papers: Mutex::default() })
    }

    fn papers(&self) -> MutexGuard<'_, Papers> {
        self.papers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Becomes the files of `session`, and keeps what that prints if it `is_read`.
    pub fn serve(self: &Arc<Desk>, session: &mut Session, is_read: bool) {
        // A loaded program may have chosen a directory of its own.
        match &mut session.engine.grants.files {
            Some(files) => *files = self.clone(),
            None => session.grant(self.clone()),
        }
        let desk = self.clone();
        let keep = move |text: &str| {
            let mut papers = desk.papers();
            papers.charge(text.len(), &desk.access.limits).map(|()| papers.printed.push_str(text))
        };
        session.engine.output.sink = if is_read { Some(Arc::new(keep)) } else { None };
    }

    pub fn was_changed(&self) -> bool {
        let papers = self.papers();
        !papers.files.is_empty() || !papers.folders.is_empty()
    }

    pub fn take_printed(&self) -> String {
        std::mem::take(&mut self.papers().printed)
    }

    /// Each file that was written, by a path that stays inside the folder that it is joined to.
    pub fn take_written(&self) -> Vec<(String, String)> {
        let inside = |path: &str| match path.strip_prefix(self.access.shelf.home()) {
            Some(relative) => relative.replace(':', "_"),
            None => format!("{ELSEWHERE}/{}", path.trim_start_matches('/').replace(':', "")),
        };
        self.papers().files.drain(..).filter_map(|(path, text)| Some((inside(&path), text?))).collect()
    }

    /// If `problem` is about a file that was not found, adds where files are looked for.
    pub fn explain(&self, problem: Diagnostic) -> Diagnostic {
        let Some(path) = self.papers().missed.clone() else { return problem };
        let (folder, name) = path.trim_end_matches(".lisp").rsplit_once('/').unwrap_or_default();
        let message = problem.message.to_lowercase();
        if !message.contains("file") || !message.contains(&name.to_lowercase()) {
            return problem;
        }
        let near = self.access.list(folder).unwrap_or_default();
        let written = format!("{name}.lisp");
        let near = mindwright_core::closest(&written, near.iter().map(String::as_str));
        problem.help(match near {
            Some(near) => format!("did you mean `{near}`?"),
            None if !self.access.allows(&path) => {
                format!("an experiment reads only in the scenario's folder and its `root`: add `read = [{folder:?}]`")
            }
            None => {
                format!("paths start from the scenario's folder, and `ACT-R:` from its `root`, {}", self.access.root)
            }
        })
    }
}

impl Session {
    /// Lets models read any file, with `root` as the logical path `ACT-R:`. What they write never reaches the disk.
    pub fn grant_reading(&mut self, root: impl AsRef<Path>) {
        let shelf = Arc::new(Shelf::on_disk(Path::new("")));
        let root = shelf.absolute(&root.as_ref().to_string_lossy());
        let granted = vec![shelf.absolute("."), shelf.absolute("/")];
        self.grant(Desk::new(&Arc::new(Access { shelf, limits: *self.lisp.limits(), root, granted })));
    }
}

impl Files for Desk {
    fn logical_root(&self, host: &str) -> Option<String> {
        match &*host.to_uppercase() {
            "ACT-R" => Some(self.access.root.clone()),
            "ACT-R-SUPPORT" => Some(format!("{}/support", self.access.root)),
            _ => None,
        }
    }

    fn truename(&self, path: &str) -> Option<String> {
        let (path, mut papers) = (self.access.shelf.absolute(path), self.papers());
        if papers.files.get(&path).map_or_else(|| self.access.has_file(&path), Option::is_some) {
            return Some(path);
        }
        let made = papers.folders.contains(&path) || papers.names_in(&path).next().is_some();
        if made || self.access.granted[0] == path || self.access.list(&path).is_some() {
            return Some(format!("{}/", path.trim_end_matches('/')));
        }
        // `load` goes on to try the name with `.lisp`, which must not hide that the first was refused.
        if !papers
            .missed
            .as_ref()
            .is_some_and(|old| path.strip_suffix(".lisp") == Some(old) && !self.access.allows(old))
        {
            papers.missed = Some(path);
        }
        None
    }

    fn read(&self, path: &str, limits: &Limits) -> Result<Arc<Source>, Diagnostic> {
        let path = self.access.shelf.absolute(path);
        match self.papers().files.get(&path) {
            Some(Some(text)) => Ok(Source::new(&self.access.shelf.shortest(&path), text)),
            None if self.access.has_file(&path) => self.access.shelf.read(&path, limits),
            _ => Err(Diagnostic::error(format!("there is no file {path}"))),
        }
    }

    fn write(&self, path: &str, text: &str, append: bool) -> io::Result<()> {
        let (Access { shelf, limits, .. }, mut papers) = (&*self.access, self.papers());
        let path = shelf.absolute(path);
        if papers.files.get(&path).is_none_or(Option::is_none) {
            let is_file = |path: &str| papers.files.get(path).is_some_and(Option::is_some);
            if path.match_indices('/').any(|(at, _)| is_file(&path[..at])) {
                return Err(io::ErrorKind::NotADirectory.into());
            }
            if shelf.home().starts_with(&format!("{}/", path.trim_end_matches('/')))
                || papers.names_in(&path).next().is_some()
            {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            if path.contains(char::is_control) || path.split('/').any(|part| part.len() > 255) {
                return Err(io::ErrorKind::InvalidFilename.into());
            }
            let kept = append && !papers.files.contains_key(&path) && self.access.has_file(&path);
            let old = kept
                .then(|| shelf.read(&path, limits))
                .transpose()
                .map_err(|problem| io::Error::other(problem.message))?;
            let old = old.map_or(String::new(), |source| source.text().to_owned());
            papers.charge(ENTRY_BYTES + old.len(), limits)?;
            papers.files.insert(path.clone(), Some(old));
        }
        papers.charge(text.len(), limits)?;
        let held = papers.files[&path].get_or_insert_default();
        let dropped = if append { 0 } else { std::mem::take(held).len() };
        held.push_str(text);
        papers.bytes -= dropped;
        Ok(())
    }

    fn delete(&self, path: &str) -> io::Result<()> {
        let path = self.truename(path).filter(|path| !path.ends_with('/')).ok_or(io::ErrorKind::NotFound)?;
        let mut papers = self.papers();
        papers.bytes -= papers.files.insert(path, None).flatten().map_or(0, |text| text.len());
        Ok(())
    }

    fn make_directories(&self, path: &str) -> io::Result<()> {
        let mut papers = self.papers();
        papers.charge(ENTRY_BYTES, &self.access.limits)?;
        papers.folders.insert(self.access.shelf.absolute(path));
        Ok(())
    }

    fn list(&self, path: &str) -> io::Result<Vec<String>> {
        let (path, papers) = (self.access.shelf.absolute(path), self.papers());
        let stands = |name: &String| !papers.files.contains_key(&format!("{path}/{name}"));
        let old = self.access.list(&path).unwrap_or_default().into_iter().filter(stands);
        Ok(old.chain(papers.names_in(&path).map(str::to_owned)).collect::<Set<_>>().into_iter().collect())
    }
}
