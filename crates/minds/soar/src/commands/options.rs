//! A command's options: `-d`, `-ab`, `--depth 2`, and any unambiguous start of a long name.

use super::Word;
use mindwright_core::Diagnostic;

/// An option's letter and its long name. The name ends in `=` if it takes a value, and in `?` if it may.
pub(crate) type Flag = (char, &'static str);

pub(crate) struct Options<'a> {
    /// Each option's letter and value, in order.
    pub given: Vec<(char, Option<&'a Word>)>,
    /// The other words.
    pub rest: Vec<&'a Word>,
}

fn long_name(flag: &Flag) -> &'static str {
    flag.1.trim_end_matches(['=', '?'])
}

/// The entry that is called `name`, or else the only one whose name starts so.
pub(crate) fn by_prefix<'a, T>(entries: &'a [T], name: &str, name_of: impl Fn(&T) -> &str) -> Option<&'a T> {
    entries.iter().find(|entry| name_of(entry) == name).or_else(|| {
        let mut found = entries.iter().filter(|entry| name_of(entry).starts_with(name));
        found.next().filter(|first| found.all(|other| name_of(other) == name_of(first)))
    })
}

impl<'a> Options<'a> {
    pub fn read(words: &'a [Word], flags: &[Flag]) -> Result<Options<'a>, Diagnostic> {
        let (mut options, mut words) = (Options { given: Vec::new(), rest: Vec::new() }, words.iter().peekable());
        let by_letter = |letter| flags.iter().find(|flag| flag.0 == letter);
        while let Some(word) = words.next() {
            let found: Option<Vec<&Flag>> = match (word.text.strip_prefix("--"), word.text.strip_prefix('-')) {
                (Some(""), _) => {
                    options.rest.extend(words);
                    break;
                }
                (Some(name), _) => by_prefix(flags, name, |flag| long_name(flag)).map(|flag| vec![flag]),
                (_, Some(letters)) => letters.chars().map(by_letter).collect(),
                _ => Some(Vec::new()),
            };
            let found = found.or_else(|| word.text.parse::<f64>().is_ok().then(Vec::new)).ok_or_else(|| {
                let names = flags.iter().map(|flag| format!("--{}", long_name(flag)));
                word.error(format!("there is no option `{}`", word.text)).suggest(&word.text, names)
            })?;
            options.rest.extend(found.is_empty().then_some(word));
            for flag @ &(letter, name) in found {
                let value = if name.ends_with('=') {
                    Some(words.next().ok_or_else(|| word.error(format!("`--{}` needs a value", long_name(flag))))?)
                } else {
                    words.next_if(|next| name.ends_with('?') && !next.text.starts_with('-'))
                };
                options.given.push((letter, value));
            }
        }
        Ok(options)
    }

    pub fn has(&self, letter: char) -> bool {
        self.given.iter().any(|(given, _)| *given == letter)
    }

    /// The last of these letters that was given.
    pub fn last_of(&self, letters: &str) -> Option<char> {
        self.given.iter().map(|(letter, _)| *letter).rfind(|letter| letters.contains(*letter))
    }

    pub fn value(&self, letter: char) -> Option<&'a Word> {
        self.given.iter().rfind(|(given, _)| *given == letter)?.1
    }

    /// The words that are not options, of which there may be up to `N`.
    pub fn at_most<const N: usize>(&self) -> Result<[Option<&'a Word>; N], Diagnostic> {
        match self.rest.get(N) {
            Some(extra) => Err(extra.error(format!("`{}` is not expected here", extra.text))),
            None => Ok(std::array::from_fn(|index| self.rest.get(index).copied())),
        }
    }

    /// The words that are not options, with spaces between them.
    pub fn joined(&self) -> String {
        self.rest.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ")
    }
}
