//! Text as a model sees it: one feature for each word, and for each run of other marks.

use super::items::{Item, Shape, half};
use crate::engine::Engine;
use crate::schema::Slot;
use crate::vision::FeatureId;
use crate::vision::visicon::Object;
use mindwright_core::Shared;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::ops::Range;

/// Every character has the same width. In pixels.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Font {
    width: i64,
    height: i64,
    /// From one line to the next.
    leading: i64,
}

impl Default for Font {
    fn default() -> Font {
        Font { width: 7, height: 10, leading: 12 }
    }
}

impl Font {
    pub fn sized(points: f64) -> Font {
        let [width, height] =
            [7.0, 10.0].map(|at_twelve| (points.clamp(-1e6, 1e6) * at_twelve / 12.0).round_ties_even());
        // The height over 0.8, rounded by its remainder in single precision.
        let whole = (height as f32 / 0.8).trunc();
        let rest = height as f32 - whole * 0.8;
        let leading = whole as i64 + i64::from(rest > 0.4 || rest == 0.4 && whole % 2.0 == 1.0);
        Font { width: width as i64, height: height as i64, leading: leading.max(height as i64 + 1) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Word {
    text: Val,
    x: Val,
    y: Val,
    width: Val,
    height: Val,
    colour: Val,
}

/// A run of characters of one class.
pub(super) enum Piece {
    /// Its bytes in the line, and how many characters they are.
    Ink(Range<usize>, i64),
    /// How many characters wide it is.
    Gap(i64),
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Space,
    Mark,
}

/// Splits a line. As in the reference, a gap after a word of one character also takes the extra width of the gap before.
pub(super) fn pieces(line: &str, letters: &[char]) -> SmallVec<[Piece; 2]> {
    let class = |character: char| match character {
        _ if character.is_alphanumeric() || letters.contains(&character) => Class::Letter,
        _ if character == ' ' || character.is_control() => Class::Space,
        _ => Class::Mark,
    };
    let (mut pieces, mut start, mut extra) = (SmallVec::new(), 0, 0);
    while let Some(kind) = line[start..].chars().next().map(class) {
        let end = line[start..].find(|next| class(next) != kind).map_or(line.len(), |length| start + length);
        let count = line[start..end].chars().count() as i64;
        if kind != Class::Space {
            pieces.push(Piece::Ink(start..end, count));
            extra = if count > 1 { 0 } else { extra };
        } else if end < line.len() {
            pieces.push(Piece::Gap(count + extra));
            extra += count - i64::from(start > 0);
        }
        start = end;
    }
    pieces
}

impl Engine {
    /// The words of a text, which hang from its corner, or of a button, which are centred on it.
    pub(super) fn lay_out(&self, lisp: &mut Lisp, item: &Item, corner: [i64; 2]) -> Res<SmallVec<[Word; 1]>> {
        let (font, vision, length) = (item.font, &self.model.vision, lisp.need_str(item.text)?.len());
        lisp.reserve(length * size_of::<Word>())?;
        lisp.spend(length / 8)?;
        let (text, centred) = (lisp.need_str(item.text)?, item.shape == Shape::Button);
        let ([left, mut y], colour) = if centred {
            let [x, y] = item.middle(lisp);
            ([x, half(2 * y - font.leading * text.matches('\n').count() as i64)], vision.words.black)
        } else {
            ([item.corner[0] + 1, item.corner[1] + half(font.leading)], item.colour)
        };
        let word_at = |x: i64, y: i64, count: i64| {
            let width = count * font.width;
            let [x, y, width, height] = [corner[0] + x + half(width), corner[1] + y, width, font.height].map(Val::int);
            Word { text: item.text, x, y, width, height, colour }
        };
        // Most texts are one plain word.
        if !centred && length > 0 && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Ok(SmallVec::from_buf([word_at(left, y, length as i64)]));
        }
        let (mut words, mut parts) = (SmallVec::new(), Vec::new());
        for line in text.split('\n') {
            let mut x = left - if centred { half(font.width * line.chars().count() as i64) } else { 0 };
            for piece in pieces(line, &vision.word_characters) {
                let (Piece::Gap(count) | Piece::Ink(_, count)) = piece;
                if let Piece::Ink(bytes, _) = piece {
                    words.push(word_at(x, y, count));
                    parts.extend((bytes.len() < length).then(|| line[bytes].to_owned()));
                }
                x += count * font.width;
            }
            y += font.leading;
        }
        words.iter_mut().zip(parts).for_each(|(word, part): (&mut Word, _)| word.text = lisp.string(part));
        Ok(words)
    }

    pub(super) fn describe_word(&self, lisp: &mut Lisp, word: Word) -> Val {
        let [across, down, _] = self.model.vision.axes.map(|axis| self.model.schema.name(axis));
        let text = "(isa (visual-location text) $0 $1 height $2 value (text $3) width $4 $5 $6 color $7)";
        lisp.template(text, &[down, word.y, word.height, word.text, word.width, across, word.x, word.colour])
    }

    /// Adds what [`Engine::describe_word`] describes, without the work of reading a description.
    pub(super) fn add_word(&mut self, lisp: &mut Lisp, word: Word) -> Res<FeatureId> {
        self.ensure_chunk(lisp, word.colour)?;
        let (distance, vision) = (Val::int(self.view_distance()), &mut self.model.vision);
        let (size, words) = (vision.visicon.size(lisp, [word.width, word.height, distance]), &vision.words);
        let (size, distance) = ((words.size, size), (words.distance, distance));
        let (x, y) = ((words.screen_x, word.x), (words.screen_y, word.y));
        let (height, width) = ((words.height, word.height), (words.width, word.width));
        let (value, colour) = ((words.value, word.text), (words.color, word.colour));
        let (kind, text) = ((words.kind, words.text), (words.is_text, Val::T));
        let traits = [text, kind, colour, x, width, value, height, y, distance, size];
        let location = [kind, colour, x, width, (words.value, words.text), height, y, distance, size];
        let object = [text, colour, width, value, height];
        let pattern = vision.word_pattern.get_or_insert_with(|| {
            let blank = |pairs: &[(Slot, Val)]| pairs.iter().map(|(slot, _)| (*slot, Val::T)).collect();
            Shared::new([blank(&traits), blank(&location), blank(&object)])
        });
        let (traits, location) = (pattern[0].refilled(&traits), pattern[1].refilled(&location));
        let object = Object::Ready(words.text, pattern[2].refilled(&object));
        self.add_ready_feature(lisp, traits, location, object)
    }
}
