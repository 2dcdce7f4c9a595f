//! What an agent holds between its decisions.

use super::contest::Contest;
use super::decisions::impasse_words;
use crate::agent::Agent;
use crate::matcher::Stage;
use crate::memory::{Level, TOP, WmeId};
use crate::production::{Action, Expression, Term};
use crate::rules::RuleId;
use crate::syntax::RuleStyle;
use crate::value::{Id, Val};
use mindwright_core::explain::{Inspection, Item};
use mindwright_core::{Map, Set};
use std::hash::Hash;

/// How deep a tree goes, and about how many lines it has.
const DEEPEST: usize = 24;
const MOST_LINES: usize = 5000;

/// A line for each edge that `edges` gives for each root. A node unfolds once, where it is nearest to a root.
pub(crate) fn unfold<N: Copy + Eq + Hash>(roots: &[N], edges: impl Fn(N) -> Vec<(Item, Option<N>)>) -> Vec<Vec<Item>> {
    // For each node, its depth, and the place of its parent and of its own line in that.
    let mut nodes: Map<N, (usize, Option<(usize, usize)>)> = roots.iter().map(|root| (*root, (0, None))).collect();
    let (mut lines, mut count) = (Vec::<Vec<Item>>::new(), 0);
    while let Some((&node, &(depth, _))) = nodes.get_index(lines.len()) {
        let mut own = edges(node);
        let room = if depth < DEEPEST { MOST_LINES.saturating_sub(count).min(Inspection::MOST_ITEMS) } else { 0 };
        let left_out = own.len().saturating_sub(room);
        own.truncate(room);
        for (line, child) in own.iter().enumerate().filter_map(|(line, (_, child))| Some((line, (*child)?))) {
            nodes.entry(child).or_insert((depth + 1, Some((lines.len(), line))));
        }
        count += own.len();
        let rest = (left_out > 0).then(|| Item::new("…", format!("{left_out} more")));
        lines.push(own.into_iter().map(|(item, _)| item).chain(rest).collect());
    }
    for (parent, line) in nodes.values().rev().map_while(|(_, place)| *place) {
        lines[parent][line].children = lines.pop().unwrap_or_default();
    }
    lines
}

impl Agent {
    /// The first `loaded` rules came from its files.
    pub fn inspect(&self, loaded: usize, inspection: &mut Inspection<'_>) {
        inspection.store("states", TOP..=self.depth(), |level| self.state_item(level));
        let states = Vec::from_iter(self.states.iter().map(|state| state.id));
        let trees = states.iter().zip(unfold(&states, |id| self.element_items(id)));
        inspection
            .store("working memory", trees, |(id, children)| Item { children, ..Item::new(self.memory.name(*id), "") });
        let contests = Vec::from_iter((TOP..=self.depth()).map(|level| (level, Contest::new(self, level))));
        let operators = contests.iter().flat_map(|(level, it)| it.operators.keys().map(move |key| (*level, it, *key)));
        inspection.store("proposed operators", operators, |(level, contest, operator)| {
            self.operator_item(level, contest, operator)
        });
        let learnt = Vec::from_iter(self.rules.live().rev().take_while(|rule| *rule as usize >= loaded));
        if !learnt.is_empty() {
            inspection.store("learnt rules", learnt, |rule| self.rule_item(rule));
        }
        if self.reinforcement.is_on {
            let valued = self.rules.live().filter_map(|rule| Some((rule, self.value_of_rule(rule)?)));
            inspection.store("operator values", valued, |(rule, value)| Item {
                part: Some(self.rule_name(rule)),
                ..Item::new(self.rule_name(rule), self.value_words(value))
            });
        }
        self.inspect_concepts(inspection);
        self.inspect_episodes(inspection);
        let matching = self.matcher.agenda.instances.iter().filter(|(_, it)| it.stage == Stage::Fired);
        let matching = Set::from_iter(matching.filter_map(|(_, it)| it.token.some().and(it.rule)));
        matching.into_iter().for_each(|rule| inspection.activate(self.rule_name(rule)));
    }

    fn state_item(&self, level: Level) -> Item {
        let state = self.state(level);
        let cause = state.impasse.map_or("top state", impasse_words);
        let value = match self.operator(level) {
            Some(operator) => format!("{cause}, with the operator {}", self.operator_words(operator)),
            None => cause.into(),
        };
        Item::new(self.operator_words(state.id.into()), value)
    }

    /// By attribute, so that lines keep their places as values change.
    fn element_items(&self, id: Id) -> Vec<(Item, Option<Id>)> {
        let mut elements = Vec::from_iter(self.memory.elements(id));
        elements.sort_by_cached_key(|wme| {
            let wme = &self.memory.wmes[*wme];
            (wme.attribute.small_int(), self.show(wme.attribute), wme.acceptable, wme.timetag)
        });
        let item = |handle: WmeId| {
            let wme = &self.memory.wmes[handle];
            let mut value = self.value_words(wme.value) + if wme.acceptable { " +" } else { "" };
            if let Some(concept @ 1..) = wme.value.id().map(|id| self.memory.objects[id].memory) {
                value += &format!(" (@{concept})");
            }
            if self.activation.is_on {
                value += &format!(" [{:.2}]", self.activation_of(handle, false));
            }
            let part = self.maker_of(wme.support).map(|rule| self.rule_name(rule));
            (Item { part, ..Item::new(format!("^{}", self.value_words(wme.attribute)), value) }, wme.value.id())
        };
        elements.into_iter().map(item).collect()
    }

    fn operator_item(&self, level: Level, contest: &Contest<'_>, operator: Val) -> Item {
        let standing = if self.operator(level) == Some(operator) { "selected" } else { "proposed" };
        let value = format!("{standing} in {}", self.memory.name(self.state(level).id));
        let part = |preference| self.maker_of(preference).map(|rule| self.rule_name(rule));
        let terms = contest.terms(operator).into_iter().zip(contest.about(operator)).take(Inspection::MOST_ITEMS);
        let children = terms.map(|((rule, said), (it, _))| Item { part: part(it), ..Item::new(rule, said) }).collect();
        let part = contest.proposals(operator).find_map(part);
        Item { part, children, ..Item::new(self.operator_words(operator), value) }
    }

    fn rule_item(&self, rule: RuleId) -> Item {
        let (name, text) = (self.rule_name(rule), self.show_rule(&self.as_learnt(rule), RuleStyle::default()));
        let lines = text.lines().skip(1).map(str::trim).filter(|line| *line != "}");
        let children = lines.take(Inspection::MOST_ITEMS).map(|line| Item::new("", line)).collect();
        let fired = crate::body::count(self.rules.firings[rule as usize] as usize, "firing");
        Item { part: Some(name.clone()), children, ..Item::new(name, fired) }
    }

    /// The number that a rule gives an operator now, if that is all that it does.
    fn value_of_rule(&self, rule: RuleId) -> Option<Val> {
        match self.as_learnt(rule).actions[..] {
            [Action::Prefer { referent: Some(Expression::Term(Term::Constant(value))), .. }] => {
                Some(value).filter(|value| value.is_number() && !self.rules[rule].is_template)
            }
            _ => None,
        }
    }
}
