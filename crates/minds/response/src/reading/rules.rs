//! Reads rules and their contexts.

use super::{Reader, Token, Tokens, groups};
use crate::book::{Change, Context, Rule, WORLD};
use crate::contexts::{Update, items, seconds};
use crate::matcher::number;
use mindwright_core::{Diagnostic, Span, closest};
use std::sync::Arc;

const WORDS: [&str; 6] = ["criteria", "criterion", "response", "matchonce", "applyContext", "applyContextToWorld"];
const LEFT_OUT: &str = ", so the rule is left out";

impl Reader<'_> {
    pub(super) fn rule<'t>(&mut self, tokens: &mut Tokens<'t>, name: Token<'t>) {
        let Some(brace) = self.open(tokens, name) else { return };
        let (unique, is_new) = self.rules.define(name.text, 0);
        let mut rule = Rule {
            name: unique,
            span: tokens.span(name),
            criteria: Vec::new(),
            groups: Vec::new(),
            matches_once: false,
            contexts: Vec::new(),
            is_for_world: false,
        };
        if !is_new {
            let problem = || Diagnostic::error(format!("there is another rule `{}`; both are kept", name.text));
            self.report.warning(&rule.span, problem);
        }
        let mut is_whole = true;
        while let Some(word) = self.inside(tokens, brace) {
            is_whole &= self.clause(tokens, word, &mut rule);
        }
        if !is_whole {
            self.book.rules_left_out += 1;
            return;
        }
        if rule.criteria.is_empty() {
            self.report.warning(&rule.span, || Diagnostic::error("this rule has no criteria, so it never wins"));
        } else if rule.groups.is_empty() && rule.contexts.is_empty() {
            self.report.warning(&rule.span, || Diagnostic::error("this rule has no response, so it wins in silence"));
        }
        for context in rule.contexts.iter_mut().filter(|_| rule.is_for_world) {
            context.name = Arc::new(format!("{WORLD}{}", context.name));
        }
        let terms = rule.criteria.iter().map(|id| 1 + self.book.criteria[*id as usize].terms.len()).sum();
        self.charge(terms, &rule.span);
        self.book.rules.push(rule);
    }

    /// Gives false if the rule cannot be kept.
    fn clause<'t>(&mut self, tokens: &mut Tokens<'t>, word: Token<'t>, rule: &mut Rule) -> bool {
        match word.text.to_ascii_lowercase().as_str() {
            "matchonce" => rule.matches_once = true,
            "applycontexttoworld" => rule.is_for_world = true,
            "applycontext" => {
                let list = self.value(tokens, word, "a list such as \"name:value:seconds\"");
                rule.contexts.extend(list.into_iter().flat_map(|list| self.contexts(list.text, &tokens.span(list))));
            }
            "criteria" | "criterion" | "response" => return self.list(tokens, word, rule),
            _ => return self.inline(tokens, word, rule),
        }
        true
    }

    fn list<'t>(&mut self, tokens: &mut Tokens<'t>, word: Token<'t>, rule: &mut Rule) -> bool {
        let (is_groups, mut is_whole) = (word.is("response"), true);
        let mut next = self.value(tokens, word, "a name");
        while let Some(name) = next {
            let (found, list) = match is_groups {
                true => (self.find_group(name.text, tokens.span(name), LEFT_OUT), &mut rule.groups),
                false => (self.find_criterion(name.text, tokens.span(name), LEFT_OUT), &mut rule.criteria),
            };
            list.extend(found);
            is_whole &= found.is_some();
            let names = if is_groups { &self.groups } else { &self.criteria };
            next = tokens.in_line_if(|next| !next.is_any(&WORDS) || names.find(next.text).is_some());
        }
        is_whole
    }

    fn inline<'t>(&mut self, tokens: &mut Tokens<'t>, key: Token<'t>, rule: &mut Rule) -> bool {
        let span = tokens.span(key);
        let near = closest(key.text, WORDS).filter(|_| !key.is_quoted && !key.text.contains('.'));
        let read_as = || format!("`{}` is read as the name of a fact", key.text);
        if let Some(near) = near {
            let help = format!("did you mean `{near}`? If it is a fact, put it in quotes");
            self.report.mistake(&span, "", || Diagnostic::error(read_as()).help(help));
        } else if key.is_any(&groups::OPTIONS) && !key.is_quoted {
            let help = "as an option it belongs after an entry of a response. If it is a fact, put it in quotes";
            self.report.warning(&span, || Diagnostic::error(read_as()).help(help));
        }
        let criterion = self.inline_criterion(tokens, key);
        rule.criteria.extend(criterion);
        if near.is_some() {
            tokens.skip_line();
        }
        self.end_criterion_line(tokens, &WORDS);
        criterion.is_some()
    }

    pub(super) fn contexts(&mut self, list: &str, span: &Span) -> Vec<Context> {
        let mut contexts = Vec::new();
        for (name, value, lifetime) in items(list) {
            let lifetime = lifetime.map_or(Some(0.0), number).filter(|lifetime| *lifetime >= 0.0);
            let (Some(value), Some(update), Some(lifetime), false) =
                (value, value.and_then(Update::read), lifetime, name.is_empty())
            else {
                let help = "write `name:value` or `name:value:seconds`; the value may be `++n`, `--n` or `!`";
                let problem = || Diagnostic::error(format!("the context `{name}` cannot be read")).help(help);
                self.report.mistake(span, ", so it is left out", problem);
                continue;
            };
            let template = self.template(value, span);
            let change = if template.is_constant() { Change::Fixed(update) } else { Change::From(template) };
            let lifetime = (lifetime > 0.0).then(|| seconds(lifetime));
            contexts.push(Context { name: Arc::new(name.to_ascii_lowercase()), change, lifetime });
        }
        self.charge(contexts.len(), span);
        contexts
    }
}
