//! Finds criteria that can never hold in a role, and lists the concepts that the rules name.

use super::sources::{Sources, is_same};
use crate::book::Book;
use crate::matcher::{Atom, Matcher, Operand, Sign, compare_text};
use crate::reading::Report;
use mindwright_core::{Count, Diagnostic, Field, MindRequest, Set, Span, Symbols, Type, closest};
use std::sync::Arc;

/// `can_hear` is whether other characters can send it follow-ups, whose concepts it cannot know.
pub fn check(
    book: &Book,
    request: &MindRequest<'_>,
    sources: &Sources,
    can_hear: bool,
    report: &mut Report,
) -> Vec<Arc<String>> {
    let (known, mut concepts) = (known_concepts(book, request), Vec::new());
    let mut doubted = 0;
    for test in &book.tests {
        if let Some(field) = &sources.by_key[test.key.0 as usize].field {
            check_values(field, &test.matcher, &test.span, &request.interface.symbols, report);
        }
        for (_, operand) in test.matcher.0.iter().filter(|_| Some(test.key) == sources.concept) {
            let Operand::Text(concept) = operand else { continue };
            concepts.push(concept.clone());
            if request.role.open || known.contains(&concept.to_ascii_lowercase()) || doubted > 200 {
                continue;
            }
            doubted += 1;
            if !can_hear || concept.contains('.') || closest(concept, known.iter().map(String::as_str)).is_some() {
                let near = known.iter().find(|name| is_same(concept, name));
                let problem = || Diagnostic::error(format!("nothing raises the concept `{concept}`"));
                report.warning(&test.span, || problem().suggest(near.unwrap_or(concept), &known));
            }
        }
    }
    concepts.sort_by(|one, other| compare_text(one, other));
    concepts.dedup_by(|one, other| one.eq_ignore_ascii_case(other));
    concepts
}

/// In lower case.
fn known_concepts(book: &Book, request: &MindRequest<'_>) -> Set<String> {
    let name = |symbol| request.interface.symbols.name(symbol);
    let mut known = Vec::from(["start", "idle", "think", "reward"].map(String::from));
    for kind in &request.role.percepts {
        if kind.count == Count::Event {
            known.push(name(kind.name).to_owned());
            continue;
        }
        known.extend(["appeared", "vanished"].map(|what| format!("{}.{what}", name(kind.name))));
        known.extend(kind.attributes.iter().map(|field| format!("{}.{}.changed", name(kind.name), name(field.name))));
    }
    for action in &request.role.actions {
        known.extend(["done", "failed"].map(|what| format!("{}.{what}", name(action.name))));
    }
    known.extend(book.entries.iter().flat_map(|entry| &entry.options.then).map(|then| then.what.to_string()));
    known.iter().map(|name| name.to_ascii_lowercase()).collect()
}

/// Reports each value in `matcher` that `field` never holds.
pub fn check_values(field: &Field, matcher: &Matcher, span: &Span, symbols: &Symbols, report: &mut Report) {
    let holds = if let Type::Several(each) = &field.holds { &**each } else { &field.holds };
    for (sign, operand) in matcher.0.iter().filter(|(sign, _)| matches!(sign, Sign::Is | Sign::IsNot)) {
        let (can_be, written) = match (holds, operand.constant()) {
            (_, None | Some(Atom::Text("") | Atom::Link(_))) | (Type::Any | Type::Text, _) => continue,
            (Type::Word(words), Some(value)) => {
                let written = if let Atom::Text(text) = value { text.to_owned() } else { value.size().to_string() };
                (words.iter().any(|word| Atom::read(symbols.name(*word)).order(value).is_eq()), written)
            }
            (_, Some(Atom::Text(text))) => (false, text.to_owned()),
            (Type::Flag, Some(Atom::Number(number))) => (number == 0.0 || number == 1.0, number.to_string()),
            (Type::Link | Type::LinkTo(_), Some(Atom::Number(number))) => (*sign == Sign::IsNot, number.to_string()),
            _ => continue,
        };
        if !can_be {
            report.mistake(span, "", || field.refuse(&written, symbols));
        }
    }
}
