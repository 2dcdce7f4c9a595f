//! Lua's patterns (reference manual, section 6.4.1), matched within a budget. Lua's own matcher cannot be stopped.

use std::ops::Range;

const MOST_CAPTURES: usize = 32;

#[derive(Clone, Copy)]
enum Class<'a> {
    Any,
    Byte(u8),
    /// The letter after a `%`.
    Named(u8),
    /// What stands between `[` and `]`.
    Set(&'a [u8]),
}

#[derive(Clone, Copy)]
enum Item<'a> {
    /// As many as possible, from `least` to `most`.
    Greedy {
        class: Class<'a>,
        least: usize,
        most: usize,
    },
    /// As few as possible.
    Lazy(Class<'a>),
    Open(usize),
    Close(usize),
    Again(usize),
    Balanced(u8, u8),
    Frontier(Class<'a>),
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Capture {
    Text(Range<usize>),
    Position(usize),
}

pub struct Pattern<'a> {
    items: Vec<Item<'a>>,
    is_anchored: bool,
    pub captures: Vec<Capture>,
}

fn is_named(letter: u8, byte: u8) -> bool {
    let is_in = match letter.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => byte.is_ascii_whitespace() || byte == 0x0b,
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return letter == byte,
    };
    is_in != letter.is_ascii_uppercase()
}

fn is_in_set(mut set: &[u8], byte: u8) -> bool {
    loop {
        let is_found;
        (is_found, set) = match set {
            [] => return false,
            [b'%', letter, rest @ ..] => (is_named(*letter, byte), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [only, rest @ ..] => (*only == byte, rest),
        };
        if is_found {
            return true;
        }
    }
}

impl<'a> Class<'a> {
    fn read(text: &'a [u8]) -> Result<(Class<'a>, &'a [u8]), String> {
        Ok(match text {
            [] | [b'%'] => return Err("malformed pattern (ends with '%')".into()),
            [b'.', rest @ ..] => (Class::Any, rest),
            [b'%', letter, rest @ ..] => (Class::Named(*letter), rest),
            [b'[', rest @ ..] => {
                let first = usize::from(rest.first() == Some(&b'^'));
                let mut end = first;
                while end == first || rest.get(end) != Some(&b']') {
                    end += 1 + usize::from(*rest.get(end).ok_or("malformed pattern (missing ']')")? == b'%');
                }
                (Class::Set(&rest[..end]), &rest[end + 1..])
            }
            [byte, rest @ ..] => (Class::Byte(*byte), rest),
        })
    }

    fn has(self, byte: u8, steps: &mut i64) -> bool {
        *steps -= if let Class::Set(set) = self { set.len() as i64 } else { 1 };
        match self {
            Class::Any => true,
            Class::Byte(only) => only == byte,
            Class::Named(letter) => is_named(letter, byte),
            Class::Set([b'^', set @ ..]) => !is_in_set(set, byte),
            Class::Set(set) => is_in_set(set, byte),
        }
    }
}

impl<'a> Pattern<'a> {
    /// A pattern in which no character is special.
    pub fn plain(text: &[u8]) -> Pattern<'a> {
        let items = text.iter().map(|byte| Item::Greedy { class: Class::Byte(*byte), least: 1, most: 1 }).collect();
        Pattern { items, is_anchored: false, captures: Vec::new() }
    }

    pub fn new(text: &'a [u8], may_anchor: bool) -> Result<Pattern<'a>, String> {
        let is_anchored = may_anchor && text.first() == Some(&b'^');
        let (mut text, mut open) = (&text[usize::from(is_anchored)..], Vec::new());
        let mut pattern = Pattern { items: Vec::new(), is_anchored, captures: Vec::new() };
        while !text.is_empty() {
            let item;
            (item, text) = pattern.read_item(text, &mut open)?;
            pattern.items.push(item);
        }
        if open.is_empty() { Ok(pattern) } else { Err("unfinished capture".into()) }
    }

    fn read_item(&mut self, text: &'a [u8], open: &mut Vec<usize>) -> Result<(Item<'a>, &'a [u8]), String> {
        let count = self.captures.len();
        Ok(match text {
            [b'(', ..] if count == MOST_CAPTURES => return Err("too many captures".into()),
            [b'(', b')', rest @ ..] => {
                self.captures.push(Capture::Position(0));
                (Item::Open(count), rest)
            }
            [b'(', rest @ ..] => {
                self.captures.push(Capture::Text(0..0));
                open.push(count);
                (Item::Open(count), rest)
            }
            [b')', rest @ ..] => (Item::Close(open.pop().ok_or("invalid pattern capture")?), rest),
            [b'$'] => (Item::End, &[]),
            [b'%', b'b', first, last, rest @ ..] => (Item::Balanced(*first, *last), rest),
            [b'%', b'b', ..] => return Err("malformed pattern (missing arguments to '%b')".into()),
            [b'%', b'f', b'[', ..] => Class::read(&text[2..]).map(|(class, rest)| (Item::Frontier(class), rest))?,
            [b'%', b'f', ..] => return Err("missing '[' after '%f' in pattern".into()),
            [b'%', digit @ b'0'..=b'9', rest @ ..] => match usize::from(digit - b'0').checked_sub(1) {
                Some(capture) if capture < count && !open.contains(&capture) => (Item::Again(capture), rest),
                _ => return Err(format!("invalid capture index %{} in pattern", char::from(*digit))),
            },
            _ => match Class::read(text)? {
                (class, [b'?', rest @ ..]) => (Item::Greedy { class, least: 0, most: 1 }, rest),
                (class, [b'*', rest @ ..]) => (Item::Greedy { class, least: 0, most: usize::MAX }, rest),
                (class, [b'+', rest @ ..]) => (Item::Greedy { class, least: 1, most: usize::MAX }, rest),
                (class, [b'-', rest @ ..]) => (Item::Lazy(class), rest),
                (class, rest) => (Item::Greedy { class, least: 1, most: 1 }, rest),
            },
        })
    }

    /// The first match that starts at `from` or later. It gives up once `steps` is negative.
    pub fn find(&mut self, subject: &[u8], from: usize, steps: &mut i64) -> Option<Range<usize>> {
        let mut choices = Vec::new();
        for start in (from..=subject.len()).take(if self.is_anchored { 1 } else { usize::MAX }) {
            let mut next = Some((0, start));
            while let Some((item, at)) = next {
                *steps -= 1;
                if *steps < 0 {
                    return None;
                } else if item == self.items.len() {
                    return Some(start..at);
                }
                let passed = self.pass(item, subject, at, &mut choices, steps);
                next = passed.map(|at| (item + 1, at)).or_else(|| self.retreat(subject, &mut choices, steps));
            }
        }
        None
    }

    /// Where an item's first choice ends. A choice is the item and the least and the present end of what it took.
    fn pass(
        &mut self,
        item: usize,
        subject: &[u8],
        at: usize,
        choices: &mut Vec<(usize, Range<usize>)>,
        steps: &mut i64,
    ) -> Option<usize> {
        let rest = &subject[at..];
        match self.items[item] {
            Item::Greedy { class, least, most } => {
                let count = rest.iter().take(most).take_while(|byte| class.has(**byte, steps) && *steps >= 0).count();
                choices.extend((count > least).then_some((item, at + least..at + count)));
                return (count >= least).then_some(at + count);
            }
            Item::Lazy(_) => choices.push((item, at..at)),
            Item::Open(capture) => match &mut self.captures[capture] {
                Capture::Text(Range { start, .. }) | Capture::Position(start) => *start = at,
            },
            Item::Close(capture) => match &mut self.captures[capture] {
                Capture::Text(Range { end, .. }) | Capture::Position(end) => *end = at,
            },
            Item::Again(capture) => {
                let Capture::Text(range) = self.captures[capture].clone() else { return None };
                *steps -= range.len() as i64 / 8;
                return rest.starts_with(&subject[range.clone()]).then_some(at + range.len());
            }
            Item::Balanced(first, last) => {
                let mut depth = 1;
                let closes = |byte: &u8| {
                    *steps -= 1;
                    depth += if *byte == last { -1 } else { i64::from(*byte == first) };
                    depth == 0
                };
                return rest.strip_prefix(&[first])?.iter().position(closes).map(|inside| at + inside + 2);
            }
            Item::Frontier(class) => {
                let [before, after] = [subject[..at].last(), rest.first()].map(|byte| byte.copied().unwrap_or(0));
                return (!class.has(before, steps) && class.has(after, steps)).then_some(at);
            }
            Item::End => return rest.is_empty().then_some(at),
        }
        Some(at)
    }

    /// The next item and place to try, after changing the latest choice that can be changed.
    fn retreat(
        &self,
        subject: &[u8],
        choices: &mut Vec<(usize, Range<usize>)>,
        steps: &mut i64,
    ) -> Option<(usize, usize)> {
        loop {
            let (item, taken) = choices.last_mut()?;
            match self.items[*item] {
                Item::Lazy(class) if subject.get(taken.end).is_some_and(|byte| class.has(*byte, steps)) => {
                    taken.end += 1
                }
                Item::Greedy { .. } if taken.start < taken.end => taken.end -= 1,
                _ => {
                    choices.pop();
                    continue;
                }
            }
            return Some((*item + 1, taken.end));
        }
    }
}
