//! Parses a file as XML, and holds its elements to SCXML's grammar. Nothing outside the file is ever read.

use crate::chart::Place;
use crate::datum::Text;
use mindwright_core::{Diagnostic, Limits, Source};
use roxmltree::{Document, Error, ParsingOptions};

pub type Element<'d> = roxmltree::Node<'d, 'd>;

const NAMESPACE: &str = "http://www.w3.org/2005/07/scxml";
const COMMANDS: &str = "raise if foreach log assign script send cancel";

/// The attributes and the children that an element may have. Nothing for children if it holds data.
pub fn grammar(element: &str) -> (&'static str, Option<&'static str>) {
    match element {
        "scxml" => ("initial name version datamodel binding", Some("state parallel final datamodel script")),
        "state" => {
            ("id initial", Some("onentry onexit transition initial state parallel final history datamodel invoke"))
        }
        "parallel" => ("id", Some("onentry onexit transition state parallel history datamodel invoke")),
        "final" => ("id", Some("onentry onexit donedata")),
        "history" => ("id type", Some("transition")),
        "initial" => ("", Some("transition")),
        "transition" => ("event cond target type", Some(COMMANDS)),
        "onentry" | "onexit" | "finalize" => ("", Some(COMMANDS)),
        "if" => ("cond", Some("raise if foreach log assign script send cancel elseif else")),
        "elseif" => ("cond", Some("")),
        "foreach" => ("array item index", Some(COMMANDS)),
        "raise" => ("event", Some("")),
        "log" => ("label expr", Some("")),
        "datamodel" => ("", Some("data")),
        "data" => ("id src expr", None),
        "assign" => ("location expr", None),
        "content" => ("expr", None),
        "script" => ("src", Some("")),
        "param" => ("name expr location", Some("")),
        "donedata" => ("", Some("content param")),
        "cancel" => ("sendid sendidexpr", Some("")),
        "send" => (
            "event eventexpr target targetexpr type typeexpr id idlocation delay delayexpr namelist",
            Some("param content"),
        ),
        "invoke" => ("type typeexpr src srcexpr id idlocation namelist autoforward", Some("param content finalize")),
        _ => ("", Some("")),
    }
}

pub fn tag<'d>(element: Element<'d>) -> &'d str {
    element.tag_name().name()
}

/// Elements of other namespaces, such as an editor's layout, are no part of the chart.
pub fn is_scxml(element: &Element<'_>) -> bool {
    element.is_element() && element.tag_name().namespace().is_none_or(|it| it.is_empty() || it == NAMESPACE)
}

/// Those that may stand there.
pub fn children(element: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    let allowed = grammar(tag(element)).1.unwrap_or("");
    element.children().filter(move |child| is_scxml(child) && allowed.split(' ').any(|it| it == tag(*child)))
}

pub fn named<'d>(element: Element<'d>, name: &'static str) -> impl Iterator<Item = Element<'d>> {
    children(element).filter(move |child| tag(*child) == name)
}

/// The name in its opening tag.
pub fn place(element: Element<'_>) -> Place {
    let start = element.range().start + 1;
    (start..start + tag(element).len()).into()
}

/// From its `<`.
pub fn opening(element: Element<'_>) -> Place {
    Place(element.range().start as u32, place(element).1)
}

pub fn place_of(element: Element<'_>, attribute: &str) -> Place {
    element.attribute_node(attribute).map_or_else(|| place(element), |it| it.range_value().into())
}

pub fn text(element: Element<'_>) -> String {
    element.children().filter(|it| it.is_text()).filter_map(|it| it.text()).collect()
}

/// An element as a document of its own, without prefixes.
pub fn write(root: Element<'_>) -> Text {
    let escape =
        |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    let (mut written, mut to_do) = (String::new(), vec![(root, false)]);
    while let Some((node, is_closing)) = to_do.pop() {
        if is_closing {
            written += &format!("</{}>", tag(node));
        } else if node.is_text() {
            written += &escape(node.text().unwrap_or(""));
        } else if node.is_element() && (tag(root) != "scxml" || is_scxml(&node)) {
            written += &format!("<{}", tag(node));
            for attribute in node.attributes().filter(|it| it.namespace().is_none()) {
                written += &format!(" {}=\"{}\"", attribute.name(), escape(attribute.value()).replace('\n', "&#10;"));
            }
            written.push('>');
            to_do.push((node, true));
            to_do.extend(node.children().rev().map(|child| (child, false)));
        }
    }
    written.into()
}

/// No entity is longer than the file, and the parser lets one hold at most 255 others.
fn most_expanded(text: &str) -> u64 {
    if !text.contains("<!ENTITY") {
        return 0;
    }
    let is_own =
        |at: &usize| !["&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#"].iter().any(|it| text[*at..].starts_with(it));
    let references = || text.match_indices('&').map(|(at, _)| at).filter(is_own);
    let may_nest = references().next().is_some_and(|first| text[first..].contains(']'));
    (references().count() as u64).saturating_mul(text.len() as u64).saturating_mul(if may_nest { 255 } else { 1 })
}

pub fn parse<'s>(source: &'s Source, limits: &Limits) -> Result<Document<'s>, Diagnostic> {
    let text = source.text();
    if most_expanded(text).max(text.len() as u64) > limits.source_mib.saturating_mul(4 << 20).min(u32::MAX.into()) {
        let at = text.find("<!ENTITY").unwrap_or(0);
        let error = Diagnostic::error("with its entities written out, this file may be too large");
        return Err(error.at(source.locate(at..at + 8)).help(Limits::how_to_raise("source_mib")));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| explain(&error, source))?;
    let mut to_do = vec![(document.root_element(), 1)];
    while let Some((element, depth)) = to_do.pop() {
        if depth > limits.nesting {
            let error = Diagnostic::error(format!("elements nest more than {} deep", limits.nesting));
            return Err(error.at(source.locate(element.range())).help(Limits::how_to_raise("nesting")));
        }
        to_do.extend(element.children().filter(|it| it.is_element()).map(|child| (child, depth + 1)));
    }
    Ok(document)
}

fn explain(error: &Error, source: &Source) -> Diagnostic {
    let (text, at) = (source.text(), error.pos());
    let line: usize = text.split_inclusive('\n').take(at.row as usize - 1).map(str::len).sum();
    let offset = match error {
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream => text.trim_end().len(),
        _ => text[line..].char_indices().nth(at.col as usize - 1).map_or(text.len(), |(column, _)| line + column),
    };
    let cause = error.to_string().replace(&format!(" at {at}"), "");
    let problem =
        Diagnostic::error(format!("this is not well-formed XML: {cause}")).at(source.locate(offset..offset + 1));
    match error {
        Error::UnknownEntityReference(..) => problem.help("only entities that this file spells out are expanded"),
        _ if text[offset..].starts_with(['&', '<']) && !matches!(error, Error::UnexpectedCloseTag(..)) => {
            problem.help("in XML, write `&amp;&amp;` for `&&` and `&lt;` for `<`")
        }
        _ => problem,
    }
}
