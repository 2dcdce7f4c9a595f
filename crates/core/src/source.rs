//! Text that a user wrote, and places in it.

use crate::{Diagnostic, Limits, Location};
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// A file's text, with its byte-order mark removed and every line ending made `\n`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Source {
    name: String,
    text: String,
    #[serde(skip)]
    line_starts: OnceLock<Vec<usize>>,
}

/// A stretch of a source.
#[derive(Clone, Debug)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Arc<Source> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Arc::new(Source { name: name.to_owned(), text, line_starts: OnceLock::new() })
    }

    /// Decodes UTF-8, UTF-16 with a byte-order mark, or failing those Windows-1252.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Source>, Diagnostic> {
        let unmarked = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
        let (text, _, _) = unmarked.decode(bytes);
        if text.contains('\0') {
            return Err(Diagnostic::error(format!("{name} is not a text file")).help("save it as UTF-8"));
        }
        Ok(Source::new(name, &text))
    }

    pub fn read(path: &Path, limits: &Limits) -> Result<Arc<Source>, Diagnostic> {
        let (name, most) = (path.display().to_string(), limits.source_mib.saturating_mul(1 << 20));
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(most.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(|error| Diagnostic::io("read", path, &error))?;
        if bytes.len() as u64 > most {
            let message = format!("{name} is larger than {} MiB", limits.source_mib);
            return Err(Diagnostic::error(message).help(Limits::how_to_raise("source_mib")));
        }
        Source::decode(&name, &bytes)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn locate(&self, range: Range<usize>) -> Location {
        /// How much of a very long line is quoted on each side of the place.
        const CONTEXT: usize = 200;
        let text = &self.text;
        let starts = self
            .line_starts
            .get_or_init(|| [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let start = text.floor_char_boundary(range.start);
        let line = starts.partition_point(|&at| at <= start);
        let (first, last) = (starts[line - 1], starts.get(line).map_or(text.len(), |next| next - 1));
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT)).max(first);
        let to = text.floor_char_boundary(start + CONTEXT).min(last);
        let count = |from: usize, to: usize| text[from..to].chars().count() as u32;
        Location {
            file: self.name.clone(),
            line: line as u32,
            column: count(first, start) + 1,
            length: count(start, text.floor_char_boundary(range.end).clamp(start, to)).max(1),
            excerpt: text[from..to].to_owned(),
            excerpt_column: count(first, from) + 1,
        }
    }
}

impl Span {
    pub fn locate(&self) -> Location {
        self.source.locate(self.range.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16: Vec<u8> = "\u{feff}a\r\né".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["a\né".as_bytes(), "\u{feff}a\r\né".as_bytes(), b"a\r\xe9", &utf16] {
            assert_eq!(Source::decode("f", bytes).unwrap().text(), "a\né");
        }
        assert!(Source::decode("f", b"a\0b").is_err());
    }

    #[test]
    fn columns_count_characters() {
        let at = Source::new("f", "one\né two\n").locate(7..10);
        assert_eq!((at.line, at.column, at.length, at.excerpt.as_str()), (2, 3, 3, "é two"));
        assert_eq!(Source::new("f", "one\n").locate(99..100).line, 2);
    }
}
