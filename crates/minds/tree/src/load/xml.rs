//! Reads XML into plain elements, as leniently as BehaviorTree.CPP does.
//!
//! Its files have bare `<` and `&&` in scripts, and `--` in comments. So the parser is shown a copy in which values and
//! comments are blank, and values are decoded here. No entity is ever expanded, besides XML's own five.

use crate::tree::Place;
use mindwright_core::{Diagnostic, Source};
use std::ops::Range;
use std::sync::Arc;

/// The parser compares each of an element's attributes with all the others.
const MOST_ATTRIBUTES: usize = 1000;

pub struct Element {
    pub tag: String,
    pub place: Place,
    pub attributes: Vec<Attribute>,
    /// Indexes into the same list of elements.
    pub children: Vec<usize>,
}

pub struct Attribute {
    pub name: String,
    pub name_place: Place,
    pub value: String,
    pub place: Place,
    /// After each reference, its end in the value and how much longer the file is by then.
    shifts: Vec<(usize, usize)>,
}

impl Element {
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }
}

impl Attribute {
    /// The place of some bytes of the value.
    pub fn place_of(&self, range: Range<usize>) -> Place {
        let in_file = |at: usize| {
            let shift = self.shifts[..self.shifts.partition_point(|(end, _)| *end <= at)].last();
            (self.place.start + (at + shift.map_or(0, |(_, shift)| *shift)) as u32).min(self.place.end)
        };
        Place { start: in_file(range.start), end: in_file(range.end), ..self.place }
    }
}

/// The character of the reference that `text` starts with, and the reference's length.
fn reference(text: &str) -> Option<(char, usize)> {
    let end = text.bytes().take(12).position(|byte| byte == b';')?;
    let character = match &text[1..end] {
        "lt" => '<',
        "gt" => '>',
        "amp" => '&',
        "quot" => '"',
        "apos" => '\'',
        name => match name.strip_prefix("#x") {
            Some(digits) => char::from_u32(u32::from_str_radix(digits, 16).ok()?)?,
            None => char::from_u32(name.strip_prefix('#')?.parse().ok()?)?,
        },
    };
    Some((character, end + 1))
}

fn decode(mut written: &str) -> (String, Vec<(usize, usize)>) {
    let (mut value, mut shifts, length) = (String::new(), Vec::new(), written.len());
    while let Some(at) = written.find('&') {
        let (character, taken) = reference(&written[at..]).unwrap_or(('&', 1));
        value.push_str(&written[..at]);
        value.push(character);
        written = &written[at + taken..];
        shifts.push((value.len(), length - written.len() - value.len()));
    }
    (value + written, shifts)
}

/// A stretch of some attribute's value, as an attribute of its own with no name.
pub fn reread(files: &[Arc<Source>], place: Place) -> Attribute {
    let written = files[place.file as usize].text().get(place.start as usize..place.end as usize);
    let (value, shifts) = decode(written.unwrap_or_default());
    Attribute { name: String::new(), name_place: place, value, place, shifts }
}

/// A copy of the same length with only the markup left, or else what the parser must not be shown.
fn blank(source: &Source) -> Result<String, Diagnostic> {
    let (text, mut attributes) = (source.text(), 0);
    let (mut copy, mut at, mut is_in_tag) = (text.as_bytes().to_vec(), 0, false);
    let mut erase = |range: Range<usize>| copy[range].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ');
    while let Some(found) = text[at..].find(if is_in_tag { &['"', '\'', '>'][..] } else { &['<', '&'][..] }) {
        let (start, rest) = (at + found, &text[at + found..]);
        let enclosures = [("<!--", "-->"), ("<?", "?>"), ("<![CDATA[", "]]>"), ("\"", "\""), ("'", "'")];
        at = start + 1;
        match enclosures.into_iter().find(|(opener, _)| rest.starts_with(opener)) {
            Some((opener, closer)) => {
                let Some(length) = rest[opener.len()..].find(closer) else { break };
                at = start + opener.len() + length + closer.len();
                erase(if is_in_tag { start + 1..at - 1 } else { start..at });
                attributes += usize::from(is_in_tag);
                if attributes > MOST_ATTRIBUTES {
                    let message = format!("this element has more than {MOST_ATTRIBUTES} attributes");
                    return Err(Diagnostic::error(message).at(source.locate(start..at)));
                }
            }
            None if rest.starts_with('&') => erase(start..at),
            None if rest.starts_with("<!DOCTYPE") => {
                let Some(head) = rest.find(['[', '>']) else { break };
                let subset = if rest[head..].starts_with('[') { rest.find(']') } else { Some(head) };
                let Some(end) = subset.and_then(|from| Some(from + rest[from..].find('>')?)) else { break };
                if let Some(entity) = rest[..end].find("<!ENTITY") {
                    return Err(Diagnostic::error("a tree cannot declare XML entities")
                        .help("share parts of a tree with <SubTree> and <include>")
                        .at(source.locate(start + entity..start + entity + "<!ENTITY".len())));
                }
                at = start + end + 1;
                erase(start..at);
            }
            None => (is_in_tag, attributes) = (!is_in_tag, 0),
        }
    }
    Ok(String::from_utf8(copy).expect("only whole characters are erased"))
}

fn refuse(error: &roxmltree::Error, blanked: &str, source: &Source) -> Diagnostic {
    use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
    let position = error.pos();
    let line: usize = blanked.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
    let at = blanked[line..].char_indices().nth(position.col as usize - 1).map_or(blanked.len(), |(at, _)| line + at);
    let is_at_end = matches!(error, UnclosedRootNode | UnexpectedEndOfStream | NoRootNode);
    let at = if is_at_end { source.text().trim_end().len() } else { at };
    let cause = error.to_string().replace(&format!(" at {position}"), "");
    Diagnostic::error(format!("this is not well-formed XML: {cause}")).at(source.locate(at..at + 1))
}

/// Adds the elements of the file with the index `file`, its root first.
pub fn read(source: &Source, file: u32, elements: &mut Vec<Element>) -> Result<(), Diagnostic> {
    let blanked = blank(source)?;
    let document = roxmltree::Document::parse(&blanked).map_err(|error| refuse(&error, &blanked, source))?;
    let place = |range: Range<usize>| Place { file, start: range.start as u32, end: range.end as u32 };
    let attribute = |attribute: roxmltree::Attribute| {
        let (whole, quote) = (attribute.range(), attribute.range().end - 1);
        let start = blanked[whole.clone()].find(['"', '\'']).map_or(quote, |at| whole.start + at + 1);
        let (value, shifts) = decode(&source.text()[start..quote]);
        let name_place = place(whole.start..whole.start + attribute.name().len());
        Attribute { name: attribute.name().into(), name_place, value, place: place(start..quote), shifts }
    };
    let mut indexes = Vec::new();
    for node in document.descendants() {
        indexes.push(elements.len());
        if node.is_element() {
            let (index, tag, start) = (elements.len(), node.tag_name().name(), node.range().start + 1);
            if let Some(parent) = node.parent_element() {
                elements[indexes[parent.id().get_usize()]].children.push(index);
            }
            let attributes = node.attributes().filter(|it| it.namespace().is_none()).map(attribute).collect();
            elements.push(Element {
                tag: tag.into(),
                place: place(start..start + tag.len()),
                attributes,
                children: vec![],
            });
        }
    }
    Ok(())
}
