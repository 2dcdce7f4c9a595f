//! Takes a condition apart as text, for a reader who asks which part of it failed and on what values.

use super::tokens::{Lexeme, Token, is_variable_name, split};
use std::ops::Range;

const COMPARISONS: [&str; 8] = ["==", "!=", "===", "!==", "<", "<=", ">", ">="];
/// What binds more loosely than `&&`.
const LOOSER: [&str; 11] = ["||", "??", "?", ",", "=>", ";", "=", "+=", "-=", "*=", "/="];

fn stretch(text: &str, lexemes: &[Lexeme<'_>]) -> Option<Range<usize>> {
    let start = |lexeme: &Lexeme<'_>| lexeme.written.as_ptr().addr() - text.as_ptr().addr();
    Some(start(lexemes.first()?)..lexemes.last().map(|last| start(last) + last.written.len())?)
}

fn lexemes(text: &str) -> Vec<Lexeme<'_>> {
    let mut all = split(text).unwrap_or_default();
    all.pop();
    all
}

/// The runs between those of `marks` that are in no brackets.
fn between<'l, 't>(all: &'l [Lexeme<'t>], marks: &[&str]) -> Vec<&'l [Lexeme<'t>]> {
    let mut depth = 0;
    let parts = all.split(|lexeme| {
        let Token::Mark(mark) = lexeme.token else { return false };
        depth += i32::from(matches!(mark, "(" | "[" | "{")) - i32::from(matches!(mark, ")" | "]" | "}"));
        depth == 0 && marks.contains(&mark)
    });
    parts.collect()
}

/// The stretches between the outermost `&&`s. There is always one.
pub fn clauses(text: &str) -> Vec<Range<usize>> {
    let all = lexemes(text);
    let parts = between(&all, &["&&"]).into_iter().map(|part| stretch(text, part)).collect::<Option<_>>();
    let whole = text.len() - text.trim_start().len()..text.trim_end().len();
    parts.filter(|_| between(&all, &LOOSER).len() == 1).unwrap_or_else(|| Vec::from([whole]))
}

/// What is worth showing the value of: the sides of a comparison, and each path such as `self.ammo`.
pub fn terms(text: &str) -> Vec<&str> {
    let all = lexemes(text);
    let is_name = |it: &Lexeme<'_>| matches!(it.token, Token::Word(word) if is_variable_name(word) && !matches!(word, "undefined" | "NaN" | "Infinity"));
    let is_mark = |at: usize, marks: &[&str]| all.get(at).is_some_and(|it| marks.contains(&it.written));
    let is_one_comparison = between(&all, &LOOSER).len() == 1 && between(&all, &["&&"]).len() == 1;
    let mut found =
        Some(between(&all, &COMPARISONS)).filter(|it| it.len() > 1 && is_one_comparison).unwrap_or_default();
    found.retain(|side| side.iter().any(is_name));
    for start in (0..all.len()).filter(|at| is_name(&all[*at]) && !is_mark(at.wrapping_sub(1), &[".", "?."])) {
        let mut end = start + 1;
        while is_mark(end, &[".", "?."]) && end + 1 < all.len() && !is_mark(end + 2, &["("]) {
            end += 2;
        }
        let is_in_side = |side: &&[Lexeme<'_>]| std::ptr::eq(&side[0], &all[start]) && is_mark(end, &["["]);
        if !is_mark(end, &["("]) && !found.iter().any(is_in_side) {
            found.push(&all[start..end]);
        }
    }
    let terms = found.into_iter().filter_map(|term| stretch(text, term)).map(|range| &text[range]);
    mindwright_core::Set::from_iter(terms).into_iter().collect()
}
