//! Writes an edited text in the way that its file was written.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub struct Encoded {
    pub bytes: Vec<u8>,
    /// Whether the old encoding lacks a character, so that the file has become UTF-8.
    pub became_utf8: bool,
}

/// `text`, whose lines end in `\n`, with the encoding, byte-order mark and line endings of `old`.
pub fn encode_like(old: &[u8], text: &str) -> Encoded {
    let unmarked = if str::from_utf8(old).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (encoding, mark) = Encoding::for_bom(old).unwrap_or((unmarked, 0));
    let text = with_endings(&encoding.decode_without_bom_handling(&old[mark..]).0, text);
    let (body, became_utf8) = if encoding == UTF_16LE {
        (text.encode_utf16().flat_map(u16::to_le_bytes).collect(), false)
    } else if encoding == UTF_16BE {
        (text.encode_utf16().flat_map(u16::to_be_bytes).collect(), false)
    } else {
        match encoding.encode(&text) {
            (bytes, _, false) => (bytes.into_owned(), false),
            _ => (text.as_bytes().to_vec(), true),
        }
    };
    Encoded { bytes: [&old[..mark], &body].concat(), became_utf8 }
}

/// Each line and its ending, which for the last is empty.
fn lines(mut text: &str) -> Vec<(&str, &str)> {
    let mut lines = Vec::new();
    while let Some(at) = text.find(['\r', '\n']) {
        let end = at + if text[at..].starts_with("\r\n") { 2 } else { 1 };
        lines.push((&text[..at], &text[at..end]));
        text = &text[end..];
    }
    lines.push((text, ""));
    lines
}

/// The lines before and after all changes keep their own endings, and the others take the commonest.
fn with_endings(old: &str, new: &str) -> String {
    let (old, new) = (lines(old), lines(new));
    let count = |ending: &&str| old.iter().filter(|line| line.1 == *ending).count();
    let usual = ["\r", "\r\n", "\n"].into_iter().max_by_key(count).unwrap_or("\n");
    let before = old.iter().zip(&new).take_while(|(old, new)| old.0 == new.0).count();
    let after = old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(|(a, b)| a.0 == b.0).count();
    let ended = new.iter().enumerate().map(|(at, &(line, ending))| {
        let same = match new.len() - at {
            _ if at < before => old[at].1,
            from_end if from_end <= after => old[old.len() - from_end].1,
            _ => usual,
        };
        // A lone CR, then an empty line's LF, would be read as one ending.
        let kept = if same.is_empty() || same == "\r" { usual } else { same };
        [
            line,
            if ending.is_empty() {
                ""
            } else if usual == "\r" {
                usual
            } else {
                kept
            },
        ]
    });
    ended.flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use mindwright_core::{Random, Source};

    #[test]
    fn a_file_keeps_its_way_of_writing() {
        let cases: [(&[u8], &str, &[u8]); 8] = [
            (b"a\r\nb\r\n", "a\nx\nb\n", b"a\r\nx\r\nb\r\n"),
            (b"a\rb", "a\nb\n", b"a\rb\r"),
            (b"a\r\nb\nc\nd\ne\r\n", "a\nb\nX\nd\ne\n", b"a\r\nb\nX\nd\ne\r\n"),
            (b"\xef\xbb\xbfa", "é", b"\xef\xbb\xbf\xc3\xa9"),
            (b"\xe9\n", "é€\n", b"\xe9\x80\n"),
            (b"\xff\xfea\0\r\0\n\0", "b\n", b"\xff\xfeb\0\r\0\n\0"),
            (b"\xfe\xff\0a", "é", b"\xfe\xff\0\xe9"),
            (b"", "a\n", b"a\n"),
        ];
        for (old, text, expected) in cases {
            assert_eq!(encode_like(old, text).bytes, expected, "{text:?}");
        }
    }

    #[test]
    fn a_character_that_the_encoding_lacks_is_not_lost() {
        let encoded = encode_like(b"\xe9", "é→");
        assert_eq!((&*encoded.bytes, encoded.became_utf8), ("é→".as_bytes(), true));
    }

    #[test]
    fn what_is_written_reads_back_the_same() {
        let mut random = Random::new(1);
        let mut text = |pieces: &[&str]| -> String {
            (0..8).map(|_| pieces[(random.unit() * pieces.len() as f64) as usize]).collect()
        };
        for _ in 0..5000 {
            let (old, new) = (text(&["a", "", "\n", "\r", "\r\n"]), text(&["a", "", "\n"]));
            let bytes = encode_like(old.as_bytes(), &new).bytes;
            assert_eq!(Source::decode("f", &bytes).unwrap().text(), new, "over {old:?}");
        }
    }
}
