//! Declares and finds types, objects and variables.

use super::syntax::Node;
use super::{Keys, MOST_ERRORS, Reader};
use crate::model::{Atom, Model, OBJECT, Scope, Term, Variable, lower};
use mindwright_core::Map;

#[derive(Default)]
pub struct Variables {
    pub all: Vec<Variable>,
    pub arity: usize,
    /// Those that can be named here, in lower case.
    pub visible: Map<String, u32>,
}

impl Variables {
    /// Gives the variable that the new one hides.
    pub fn declare(&mut self, name: &str, kind: u32) -> Option<u32> {
        self.all.push(Variable { name: name.to_owned(), kind });
        self.visible.insert(lower(name).into_owned(), self.all.len() as u32 - 1)
    }
}

fn is_name(word: &&str) -> bool {
    !word.starts_with(['?', ':', '-'])
}

impl Reader<'_> {
    pub(super) fn unknown(&mut self, node: Node, what: &str, known: impl FnOnce(&Model) -> Vec<&str>) {
        if self.errors < MOST_ERRORS {
            let name = node.word().unwrap_or("(...)");
            let error = self.model.error(node.at(), format!("there is no {what} `{name}`"));
            self.report(error.suggest(name, known(&self.model)));
        }
    }

    /// The name that `items` start with, unless it is taken.
    pub(super) fn new_name<'a>(
        &mut self,
        owner: Node,
        items: &[Node<'a>],
        what: &str,
        find: impl FnOnce(&Model, &str) -> Option<u32>,
    ) -> Option<&'a str> {
        match items.first().and_then(|name| name.word()).filter(is_name) {
            Some(name) if find(&self.model, name).is_none() => Some(name),
            Some(name) => self.refuse(items[0], format!("there is already a {what} `{name}`")),
            None => self.refuse(owner, format!("expected a {what} with a name")),
        }
    }

    /// Reads `a b - type c`, where the words are variables or else names. A missing type is `object`.
    pub(super) fn typed<'a>(
        &mut self,
        items: &[Node<'a>],
        are_variables: bool,
        mut kind: impl FnMut(&mut Self, Node) -> Option<u32>,
    ) -> Vec<(Node<'a>, &'a str, u32)> {
        let (mut list, mut typed, mut items) = (Vec::<(Node, &str, u32)>::new(), 0, items.iter().copied());
        while let Some(item) = items.next() {
            match item.word() {
                Some("-") => {
                    let Some(name) = items.next() else {
                        self.complain(item, "expected a type after this `-`");
                        break;
                    };
                    let kind = kind(self, name).unwrap_or(OBJECT);
                    list[typed..].iter_mut().for_each(|entry| entry.2 = kind);
                    typed = list.len();
                }
                Some(word) if (are_variables && word.starts_with('?')) || (!are_variables && is_name(&word)) => {
                    list.push((item, word, OBJECT));
                }
                _ if are_variables => self.complain(item, "expected a variable, which starts with `?`"),
                _ => self.complain(item, "expected a name"),
            }
        }
        list
    }

    pub(super) fn types(&mut self, items: &[Node]) {
        let parent = |reader: &mut Self, node: Node| match node.word().filter(is_name) {
            Some(name) => Some(reader.model.types.add(name, Vec::new())),
            None => reader.refuse(node, "expected the name of a type; for two parents, declare the type twice"),
        };
        for (_, name, parent) in self.typed(items, false, parent) {
            let kind = self.model.types.add(name, Vec::new());
            self.model.types[kind].push(parent);
        }
    }

    pub(super) fn kind(&mut self, node: Node) -> Option<u32> {
        let items = node.items();
        if items.len() < 2 || !items[0].is("either") {
            return self.plain_kind(node);
        }
        let members: Vec<u32> = items[1..].iter().map(|it| self.plain_kind(*it)).collect::<Option<_>>()?;
        let name = crate::model::bracket("either", members.iter().map(|member| self.model.types.name(*member)));
        Some(self.model.types.find(&name).unwrap_or_else(|| {
            let either = self.model.types.add(&name, Vec::new());
            members.iter().for_each(|member| self.model.types[*member].push(either));
            either
        }))
    }

    fn plain_kind(&mut self, node: Node) -> Option<u32> {
        node.word().and_then(|name| self.model.types.find(name)).or_else(|| {
            self.unknown(node, "type", |model| model.types.names().collect());
            None
        })
    }

    pub(super) fn objects(&mut self, items: &[Node]) {
        for (_, name, kind) in self.typed(items, false, Self::kind) {
            let object = self.model.objects.add(name, Default::default());
            if !self.model.objects[object].contains(&kind) {
                self.model.objects[object].push(kind);
            }
        }
    }

    pub(super) fn parameters(&mut self, items: &[Node]) -> Variables {
        let mut variables = Variables::default();
        for (node, name, kind) in self.typed(items, true, Self::kind) {
            if variables.declare(name, kind).is_some() {
                self.complain(node, format!("there is already a parameter `{name}`"));
            }
        }
        variables.arity = variables.all.len();
        variables
    }

    pub(super) fn parameter_list(&mut self, keys: &Keys) -> Variables {
        let list = keys.get(":parameters");
        if let Some(word) = list.filter(|list| list.word().is_some()) {
            self.complain(word, "parameters stand in brackets");
        }
        self.parameters(&list.map(Node::items).unwrap_or_default())
    }

    pub(super) fn term(&mut self, node: Node, variables: &Variables) -> Option<Term> {
        let Some(name) = node.word() else { return self.refuse(node, "expected a variable or an object") };
        if !name.starts_with('?') {
            return self.model.objects.find(name).map(Term::Object).or_else(|| {
                self.unknown(node, "object", |model| model.objects.names().collect());
                None
            });
        }
        let found = variables.visible.get(&*lower(name)).copied().map(Term::Variable);
        if found.is_none() && self.errors < MOST_ERRORS {
            let error = self.model.error(node.at(), format!("there is no variable `{name}` here"));
            self.report(error.help("add it to `:parameters`").suggest(name, variables.visible.keys()));
        }
        found
    }

    /// Reads `(name terms...)`, where the name is that of a task or else of a predicate.
    pub(super) fn atom(&mut self, node: Node, is_task: bool, variables: &Variables) -> Option<Atom> {
        let (items, what) = (node.items(), if is_task { "task or action" } else { "predicate" });
        let Some(name) = items.first().and_then(|head| head.word()) else {
            return self.refuse(node, format!("expected a {what} with its arguments, in brackets"));
        };
        let terms: Vec<_> = items[1..].iter().map(|item| self.term(*item, variables)).collect();
        let model = &self.model;
        let Some(head) = (if is_task { model.tasks.find(name) } else { model.predicates.find(name) }) else {
            self.unknown(items[0], what, |model| match is_task {
                true => model.tasks.names().collect(),
                false => model.predicates.names().collect(),
            });
            return None;
        };
        let scope: &Scope = if is_task { &model.tasks[head].scope } else { &model.predicates[head] };
        if scope.arity != terms.len() {
            let (arity, plural) = (scope.arity, if scope.arity == 1 { "" } else { "s" });
            return self.refuse(node, format!("`{name}` takes {arity} argument{plural}, not {}", terms.len()));
        }
        for ((term, parameter), item) in terms.iter().zip(scope.parameters()).zip(&items[1..]) {
            match *term {
                Some(Term::Object(object)) if !model.objects[object].contains(&parameter.kind) => {
                    self.uses.push((object, parameter.kind, item.at()));
                }
                _ => {}
            }
        }
        Some(Atom { head, terms: terms.into_iter().collect::<Option<_>>()?, at: node.at() })
    }
}
