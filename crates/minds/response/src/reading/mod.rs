//! Reads talker scripts into a [`Book`], going on after each problem.
//!
//! A *mistake* is something that a game reads past, such as an unknown name. It is an error in a `.talker` file and a
//! warning in any other, so that games' own files load. What cannot be read at all is an error in both.

mod criteria;
mod groups;
mod includes;
mod rules;
mod tokens;

use crate::book::{Book, EntryId, GroupId};
use crate::index::Index;
use crate::matcher::Key;
use crate::template::Template;
use mindwright_core::{Diagnostic, Diagnostics, Limits, Map, Set, Severity, Shelf, Source, Span};
use std::sync::Arc;
use tokens::{Token, Tokens};

const FORMS: [&str; 7] = ["#include", "enumeration", "criterion", "criteria", "response", "rule", "pick"];
/// About what one item of a rule set holds, with its share of the index.
const BYTES_AN_ITEM: u64 = 64;

/// Locates problems, and stops spending time on them once there are more than anyone reads.
#[derive(Default)]
pub struct Report {
    pub problems: Diagnostics,
    /// Of errors and of warnings.
    counts: [usize; 2],
}

impl Report {
    pub fn add(&mut self, severity: Severity, span: &Span, problem: impl FnOnce() -> Diagnostic) {
        let count = &mut self.counts[usize::from(severity == Severity::Warning)];
        *count += 1;
        if *count <= 200 {
            let mut problem = problem().at(span.locate());
            problem.severity = severity;
            self.problems.push(problem);
        }
    }

    pub fn error(&mut self, span: &Span, problem: impl FnOnce() -> Diagnostic) {
        self.add(Severity::Error, span, problem);
    }

    pub fn warning(&mut self, span: &Span, problem: impl FnOnce() -> Diagnostic) {
        self.add(Severity::Warning, span, problem);
    }

    /// `effect` is what comes of it in a file that loads all the same.
    pub fn mistake(&mut self, span: &Span, effect: &str, problem: impl FnOnce() -> Diagnostic) {
        if span.source.name().to_ascii_lowercase().ends_with(".talker") {
            return self.error(span, problem);
        }
        self.warning(span, || {
            let mut problem = problem();
            problem.message += effect;
            problem
        });
    }
}

/// What is defined under each lower-case name, with its spelling and how many times it has been.
#[derive(Default)]
struct Names(Map<String, (u32, String, u32)>);

impl Names {
    fn find(&self, name: &str) -> Option<u32> {
        self.0.get(&name.to_ascii_lowercase()).map(|defined| defined.0)
    }

    /// Gives a name that no other has, and whether this one was new.
    fn define(&mut self, name: &str, id: usize) -> (String, bool) {
        let defined = self.0.entry(name.to_ascii_lowercase()).or_default();
        *defined = (id as u32, name.to_owned(), defined.2 + 1);
        if defined.2 == 1 { (name.to_owned(), true) } else { (format!("{name}#{}", defined.2), false) }
    }

    fn refuse(&self, what: &str, name: &str) -> Diagnostic {
        if self.find(name).is_some() {
            return Diagnostic::error(format!("the {what} `{name}` is used before it is defined"))
                .help("move its definition above this line");
        }
        Diagnostic::error(format!("there is no {what} `{name}`")).suggest(name, self.0.values().map(|it| &it.1))
    }
}

struct Unknown {
    is_group: bool,
    name: String,
    span: Span,
    effect: &'static str,
}

struct Reader<'a> {
    shelf: &'a Shelf,
    limits: Limits,
    book: Book,
    report: Report,
    criteria: Names,
    groups: Names,
    rules: Names,
    enumerations: Names,
    picks: Set<String>,
    /// Reported last, when it is known which are only defined too late.
    unknown: Vec<Unknown>,
    /// The `response` entries whose group was not yet defined.
    forward: Vec<EntryId>,
    /// The paths of the files that are being read, outermost first, and of all that have been.
    open: Vec<String>,
    seen: Set<String>,
    items: u64,
    is_too_large: bool,
}

/// The book is of use only if the report has no error.
pub fn read(source: &Arc<Source>, shelf: &Shelf, path: &str, limits: Limits) -> (Book, Report) {
    let mut reader = Reader {
        shelf,
        limits,
        book: Book::default(),
        report: Report::default(),
        criteria: Names::default(),
        groups: Names::default(),
        rules: Names::default(),
        enumerations: Names::default(),
        picks: Set::default(),
        unknown: Vec::new(),
        forward: Vec::new(),
        open: Vec::new(),
        seen: Set::default(),
        items: 0,
        is_too_large: false,
    };
    reader.file(source, shelf.absolute(path));
    reader.link_groups();
    let Reader { mut book, mut report, unknown, criteria, groups, .. } = reader;
    for Unknown { is_group, name, span, effect } in unknown {
        let refuse = || if is_group { groups.refuse("response", &name) } else { criteria.refuse("criterion", &name) };
        report.mistake(&span, effect, refuse);
    }
    if book.rules.is_empty() && report.problems.is_empty() {
        let start = Span { source: source.clone(), range: 0..0 };
        report.warning(&start, || Diagnostic::error("there is no rule here, so nothing will be said or done"));
    }
    if !report.problems.has_errors() {
        book.index = Index::new(&book);
    }
    (book, report)
}

impl Reader<'_> {
    fn file(&mut self, source: &Arc<Source>, path: String) {
        self.book.files.push(source.name().to_owned());
        self.seen.insert(path.clone());
        self.open.push(path);
        let tokens = &mut Tokens::new(source);
        while let Some(form) = tokens.take().filter(|_| !self.is_too_large) {
            if !form.is_any(&FORMS) {
                let problem = || Diagnostic::error(format!("`{}` starts nothing here", form.text));
                self.report.error(&tokens.span(form), || problem().suggest(form.text, FORMS));
                skip_form(tokens, form);
                continue;
            }
            let Some(name) = tokens.take_if(|name| !name.is_brace()) else {
                self.report.error(&tokens.span(form), || Diagnostic::error(format!("`{}` needs a name", form.text)));
                skip_form(tokens, form);
                continue;
            };
            self.charge(4, &tokens.span(name));
            match form.text.to_ascii_lowercase().as_str() {
                "#include" => self.include(name.text, &tokens.span(name)),
                "enumeration" => self.enumeration(tokens, name),
                "response" => self.group(tokens, name),
                "rule" => self.rule(tokens, name),
                "pick" => self.pick(tokens, name),
                _ => self.criterion(tokens, name),
            }
        }
        for (message, span) in &tokens.flaws {
            self.report.mistake(span, "", || Diagnostic::error(*message));
        }
        self.open.pop();
    }

    /// Counts items against the limits. Groups of criteria are written out, so a small file can ask for many.
    fn charge(&mut self, items: usize, span: &Span) -> bool {
        self.items += items as u64;
        let is_too_long = self.items > self.limits.load_work;
        let is_over = is_too_long || self.items * BYTES_AN_ITEM > self.limits.memory_mib.saturating_mul(1 << 20);
        if is_over && !std::mem::replace(&mut self.is_too_large, true) {
            let help = Limits::how_to_raise(if is_too_long { "load_work" } else { "memory_mib" });
            self.report.error(span, || Diagnostic::error("the rule set has grown too large to load").help(help));
        }
        !is_over
    }

    /// Takes the `{` that must follow `name`.
    fn open<'t>(&mut self, tokens: &mut Tokens<'t>, name: Token<'t>) -> Option<Token<'t>> {
        let brace = tokens.take_if(Token::opens);
        if brace.is_none() {
            self.report.error(&tokens.span(name), || Diagnostic::error(format!("expected `{{` after `{}`", name.text)));
            skip_form(tokens, name);
        }
        brace
    }

    /// The next token within `brace`, or nothing at its end.
    fn inside<'t>(&mut self, tokens: &mut Tokens<'t>, brace: Token<'t>) -> Option<Token<'t>> {
        let is_form = |token: &Token<'_>| !token.is_quoted && token.starts_line && token.is_any(&["rule", "#include"]);
        match tokens.take_if(|token| !token.opens() && !is_form(token)) {
            _ if self.is_too_large => None,
            Some(token) => Some(token).filter(|token| !token.closes()),
            None => {
                self.report.error(&tokens.span(brace), || Diagnostic::error("this `{` has no `}`"));
                tokens.peek().filter(Token::opens).into_iter().for_each(|_| skip_form(tokens, brace));
                None
            }
        }
    }

    /// Takes what must follow `word` on its line.
    fn value<'t>(&mut self, tokens: &mut Tokens<'t>, word: Token<'t>, wanted: &str) -> Option<Token<'t>> {
        let value = tokens.in_line();
        if value.is_none() {
            let problem = || Diagnostic::error(format!("expected {wanted} after `{}`", word.text));
            self.report.mistake(&tokens.span(word), "", problem);
        }
        value
    }

    fn defined_again(&mut self, what: &str, name: &str, span: &Span) {
        let problem = || Diagnostic::error(format!("the {what} `{name}` is defined a second time"));
        self.report.mistake(span, ", and this one counts from here on", problem);
    }

    fn key(&mut self, name: &str, span: &Span) -> Key {
        let entry = self.book.keys.entry(name.to_ascii_lowercase());
        let key = Key(entry.index() as u32);
        entry.or_insert_with(|| (name.to_owned(), span.clone()));
        key
    }

    fn template(&mut self, written: &str, span: &Span) -> Template {
        Template::read(written, |name| self.key(name, span))
    }

    fn find_group(&mut self, name: &str, span: Span, effect: &'static str) -> Option<GroupId> {
        let group = self.groups.find(name);
        self.unknown.extend(group.is_none().then(|| Unknown { is_group: true, name: name.into(), span, effect }));
        group
    }

    fn find_criterion(&mut self, name: &str, span: Span, effect: &'static str) -> Option<u32> {
        let found = self.criteria.find(name);
        self.unknown.extend(found.is_none().then(|| Unknown { is_group: false, name: name.into(), span, effect }));
        found
    }
}

/// Goes on from `last` to the next form that starts a line outside any braces.
fn skip_form(tokens: &mut Tokens<'_>, last: Token<'_>) {
    let mut depth = usize::from(last.opens() && !tokens.peek().is_some_and(|next| next.opens()));
    while let Some(token) = tokens.take_if(|next| !(next.starts_line && next.is_any(&FORMS) && depth == 0)) {
        depth = (depth + usize::from(token.opens())).saturating_sub(token.closes().into());
    }
}
