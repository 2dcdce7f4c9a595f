//! Takes a test apart at its `&&`s, for a reader who asks which of them failed.

use super::lex::{Token, token};
use super::{Expr, Operator, Script};
use crate::tree::Place;
use std::ops::Range;

impl Script {
    pub fn place(&self) -> Place {
        Place { end: self.statements[self.statements.len() - 1].place.end, ..self.statements[0].place }
    }
}

/// The stretches between the outermost `&&`s, unless something binds more loosely than they do.
fn stretches(text: &str) -> Option<Vec<Range<usize>>> {
    let (mut all, mut start, mut end, mut depth) = (Vec::new(), None, 0, 0);
    loop {
        let (next, range) = token(text, end).ok()?;
        match next {
            Token::End => return Some(all.into_iter().chain(Some(start?..end)).collect()),
            Token::Operator(Operator::And) if depth == 0 => all.push(start.take()?..end),
            Token::Operator(Operator::Or) | Token::Mark('?') | Token::Assign(_) if depth == 0 => return None,
            _ => {
                depth += i32::from(matches!(next, Token::Mark('(' | '[')))
                    - i32::from(matches!(next, Token::Mark(')' | ']')));
                start.get_or_insert(range.start);
            }
        }
        end = range.end;
    }
}

impl Expr {
    /// Each clause, with its stretch of the `text` that the whole was parsed from.
    pub fn clauses(&self, text: &str) -> Vec<(Range<usize>, Expr)> {
        if let (Expr::Fold(first, rest), Some(stretches)) = (self, stretches(text))
            && let Some(split) = (rest.len() + 1).checked_sub(stretches.len())
        {
            let head = Expr::Fold(first.clone(), rest[..split].to_vec());
            return stretches
                .into_iter()
                .zip([head].into_iter().chain(rest[split..].iter().map(|it| it.1.clone())))
                .collect();
        }
        vec![(0..text.len(), self.clone())]
    }
}
