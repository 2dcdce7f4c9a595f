//! Reads an element's attributes: ports, and pre- and post-conditions.

use super::Builder;
use super::xml::{Attribute, Element};
use crate::datum::{Datum, Sort, read_as};
use crate::script::Expr;
use crate::tree::{Conditions, Port, Slot, Status};
use mindwright_core::{Diagnostic, PerceptKind, closest};

/// Every attribute with a `_` that means something. Editors add others.
const MARKED: [&str; 12] = [
    "_failureIf",
    "_successIf",
    "_skipIf",
    "_while",
    "_onSuccess",
    "_onFailure",
    "_post",
    "_onHalted",
    "_utility",
    "_weight",
    "_autoremap",
    "_result",
];

/// What an input port takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Whole,
    Number,
    Millis,
    Flag,
    Status,
}

/// The key in a port such as `{key}`.
pub fn key(port: &Attribute) -> Option<&str> {
    match port.value.trim() {
        "=" | "{=}" => Some(&port.name),
        text => text.strip_prefix('{')?.strip_suffix('}').filter(|key| !key.is_empty()),
    }
}

pub fn of(element: &Element) -> impl Iterator<Item = &Attribute> {
    element.attributes.iter().filter(|it| !it.name.starts_with('_') && it.name != "name" && it.name != "ID")
}

impl<'a> Builder<'a, '_> {
    pub(super) fn required(&mut self, element: &'a Element, name: &str) -> Option<&'a Attribute> {
        let missing = || Diagnostic::error(format!("<{}> needs `{name}`", super::nodes::kind_name(element)));
        self.report.keep(element.place, element.get(name).ok_or_else(missing))
    }

    /// The text of a port that is compiled at load, such as a script or a key.
    pub(super) fn text(&mut self, port: &'a Attribute) -> Option<&'a Attribute> {
        let literal = self.literal(port);
        let borrowed = literal.map_or(0, |literal| literal.value.len().saturating_sub(port.value.len()));
        self.bytes += super::BYTES_A_BYTE * borrowed as u64;
        if literal.is_none() && !self.is_spare {
            let problem =
                Diagnostic::error(format!("`{}` is read at load, so it cannot come from an entry", port.name));
            self.report
                .add(port.place, problem.help("leave out the braces, or give the text to this subtree as a port"));
        }
        literal
    }

    /// The entry or path that a port names, if it is not a literal.
    pub(super) fn source(&mut self, port: &Attribute, sort: Option<Sort>) -> Option<Expr> {
        let source = self.reference(key(port)?, port.place);
        if let Expr::Entry(slot) = source {
            self.declare(slot, sort);
        }
        Some(source)
    }

    fn declare(&mut self, slot: Slot, sort: Option<Sort>) {
        let key = &mut self.tree.keys[slot];
        if !std::mem::replace(&mut key.is_declared, true) {
            key.sort = sort;
        }
    }

    /// A port that takes anything. A literal is text.
    pub(super) fn anything(&mut self, port: &Attribute) -> Port {
        let source = self.source(port, None).unwrap_or_else(|| Expr::Constant(self.tree.words.intern(&port.value)));
        Port { source, place: port.place }
    }

    /// An input port. If it has no `usual` value, the element must give it.
    pub(super) fn input(
        &mut self,
        element: &'a Element,
        name: &str,
        takes: Takes,
        usual: Option<&str>,
    ) -> Option<Port> {
        let port = if usual.is_some() { element.get(name) } else { Some(self.required(element, name)?) };
        let (sort, wanted) = match takes {
            Takes::Whole => (Some(Sort::Whole), "a whole number"),
            Takes::Number => (Some(Sort::Real), "a number"),
            Takes::Millis => (Some(Sort::Real), "a time of 0 ms or more"),
            Takes::Flag => (Some(Sort::Flag), "true or false"),
            Takes::Status => (None, "SUCCESS, FAILURE, RUNNING or SKIPPED"),
        };
        let place = port.map_or(element.place, |port| port.place);
        if let Some(source) = port.and_then(|port| self.source(port, sort)) {
            self.need(&source, place);
            return Some(Port { source, place });
        }
        let text = port.map(|port| port.value.trim()).or(usual)?;
        let literal = match sort {
            Some(sort) => {
                read_as(text, sort).filter(|it| takes != Takes::Millis || *it >= 0.0).map(|it| Datum::Number(it, sort))
            }
            None => Status::named(text).map(|_| self.tree.words.intern(text)),
        };
        let wrong = || {
            let problem = Diagnostic::error(format!("`{name}` is {wanted}, not `{text}`"));
            match takes {
                Takes::Status => problem.suggest(text, Status::RESULTS.map(Status::name)),
                _ if text.starts_with(char::is_alphabetic) => problem.help(format!("for an entry, write `{{{text}}}`")),
                _ => problem,
            }
        };
        Some(Port { source: Expr::Constant(self.report.keep(place, literal.ok_or_else(wrong))?), place })
    }

    /// The entry that an output port writes. Editors leave an unused one empty.
    pub(super) fn output(
        &mut self,
        port: &Attribute,
        kind: Option<&'a PerceptKind>,
        sort: Option<Sort>,
    ) -> Option<Slot> {
        let Some(key) = key(port) else {
            if !port.value.is_empty() {
                let problem = Diagnostic::error(format!("`{}` is an output, so it names an entry", port.name));
                self.report.add(port.place, problem.help(format!("write `{{{}}}`", port.value)));
            }
            return None;
        };
        let slot = self.target(key, kind, port.place);
        self.declare(slot, sort);
        Some(slot)
    }

    /// `score` is the attribute by which the element's parent scores it.
    pub(super) fn conditions(&mut self, element: &'a Element, score: Option<&str>) -> Option<Box<Conditions>> {
        for Attribute { name, name_place, .. } in element.attributes.iter().filter(|it| it.name.starts_with('_')) {
            let problem = match (name.as_str(), closest(name, MARKED)) {
                (name, _) if score == Some(name) => continue,
                ("_utility", _) => Diagnostic::error("`_utility` is for a child of <UtilitySelector>"),
                ("_weight", _) => Diagnostic::error("`_weight` is for a child of <RandomChoice>"),
                (_, Some(near)) if near != name => {
                    Diagnostic::warning(format!("`{name}` means nothing")).help(format!("did you mean `{near}`?"))
                }
                _ => continue,
            };
            self.report.add(*name_place, problem);
        }
        if score == Some("_utility") {
            self.required(element, "_utility");
        }
        let mut count = 0;
        let mut script = |name: &str| {
            let given = element.get(name).filter(|given| !given.value.trim().is_empty())?;
            count += 1;
            self.script(given)
        };
        let before = [("_failureIf", Status::Failure), ("_successIf", Status::Success), ("_skipIf", Status::Skipped)];
        let conditions = Conditions {
            before: before.into_iter().filter_map(|(name, status)| Some((script(name)?, status))).collect(),
            during: script("_while"),
            on_success: script("_onSuccess"),
            on_failure: script("_onFailure"),
            after: script("_post"),
            on_halt: script("_onHalted"),
            score: score.and_then(script),
        };
        (count > 0).then(|| Box::new(conditions))
    }
}
