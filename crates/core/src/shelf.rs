//! The files that a scenario's minds and worlds are made from.
//!
//! Each is read once and then held, so an edit during a sweep changes nothing, and a recording can take them all.
//! Paths have `/` between their parts, and are absolute or start from the scenario's folder.

use crate::{Diagnostic, Limits, Map, Source, saved};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Debug)]
pub struct Shelf {
    /// The scenario's folder as its user named it. `None` if the files that are held are all there are.
    folder: Option<PathBuf>,
    /// That folder's absolute path, with a `/` at its end.
    home: String,
    /// Whether files outside that folder are read from the disk even though the folder itself is not.
    reads_outside: bool,
    /// The folder on the disk that nothing is read outside of, with its links followed.
    fence: Option<PathBuf>,
    held: Arc<Mutex<Map<String, Arc<Source>>>>,
    /// Those that have been read through this handle, in the order of their first reading.
    asked: Mutex<Map<String, Arc<Source>>>,
}

/// A shelf with no files.
impl Default for Shelf {
    fn default() -> Shelf {
        let (held, asked) = Default::default();
        Shelf { folder: None, home: "/".into(), reads_outside: false, fence: None, held, asked }
    }
}

impl Shelf {
    pub fn on_disk(folder: &Path) -> Shelf {
        let home = Path::new(".").join(folder).canonicalize().unwrap_or_else(|_| folder.to_owned());
        let home = home.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        Shelf { folder: Some(folder.to_owned()), ..Shelf::holding(&home, Map::default()) }
    }

    /// Only these files, as if the scenario's folder were at the absolute path `home`.
    pub fn holding(home: &str, files: Map<String, Arc<Source>>) -> Shelf {
        Shelf { home: format!("{}/", home.trim_end_matches('/')), ..Shelf::default() }.with(files)
    }

    /// Holds these texts, in place of any on the disk.
    pub fn with(self, files: impl IntoIterator<Item = (String, Arc<Source>)>) -> Shelf {
        files.into_iter().for_each(|(path, source)| _ = self.held().insert(self.shortest(&path), source));
        self
    }

    /// Refuses whatever lies outside `folder` on the disk, once links have been followed. `folder` must be canonical.
    pub fn fenced(self, folder: &Path) -> Shelf {
        Shelf { fence: Some(folder.to_owned()), ..self }
    }

    /// What does not exist is judged by the nearest folder above it that does, so that a refusal reveals nothing.
    fn may_touch(&self, path: &Path) -> bool {
        let real = || Path::new(".").join(path).ancestors().find_map(|path| path.canonicalize().ok());
        self.fence.as_ref().is_none_or(|fence| real().is_some_and(|real| real.starts_with(fence)))
    }

    fn read_from_disk(&self, path: &Path, limits: &Limits) -> Result<Arc<Source>, Diagnostic> {
        if !self.may_touch(path) {
            return Err(Diagnostic::error(format!("{} is outside the opened folder", path.display()))
                .help("copy it in, or open a folder that holds it too"));
        }
        Source::read(path, limits)
    }

    /// Lets it read files outside its folder from the disk, such as a user's mind in a built-in scenario.
    pub fn reading_outside(self) -> Shelf {
        Shelf { reads_outside: true, ..self }
    }

    /// Another handle on the same files, so that [`Shelf::fingerprint`] covers only what one loader reads.
    pub fn handle(&self) -> Arc<Shelf> {
        let (folder, home, held) = (self.folder.clone(), self.home.clone(), self.held.clone());
        let (reads_outside, fence) = (self.reads_outside, self.fence.clone());
        Arc::new(Shelf { folder, home, reads_outside, fence, held, asked: Mutex::default() })
    }

    /// Identifies the texts that have been read through this handle, wherever they lie.
    pub fn fingerprint(&self) -> u128 {
        let asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner);
        let sums = asked.values().map(|source| saved::checksum(source.text().as_bytes()));
        saved::checksum(&saved::encode(&Vec::from_iter(sums)))
    }

    /// The path on this shelf of a file that a user names: from the working folder if it is there, or else as it is.
    pub fn find_named(&self, name: &str) -> String {
        let reaches_disk = self.folder.is_some() || self.reads_outside;
        let found = Path::new(name).is_relative().then(|| Path::new(name).canonicalize().ok()).flatten();
        match found.filter(|path| reaches_disk && path.is_file() && self.may_touch(path)) {
            Some(path) => self.shortest(&path.to_string_lossy()),
            None => name.to_owned(),
        }
    }

    /// The path of what the file at `from` calls `name`.
    pub fn beside(from: &str, name: &str) -> String {
        match from.rsplit_once('/') {
            Some((folder, _)) if !name.starts_with('/') && !Path::new(name).is_absolute() => format!("{folder}/{name}"),
            _ => name.to_owned(),
        }
    }

    pub fn home(&self) -> &str {
        &self.home
    }

    fn held(&self) -> MutexGuard<'_, Map<String, Arc<Source>>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The absolute form of `path`, with no `.`, no `..` and no `/` at its end. A `\` counts as a `/`.
    pub fn absolute(&self, path: &str) -> String {
        let start = if path.starts_with('/') || Path::new(path).is_absolute() { "" } else { &self.home };
        let mut parts = Vec::new();
        for part in start.split('/').chain(path.split(['/', '\\'])) {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop(),
                name => parts.push(name),
            }
        }
        format!("{}{}", if self.home.starts_with('/') { "/" } else { "" }, parts.join("/"))
    }

    /// The path from the scenario's folder if `path` lies in it, and otherwise the absolute one.
    pub fn shortest(&self, path: &str) -> String {
        let absolute = self.absolute(path);
        absolute.strip_prefix(&self.home).map_or_else(|| absolute.clone(), str::to_owned)
    }

    pub fn read(&self, path: &str, limits: &Limits) -> Result<Arc<Source>, Diagnostic> {
        let (path, mut held) = (self.shortest(path), self.held());
        let source = self.fetch(&path, &held, limits)?;
        self.asked.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone(), source.clone());
        held.insert(path, source.clone());
        Ok(source)
    }

    /// Reads a file that no game depends on, and does not hold it: it goes into no recording and no fingerprint.
    pub fn peek(&self, path: &str, limits: &Limits) -> Result<Arc<Source>, Diagnostic> {
        self.fetch(&self.shortest(path), &self.held(), limits)
    }

    fn fetch(&self, path: &str, held: &Map<String, Arc<Source>>, limits: &Limits) -> Result<Arc<Source>, Diagnostic> {
        match (held.get(path), &self.folder) {
            (Some(source), _) => Ok(source.clone()),
            (None, Some(folder)) => self.read_from_disk(&folder.join(path), limits),
            (None, None) if self.reads_outside && Path::new(path).is_absolute() => {
                self.read_from_disk(Path::new(path), limits)
            }
            (None, None) => Err(Diagnostic::error(format!("there is no file {path}")).suggest(path, held.keys())),
        }
    }

    pub fn is_file(&self, path: &str) -> bool {
        let on_disk = PathBuf::from(self.absolute(path));
        self.held().contains_key(&self.shortest(path))
            || self.folder.is_some() && on_disk.is_file() && self.may_touch(&on_disk)
    }

    /// The names in a folder, in order. Nothing if there is no such folder.
    pub fn list(&self, path: &str) -> Option<Vec<String>> {
        let folder = format!("{}/", self.absolute(path).trim_end_matches('/'));
        let below = |key: &String| Some(self.absolute(key).strip_prefix(&folder)?.split('/').next()?.to_owned());
        let mut names = Vec::from_iter(self.held().keys().filter_map(below));
        let is_on_disk = self.folder.is_some() || self.reads_outside && !folder.starts_with(&self.home);
        match (is_on_disk && self.may_touch(Path::new(&folder))).then(|| std::fs::read_dir(&folder)) {
            Some(Ok(entries)) => names.extend(entries.flatten().map(|it| it.file_name().to_string_lossy().into())),
            _ if names.is_empty() => return None,
            _ => {}
        }
        names.sort();
        names.dedup();
        Some(names)
    }

    /// Whether `path` is `place` or lies in it, once links have been followed.
    pub fn is_within(&self, path: &str, place: &str) -> bool {
        let [path, place] = [path, place].map(|path| PathBuf::from(self.absolute(path)));
        match self.folder.as_ref().and_then(|_| path.canonicalize().ok().zip(place.canonicalize().ok())) {
            Some((path, place)) => path.starts_with(place),
            None => path.starts_with(place),
        }
    }

    /// How many files have been read.
    pub fn count(&self) -> usize {
        self.held().len()
    }

    /// The files that have been read, by their shortest paths and in that order.
    pub fn sources(&self) -> Map<String, Arc<Source>> {
        let mut sources = self.held().clone();
        sources.sort_keys();
        sources
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_once_under_any_of_its_names() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.txt"), "old").unwrap();
        let (shelf, limits) = (Shelf::on_disk(folder.path()), Limits::default());
        shelf.read("./a.txt", &limits).unwrap();
        std::fs::write(folder.path().join("a.txt"), "new").unwrap();
        assert_eq!(shelf.read(&format!("{}b/../a.txt", shelf.home()), &limits).unwrap().text(), "old");
        assert_eq!(shelf.count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_fence_stops_dots_absolute_paths_and_links() {
        let folder = tempfile::tempdir().unwrap();
        let (outer, limits) = (folder.path().canonicalize().unwrap(), Limits::default());
        let inner = outer.join("inner");
        std::fs::create_dir(&inner).unwrap();
        [outer.join("far.txt"), inner.join("near.txt")].iter().for_each(|it| std::fs::write(it, "text").unwrap());
        std::os::unix::fs::symlink(&outer, inner.join("link")).unwrap();
        let shelf = Shelf::on_disk(&inner).fenced(&inner).handle();
        for path in ["../far.txt", "../absent.txt", "link/far.txt", outer.join("far.txt").to_str().unwrap()] {
            assert!(shelf.read(path, &limits).unwrap_err().message.contains("outside"), "{path}");
            assert!(!shelf.is_file(path), "{path}");
        }
        assert!(shelf.list("link").is_none() && shelf.read("link/inner/near.txt", &limits).is_ok());
    }

    #[test]
    fn given_texts_are_listed_with_the_files_on_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.txt"), "old").unwrap();
        let given = ["a.txt", "b/c.txt"].map(|path| (path.to_owned(), Source::new(path, "new")));
        let shelf = Shelf::on_disk(folder.path()).with(given);
        assert_eq!(shelf.list(".").unwrap(), ["a.txt", "b"]);
        assert_eq!(shelf.list("b").unwrap(), ["c.txt"]);
        assert_eq!(shelf.read("a.txt", &Limits::default()).unwrap().text(), "new");
    }

    #[test]
    fn held_files_make_folders() {
        let files = ["a/b.txt", "a/c/d.txt", "../e.txt"].map(|path| (path.to_owned(), Source::new(path, "")));
        let shelf = Shelf::holding("/x/y", files.into_iter().collect());
        assert_eq!(shelf.list("a").unwrap(), ["b.txt", "c"]);
        assert!(shelf.is_file("/x/e.txt") && shelf.list("b").is_none());
        assert!(shelf.is_within("a/c/d.txt", "a") && !shelf.is_within("a/../../e.txt", "."));
    }
}
