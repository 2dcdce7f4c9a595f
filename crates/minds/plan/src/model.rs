//! A domain and its problem as they were written, with every name turned into an index.

use mindwright_core::{Diagnostic, Location, Map, Source};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::sync::Arc;

/// Objects, or an index followed by objects: a fact starts with its predicate, and a ground task with its task.
pub type Tuple = SmallVec<[u32; 6]>;

/// The type that every object has.
pub const OBJECT: u32 = 0;
/// The task whose one method is the problem's network.
pub const ROOT: u32 = 0;

/// A stretch of one of the model's sources.
#[derive(Clone, Copy, Debug, Default)]
pub struct At {
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

/// Things whose names ignore letter case, numbered in the order of their declarations.
pub struct Named<T>(Map<String, (String, T)>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Named(Map::default())
    }
}

pub fn lower(name: &str) -> Cow<'_, str> {
    if name.chars().any(char::is_uppercase) { name.to_lowercase().into() } else { name.into() }
}

impl<T> Named<T> {
    pub fn find(&self, name: &str) -> Option<u32> {
        self.0.get_index_of(&*lower(name)).map(|index| index as u32)
    }

    /// Adds it unless the name is taken.
    pub fn add(&mut self, name: &str, thing: T) -> u32 {
        let entry = self.0.entry(lower(name).into_owned());
        let index = entry.index() as u32;
        entry.or_insert_with(|| (name.to_owned(), thing));
        index
    }

    pub fn name(&self, index: u32) -> &str {
        &self.0[index as usize].0
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(|(name, _)| name.as_str()).filter(|name| !name.is_empty())
    }

    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(self.0.values().map(|(_, thing)| thing))
    }
}

impl<T> std::ops::Index<u32> for Named<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        &self.0[index as usize].1
    }
}

impl<T> std::ops::IndexMut<u32> for Named<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.0[index as usize].1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    Variable(u32),
    Object(u32),
    /// Some object. Only the compiler writes this.
    Any,
}

pub type Terms = SmallVec<[Term; 3]>;

impl Term {
    pub fn value(self, values: &[u32]) -> u32 {
        match self {
            Term::Variable(variable) => values[variable as usize],
            Term::Object(object) => object,
            Term::Any => u32::MAX,
        }
    }

    pub fn variable(self) -> Option<usize> {
        if let Term::Variable(variable) = self { Some(variable as usize) } else { None }
    }
}

/// A predicate or a task, with its arguments.
#[derive(Clone, Debug, Default)]
pub struct Atom {
    pub head: u32,
    pub terms: Terms,
    pub at: At,
}

pub fn ground(head: u32, terms: &[Term], values: &[u32]) -> Tuple {
    let mut tuple = Tuple::new();
    tuple.push(head);
    terms.iter().for_each(|term| tuple.push(term.value(values)));
    tuple
}

impl Atom {
    pub fn ground(&self, values: &[u32]) -> Tuple {
        ground(self.head, &self.terms, values)
    }

    /// Binds variables so that this is `tuple`, if the bindings so far allow it.
    pub fn unify(&self, tuple: &[u32], values: &mut [Option<u32>]) -> bool {
        let fits = |(term, object): (&Term, &u32)| match term.variable() {
            Some(variable) => *values[variable].get_or_insert(*object) == *object,
            None => *term == Term::Object(*object),
        };
        tuple[0] == self.head && tuple.len() == self.terms.len() + 1 && self.terms.iter().zip(&tuple[1..]).all(fits)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Test {
    Fact(u32),
    Equal,
    Type(u32),
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub form: Form,
    pub at: At,
}

#[derive(Clone, Debug)]
pub enum Form {
    Test(Test, Terms),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    ForAll(u32, Box<Formula>),
    Exists(u32, Box<Formula>),
}

impl Formula {
    /// Calls `visit` for each test in it.
    pub fn each_test(&self, visit: &mut impl FnMut(Test, &[Term])) {
        match &self.form {
            Form::Test(test, terms) => visit(*test, terms),
            Form::Not(inner) | Form::ForAll(_, inner) | Form::Exists(_, inner) => inner.each_test(visit),
            Form::And(parts) | Form::Or(parts) => parts.iter().for_each(|part| part.each_test(visit)),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Effect {
    Set(Atom, bool),
    When(Vec<Formula>, Vec<Effect>),
    ForAll(u32, Vec<Effect>),
}

/// Calls `visit` for each fact that the effects may make true or false.
pub fn each_change(effects: &[Effect], visit: &mut impl FnMut(&Atom, bool)) {
    for effect in effects {
        match effect {
            Effect::Set(atom, is_true) => visit(atom, *is_true),
            Effect::When(_, inner) | Effect::ForAll(_, inner) => each_change(inner, visit),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// With its `?`.
    pub name: String,
    pub kind: u32,
}

/// The variables of a declaration, and what it requires of them.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Its parameters, and then those of its quantifiers.
    pub variables: Vec<Variable>,
    pub arity: usize,
    /// All of these must hold.
    pub conditions: Vec<Formula>,
    pub at: At,
}

impl Scope {
    pub fn parameters(&self) -> &[Variable] {
        &self.variables[..self.arity]
    }

    /// A value for each variable, starting with `arguments`.
    pub fn values(&self, arguments: &[u32]) -> Tuple {
        let mut values = Tuple::from_slice(arguments);
        values.resize(self.variables.len(), 0);
        values
    }
}

/// A compound task or an action.
#[derive(Default)]
pub struct Task {
    pub scope: Scope,
    pub is_action: bool,
    pub effects: Vec<Effect>,
    pub methods: Vec<u32>,
}

#[derive(Default)]
pub struct Method {
    pub scope: Scope,
    pub task: Atom,
    /// In the order in which they are done.
    pub subtasks: Vec<Atom>,
    /// Where each of those stands in the written list.
    pub written: Vec<u32>,
    /// Whether other orders would have been allowed too.
    pub is_partial: bool,
}

#[derive(Default)]
pub struct Model {
    pub sources: Vec<Arc<Source>>,
    /// Each with itself and all the types above it, sorted.
    pub types: Named<Vec<u32>>,
    /// Each with its declared types.
    pub objects: Named<SmallVec<[u32; 2]>>,
    pub predicates: Named<Scope>,
    pub tasks: Named<Task>,
    pub methods: Named<Method>,
    pub init: Vec<Tuple>,
    pub goal: Scope,
    pub has_network: bool,
}

impl Model {
    pub fn locate(&self, at: At) -> Location {
        self.sources[at.source as usize].locate(at.start as usize..at.end as usize)
    }

    pub fn error(&self, at: At, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.locate(at))
    }

    pub fn is_subtype(&self, kind: u32, of: u32) -> bool {
        self.types[kind].binary_search(&of).is_ok()
    }

    pub fn has_type(&self, object: u32, kind: u32) -> bool {
        self.objects[object].iter().any(|own| self.is_subtype(*own, kind))
    }
}

/// Such as `(drive truck depot)`.
pub fn bracket<S: AsRef<str>>(head: &str, arguments: impl IntoIterator<Item = S>) -> String {
    arguments.into_iter().fold(format!("({head}"), |text, argument| text + " " + argument.as_ref()) + ")"
}
