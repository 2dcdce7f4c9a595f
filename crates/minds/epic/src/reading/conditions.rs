//! A rule's conditions: patterns, negations and tests.

use super::forms::Form;
use super::{LONGEST, Reader, Tested, is_variable, is_wildcard};
use crate::program::{Clause, Comparison, Conditions, Term, Test};
use mindwright_core::{Diagnostic, Set};
use std::cmp::Ordering::{Equal, Greater, Less};

/// Each test, and what follows its name.
pub(super) const TESTS: [(&str, &[&str]); 14] = [
    ("Equal", &["?a", "?b"]),
    ("Different", &["?a", "?b"]),
    ("Greater_than", &["?a", "?b"]),
    ("Greater_than_or_equal_to", &["?a", "?b"]),
    ("Less_than", &["?a", "?b"]),
    ("Less_than_or_equal_to", &["?a", "?b"]),
    ("Least", &["?a"]),
    ("Greatest", &["?a"]),
    ("Unique", &["?a", "?b"]),
    ("Use_only_one", &[]),
    ("If_only_one", &[]),
    ("Randomly_choose_one", &[]),
    ("Randomly_use_each", &["PROBABILITY"]),
    ("Randomly_true", &["PROBABILITY"]),
];

/// A rule's variables, by slot.
pub(super) type Variables<'a> = Set<&'a str>;

fn operands_of(form: &Form<'_>) -> Option<&'static [&'static str]> {
    TESTS.iter().find(|(name, _)| form.head() == Some(name)).map(|(_, operands)| *operands)
}

impl<'a> Reader<'a> {
    pub(super) fn conditions(&mut self, forms: &[Form<'a>]) -> (Conditions, Variables<'a>) {
        let (mut conditions, mut variables, before) = (Conditions::default(), Variables::default(), self.errors);
        // With a bracket missing, the rest of the rule is in this list too.
        let (forms, rest) = forms.split_at(forms.iter().take_while(|form| form.word != Some("Then")).count());
        let is_negation = |form: &&Form<'_>| form.head() == Some("Not");
        let size = |form: &Form<'_>| if is_negation(&form) { form.parts.len() } else { 1 };
        if forms.iter().map(size).sum::<usize>() > LONGEST {
            self.error(&forms[0].place, format!("this rule has more than {LONGEST} conditions"), "split it");
            return (conditions, variables);
        }
        for form in forms.iter().filter(|form| !is_negation(form) && operands_of(form).is_none()) {
            let pattern = self.pattern(form, &mut variables);
            conditions.clauses.extend(pattern.clone().map(|terms| (Clause::Pattern(terms), form.place.clone())));
            conditions.patterns.extend(pattern);
        }
        (conditions.bound, conditions.slots) = (variables.len(), variables.len());
        let are_known = self.errors == before;
        for form in forms {
            if is_negation(&form) {
                let negation = self.negation(form, &mut variables);
                conditions.clauses.extend(negation.clone().map(|all| (Clause::Negation(all), form.place.clone())));
                conditions.negations.extend(negation);
                conditions.slots = conditions.slots.max(variables.len());
                variables.truncate(conditions.bound);
            } else if let Some(operands) = operands_of(form).filter(|_| are_known) {
                let test = self.test(form, operands, &variables);
                conditions.clauses.extend(test.map(|test| (Clause::Test(test), form.place.clone())));
                conditions.tests.extend(test);
            }
        }
        conditions.clauses.sort_by_key(|(_, place)| place.start);
        if let Some(then) = rest.first().filter(|_| self.errors == before) {
            self.error(&then.place, "this is still inside the list of conditions", "a `)` is missing before it");
        }
        (conditions, variables)
    }

    fn pattern(&mut self, form: &Form<'a>, variables: &mut Variables<'a>) -> Option<Vec<Term>> {
        if form.head().is_some_and(|head| head.eq_ignore_ascii_case("Not")) {
            return self.unknown(&form.parts[0], "test", &["Not"]);
        }
        let words = self.flat(form)?;
        let term = |word: &'a str| match word {
            _ if is_wildcard(word) => Term::Any,
            _ if is_variable(word) => Term::Variable(variables.insert_full(word).0 as u32),
            _ => Term::Constant(self.constant(word)),
        };
        let terms: Vec<Term> = words.into_iter().map(term).collect();
        let places = form.parts.iter().map(|part| part.place.clone()).collect();
        self.tested.push(Tested { terms: terms.clone(), places });
        Some(terms)
    }

    fn negation(&mut self, form: &Form<'a>, variables: &mut Variables<'a>) -> Option<Vec<Vec<Term>>> {
        if form.parts.get(1).is_none_or(|first| first.word.is_some()) {
            return self.refuse(form, "`Not` needs patterns in brackets", "write it as in `(Not (Step ??? ???))`");
        }
        let pattern = |part: &Form<'a>| match part.head() == Some("Not") || operands_of(part).is_some() {
            true => {
                self.refuse(part, "only patterns can be inside `Not`", "move this out, or close the `Not` before it")
            }
            false => self.pattern(part, variables),
        };
        form.parts[1..].iter().map(pattern).collect()
    }

    fn test(&mut self, form: &Form<'a>, operands: &[&str], variables: &Variables<'a>) -> Option<Test> {
        let words = self.flat(form)?;
        let name = words[0];
        let usage = format!("write `({})`", [&[name], operands].concat().join(" "));
        if words.len() != operands.len() + 1 {
            let message = format!("`{name}` takes {}", ["no terms", "one term", "two terms"][operands.len()]);
            return self.refuse(form, message, &usage);
        }
        let terms: Vec<_> = form.parts[1..].iter().map(|part| self.bound_term(part, variables)).collect();
        let terms: Vec<Term> = terms.into_iter().collect::<Option<_>>()?;
        let is_constant = |term: &Term| matches!(term, Term::Constant(_));
        if operands.contains(&"?a") && terms.iter().all(is_constant) {
            return self.refuse(form, format!("`{name}` needs a variable"), &usage);
        }
        if operands.contains(&"PROBABILITY") {
            let is_chance = |number: f64| (0.0..=1.0).contains(&number);
            if self.atom(terms[0]).is_some_and(|atom| !atom.as_number().is_some_and(is_chance)) {
                return self.refuse(&form.parts[1], "a probability is a number from 0 to 1", &usage);
            }
            if variables.is_empty() {
                let message = format!("`{name}` has no effect in a rule that binds no variable");
                self.warn(&form.place, message, "use a variable in one of its patterns, or `Add_with_probability`");
                return None;
            }
        }
        let compare =
            |order, is_denied| Test::Compare(Comparison { left: terms[0], right: terms[1], order, is_denied });
        Some(match name {
            "Equal" => compare(Equal, false),
            "Different" => compare(Equal, true),
            "Greater_than" => compare(Greater, false),
            "Greater_than_or_equal_to" => compare(Less, true),
            "Less_than" => compare(Less, false),
            "Less_than_or_equal_to" => compare(Greater, true),
            "Least" => Test::Extreme(Less, terms[0]),
            "Greatest" => Test::Extreme(Greater, terms[0]),
            "Unique" => Test::Unique(terms[0], terms[1]),
            "Use_only_one" => Test::UseOnlyOne,
            "If_only_one" => Test::IfOnlyOne,
            "Randomly_choose_one" => Test::RandomlyChooseOne,
            "Randomly_use_each" => Test::RandomlyUseEach(terms[0]),
            _ => Test::RandomlyTrue(terms[0]),
        })
    }

    /// A constant, or a variable that a pattern binds.
    pub(super) fn bound_term(&mut self, form: &Form<'a>, variables: &Variables<'a>) -> Option<Term> {
        let term = self.term(form.word.unwrap_or_default(), variables);
        self.keep(&form.place, term)
    }

    pub(super) fn term(&mut self, word: &str, variables: &Variables<'a>) -> Result<Term, Diagnostic> {
        match variables.get_index_of(word) {
            Some(slot) => Ok(Term::Variable(slot as u32)),
            None if is_wildcard(word) => Err(Diagnostic::error(format!("`{word}` matches anything only in a pattern"))
                .help("bind a variable in a pattern, and use that here")),
            None if is_variable(word) => Err(Diagnostic::error(format!("no pattern of this rule binds `{word}`"))
                .help("use it in a pattern that is not inside `Not`")
                .suggest(word, variables)),
            None => Ok(Term::Constant(self.constant(word))),
        }
    }
}
