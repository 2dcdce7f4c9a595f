//! Reads conditions and effects.

use super::Reader;
use super::names::Variables;
use super::syntax::Node;
use crate::model::{Atom, Effect, Form, Formula, Test, lower};
use std::ops::Range;

/// Formulas are walked by recursion. `and` within `and` does not count, and each quantified variable does.
const DEEPEST: usize = 64;
const NUMERIC: [&str; 9] = ["<", ">", "<=", ">=", "increase", "decrease", "assign", "scale-up", "scale-down"];

impl Reader<'_> {
    pub(super) fn conditions(&mut self, node: Option<Node>, variables: &mut Variables, depth: usize) -> Vec<Formula> {
        let parts = node.map(Node::conjuncts).unwrap_or_default();
        parts.into_iter().filter_map(|part| self.formula(part, variables, depth)).collect()
    }

    /// The first word of a list in lower case, unless that is a predicate's name.
    fn operator(&mut self, node: Node, items: &[Node], depth: usize) -> Option<String> {
        if depth > DEEPEST {
            return self.refuse(node, format!("a formula may nest at most {DEEPEST} deep"));
        }
        let word = items.first().and_then(|head| head.word()).filter(|it| self.model.predicates.find(it).is_none());
        let word = lower(word.unwrap_or_default()).into_owned();
        if NUMERIC.contains(&word.as_str()) {
            return self.refuse(items[0], format!("`{word}` is numeric, which is not part of HDDL 1.0"));
        }
        Some(word)
    }

    fn formula(&mut self, node: Node, variables: &mut Variables, depth: usize) -> Option<Formula> {
        let (items, at, deeper) = (node.items(), node.at(), depth + 1);
        let operator = self.operator(node, &items, depth)?;
        let form = match (operator.as_str(), items.get(1..).unwrap_or_default()) {
            ("and", _) => Form::And(self.conditions(Some(node), variables, deeper)),
            ("or", parts) => Form::Or(parts.iter().filter_map(|it| self.formula(*it, variables, deeper)).collect()),
            ("not", [inner]) => Form::Not(Box::new(self.formula(*inner, variables, deeper)?)),
            ("imply", [premise, conclusion]) => {
                let [premise, conclusion] = [premise, conclusion].map(|it| self.formula(*it, variables, deeper));
                Form::Or(vec![Formula { form: Form::Not(Box::new(premise?)), at }, conclusion?])
            }
            ("forall" | "exists", [list, body]) => {
                let read = |reader: &mut Self, variables: &mut _, depth| reader.formula(*body, variables, depth);
                let (bound, body) = self.quantified(*list, variables, deeper, read)?;
                let quantifier = if operator == "forall" { Form::ForAll } else { Form::Exists };
                return Some(bound.rev().fold(body, |body, it| Formula { form: quantifier(it, Box::new(body)), at }));
            }
            ("=", [left, right]) => {
                let terms = [left, right].map(|term| self.term(*term, variables));
                Form::Test(Test::Equal, terms.into_iter().collect::<Option<_>>()?)
            }
            ("sortof" | "typeof", [term, hyphen, kind]) if hyphen.is("-") => {
                Form::Test(Test::Type(self.kind(*kind)?), [self.term(*term, variables)?].into_iter().collect())
            }
            ("not", _) => return self.refuse(node, "`not` takes one condition"),
            ("imply" | "forall" | "exists" | "=", _) => {
                return self.refuse(node, format!("`{operator}` takes two parts"));
            }
            _ if items.is_empty() && node.word().is_none() => Form::And(Vec::new()),
            _ => self.atom(node, false, variables).map(|atom| Form::Test(Test::Fact(atom.head), atom.terms))?,
        };
        Some(Formula { form, at })
    }

    /// Reads a body in which the variables of `list` can be named.
    fn quantified<T>(
        &mut self,
        list: Node,
        variables: &mut Variables,
        depth: usize,
        body: impl FnOnce(&mut Self, &mut Variables, usize) -> Option<T>,
    ) -> Option<(Range<u32>, T)> {
        if list.word().is_some() {
            return self.refuse(list, "a quantifier's variables stand in brackets");
        }
        let (declared, first) = (self.typed(&list.items(), true, Self::kind), variables.all.len() as u32);
        self.operator(list, &[], depth + declared.len())?;
        let hidden: Vec<_> = declared.iter().map(|(_, name, kind)| (*name, variables.declare(name, *kind))).collect();
        let body = body(self, variables, depth + declared.len());
        for (name, hidden) in hidden.into_iter().rev() {
            match hidden {
                Some(hidden) => variables.visible.insert(lower(name).into_owned(), hidden),
                None => variables.visible.swap_remove(&*lower(name)),
            };
        }
        Some((first..first + declared.len() as u32, body?))
    }

    pub(super) fn effects(&mut self, node: Option<Node>, variables: &mut Variables, depth: usize) -> Vec<Effect> {
        let parts = node.map(Node::conjuncts).unwrap_or_default();
        parts.into_iter().filter_map(|part| self.effect(part, variables, depth)).flatten().collect()
    }

    fn effect(&mut self, node: Node, variables: &mut Variables, depth: usize) -> Option<Vec<Effect>> {
        let items = node.items();
        let operator = self.operator(node, &items, depth)?;
        match (operator.as_str(), items.get(1..).unwrap_or_default()) {
            ("when", [condition, then]) => {
                let conditions = self.conditions(Some(*condition), variables, depth + 1);
                Some(vec![Effect::When(conditions, self.effects(Some(*then), variables, depth + 1))])
            }
            ("forall", [list, body]) => {
                let read = |it: &mut Self, variables: &mut _, depth| Some(it.effects(Some(*body), variables, depth));
                let (bound, body) = self.quantified(*list, variables, depth + 1, read)?;
                Some(bound.rev().fold(body, |body, variable| vec![Effect::ForAll(variable, body)]))
            }
            ("when" | "forall", _) => self.refuse(node, format!("`{operator}` takes two parts")),
            ("or" | "exists" | "imply" | "=", _) => self.refuse(node, format!("`{operator}` cannot be an effect")),
            _ => self.change(node, variables).map(|(atom, is_true)| vec![Effect::Set(atom, is_true)]),
        }
    }

    /// A fact or its negation.
    pub(super) fn change(&mut self, node: Node, variables: &Variables) -> Option<(Atom, bool)> {
        match node.items()[..] {
            [not, fact] if not.is("not") => Some((self.atom(fact, false, variables)?, false)),
            [equal, ..] if equal.is("=") => self.refuse(node, "`=` here is numeric, which is not part of HDDL 1.0"),
            _ => Some((self.atom(node, false, variables)?, true)),
        }
    }
}
