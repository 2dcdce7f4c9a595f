//! Loads a chart and those that it invokes, and reports every problem.
//!
//! Only executable content and code are read by recursion, and both are held to a small depth.

mod coming;
mod commands;
mod names;
mod services;
mod shapes;
mod states;
mod waiting;
pub mod xml;

use crate::chart::{Chart, Code, CodeId, Library, Origin, Place, Surroundings, Usage};
use crate::datum::{Datum, Text};
use crate::native::{self, Names};
use coming::Coming;
use mindwright_core::{Diagnostic, Diagnostics, Map, Set, Severity, Shelf, Source};
use std::sync::Arc;
use xml::{Element, tag};

/// Problems beyond this many of a severity are not worth the time that it takes to explain them.
const MOST_PROBLEMS: usize = 200;

struct Loader<'p> {
    surroundings: Arc<Surroundings>,
    problems: &'p mut Diagnostics,
    errors: usize,
    warnings: usize,
    /// Each file of a chart, with its index in the library.
    files: Map<String, (u32, Arc<Source>)>,
    charts: Vec<Option<Chart>>,
    /// The events that the charts raise or send, and whether there are others whose names are not known at load.
    raised: Coming,
    computes_events: bool,
}

struct Reader<'l, 'p, 'd> {
    loader: &'l mut Loader<'p>,
    /// Charts written inside this file, which are still to be read.
    inline: &'l mut Vec<(u32, Element<'d>)>,
    chart: Chart,
    built_ins: Set<Text>,
    has_no_data: bool,
    /// The event that the transition being read waits for, if it is only one; and the same for each piece of code.
    event: Option<&'d str>,
    events: Vec<Option<&'d str>>,
}

pub fn library(
    source: &Arc<Source>,
    path: &str,
    surroundings: &Arc<Surroundings>,
    problems: &mut Diagnostics,
) -> Option<Library> {
    let files = [(surroundings.shelf.shortest(path), (0, source.clone()))].into_iter().collect();
    let mut loader = Loader {
        surroundings: surroundings.clone(),
        problems,
        errors: 0,
        warnings: 0,
        files,
        charts: vec![None],
        raised: Coming::default(),
        computes_events: false,
    };
    for file in 0.. {
        let Some((path, (index, source))) = loader.files.get_index(file) else { break };
        loader.file(&path.clone(), *index, &source.clone());
    }
    let charts: Vec<Chart> = std::mem::take(&mut loader.charts).into_iter().flatten().collect();
    loader.check_waiting(&charts);
    charts.iter().filter(|chart| chart.needs_engine.is_some()).for_each(|chart| loader.check_for_engine(chart));
    (loader.errors == 0).then_some(Library { charts, surroundings: loader.surroundings, titles: Default::default() })
}

impl Loader<'_> {
    fn report(&mut self, severity: Severity, problem: impl FnOnce() -> Diagnostic) {
        let count = if severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= MOST_PROBLEMS {
            let mut problem = problem();
            problem.severity = severity;
            self.problems.push(problem);
        }
    }

    /// The standard lets a chart with some mistakes run until it meets them. In a world that declares itself, none may.
    fn strictness(&self) -> Severity {
        if self.surroundings.role.open { Severity::Warning } else { Severity::Error }
    }

    fn reserve(&mut self) -> u32 {
        self.charts.push(None);
        self.charts.len() as u32 - 1
    }

    fn file(&mut self, path: &str, index: u32, source: &Arc<Source>) {
        let document = match xml::parse(source, &self.surroundings.limits) {
            Ok(document) => document,
            Err(problem) => return self.report(Severity::Error, || problem),
        };
        let mut inline = vec![(index, document.root_element())];
        while let Some((index, root)) = inline.pop() {
            let chart = Chart {
                source: source.clone(),
                path: path.to_owned(),
                name: root.attribute("name").map(Text::new),
                states: Vec::new(),
                ids: Arc::default(),
                transitions: Vec::new(),
                invokes: Vec::new(),
                data: Vec::new(),
                is_late: false,
                scripts: Vec::new(),
                codes: Vec::new(),
                names: Map::default(),
                histories: 0,
                has_eventless: false,
                listens: Set::default(),
                sent_actions: Set::default(),
                needs_engine: None,
            };
            let (built_ins, events) = Default::default();
            let mut reader =
                Reader { loader: self, inline: &mut inline, chart, built_ins, has_no_data: false, event: None, events };
            reader.root(root);
            let chart = reader.chart;
            self.charts[index as usize] = Some(chart);
        }
    }

    #[cfg(feature = "ecmascript")]
    fn check_for_engine(&mut self, chart: &Chart) {
        for (code, message) in crate::script::syntax_errors(chart, &self.surroundings.limits) {
            let problem = Diagnostic::warning(format!("this is not valid ECMAScript: {message}"));
            let help = "it raises `error.execution` whenever it is run";
            self.report(Severity::Warning, || problem.at(chart.locate(code.place)).help(help));
        }
    }

    #[cfg(not(feature = "ecmascript"))]
    fn check_for_engine(&mut self, chart: &Chart) {
        let Some(reason) = chart.needs_engine.clone() else { return };
        self.report(Severity::Error, || reason.help("correct it, or build with the feature `ecmascript`"));
    }
}

impl<'d> Reader<'_, '_, 'd> {
    fn report(&mut self, severity: Severity, place: Place, problem: impl FnOnce(&Chart) -> Diagnostic) {
        self.loader.report(severity, || problem(&self.chart).at(self.chart.locate(place)));
    }

    fn error(&mut self, place: Place, message: impl Into<String>) {
        self.report(Severity::Error, place, |_| Diagnostic::error(message));
    }

    fn keep<T>(&mut self, place: Place, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|problem| self.report(Severity::Error, place, |_| problem)).ok()
    }

    fn need_engine(&mut self, place: Place, what: &str) {
        if self.chart.needs_engine.is_none() {
            let message = format!("the native data model cannot run {what}");
            self.chart.needs_engine = Some(Diagnostic::warning(message).at(self.chart.locate(place)));
        }
    }

    /// Reports the attributes and children that `element` may not have.
    fn check(&mut self, element: Element<'d>) {
        let (name, (attributes, children)) = (tag(element), xml::grammar(tag(element)));
        for attribute in element.attributes().filter(|it| it.namespace().is_none()) {
            if attributes.split(' ').all(|known| known != attribute.name()) {
                let problem = Diagnostic::error(format!("<{name}> has no attribute `{}`", attribute.name()));
                self.report(Severity::Error, attribute.range_qname().into(), |_| {
                    problem.suggest(attribute.name(), attributes.split_whitespace())
                });
            }
        }
        if self.has_no_data && matches!(name, "data" | "assign" | "script" | "foreach") {
            let problem = Diagnostic::error(format!("the null data model has no <{name}>"));
            self.report(Severity::Error, xml::place(element), |_| {
                problem.help("give <scxml> datamodel=\"ecmascript\"")
            });
        }
        let Some(children) = children else { return };
        for child in element.children().filter(|it| it.is_element()) {
            let (inner, place) = (tag(child), xml::place(child));
            if xml::is_scxml(&child) && children.split(' ').all(|known| known != inner) {
                let problem = Diagnostic::error(format!("<{inner}> cannot stand in <{name}>"));
                self.report(Severity::Error, place, |_| problem.suggest(inner, children.split_whitespace()));
            } else if !xml::is_scxml(&child) && children.starts_with("raise") && inner != "editorinfo" {
                self.report(Severity::Warning, place, |_| {
                    Diagnostic::warning(format!("<{inner}> is not SCXML, and does nothing"))
                });
            }
        }
    }

    fn required(&mut self, element: Element<'d>, attribute: &str) -> Option<&'d str> {
        let value = element.attribute(attribute).filter(|value| !value.trim().is_empty());
        if value.is_none() {
            self.error(xml::place(element), format!("<{}> needs `{attribute}`", tag(element)));
        }
        value
    }

    /// The value of an attribute that holds one of `words`. The first is the usual one.
    fn choice(&mut self, element: Element<'d>, attribute: &str, words: &[&'static str]) -> &'d str {
        let value = element.attribute(attribute).map_or(words[0], str::trim);
        if !words.contains(&value) {
            let problem = Diagnostic::error(format!("`{attribute}` cannot be `{value}`")).suggest(value, words);
            self.report(Severity::Error, xml::place_of(element, attribute), |_| problem);
        }
        value
    }

    fn exclude(&mut self, element: Element<'d>, one: &str, other: &str) {
        if element.has_attribute(one) && element.has_attribute(other) {
            self.error(
                xml::place_of(element, other),
                format!("<{}> may have `{one}` or `{other}`, not both", tag(element)),
            );
        }
    }

    /// The child of a kind of which there may be only one.
    fn only(&mut self, element: Element<'d>, name: &'static str) -> Option<Element<'d>> {
        if let Some(second) = xml::named(element, name).nth(1) {
            self.error(xml::place(second), format!("<{}> may have only one <{name}>", tag(element)));
        }
        xml::named(element, name).next().inspect(|child| self.check(*child))
    }

    fn compile(&mut self, text: &str, usage: Usage, place: Place) -> CodeId {
        let bare = text.trim().strip_prefix("In(").and_then(|rest| rest.strip_suffix(')')).map(str::trim);
        let text = match bare.filter(|id| self.has_no_data && !id.contains(['\'', '"', '('])) {
            Some(id) => format!("In('{id}')"),
            None => text.to_owned(),
        };
        let (slots, built_ins, symbols) =
            (&mut self.chart.names, &mut self.built_ins, &self.loader.surroundings.symbols);
        let compiled = native::compile(&text, usage, Names { slots, built_ins, states: &self.chart.ids, symbols });
        let node = compiled.map_err(|token| match token {
            "" => self.need_engine(place, "this, which ends too soon or nests too deeply"),
            _ => self.need_engine(place, &format!("this, from `{token}` on")),
        });
        self.chart.codes.push(Code { node: node.ok(), text, usage, place });
        self.events.push(self.event);
        CodeId(self.chart.codes.len() as u32 - 1)
    }

    fn code(&mut self, element: Element<'d>, attribute: &str, usage: Usage) -> Option<CodeId> {
        let text = element.attribute(attribute).filter(|text| !text.trim().is_empty())?;
        Some(self.compile(text, usage, xml::place_of(element, attribute)))
    }

    fn required_code(&mut self, element: Element<'d>, attribute: &str, usage: Usage) -> Option<CodeId> {
        self.required(element, attribute).and_then(|_| self.code(element, attribute, usage))
    }

    /// What is given as `attribute`, or computed by its twin that ends in `expr`.
    fn given_or_computed(&mut self, element: Element<'d>, attribute: &str) -> Option<Origin> {
        let twin = format!("{attribute}expr");
        self.exclude(element, attribute, &twin);
        let given = element.attribute(attribute).map(|text| Origin::Given(Datum::Text(text.trim().into())));
        given.or_else(|| self.code(element, &twin, Usage::Expression).map(Origin::Code))
    }

    /// The file that `src` names, and its path on the shelf.
    fn file(&mut self, element: Element<'d>) -> Option<(String, Arc<Source>)> {
        let Surroundings { shelf, limits, .. } = &*self.loader.surroundings;
        let path = path_from(&self.chart.path, element.attribute("src")?).map(|path| shelf.shortest(&path));
        let file = path.and_then(|path| shelf.read(&path, limits).map(|source| (path, source)));
        self.keep(xml::place_of(element, "src"), file)
    }
}

/// The path of what the file at `from` calls `link`.
pub fn path_from(from: &str, link: &str) -> Result<String, Diagnostic> {
    let link = link.trim();
    let path = link.strip_prefix("file://").or(link.strip_prefix("file:")).unwrap_or(link).replace("%20", " ");
    if path.contains("://") {
        return Err(Diagnostic::error(format!("`{link}` is not a file")).help("charts read nothing from a network"));
    }
    Ok(Shelf::beside(from, &path))
}
