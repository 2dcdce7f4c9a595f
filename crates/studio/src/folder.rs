//! The opened folder. Every file that a call reads or writes is reached through it.
//!
//! A file's name is its path from the folder, with `/` between the parts.

use crate::studio::lock;
use crate::text::encode_like;
use mindwright_core::{Diagnostic, Limits};
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

/// A listing stops after looking at this many names, so that opening a home folder is quick.
const MOST_ENTRIES: usize = 20_000;
const NEVER_LISTED: [&str; 3] = ["node_modules", "target", "__pycache__"];

pub struct Folder {
    /// With its links followed.
    root: PathBuf,
    prefix: String,
    /// Held from comparing a file to replacing it.
    writing: Mutex<()>,
}

pub enum Saving {
    Saved {
        version: String,
        became_utf8: bool,
    },
    /// The file is not the version that was edited. It holds these bytes, or is gone.
    Changed(Option<Vec<u8>>),
}

/// Identifies a file's contents.
pub fn version_of(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

impl Folder {
    pub fn open(path: &Path) -> Result<Folder, Diagnostic> {
        let root = path.canonicalize().map_err(|error| Diagnostic::io("open", path, &error))?;
        Ok(Folder { prefix: root.join("").to_string_lossy().into(), root, writing: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What the absolute paths of its files start with.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The name of the file at an absolute path. Any other text is given back as it is.
    pub fn name_of(&self, path: &str) -> String {
        path.strip_prefix(&self.prefix).map_or_else(|| path.into(), |name| name.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// Where a name leads, with links followed. What does not exist is judged by the nearest folder above it that does.
    pub fn resolve(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        let outside = || {
            Diagnostic::error(format!("{name} is outside the opened folder"))
                .help("copy it in, or open a folder that holds it too")
        };
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(outside());
        }
        let path = self.root.join(name);
        let known = path.ancestors().find(|it| it.symlink_metadata().is_ok()).ok_or_else(outside)?;
        let mut real = known.canonicalize().ok().filter(|real| real.starts_with(&self.root)).ok_or_else(outside)?;
        real.extend(path.components().skip(known.components().count()));
        Ok(real)
    }

    /// Nothing if there is no such file.
    pub fn read(&self, name: &str, limits: &Limits) -> Result<Option<Vec<u8>>, Diagnostic> {
        let (path, failed) = (self.resolve(name)?, |error: io::Error| Diagnostic::io("read", Path::new(name), &error));
        match path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(failed(error)),
            Ok(file) if !file.is_file() => Err(Diagnostic::error(format!("{name} is not a file"))),
            Ok(file) if file.len() > limits.source_mib.saturating_mul(1 << 20) => {
                let message = format!("{name} is larger than {} MiB", limits.source_mib);
                Err(Diagnostic::error(message).help(Limits::how_to_raise("source_mib")))
            }
            Ok(_) => fs::read(path).map(Some).map_err(failed),
        }
    }

    pub fn starts_with(&self, name: &str, mark: &str) -> bool {
        let mut head = vec![0; mark.len()];
        let path = self.resolve(name).ok().filter(|path| path.is_file());
        path.is_some_and(|path| File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok())
            && head == mark.as_bytes()
    }

    /// Replaces the file in one step, if it is still at `version`; with no version, if it does not exist.
    pub fn save(&self, name: &str, text: &str, version: Option<&str>, limits: &Limits) -> Result<Saving, Diagnostic> {
        let (_alone, path) = (lock(&self.writing), self.resolve(name)?);
        let old = self.read(name, limits)?;
        if old.as_deref().map(version_of).as_deref() != version {
            return Ok(Saving::Changed(old));
        }
        let encoded = encode_like(old.as_deref().unwrap_or_default(), text);
        replace(&path, &encoded.bytes).map_err(|error| Diagnostic::io("save", Path::new(name), &error))?;
        Ok(Saving::Saved { version: version_of(&encoded.bytes), became_utf8: encoded.became_utf8 })
    }

    /// Writes new files. If any exists, it writes none.
    pub fn create(&self, files: &[(String, String)]) -> Result<(), Diagnostic> {
        let _alone = lock(&self.writing);
        let paths = files.iter().map(|(name, _)| self.resolve(name)).collect::<Result<Vec<_>, _>>()?;
        if let Some(at) = paths.iter().position(|path| path.exists()) {
            return Err(Diagnostic::error(format!("{} exists already", files[at].0)).help("choose another name"));
        }
        paths.iter().zip(files).try_for_each(|(path, (name, text))| {
            replace(path, text.as_bytes()).map_err(|error| Diagnostic::io("create", Path::new(name), &error))
        })
    }

    /// `name`, or else the first of `name-2`, `name-3` and so on that is not taken.
    pub fn free_name(&self, name: &str) -> String {
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        names.find(|name| self.root.join(name).symlink_metadata().is_err()).unwrap_or_default()
    }

    /// Its files in order, and whether those are all. Hidden ones and links to folders are passed over.
    pub fn list(&self) -> (Vec<String>, bool) {
        let (mut files, mut folders, mut seen) = (Vec::new(), VecDeque::from([String::new()]), 0);
        while let Some(folder) = folders.pop_front().filter(|_| seen < MOST_ENTRIES) {
            for entry in fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten().take(MOST_ENTRIES) {
                seen += 1;
                let (Ok(own), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
                let name = format!("{folder}{own}");
                if own.starts_with('.') || NEVER_LISTED.contains(&&*own) {
                    continue;
                } else if kind.is_dir() {
                    folders.push_back(name + "/");
                } else if kind.is_file() || self.resolve(&name).is_ok_and(|path| path.is_file()) {
                    files.push(name);
                }
            }
        }
        files.sort();
        (files, seen < MOST_ENTRIES)
    }
}

/// Writes beside `path` and then renames, so that a reader sees the old file or the new one.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (folder, old) = (path.parent().unwrap_or(path), path.metadata().ok().map(|file| file.permissions()));
    if old.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    fs::create_dir_all(folder)?;
    // A temporary file is usually private, and a new source should be as any other new file.
    let mut file = tempfile::Builder::new().prefix(".mindwright-").make_in(folder, |path| File::create_new(path))?;
    old.into_iter().try_for_each(|permissions| file.as_file().set_permissions(permissions))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
