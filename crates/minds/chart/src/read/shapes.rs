//! Checks what code reads from percepts against the role, as far as that can be told at load.

use super::Reader;
use super::names::narrow;
use crate::chart::{Binding, Chart, Code, Surroundings, Usage};
use crate::native::{Binary, Function, Method, Node, Value};
use crate::picture::key_for;
use mindwright_core::{Count, Diagnostic, Field, PerceptKind, Symbol, Type};

impl Reader<'_, '_, '_> {
    pub(super) fn check_code(&mut self, code: &Code, event: Option<&str>, surroundings: &Surroundings) {
        let Some(node) = &code.node else { return };
        let event = event.map(|event| event.strip_prefix("world.").unwrap_or(event));
        let kind = event.and_then(|event| match event.split_once('.') {
            Some(("appear" | "change", rest)) => {
                surroundings.role.percept_named(rest.split('.').next()?, &surroundings.symbols).ok()
            }
            _ => {
                surroundings.role.percept_named(event, &surroundings.symbols).ok().filter(|it| it.count == Count::Event)
            }
        });
        let mut checker =
            Checker { chart: &self.chart, surroundings, event: kind, locals: Vec::new(), problems: Vec::new() };
        checker.shape(node);
        if code.usage == Usage::Location {
            checker.check_changed(node);
        }
        for (word, problem) in checker.problems {
            let chart = &self.chart;
            self.loader.report(self.loader.strictness(), || problem.at(chart.locate(narrow(chart, code.place, &word))));
        }
    }
}

/// What is known at load of an expression's value.
#[derive(Clone, Copy)]
enum Shape<'a> {
    Unknown,
    Event,
    One(&'a PerceptKind),
    Many(&'a PerceptKind),
    Word(&'a Field),
    Words(&'a Field),
}

struct Checker<'a> {
    chart: &'a Chart,
    surroundings: &'a Surroundings,
    event: Option<&'a PerceptKind>,
    locals: Vec<Shape<'a>>,
    /// Each with the word to point at.
    problems: Vec<(String, Diagnostic)>,
}

impl<'a> Checker<'a> {
    /// Enough for one piece of code.
    const MOST: usize = 20;

    fn note(&mut self, word: &str, problem: impl FnOnce() -> Diagnostic) {
        if self.problems.len() < Self::MOST {
            self.problems.push((word.to_owned(), problem()));
        }
    }

    fn kind(&self, name: Symbol, shape: fn(&'a PerceptKind) -> Shape<'a>) -> Shape<'a> {
        self.surroundings.role.percepts.iter().find(|kind| kind.name == name).map_or(Shape::Unknown, shape)
    }

    fn member(&mut self, of: Shape<'a>, name: &str) -> Shape<'a> {
        let symbols = &self.surroundings.symbols;
        match of {
            Shape::Event if name == "data" => return self.event.map_or(Shape::Unknown, Shape::One),
            Shape::Many(kind) if name != "length" && kind.attribute_named(name, symbols).is_ok() => {
                let kind = key_for(symbols.name(kind.name));
                let help = format!("pick one, as in `{kind}.find(it => ...)` or `lowest({kind}, ...)`");
                self.note(name, || {
                    Diagnostic::error(format!("this is an array of every `{kind}`, so it has no `{name}`")).help(help)
                });
            }
            Shape::One(kind) => match kind.attribute_named(name, symbols) {
                Ok(field) => return self.held(field, &field.holds),
                Err(_) if self.surroundings.role.open => {}
                Err(problem) => {
                    let keys = kind.attributes.iter().map(|it| key_for(symbols.name(it.name)));
                    self.note(name, || problem.suggest(name, keys));
                }
            },
            _ => {}
        }
        Shape::Unknown
    }

    fn held(&self, field: &'a Field, holds: &Type) -> Shape<'a> {
        match holds {
            Type::LinkTo(kind) => self.kind(*kind, Shape::One),
            Type::Word(_) => Shape::Word(field),
            Type::Several(each) => match self.held(field, each) {
                Shape::One(kind) => Shape::Many(kind),
                Shape::Word(field) => Shape::Words(field),
                _ => Shape::Unknown,
            },
            _ => Shape::Unknown,
        }
    }

    fn item(of: Shape<'a>) -> Shape<'a> {
        match of {
            Shape::Many(kind) => Shape::One(kind),
            Shape::Words(field) => Shape::Word(field),
            _ => Shape::Unknown,
        }
    }

    fn check_word(&mut self, shape: Shape<'a>, node: &Node) {
        let symbols = &self.surroundings.symbols;
        if let (Shape::Word(field), Node::Constant(Value::Text(word))) = (shape, node) {
            match field.holds.read(word, symbols).map(|it| it.describe(symbols)) {
                Some(exact) if exact == *word => {}
                Some(exact) => self.note(word, || field.refuse(word, symbols).help(format!("did you mean `{exact}`?"))),
                None => self.note(word, || field.refuse(word, symbols)),
            }
        }
    }

    fn check_changed(&mut self, target: &Node) {
        let root =
            std::iter::successors(Some(target), |node| if let Node::Member(of, ..) = node { Some(of) } else { None })
                .last();
        if let Some(Node::Name(slot)) = root
            && matches!(self.chart.names[slot.0 as usize], Binding::One(_) | Binding::Many(_))
        {
            let name = self.chart.name_of(*slot);
            self.note(name, || Diagnostic::error(format!("`{name}` is a percept, which only the world can change")));
        }
    }

    /// Checks what is called with, or looked up in, each item of `list`.
    fn for_each(&mut self, list: Shape<'a>, node: &Node) {
        let Node::Arrow(parameters, body) = node else {
            self.shape(node);
            return;
        };
        self.locals.extend([Self::item(list), Shape::Unknown].into_iter().take(*parameters));
        self.shape(body);
        self.locals.truncate(self.locals.len() - parameters);
    }

    fn shape(&mut self, node: &Node) -> Shape<'a> {
        match node {
            Node::Name(slot) => match self.chart.names[slot.0 as usize] {
                Binding::One(kind) => self.kind(kind, Shape::One),
                Binding::Many(kind) => self.kind(kind, Shape::Many),
                Binding::Event => Shape::Event,
                _ => Shape::Unknown,
            },
            Node::Local(local) => self.locals[*local],
            Node::Group(inner) | Node::Optional(inner) | Node::Chain(inner) => self.shape(inner),
            Node::Member(of, name, _) => {
                let of = self.shape(of);
                self.member(of, name)
            }
            Node::Index(pair) => match (self.shape(&pair[0]), &pair[1]) {
                (of, Node::Constant(Value::Text(name))) => self.member(of, name),
                (of, Node::Constant(_)) => Self::item(of),
                (_, key) => (self.shape(key), Shape::Unknown).1,
            },
            Node::Logic(_, pair) => match (self.shape(&pair[0]), self.shape(&pair[1])) {
                (Shape::One(one), Shape::One(other)) if one.name == other.name => Shape::One(one),
                _ => Shape::Unknown,
            },
            Node::Binary(Binary::Equal | Binary::Unequal | Binary::Same | Binary::Different, pair) => {
                let (left, right) = (self.shape(&pair[0]), self.shape(&pair[1]));
                self.check_word(left, &pair[1]);
                self.check_word(right, &pair[0]);
                Shape::Unknown
            }
            Node::Method(..) | Node::Call(..) => self.call(node),
            _ => {
                if let (Node::Assign(..) | Node::Count { .. }, Some(target)) = (node, node.parts().next()) {
                    self.check_changed(target);
                }
                node.parts().for_each(|part| _ = self.shape(part));
                Shape::Unknown
            }
        }
    }

    fn call(&mut self, node: &Node) -> Shape<'a> {
        let list = node.parts().next().map_or(Shape::Unknown, |first| self.shape(first));
        node.parts().skip(1).for_each(|argument| self.for_each(list, argument));
        match (node, node.parts().last()) {
            (Node::Call(Function::In, _), Some(Node::Constant(Value::Text(id)))) => {
                let ids = self.chart.ids.keys();
                self.note(id, || Diagnostic::error(format!("there is no state `{id}`")).suggest(id, ids));
            }
            (Node::Call(Function::Lowest | Function::Highest, _), Some(Node::Constant(Value::Text(name)))) => {
                self.member(Self::item(list), name);
            }
            (Node::Method(Method::Includes | Method::IndexOf, _), Some(word)) => {
                self.check_word(Self::item(list), word)
            }
            _ => {}
        }
        match node {
            Node::Method(Method::Filter | Method::Slice, _) => list,
            Node::Method(Method::Find | Method::Pop | Method::Shift, _)
            | Node::Call(Function::Lowest | Function::Highest | Function::AnyOf, _) => Self::item(list),
            _ => Shape::Unknown,
        }
    }
}
