//! Builds the forms that macros expand into.

use crate::{Lisp, Val, known};
use smallvec::SmallVec;

/// The items of the lists that are open, the innermost's last.
type Items = SmallVec<[Val; 32]>;

impl Lisp {
    /// The form that `text` spells, with `$n` standing for `holes[n]` and `@n` for the items of that list.
    /// A template holds only lists, quotes, small integers and symbols as [`Lisp::internal`] reads them.
    pub fn template(&mut self, text: &str, holes: &[Val]) -> Val {
        let mut items = Items::new();
        self.template_items(&mut { text }, holes, &mut items);
        items[0]
    }

    /// Adds to `items` those that come before the next closing bracket.
    fn template_items(&mut self, text: &mut &str, holes: &[Val], items: &mut Items) {
        let mut quoted = false;
        loop {
            *text = text.trim_ascii_start();
            let end = text.bytes().position(|byte| matches!(byte, b' ' | b'\n' | b'(' | b')' | b'\''));
            let token;
            (token, *text) = text.split_at(end.map_or(text.len(), |end| end.max(1)));
            let hole = || token.get(1..)?.parse().ok().map(|index: usize| holes[index]);
            let item = match token.as_bytes().first() {
                None | Some(b')') => return,
                Some(b'\'') => {
                    quoted = true;
                    continue;
                }
                Some(b'(') => {
                    let start = items.len();
                    self.template_items(text, holes, items);
                    let inner = self.list(&items[start..]);
                    items.truncate(start);
                    inner
                }
                Some(b'@') => {
                    items.extend(self.iter(hole().into()));
                    continue;
                }
                Some(b'$') => hole().into(),
                Some(b'a'..=b'z') => self.internal(token),
                Some(_) => token.parse().map_or_else(|_| self.internal(token), Val::int),
            };
            items.push(if std::mem::take(&mut quoted) { self.list(&[known::QUOTE, item]) } else { item });
        }
    }

    /// As [`Lisp::template`], where `@0` stands for `items` and the holes count from `$1`.
    pub(crate) fn template_with(&mut self, text: &str, items: &[Val], holes: &[Val]) -> Val {
        let list = self.list(items);
        self.template(text, &[&[list], holes].concat())
    }
}
