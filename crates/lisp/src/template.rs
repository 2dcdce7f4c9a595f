//! Builds the forms that macros expand into.

use crate::{Lisp, Val, known};

impl Lisp {
    /// The form that `text` spells, with `$n` standing for `holes[n]` and `@n` for the items of that list.
    /// A template holds only lists, quotes, small integers and symbols as [`Lisp::internal`] reads them.
    pub fn template(&mut self, text: &str, holes: &[Val]) -> Val {
        let items = self.template_items(&mut { text }, holes);
        items[0]
    }

    fn template_items(&mut self, text: &mut &str, holes: &[Val]) -> Vec<Val> {
        let (mut items, mut quoted) = (Vec::new(), false);
        loop {
            *text = text.trim_start();
            let length = text.find([' ', '\n', '(', ')', '\'']).unwrap_or(text.len()).max(1).min(text.len());
            let token;
            (token, *text) = text.split_at(length);
            let hole = || token.get(1..)?.parse().ok().map(|index: usize| holes[index]);
            let item = match token {
                "" | ")" => return items,
                "'" => {
                    quoted = true;
                    continue;
                }
                "(" => {
                    let inner = self.template_items(text, holes);
                    self.list(&inner)
                }
                _ if token.starts_with('@') => {
                    items.extend(self.iter(hole().into()));
                    continue;
                }
                _ if token.starts_with('$') => hole().into(),
                _ => token.parse().map_or_else(|_| self.internal(token), Val::int),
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
