//! Elements, operators and conditions in a designer's words. Conditions get back the paths that they were written with.

use crate::agent::Agent;
use crate::matcher::InstanceId;
use crate::memory::{PreferenceId, WmeId};
use crate::production::{Condition, Field, Pattern, Production, Term};
use crate::rules::RuleId;
use crate::syntax::exact_float;
use crate::value::{Val, word};
use mindwright_core::explain;

/// How many things one phrase lists.
const MOST_LISTED: usize = 8;

/// The first few, and how many more there are.
pub(super) fn listed(items: impl IntoIterator<Item = String>, between: &str) -> String {
    let mut items = items.into_iter();
    let text = Vec::from_iter(items.by_ref().take(MOST_LISTED)).join(between);
    match items.count() {
        0 => text,
        more => format!("{text} and {more} more"),
    }
}

impl Agent {
    pub(crate) fn value_words(&self, value: Val) -> String {
        value.as_float().map_or_else(|| self.show_rereadable(value), exact_float)
    }

    /// Such as `O1 (move)`.
    pub(super) fn operator_words(&self, operator: Val) -> String {
        self.named_text(operator).trim_end().into()
    }

    pub(super) fn triple_words(&self, triple: [Val; 3]) -> String {
        let [id, attribute, value] = triple.map(|it| self.value_words(it));
        format!("{id} ^{attribute} {value}")
    }

    pub(super) fn element_words(&self, wme: WmeId) -> String {
        let wme = &self.memory.wmes[wme];
        self.triple_words(wme.triple()) + if wme.acceptable { " +" } else { "" }
    }

    /// Such as `^x 1 ^y 2`.
    pub(super) fn pairs_words(&self, triples: impl Iterator<Item = [Val; 3]>) -> String {
        let pair = |[_, name, value]: [Val; 3]| format!("^{} {}", self.value_words(name), self.value_words(value));
        listed(triples.map(pair), " ")
    }

    /// The rule that made a preference, or whose result it is.
    pub(super) fn maker_of(&self, preference: PreferenceId) -> Option<RuleId> {
        self.origin(self.memory.preferences[preference.some()?].instance)
    }

    pub(super) fn maker_name(&self, preference: PreferenceId) -> String {
        self.maker_of(preference).map_or_else(|| "the architecture".into(), |rule| self.rule_name(rule))
    }

    /// The conditions of an instance that still matches, each with its element.
    pub(super) fn match_told(&self, instance: InstanceId) -> Vec<explain::Condition> {
        let mut elements = self.matched_by(instance).into_iter();
        let rule = self.matcher.agenda.instances[instance].rule.filter(|_| elements.len() > 0);
        let Some(rule) = rule.map(|rule| &*self.rules[rule].production) else { return Vec::new() };
        let wording = Wording::new(self, rule);
        let told = |it: &Condition| wording.held(it, it.positive().and_then(|_| elements.next()).unwrap_or_default());
        rule.conditions.iter().filter_map(told).collect()
    }
}

pub(super) struct Wording<'a> {
    agent: &'a Agent,
    rule: &'a Production,
    /// All its patterns, negated ones too.
    pub patterns: Vec<&'a Pattern>,
}

impl<'a> Wording<'a> {
    pub fn new(agent: &'a Agent, rule: &'a Production) -> Wording<'a> {
        let mut patterns = Vec::new();
        rule.conditions.iter().for_each(|condition| condition.each_pattern(&mut |it| patterns.push(it)));
        Wording { agent, rule, patterns }
    }

    /// Whether the parser made up this variable.
    pub fn is_implied(&self, term: Term) -> bool {
        let (Term::Variable(variable), Some(written)) = (term, &self.rule.written) else { return false };
        written.implied.binary_search(&variable).is_ok()
    }

    /// Whether it is only a step on a path, which the condition at the path's end shows.
    pub fn is_step(&self, pattern: &Pattern) -> bool {
        let Field { term, checks } = &pattern.fields[2];
        let leads_on = || self.patterns.iter().any(|it| it.fields[0].term == *term);
        self.is_implied(*term) && checks.is_empty() && !pattern.acceptable && leads_on()
    }

    pub fn term(&self, term: Term) -> String {
        self.agent.show_tests(self.rule, Some(term), &[])
    }

    fn tests(&self, field: &Field) -> String {
        self.agent.show_tests(self.rule, Some(field.term).filter(|it| !self.is_implied(*it)), &field.checks)
    }

    fn pattern(&self, pattern: &Pattern, sign: &str) -> String {
        let (mut first, mut path) = (pattern, self.tests(&pattern.fields[1]));
        while self.is_implied(first.fields[0].term)
            && let Some(before) = self.patterns.iter().find(|it| it.fields[2].term == first.fields[0].term)
        {
            (first, path) = (before, format!("{}.{path}", self.tests(&before.fields[1])));
        }
        let (id, value) = (self.tests(&first.fields[0]), self.tests(&pattern.fields[2]));
        let (state, plus) = (if first.is_state { "state" } else { "" }, if pattern.acceptable { "+" } else { "" });
        let words = [state, &id, &format!("{sign}^{path}"), &value, plus];
        format!("({})", Vec::from_iter(words.into_iter().filter(|word| !word.is_empty())).join(" "))
    }

    fn text(&self, condition: &Condition) -> String {
        match condition {
            Condition::Has(pattern) => self.pattern(pattern, ""),
            Condition::Lacks(pattern) => self.pattern(pattern, "-"),
            Condition::LacksAll(inner) => {
                let shown = Vec::from_iter(inner.iter().filter(|it| it.positive().is_none_or(|it| !self.is_step(it))));
                match shown[..] {
                    [Condition::Has(only)] => self.pattern(only, "-"),
                    _ => format!("-{{{}}}", Vec::from_iter(shown.into_iter().map(|it| self.text(it))).join(" ")),
                }
            }
        }
    }

    pub fn told(&self, condition: &Condition, holds: bool, actual: String) -> explain::Condition {
        let mut own = None;
        condition.each_pattern(&mut |pattern| own = own.or(Some(pattern).filter(|it| !self.is_step(it))));
        let place = || self.rule.written.as_ref()?.locate(condition.positive().or(own)?);
        let at = place().or_else(|| self.rule.location.as_deref().cloned());
        explain::Condition { text: self.text(condition), holds, actual, at }
    }

    /// A condition that holds, with its element if it has one. Nothing for a step on a path.
    pub fn held(&self, condition: &Condition, wme: WmeId) -> Option<explain::Condition> {
        let actual = match (condition.positive(), &self.agent.memory.wmes[wme]) {
            (None, _) => "there is none".into(),
            (Some(pattern), _) if self.is_step(pattern) => return None,
            (_, it) if it.attribute == word::OPERATOR && it.value.id().is_some() => {
                let (state, plus) = (self.agent.memory.name(it.id), if it.acceptable { " +" } else { "" });
                format!("{state} ^operator {}{plus}", self.agent.operator_words(it.value))
            }
            _ => self.agent.element_words(wme),
        };
        Some(self.told(condition, true, actual))
    }
}
