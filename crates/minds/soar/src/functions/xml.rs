//! `from-st-xml`: builds a structure in working memory from a text of XML, an attribute for each tag.
//!
//! A tag with tags inside it makes an identifier. Any other has the value of its `value` or its text, read as its `type`
//! says: `integer`, `double` or neither. A tag with a `link` has the value of the one with that `link-id`.

use super::arithmetic::{leading_float, leading_int};
use super::{Mistake, Outcome, first};
use crate::agent::Agent;
use crate::memory::Source;
use crate::value::Val;
use mindwright_core::Map;

const ENTITIES: [(&str, &str); 5] = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];

#[derive(Default)]
struct Tag<'a> {
    name: &'a str,
    attributes: Vec<(&'a str, String)>,
    text: String,
    /// The place of the tag that it is in.
    parent: Option<usize>,
    has_children: bool,
}

impl Tag<'_> {
    fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| *name == attribute).map(|(_, value)| &**value)
    }
}

fn unescape(text: &str) -> String {
    ENTITIES.iter().fold(text.into(), |text, (entity, meaning)| text.replace(entity, meaning))
}

/// The first tag and all those inside it, in the order that they open. Nothing if the text is not well formed.
fn parse(mut rest: &str) -> Option<Vec<Tag<'_>>> {
    let (mut tags, mut open) = (Vec::<Tag>::new(), None::<usize>);
    while tags.is_empty() || open.is_some() {
        let (before, markup) = rest.split_once('<')?;
        let mut text = unescape(before);
        let inner = open;
        rest = if let Some(data) = markup.strip_prefix("![CDATA[") {
            let (data, after) = data.split_once("]]>")?;
            text += data;
            after
        } else if let Some(comment) = markup.strip_prefix("!--") {
            comment.split_once("-->")?.1
        } else if markup.starts_with('?') {
            markup.split_once("?>")?.1
        } else if let Some(closing) = markup.strip_prefix('/') {
            let (name, after) = closing.split_once('>')?;
            open = Some(&tags[open?]).filter(|tag| tag.name == name.trim_end())?.parent;
            after
        } else {
            let (tag, is_empty, after) = parse_opening(markup)?;
            tags.push(Tag { parent: open, ..tag });
            open.into_iter().for_each(|parent| tags[parent].has_children = true);
            open = if is_empty { open } else { Some(tags.len() - 1) };
            after
        };
        inner.into_iter().for_each(|inner| tags[inner].text += &text);
    }
    Some(tags)
}

/// Reads what follows a `<`. Gives the tag, whether it closes itself, and the text after it.
fn parse_opening(markup: &str) -> Option<(Tag<'_>, bool, &str)> {
    let end = markup.find(|c: char| c.is_whitespace() || c == '/' || c == '>').filter(|end| *end > 0)?;
    let (mut tag, mut rest) = (Tag { name: &markup[..end], ..Tag::default() }, &markup[end..]);
    loop {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix("/>").or_else(|| rest.strip_prefix('>')) {
            return Some((tag, rest.starts_with('/'), after));
        }
        let (name, quoted) = rest.split_once('=').filter(|(name, _)| !name.contains(['<', '>']))?;
        let quote = quoted.trim_start().chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        let (value, after) = quoted.trim_start()[1..].split_once(quote)?;
        tag.attributes.push((name.trim_end(), unescape(value)));
        rest = after;
    }
}

fn value_of(agent: &mut Agent, tag: &Tag) -> Outcome {
    if tag.parent.is_none() || tag.has_children && tag.get("type").is_none_or(str::is_empty) {
        return Ok(agent.memory.new_id(tag.name.as_bytes()[0], agent.firing.level).into());
    }
    let text = tag.get("value").unwrap_or(&tag.text);
    match tag.get("type").filter(|_| !text.is_empty()) {
        Some("integer") => agent.give_int(leading_int(text).unwrap_or(0)),
        // Soar reads it in single precision, which shows when it is compared.
        Some("double") => Ok(Val::float((leading_float(text).unwrap_or(0.0) as f32).into())),
        _ => agent.give_text(text),
    }
}

pub(super) fn build(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [given] = first(arguments)?;
    let text = agent.show(given);
    agent.afford(agent.memory.bytes() + text.len().saturating_mul(64))?;
    let tags = parse(&text).ok_or(Mistake::Takes("well-formed XML", given))?;
    let (mut values, mut named) = (Vec::<Val>::new(), Map::default());
    for tag in &tags {
        let is_made = tag.parent.is_none_or(|parent| values[parent].id().is_some() && tag.get("link").is_none());
        let value = if is_made { value_of(agent, tag)? } else { Val::NONE };
        if let Some(name) = tag.get("link-id").filter(|_| is_made && tag.parent.is_some()) {
            named.entry(name).or_insert(value);
        }
        values.push(value);
    }
    for (tag, own) in tags.iter().zip(&values) {
        let value = tag.get("link").map_or(Some(own), |name| named.get(name));
        if let (Some(id), Some(&value)) = (tag.parent.and_then(|parent| values[parent].id()), value) {
            let attribute = agent.give_text(tag.name)?;
            agent.memory.add(id, attribute, value, Source::Architecture);
        }
    }
    Ok(values[0])
}
