//! Reads a `.prs` file and a scenario's settings into a [`Program`], and reports every problem.
//!
//! What EPIC accepts but cannot be meant is a warning, so that published models load.

mod actions;
mod advice;
mod conditions;
mod definitions;
mod forms;
mod world;

use crate::matching::Network;
use crate::processors::{Atom, Mistake, Parameters};
use crate::program::{Program, Rule, Term};
use crate::words::{Constants, Word, Words};
use forms::{Form, Forms};
use mindwright_core::{Diagnostic, Diagnostics, MindRequest, Set, Severity};
use std::ops::Range;

/// The most terms in an item, and the most patterns in a rule.
const LONGEST: usize = 200;

const RULE_SHAPE: &str =
    "a rule is `(Name If (CONDITIONS) Then (ACTIONS))`, with each condition and action in brackets";

struct Reader<'a> {
    request: &'a MindRequest<'a>,
    problems: &'a mut Diagnostics,
    errors: usize,
    warnings: usize,
    constants: Constants,
    rules: Vec<Rule>,
    names: Set<&'a str>,
    network: Network,
    initial: Vec<Words>,
    parameters: Parameters,
    locations: Set<Atom>,
    /// Every pattern that a rule tests, and every item that one adds, for advice at the end.
    tested: Vec<Tested>,
    added: Set<Vec<Term>>,
    moves: bool,
}

struct Tested {
    terms: Vec<Term>,
    places: Vec<Range<usize>>,
}

pub(crate) fn read(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Program> {
    let mut reader = Reader {
        request,
        problems,
        errors: 0,
        warnings: 0,
        constants: Constants::default(),
        rules: Vec::new(),
        names: Set::default(),
        network: Network::default(),
        initial: Vec::new(),
        parameters: Parameters::default(),
        locations: Set::default(),
        tested: Vec::new(),
        added: Set::default(),
        moves: false,
    };
    let is_whole = reader.file();
    reader.settings();
    let senses_world = reader.check_percepts();
    if is_whole {
        reader.advise();
    }
    let watches = reader.moves || ["Visual", "Auditory"].iter().any(|head| reader.may_test(head));
    let Reader { errors, constants, rules, network, initial, parameters, .. } = reader;
    (errors == 0).then(|| Program {
        source: request.source.clone(),
        constants,
        rules,
        network,
        initial,
        parameters,
        limits: request.limits,
        console: watches.then(|| request.role.console.clone()),
        symbols: request.interface.symbols.clone(),
        senses_world,
    })
}

impl<'a> Reader<'a> {
    /// Gives whether it was read with no error.
    fn file(&mut self) -> bool {
        let mut forms = Forms::new(self.request.source.text());
        while let Some(form) = forms.next() {
            let before = self.errors;
            match form.word {
                Some(")") => self.error(&form.place, "this `)` closes nothing", "remove it, or one before it"),
                Some(word) => {
                    let help = "a comment starts with `//` or `;`, and a rule or a definition with `(`";
                    self.error(&form.place, format!("`{word}` is outside any rule"), help);
                }
                None if form.head() == Some("Define") => self.definition(&form),
                None => _ = self.rule(&form),
            }
            if forms.is_unclosed && self.errors == before {
                let bracket = form.place.start..form.place.start + 1;
                self.error(&bracket, "this `(` is never closed", "add a `)` at the end of this rule or definition");
            }
            if self.errors > before {
                forms.recover();
            }
        }
        if self.rules.is_empty() && self.errors == 0 {
            self.error(&(0..0), "this file has no rules", RULE_SHAPE);
        }
        self.errors == 0
    }

    fn rule(&mut self, form: &Form<'a>) -> Option<()> {
        let Some(name) = form.head() else { return self.refuse(form, "a rule starts with its name", RULE_SHAPE) };
        if name.eq_ignore_ascii_case("Define") {
            return self.unknown(&form.parts[0], "keyword", &["Define"]);
        }
        let before = self.errors;
        let (mut conditions, variables) = self.section(form, 1, "If").map(|list| self.conditions(list))?;
        if self.errors > before && form.parts.get(3).is_none_or(|part| part.word != Some("Then")) {
            return None;
        }
        let are_known = self.errors == before;
        let actions = self.section(form, 3, "Then").map(|list| self.actions(list, &variables, are_known))?;
        if let Some(extra) = form.parts.get(5) {
            let help = "the list of actions has ended; is there a `)` too many before this?";
            return self.refuse(extra, format!("the rule `{name}` should end here"), help);
        }
        let place = form.parts[0].place.clone();
        let mut id = name.to_owned();
        if !self.names.insert(name) {
            id = format!("{name}({})", self.rules.iter().filter(|rule| rule.name == name).count() + 1);
            self.warn(&place, format!("there is already a rule `{name}`"), "both will fire; give one another name");
        }
        if self.errors == 0 {
            let clauses = std::mem::take(&mut conditions.clauses);
            let plan = self.network.add_rule(self.rules.len() as u32, conditions);
            let variables = variables.iter().map(|name| name.to_string()).collect();
            self.rules.push(Rule { name: name.to_owned(), id, place, clauses, variables, plan, actions });
        }
        Some(())
    }

    /// The list that follows `keyword`, which is the rule's part `at`.
    fn section<'f>(&mut self, rule: &'f Form<'a>, at: usize, keyword: &str) -> Option<&'f [Form<'a>]> {
        let Some(part) = rule.parts.get(at) else {
            return self.refuse(&rule.parts[0], format!("this rule has no `{keyword}`"), RULE_SHAPE);
        };
        match (part.word, rule.parts.get(at + 1)) {
            (Some(word), Some(list)) if word == keyword && list.word.is_none() && list.head().is_none() => {
                Some(&list.parts)
            }
            (Some(word), list) if word == keyword => {
                self.refuse(list.unwrap_or(part), format!("`{keyword}` needs a list of lists"), RULE_SHAPE)
            }
            (Some(word), _) if word.eq_ignore_ascii_case(keyword) => self.unknown(part, "keyword", &[keyword]),
            (None, _) if at > 1 => {
                let help = "the list of conditions has ended; is there a `)` too many before this?";
                self.refuse(part, format!("expected `{keyword}` here"), help)
            }
            _ => self.refuse(part, format!("expected `{keyword}` here"), RULE_SHAPE),
        }
    }

    /// The words of a list that may hold no list.
    fn flat(&mut self, list: &Form<'a>) -> Option<Vec<&'a str>> {
        if let Some(word) = list.word {
            let help = "put it in brackets, or after `//` if it is a comment";
            return self.refuse(list, format!("expected a list in brackets, but found `{word}`"), help);
        }
        if let Some(inner) = list.parts.iter().find(|part| part.word.is_none()) {
            return self.refuse(inner, "there cannot be a list inside this one", "is a `)` missing before it?");
        }
        match list.parts.len() {
            0 => self.refuse(list, "this list is empty", "remove it"),
            1..=LONGEST => Some(list.parts.iter().filter_map(|part| part.word).collect()),
            _ => self.refuse(list, format!("this list has more than {LONGEST} terms"), "split it"),
        }
    }

    fn constant(&mut self, word: &str) -> Word {
        Word(self.constants.insert_full(Atom::read(word)).0 as u32)
    }

    fn atom(&self, term: Term) -> Option<&Atom> {
        if let Term::Constant(word) = term { self.constants.get_index(word.0 as usize) } else { None }
    }

    fn text(&self, term: Term) -> Option<&str> {
        self.atom(term)?.as_word()
    }

    /// Whether some pattern could match an item that starts with `head`.
    fn may_test(&self, head: &str) -> bool {
        self.tested.iter().any(|tested| self.atom(tested.terms[0]).is_none_or(|first| *first == head))
    }

    fn report(&mut self, place: &Range<usize>, problem: Diagnostic) {
        /// Finding a place takes time, and more problems than this are not shown.
        const MOST: usize = 200;
        let count = if problem.severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= MOST {
            self.problems.push(problem.at(self.request.source.locate(place.clone())));
        }
    }

    fn error(&mut self, place: &Range<usize>, message: impl Into<String>, help: &str) {
        self.report(place, Diagnostic::error(message).help(help));
    }

    fn warn(&mut self, place: &Range<usize>, message: impl Into<String>, help: &str) {
        self.report(place, Diagnostic::warning(message).help(help));
    }

    fn refuse<T>(&mut self, form: &Form<'_>, message: impl Into<String>, help: &str) -> Option<T> {
        self.error(&form.place, message, help);
        None
    }

    fn keep<T>(&mut self, place: &Range<usize>, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|problem| self.report(place, problem)).ok()
    }

    fn unknown<T>(&mut self, form: &Form<'_>, what: &str, known: &[&str]) -> Option<T> {
        let word = form.word.unwrap_or("(");
        self.keep(&form.place, Err(Diagnostic::error(format!("there is no {what} `{word}`")).suggest(word, known)))
    }

    /// Reports what the processors found wrong with the words of `list`.
    fn blame(&mut self, list: &Form<'_>, skipped: usize, mistake: Mistake) {
        self.report(&list.parts.get(mistake.word + skipped).unwrap_or(list).place, mistake.diagnostic);
    }
}

fn is_wildcard(word: &str) -> bool {
    word.starts_with("???")
}

fn is_variable(word: &str) -> bool {
    word.len() > 1 && word.starts_with('?') && !word.starts_with("??")
}
