//! Reads enumerations, criteria and picks.

use super::{Reader, Token, Tokens};
use crate::book::{Criterion, Pick, Test};
use crate::matcher::{Atom, Matcher, Operand, Sign, number};
use crate::template::name_at;
use mindwright_core::{Diagnostic, Map, Span};
use std::sync::Arc;

const OPTIONS: [&str; 2] = ["weight", "required"];
const HEAVIEST: f64 = 1e9;
const SIGNS: [(&str, Sign); 9] = [
    ("!=", Sign::IsNot),
    (">=", Sign::AtLeast),
    ("=>", Sign::AtLeast),
    ("<=", Sign::AtMost),
    ("=<", Sign::AtMost),
    ("==", Sign::Is),
    (">", Sign::Above),
    ("<", Sign::Below),
    ("=", Sign::Is),
];

fn signed(text: &str) -> Option<(Sign, &str)> {
    SIGNS.iter().find_map(|(written, sign)| Some((*sign, text.trim_start().strip_prefix(written)?)))
}

impl Reader<'_> {
    pub(super) fn enumeration<'t>(&mut self, tokens: &mut Tokens<'t>, name: Token<'t>) {
        let Some(brace) = self.open(tokens, name) else { return };
        while let Some(key) = self.inside(tokens, brace) {
            let Some(value) = self.number(tokens, key) else { continue };
            let full = format!("{}::{}", name.text, key.text);
            if self.charge(1 + full.len() / 16, &tokens.span(key)) && !self.enumerations.define(&full, 0).1 {
                self.defined_again("enumerated value", &full, &tokens.span(key));
            }
            self.book.enumerations.insert(full.to_ascii_lowercase(), value);
        }
    }

    /// Takes the number that must follow `word`.
    pub(super) fn number<'t>(&mut self, tokens: &mut Tokens<'t>, word: Token<'t>) -> Option<f64> {
        let token = self.value(tokens, word, "a number")?;
        let number = number(token.text.trim());
        if number.is_none() {
            let problem = || Diagnostic::error(format!("`{}` takes a number, not `{}`", word.text, token.text));
            self.report.mistake(&tokens.span(token), ", so it is left out", problem);
        }
        number
    }

    pub(super) fn criterion<'t>(&mut self, tokens: &mut Tokens<'t>, name: Token<'t>) {
        let mut options = (1.0, false);
        if tokens.leads_to_brace() {
            self.options(tokens, &mut options);
        }
        let terms = match tokens.take_if(Token::opens) {
            Some(brace) => Some(self.members(tokens, brace)),
            None => self.value(tokens, name, "a fact and what it must be").and_then(|key| self.test(tokens, key)),
        };
        let Some(terms) = terms else { return };
        let id = self.finish_criterion(tokens, terms, options);
        self.end_criterion_line(tokens, &super::FORMS);
        if !self.criteria.define(name.text, id as usize).1 {
            self.defined_again("criterion", name.text, &tokens.span(name));
        }
    }

    /// A criterion that a rule has to itself.
    pub(super) fn inline_criterion<'t>(&mut self, tokens: &mut Tokens<'t>, key: Token<'t>) -> Option<u32> {
        let terms = self.test(tokens, key)?;
        Some(self.finish_criterion(tokens, terms, (1.0, false)))
    }

    /// Reports anything more on the line, unless it is one of the words that may `follow`.
    pub(super) fn end_criterion_line(&mut self, tokens: &mut Tokens<'_>, follow: &[&str]) {
        if let Some(word) = tokens.in_line_if(|word| !word.is_any(follow)) {
            let problem = || Diagnostic::error(format!("a criterion has no option `{}`", word.text));
            self.report.mistake(&tokens.span(word), "", || problem().suggest(word.text, OPTIONS));
            tokens.skip_line();
        }
    }

    fn options(&mut self, tokens: &mut Tokens<'_>, (weight, is_required): &mut (f64, bool)) {
        while let Some(word) = tokens.in_line_if(|word| word.is_any(&OPTIONS)) {
            if word.is("required") {
                *is_required = true;
            } else if let Some(given) = self.number(tokens, word) {
                *weight = given;
            }
        }
    }

    fn finish_criterion(&mut self, tokens: &mut Tokens<'_>, terms: Map<u32, f64>, mut options: (f64, bool)) -> u32 {
        self.options(tokens, &mut options);
        let weigh =
            |(test, weight): (u32, f64)| (test, ((weight * options.0).clamp(-HEAVIEST, HEAVIEST) * 1e6).round() as i64);
        self.book.criteria.push(Criterion { terms: terms.into_iter().map(weigh).collect(), is_required: options.1 });
        self.book.criteria.len() as u32 - 1
    }

    fn members<'t>(&mut self, tokens: &mut Tokens<'t>, brace: Token<'t>) -> Map<u32, f64> {
        let mut terms = Map::default();
        while let Some(name) = self.inside(tokens, brace) {
            let span = tokens.span(name);
            let Some(member) = self.find_criterion(name.text, span.clone(), ", so it is left out") else { continue };
            self.charge(self.book.criteria[member as usize].terms.len(), &span);
            for &(test, weight) in &self.book.criteria[member as usize].terms {
                *terms.entry(test).or_default() += weight as f64 / 1e6;
            }
        }
        terms
    }

    fn test<'t>(&mut self, tokens: &mut Tokens<'t>, key: Token<'t>) -> Option<Map<u32, f64>> {
        let written = self.value(tokens, key, "what the fact must be")?;
        let (key, span) = (self.key(key.text, &tokens.span(key)), tokens.span(written));
        let matcher = self.matcher(written.text, &span);
        self.book.tests.push(Test { key, matcher, span });
        Some([(self.book.tests.len() as u32 - 1, 1.0)].into_iter().collect())
    }

    fn matcher(&mut self, written: &str, span: &Span) -> Matcher {
        let mut clauses = Vec::new();
        let mut next = signed(written);
        if next.is_none() {
            clauses.push((Sign::Is, written));
        }
        while let Some((sign, rest)) = next {
            let end = rest.match_indices(',').map(|(at, _)| at).find(|at| signed(&rest[at + 1..]).is_some());
            clauses.push((sign, rest[..end.unwrap_or(rest.len())].trim()));
            next = end.and_then(|end| signed(&rest[end + 1..]));
        }
        let clauses = clauses.into_iter().map(|(sign, operand)| Some((sign, self.operand(sign, operand, span)?)));
        Matcher(clauses.collect::<Option<_>>().unwrap_or_default())
    }

    fn operand(&mut self, sign: Sign, written: &str, span: &Span) -> Option<Operand> {
        const EFFECT: &str = ", so the criterion never holds";
        if let Some((name, _)) = written.strip_prefix('$').and_then(name_at).filter(|it| it.1 + 1 == written.len()) {
            return Some(Operand::Fact(self.key(name, span)));
        }
        if written.starts_with('[') && written.contains("::") {
            let value = self.book.enumerated(written);
            if value.is_none() {
                let name = written.trim_matches(['[', ']']);
                self.report.mistake(span, EFFECT, || match self.enumerations.find(name) {
                    Some(_) => Diagnostic::error(format!("`{written}` needs one `[` and one `]`")),
                    None => self.enumerations.refuse("enumerated value", name),
                });
            }
            return value.map(Operand::Number);
        }
        match Atom::read(written) {
            Atom::Number(number) => Some(Operand::Number(number)),
            _ if matches!(sign, Sign::Is | Sign::IsNot) => Some(Operand::Text(Arc::new(
                written.strip_prefix('$').filter(|it| it.starts_with('$')).unwrap_or(written).into(),
            ))),
            _ => {
                let help = "write a bound as in \">0\", \">10,<=50\" or \"<$other\"";
                let problem = || Diagnostic::error(format!("a bound is a number, not `{written}`")).help(help);
                self.report.mistake(span, EFFECT, problem);
                None
            }
        }
    }

    pub(super) fn pick<'t>(&mut self, tokens: &mut Tokens<'t>, name: Token<'t>) {
        let kind = self.value(tokens, name, "a kind of percept").unwrap_or(name);
        let Some(brace) = self.open(tokens, kind) else { return };
        let (conditions, ranks, span) = (Vec::new(), Vec::new(), tokens.span(kind));
        let mut pick = Pick { name: name.text.to_ascii_lowercase(), kind: kind.text.into(), span, conditions, ranks };
        while let Some(word) = self.inside(tokens, brace) {
            let is_rank = !word.is_quoted && word.is_any(&["least", "most"]);
            let wanted = if is_rank { "an attribute" } else { "what it must be" };
            let Some(value) = self.value(tokens, word, wanted) else { continue };
            if is_rank {
                pick.ranks.push((value.text.into(), word.is("most"), tokens.span(value)));
            } else {
                let matcher = self.matcher(value.text, &tokens.span(value));
                pick.conditions.push((word.text.into(), matcher, tokens.span(word)));
            }
        }
        if !self.picks.insert(pick.name.clone()) {
            let problem = || Diagnostic::error(format!("the pick `{}` is defined a second time", name.text));
            return self.report.error(&tokens.span(name), problem);
        }
        self.book.picks.push(pick);
    }
}
