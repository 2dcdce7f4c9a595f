//! A playtest's output folder: locked while in use, and marked with what its results came from.

use mindwright_core::Diagnostic;
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

pub(crate) const RUNS: &str = "runs.csv";
pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const REPORT: &str = "report.html";

/// Holds the fingerprint, and is what is locked.
const MARK: &str = ".fingerprint";

/// The lock lasts as long as this value, or the process.
pub(crate) struct Folder {
    pub path: PathBuf,
    _lock: File,
}

fn has_results(path: &Path) -> bool {
    [RUNS, SUMMARY, REPORT].iter().any(|name| path.join(name).exists())
}

/// `results/NAME`; or if that holds other results, the first of `NAME-2`, `NAME-3` and so on that does not.
pub(crate) fn default_path(name: &str, fingerprint: &str) -> PathBuf {
    let path =
        |count: u32| Path::new("results").join(if count == 1 { name.to_owned() } else { format!("{name}-{count}") });
    let ours = |path: &PathBuf| std::fs::read_to_string(path.join(MARK)).is_ok_and(|mark| mark.trim() == fingerprint);
    (1..).map(path).find(|path| ours(path) || !has_results(path)).unwrap_or_default()
}

impl Folder {
    pub fn claim(path: &Path, fingerprint: &str, overwrite: bool) -> Result<Folder, Diagnostic> {
        let (mark, shown) = (path.join(MARK), path.display());
        let foreign = || {
            Diagnostic::error(format!("{shown} holds results from other sources or settings"))
                .help("give another folder with `--out`, or replace them with `--overwrite`")
        };
        if !overwrite && has_results(path) && !mark.exists() {
            return Err(foreign());
        }
        std::fs::create_dir_all(path).map_err(|error| Diagnostic::io("create", path, &error))?;
        let failed = |error: std::io::Error| Diagnostic::io("write", &mark, &error);
        let mut lock =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&mark).map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Diagnostic::error(format!("another playtest is writing to {shown}"))
                .help("wait for it, or give another folder with `--out`"),
            TryLockError::Error(error) => Diagnostic::io("lock", &mark, &error),
        })?;
        let mut old = Vec::new();
        lock.read_to_end(&mut old).map_err(failed)?;
        if overwrite || old.trim_ascii() != fingerprint.as_bytes() {
            if !overwrite && has_results(path) {
                return Err(foreign());
            }
            // The old results go before the new mark comes, so that no kill can leave them under it.
            for file in [RUNS, SUMMARY, REPORT].map(|name| path.join(name)).iter().filter(|file| file.exists()) {
                std::fs::remove_file(file).map_err(|error| Diagnostic::io("remove", file, &error))?;
            }
            lock.set_len(0)
                .and_then(|()| lock.rewind())
                .and_then(|()| writeln!(lock, "{fingerprint}"))
                .and_then(|()| lock.sync_all())
                .map_err(failed)?;
        }
        Ok(Folder { path: path.to_owned(), _lock: lock })
    }
}
