//! Reads source that Lua has already compiled, to find what it does with globals and where it must be rewritten.

mod checks;
mod lexer;
mod parser;
mod words;

pub use checks::{Summary, WITHHELD, check, unseen_event, withheld};
pub use parser::outline;

use mindwright_core::{Set, Source};
use std::ops::Range;
use std::sync::Arc;

/// A name or a piece of quoted text, and where it stands.
#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub range: Range<usize>,
}

/// A call's arguments, as far as they are written out.
#[derive(Default)]
struct Call {
    /// For each argument, its text if it is only that.
    arguments: Vec<Option<Word>>,
    /// Whether the last argument may give any number of values.
    is_open_ended: bool,
    /// The keys and texts of a lone table, if all its keys are written out.
    fields: Option<Vec<(Word, Option<Word>)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Read,
    /// Read by a condition, which may expect nil.
    Tested,
    Assigned,
}

/// A mention of a global, such as `act.move("north")`.
struct Mention {
    /// The global, and the fields that follow it.
    path: Vec<Word>,
    /// The name after a colon that follows the global itself.
    method: Option<Word>,
    /// The call that follows the path.
    call: Option<Call>,
    /// What is done with the path. One that is called or indexed further is read.
    usage: Usage,
}

/// Whose attribute is compared. The numbers are those of mentions.
enum Subject {
    /// The attribute ends this path.
    Path(usize),
    /// Each item of this list.
    Member(usize),
    Unknown,
}

/// A test of whether a field equals a piece of text.
struct Comparison {
    subject: Subject,
    attribute: String,
    word: Word,
}

pub struct Outline {
    source: Arc<Source>,
    mentions: Vec<Mention>,
    /// Every variable and field that is given a value.
    defined: Set<String>,
    /// The fields that it gives its own tables.
    fields: Vec<String>,
    comparisons: Vec<Comparison>,
    /// Whether a function changes anything but its own locals.
    has_lasting_writes: bool,
    /// Stretches of the source and their replacements. None adds a line.
    edits: Vec<(Range<usize>, String)>,
}

impl Outline {
    /// For each mention of the global `name`, the text that it is called with, if that is written out.
    pub fn first_texts(&self, name: &str) -> impl Iterator<Item = Option<&Word>> {
        let mentions = self.mentions.iter().filter(move |it| it.path[0].text == name && it.usage != Usage::Assigned);
        mentions.map(|mention| mention.call.as_ref()?.arguments.first()?.as_ref())
    }

    /// Each mention of an action by name, and whether it is a call that Lua's stack will show. A tail call is not.
    pub fn acts(&self) -> impl Iterator<Item = (&str, Range<usize>, bool)> {
        self.mentions.iter().filter_map(|mention| {
            let [global, action] = &mention.path[..] else { return None };
            let is_traceable =
                mention.call.is_some() && !self.source.text()[..global.range.start].trim_end().ends_with("return");
            let range = global.range.start..action.range.end;
            matches!(&*global.text, "act" | "start").then_some((&*action.text, range, is_traceable))
        })
    }

    pub fn rewritten(&self, text: &str) -> Option<String> {
        let mut edits: Vec<_> = self.edits.iter().collect();
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut new, mut copied) = (String::new(), 0);
        for (range, replacement) in edits {
            new.extend([&text[copied..range.start], replacement.as_str()]);
            copied = range.end;
        }
        (!self.edits.is_empty()).then(|| new + &text[copied..])
    }
}

/// Help for a line that Lua has refused, if it has another language's syntax.
pub fn foreign_syntax(line: &str) -> Option<&'static str> {
    let helps = [
        (&["!="][..], "Lua writes `~=` for \"is not\""),
        (&["&&", "||", "!"], "Lua writes `and`, `or` and `not`"),
        (&["+=", "-=", "*=", "/=", "++"], "Lua has no such assignment; write it out, as in `x = x + 1`"),
        (&["// ", "/*"], "a comment starts with `--`"),
        (&["“", "”", "‘", "’"], "use straight quotes"),
    ];
    helps.into_iter().find(|(marks, _)| marks.iter().any(|mark| line.contains(mark))).map(|(_, help)| help)
}
