//! Saved files: a versioned, checksummed envelope, written whole or not at all.
//!
//! Layout: `mindwright KIND VERSION\n`, the XXH3-128 of the contents (16 bytes, little-endian), the contents.

use crate::Diagnostic;
use serde::{Serialize, de::DeserializeOwned};
use std::io::Write;
use std::path::Path;

/// A kind of saved file.
#[derive(Clone, Copy)]
pub struct Format {
    pub kind: &'static str,
    pub version: u32,
}

pub fn checksum(bytes: &[u8]) -> u128 {
    xxhash_rust::xxh3::xxh3_128(bytes)
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("state is plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Diagnostic> {
    postcard::from_bytes(bytes).map_err(|error| Diagnostic::error(format!("the saved state cannot be read: {error}")))
}

impl Format {
    fn prefix(self) -> String {
        format!("mindwright {} ", self.kind)
    }

    /// Whether `bytes` claim to be of this kind, in any version.
    pub fn recognises(self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.prefix().as_bytes())
    }

    pub fn seal(self, contents: &[u8]) -> Vec<u8> {
        [format!("{}{}\n", self.prefix(), self.version).as_bytes(), &checksum(contents).to_le_bytes(), contents]
            .concat()
    }

    pub fn open(self, bytes: &[u8]) -> Result<&[u8], Diagnostic> {
        let kind = self.kind;
        let damaged = || Diagnostic::error(format!("this {kind} is cut short or was altered"));
        let rest = bytes.strip_prefix(self.prefix().as_bytes());
        let rest = rest.ok_or_else(|| Diagnostic::error(format!("this is not a mindwright {kind}")))?;
        let end = rest.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
        let version: u32 = str::from_utf8(&rest[..end]).ok().and_then(|text| text.parse().ok()).ok_or_else(damaged)?;
        if version != self.version {
            let message =
                format!("this {kind} has format {version}, and this mindwright reads format {}", self.version);
            return Err(Diagnostic::error(message).help("open it with a newer mindwright"));
        }
        let (sum, contents) = rest[end + 1..].split_first_chunk().ok_or_else(damaged)?;
        if u128::from_le_bytes(*sum) == checksum(contents) { Ok(contents) } else { Err(damaged()) }
    }
}

/// Writes under a temporary name and renames, so that no reader ever sees half a file.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let temporary = path.with_added_extension("partial");
    // What lies under that name may be a link, which could lead anywhere.
    _ = std::fs::remove_file(&temporary);
    let written = std::fs::File::create_new(&temporary).and_then(|mut file| {
        file.write_all(bytes)?;
        file.sync_all()?;
        std::fs::rename(&temporary, path)
    });
    written.map_err(|error| {
        _ = std::fs::remove_file(&temporary);
        Diagnostic::io("write", path, &error)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: Format = Format { kind: "note", version: 1 };

    #[test]
    fn any_cut_or_changed_byte_is_refused() {
        let sealed = NOTE.seal(b"contents");
        assert_eq!(NOTE.open(&sealed).unwrap(), b"contents");
        for at in 0..sealed.len() {
            let mut altered = sealed.clone();
            altered[at] ^= 1;
            assert!(NOTE.open(&altered).is_err() && NOTE.open(&sealed[..at]).is_err(), "byte {at}");
        }
    }

    #[test]
    fn a_newer_format_is_named() {
        let newer = Format { version: 2, ..NOTE }.seal(b"");
        assert!(NOTE.open(&newer).unwrap_err().message.contains("format 2"));
    }

    #[test]
    fn a_failed_write_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("taken")).unwrap();
        assert!(write_whole(&folder.path().join("taken"), b"x").is_err());
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
