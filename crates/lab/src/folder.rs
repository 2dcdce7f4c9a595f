//! A playtest's or a fit's output folder: locked while in use, and marked with what its results came from.

use crate::scenario::Scenario;
use mindwright_core::{Diagnostic, Source, saved};
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

pub(crate) const RUNS: &str = "runs.csv";
pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const REPORT: &str = "report.html";
pub const COVERAGE: &str = "coverage.csv";
pub(crate) const FIT: &str = "fit.json";
/// These two count as results only beside a `fit.json`, since users have files of such names too.
pub(crate) const PROFILE: &str = "profile.toml";
pub(crate) const PREDICTIONS: &str = "predictions.csv";

/// Says what a shard is part of.
pub(crate) const LABEL: &str = "shard.json";

/// Holds a folder for each run that wrote files, named by its row.
pub(crate) const RUN_FILES: &str = "run-files";

/// What is locked. It holds the fingerprint, and then a checksum and a path for each file that has been read, since an
/// experiment may read more of them as it runs.
const MARK: &str = ".fingerprint";

/// The lock lasts as long as this value, or the process.
pub(crate) struct Folder {
    pub path: PathBuf,
    lock: File,
    fingerprint: String,
    /// How many files the mark lists.
    listed: Option<usize>,
}

fn has_results(path: &Path) -> bool {
    [RUNS, SUMMARY, REPORT, FIT, LABEL, RUN_FILES].iter().any(|name| path.join(name).exists())
}

fn mark_line(path: &str, source: &Source) -> String {
    format!("{:032x} {}", saved::checksum(source.text().as_bytes()), serde_json::json!(path))
}

/// Whether a folder holds finished results of a game that may have changed since, without our knowing.
fn may_be_stale(path: &Path, scenario: &Scenario) -> bool {
    scenario.may_change_unseen() && [SUMMARY, FIT].iter().any(|name| path.join(name).exists())
}

/// A checksum and a path for each file that has been read.
pub(crate) fn mark_lines(scenario: &Scenario) -> Vec<String> {
    scenario.shelf.sources().iter().map(|(path, source)| mark_line(path, source)).collect()
}

/// Whether the file that one of those lines stands for is still as it was.
pub(crate) fn is_unchanged(line: &str, scenario: &Scenario) -> bool {
    let now = || {
        let path: String = serde_json::from_str(line.split_once(' ')?.1).ok()?;
        Some(mark_line(&path, &*scenario.shelf.read(&path, &scenario.limits).ok()?))
    };
    now().is_some_and(|now| now == line)
}

/// Whether a mark is of this playtest, and every file that it lists is still as it was.
fn is_ours(mark: &str, fingerprint: &str, scenario: &Scenario) -> bool {
    let mut lines = mark.lines();
    lines.next() == Some(fingerprint) && lines.all(|line| is_unchanged(line, scenario))
}

/// `results/NAME`; or if that holds other results, the first of `NAME-2`, `NAME-3` and so on that does not.
pub(crate) fn default_path(scenario: &Scenario, fingerprint: &str) -> PathBuf {
    let mut paths = default_names(scenario).map(|name| Path::new("results").join(name));
    paths.find(|path| may_take(path, scenario, fingerprint)).unwrap_or_default()
}

/// Gives the place of a relative path, or refuses it.
pub(crate) type Fence<'a> = dyn Fn(&str) -> Result<PathBuf, Diagnostic> + 'a;

/// The same behind a fence, which is also asked about every file that a playtest would touch there.
pub(crate) fn fenced_path(scenario: &Scenario, fingerprint: &str, fence: &Fence) -> Result<PathBuf, Diagnostic> {
    for name in default_names(scenario) {
        let (path, admit) = (fence(&format!("results/{name}"))?, |file: &str| fence(&format!("results/{name}/{file}")));
        [MARK, RUNS, SUMMARY, REPORT, RUN_FILES].into_iter().try_for_each(|file| admit(file).map(drop))?;
        if may_take(&path, scenario, fingerprint) {
            files_under(&path, RUN_FILES)?.iter().try_for_each(|file| admit(file).map(drop))?;
            return Ok(path);
        }
    }
    Err(Diagnostic::error("no folder is free for the results"))
}

fn default_names(scenario: &Scenario) -> impl Iterator<Item = String> {
    [scenario.name.clone()].into_iter().chain((2..u32::MAX).map(|count| format!("{}-{count}", scenario.name)))
}

/// Whether a folder holds this playtest's results, or none.
fn may_take(path: &Path, scenario: &Scenario, fingerprint: &str) -> bool {
    let is_marked = || std::fs::read_to_string(path.join(MARK)).is_ok_and(|it| is_ours(&it, fingerprint, scenario));
    !may_be_stale(path, scenario) && is_marked() || !has_results(path)
}

/// Writes the files of one run into `folder`.
pub(crate) fn write_files(folder: &Path, files: &[(String, String)]) -> Result<(), Diagnostic> {
    files.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(&path, text));
        written.map_err(|error| Diagnostic::io("write", &path, &error))
    })
}

/// The paths from `folder` of all the files at any depth in its part `name`, in order.
pub(crate) fn files_under(folder: &Path, name: &str) -> Result<Vec<String>, Diagnostic> {
    let (mut files, mut folders) = (Vec::new(), Vec::from_iter(folder.join(name).exists().then(|| name.to_owned())));
    while let Some(name) = folders.pop() {
        let failed = |error: std::io::Error| Diagnostic::io("read", &folder.join(&name), &error);
        for entry in std::fs::read_dir(folder.join(&name)).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let list = if entry.file_type().map_err(failed)?.is_dir() { &mut folders } else { &mut files };
            list.push(format!("{name}/{}", entry.file_name().display()));
        }
    }
    files.sort();
    Ok(files)
}

impl Folder {
    pub fn claim(path: &Path, scenario: &Scenario, fingerprint: &str, overwrite: bool) -> Result<Folder, Diagnostic> {
        let (mark, shown, is_stale) = (path.join(MARK), path.display(), may_be_stale(path, scenario));
        let foreign = || {
            let whence = if is_stale { "an earlier run of the game" } else { "other sources or settings" };
            Diagnostic::error(format!("{shown} holds results from {whence}"))
                .help("give another folder with `--out`, or replace them with `--overwrite`")
        };
        if !overwrite && has_results(path) && (is_stale || !mark.exists()) {
            return Err(foreign());
        }
        std::fs::create_dir_all(path).map_err(|error| Diagnostic::io("create", path, &error))?;
        let failed = |error: std::io::Error| Diagnostic::io("write", &mark, &error);
        let mut lock =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&mark).map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Diagnostic::error(format!("another playtest or fit is writing to {shown}"))
                .help("wait for it, or give another folder with `--out`"),
            TryLockError::Error(error) => Diagnostic::io("lock", &mark, &error),
        })?;
        let mut old = Vec::new();
        lock.read_to_end(&mut old).map_err(failed)?;
        if overwrite || !is_ours(&String::from_utf8_lossy(&old), fingerprint, scenario) {
            if !overwrite && has_results(path) {
                return Err(foreign());
            }
            // The old results go before the new mark comes, so that no kill can leave them under it.
            let of_fit = [PROFILE, PREDICTIONS, FIT].into_iter().filter(|_| path.join(FIT).exists());
            let beside = of_fit.chain(path.join(RUNS).exists().then_some(COVERAGE));
            let files = Vec::from_iter(beside.chain([LABEL, RUNS, SUMMARY, REPORT]).map(|name| path.join(name)));
            for file in files.iter().filter(|file| file.exists()) {
                std::fs::remove_file(file).map_err(|error| Diagnostic::io("remove", file, &error))?;
            }
            let files = path.join(RUN_FILES);
            if files.exists() {
                std::fs::remove_dir_all(&files).map_err(|error| Diagnostic::io("remove", &files, &error))?;
            }
            lock.set_len(0).map_err(failed)?;
        }
        let mut folder = Folder { path: path.to_owned(), lock, fingerprint: fingerprint.to_owned(), listed: None };
        folder.mark(scenario).map(|()| folder)
    }

    /// Brings the mark up to date with the files that have been read. It only ever grows.
    pub fn mark(&mut self, scenario: &Scenario) -> Result<(), Diagnostic> {
        if self.listed == Some(scenario.shelf.count()) {
            return Ok(());
        }
        let lines = mark_lines(scenario);
        self.listed = Some(lines.len());
        let text: String = [self.fingerprint.clone()].into_iter().chain(lines).map(|line| line + "\n").collect();
        let written = self.lock.rewind().and_then(|()| self.lock.write_all(text.as_bytes()));
        written
            .and_then(|()| self.lock.sync_all())
            .map_err(|error| Diagnostic::io("write", &self.path.join(MARK), &error))
    }
}
