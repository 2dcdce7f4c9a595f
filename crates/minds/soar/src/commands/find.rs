//! `production find`: the rules that have conditions or actions like some that are given.

use super::options::{Flag, Options};
use super::{Reply, Word};
use crate::agent::Agent;
use crate::production::{Action, Class, Condition, Expression, Kind, Production, Term, Variable};
use crate::value::Val;
use mindwright_core::{Diagnostic, Source, Span};

const FLAGS: &[Flag] = &[('c', "chunks"), ('l', "lhs"), ('n', "nochunks"), ('r', "rhs"), ('s', "show-bindings")];

/// No more than this many clauses of one rule are tried.
const MOST_TRIES: u32 = 100_000;

/// What is compared of a condition or an action.
struct Clause {
    /// Nothing stands for a call of a function.
    terms: [Option<Term>; 3],
    is_negated: bool,
    kind: Option<Kind>,
}

fn conditions(rule: &Production) -> Vec<Clause> {
    let mut clauses = Vec::new();
    for condition in &rule.conditions {
        condition.each_pattern(&mut |pattern| {
            let (terms, kind) =
                (pattern.fields.each_ref().map(|it| Some(it.term)), pattern.acceptable.then_some(Kind::Acceptable));
            clauses.push(Clause { terms, is_negated: matches!(condition, Condition::Lacks(_)), kind });
        });
    }
    clauses
}

fn actions(rule: &Production) -> Vec<Clause> {
    let term = |field: &Expression| if let Expression::Term(term) = field { Some(*term) } else { None };
    let clause = |action: &Action| match action {
        Action::Prefer { fields, kind, .. } => {
            Some(Clause { terms: fields.each_ref().map(term), is_negated: false, kind: Some(*kind) })
        }
        Action::Evaluate(_) => None,
    };
    rule.actions.iter().filter_map(clause).collect()
}

/// Looks for the clauses of a pattern among those of one rule.
struct Search {
    clauses: Vec<Clause>,
    /// The rule's variable for each of the pattern's.
    bindings: Vec<(Variable, Variable)>,
    star: Term,
    tries: u32,
}

impl Search {
    fn fits(&mut self, wanted: Option<Term>, found: Option<Term>) -> bool {
        let (Some(Term::Variable(wanted)), Some(Term::Variable(found))) = (wanted, found) else {
            return wanted == found || wanted == Some(self.star);
        };
        let known = self.bindings.iter().find(|(variable, _)| *variable == wanted).map(|(_, bound)| *bound);
        self.bindings.extend(known.is_none().then_some((wanted, found)));
        known.is_none_or(|known| known == found)
    }

    fn finds(&mut self, pattern: &[Clause]) -> bool {
        let (Some((wanted, rest)), bound) = (pattern.split_first(), self.bindings.len()) else { return true };
        (0..self.clauses.len()).any(|index| {
            let Clause { terms, is_negated, kind } = self.clauses[index];
            self.bindings.truncate(bound);
            self.tries = self.tries.saturating_add(1);
            self.tries <= MOST_TRIES
                && (is_negated, kind) == (wanted.is_negated, wanted.kind)
                && wanted.terms.into_iter().zip(terms).all(|(wanted, found)| self.fits(wanted, found))
                && self.finds(rest)
        })
    }
}

pub(super) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let split = words.iter().position(|word| word.text.contains('(')).unwrap_or(words.len());
    let (options, pattern) =
        (Options::read(&words[..split], FLAGS)?, Options { given: Vec::new(), rest: words[split..].iter().collect() });
    let ([], Some(first)) = (options.at_most()?, words.get(split)) else {
        return Err(Diagnostic::error("give a pattern, such as `(<s> ^operator <o>)`").into());
    };
    let (text, clauses): (_, fn(&Production) -> _) = match options.has('r') {
        true => (format!("pattern (state <*> ^* *) --> {}", pattern.joined()), actions),
        false => (format!("pattern {} -->", pattern.joined()), conditions),
    };
    let span = Span { range: 0..text.len(), source: Source::new("pattern", &text) };
    let unreadable =
        |problems: mindwright_core::Diagnostics| first.error(problems.first_error().map_or("", |it| &it.message));
    let pattern = agent.parse_rule(&span).map_err(unreadable)?;
    let (wanted, star, mut text) = (clauses(&pattern), Term::Constant(agent.symbols.text("*")), String::new());
    for id in agent.rules.live().rev() {
        let rule = &*agent.rules[id].production;
        let mut search = Search { clauses: clauses(rule), bindings: Vec::new(), star, tries: 0 };
        if !options.has(if rule.class == Class::Chunk { 'n' } else { 'c' }) && search.finds(&wanted) {
            text += &agent.rule_name(id);
            for (theirs, ours) in search.bindings.into_iter().filter(|_| options.has('s')) {
                let names: [Val; 2] = [pattern.variables[theirs as usize], rule.variables[ours as usize]];
                text += &format!("  (<{}> -> <{}>)", agent.show(names[0]), agent.show(names[1]));
            }
            text += "\n";
        }
    }
    Ok(if text.is_empty() { "No matches.\n".into() } else { text })
}
