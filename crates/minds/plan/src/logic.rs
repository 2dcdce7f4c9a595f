//! What conditions and effects mean, in any state that can say which facts are true.

use crate::model::{Effect, Form, Formula, Model, Scope, Term, Test, Tuple, bracket, ground};
use mindwright_core::Set;

/// Work that may still be done. Whatever is worked out after it has run dry means nothing.
pub struct Fuel(pub u64);

impl Fuel {
    /// Whether there is some left afterwards.
    pub fn spend(&mut self, work: usize) -> bool {
        self.0 = self.0.saturating_sub(work as u64);
        self.0 > 0
    }

    pub fn is_dry(&self) -> bool {
        self.0 == 0
    }
}

/// Facts, each with the truth that it takes.
pub type Changes = Vec<(Tuple, bool)>;

pub trait Truth {
    fn is_true(&self, fact: &[u32]) -> bool;

    /// The objects of a type, sorted.
    fn members(&self, kind: u32) -> &[u32];

    fn is_member(&self, object: u32, kind: u32) -> bool {
        self.members(kind).binary_search(&object).is_ok()
    }

    fn holds(&self, formula: &Formula, scope: &Scope, values: &mut [u32], fuel: &mut Fuel) -> bool {
        if !fuel.spend(1) {
            return false;
        }
        match &formula.form {
            Form::Test(Test::Fact(predicate), terms) => self.is_true(&ground(*predicate, terms, values)),
            Form::Test(Test::Equal, terms) => terms[0].value(values) == terms[1].value(values),
            Form::Test(Test::Type(kind), terms) => self.is_member(terms[0].value(values), *kind),
            Form::Not(inner) => !self.holds(inner, scope, values, fuel),
            Form::And(parts) => parts.iter().all(|part| self.holds(part, scope, values, fuel)),
            Form::Or(parts) => parts.iter().any(|part| self.holds(part, scope, values, fuel)),
            Form::ForAll(variable, body) | Form::Exists(variable, body) => {
                let wanted = matches!(formula.form, Form::Exists(..));
                let is_found = self.members(scope.variables[*variable as usize].kind).iter().any(|object| {
                    values[*variable as usize] = *object;
                    self.holds(body, scope, values, fuel) == wanted || fuel.is_dry()
                });
                is_found == wanted
            }
        }
    }

    /// The first of a scope's conditions that is false.
    fn unmet<'a>(&self, scope: &'a Scope, arguments: &[u32], fuel: &mut Fuel) -> Option<&'a Formula> {
        let mut values = scope.values(arguments);
        scope.conditions.iter().find(|condition| !self.holds(condition, scope, &mut values, fuel))
    }

    /// Adds what an action changes to `changes`: first what becomes false, so that a fact which is both ends true.
    fn outcome(&self, model: &Model, action: &[u32], changes: &mut Changes, fuel: &mut Fuel) {
        let task = &model.tasks[action[0]];
        self.gather(&task.effects, &task.scope, &mut task.scope.values(&action[1..]), changes, fuel);
        changes.sort_by_key(|(_, is_true)| *is_true);
    }

    fn gather(&self, effects: &[Effect], scope: &Scope, values: &mut [u32], changes: &mut Changes, fuel: &mut Fuel) {
        /// What keeping a change counts for, so that work also bounds the memory that they take.
        const KEEPING: usize = 4;
        for effect in effects {
            match effect {
                _ if !fuel.spend(KEEPING) => return,
                Effect::Set(atom, is_true) => changes.push((atom.ground(values), *is_true)),
                Effect::When(conditions, then) => {
                    if conditions.iter().all(|condition| self.holds(condition, scope, values, fuel)) {
                        self.gather(then, scope, values, changes, fuel);
                    }
                }
                Effect::ForAll(variable, body) => {
                    for object in self.members(scope.variables[*variable as usize].kind) {
                        if !fuel.spend(1) {
                            return;
                        }
                        values[*variable as usize] = *object;
                        self.gather(body, scope, values, changes, fuel);
                    }
                }
            }
        }
    }
}

/// The objects that there are, and what is true of them.
#[derive(Clone, Default)]
pub struct Situation {
    pub facts: Set<Tuple>,
    pub members: Vec<Vec<u32>>,
}

impl Situation {
    /// From facts, the model's own objects, and further objects that are each given with a type.
    pub fn new(model: &Model, facts: Set<Tuple>, others: impl IntoIterator<Item = (u32, u32)>) -> Situation {
        let mut members = vec![Vec::new(); model.types.count() as usize];
        let own = model.objects.iter().flat_map(|(object, kinds)| kinds.iter().map(move |kind| (object, *kind)));
        for (object, kind) in own.chain(others) {
            model.types[kind].iter().for_each(|above| members[*above as usize].push(object));
        }
        for list in &mut members {
            list.sort_unstable();
            list.dedup();
        }
        Situation { facts, members }
    }

    pub fn initial(model: &Model) -> Situation {
        Situation::new(model, model.init.iter().cloned().collect(), [])
    }

    pub fn apply<'a>(&mut self, changes: impl IntoIterator<Item = &'a (Tuple, bool)>) {
        for (fact, is_true) in changes {
            _ = if *is_true { self.facts.insert(fact.clone()) } else { self.facts.swap_remove(fact) };
        }
    }
}

impl Truth for Situation {
    fn is_true(&self, fact: &[u32]) -> bool {
        self.facts.contains(fact)
    }

    fn members(&self, kind: u32) -> &[u32] {
        &self.members[kind as usize]
    }
}

/// Puts the planner's numbers back into the author's words.
pub struct Wording<'a> {
    pub model: &'a Model,
    /// The name of an object that the model does not declare.
    pub stranger: &'a dyn Fn(u32) -> String,
}

impl<'a> Wording<'a> {
    pub fn new(model: &'a Model) -> Wording<'a> {
        Wording { model, stranger: &|object| format!("#{object}") }
    }

    pub fn object(&self, object: u32) -> String {
        let objects = &self.model.objects;
        if object < objects.count() { objects.name(object).to_owned() } else { (self.stranger)(object) }
    }

    pub fn task(&self, task: &[u32]) -> String {
        bracket(self.model.tasks.name(task[0]), task[1..].iter().map(|object| self.object(*object)))
    }

    pub fn fact(&self, fact: &[u32]) -> String {
        bracket(self.model.predicates.name(fact[0]), fact[1..].iter().map(|object| self.object(*object)))
    }

    /// A term, as its value if its variable has one.
    pub fn term(&self, term: Term, scope: &Scope, values: &[Option<u32>]) -> String {
        match term {
            Term::Object(object) => self.object(object),
            Term::Any => "?".to_owned(),
            Term::Variable(variable) => match values.get(variable as usize) {
                Some(Some(object)) => self.object(*object),
                _ => scope.variables[variable as usize].name.clone(),
            },
        }
    }

    pub fn formula(&self, formula: &Formula, scope: &Scope, values: &[Option<u32>]) -> String {
        let inner = |formula: &Formula| self.formula(formula, scope, values);
        match &formula.form {
            Form::Test(test, terms) => {
                let terms = terms.iter().map(|term| self.term(*term, scope, values));
                match *test {
                    Test::Fact(predicate) => bracket(self.model.predicates.name(predicate), terms),
                    Test::Equal => bracket("=", terms),
                    Test::Type(kind) => bracket("sortof", terms.chain([format!("- {}", self.model.types.name(kind))])),
                }
            }
            Form::Not(formula) => bracket("not", [inner(formula)]),
            Form::And(parts) => bracket("and", parts.iter().map(inner)),
            Form::Or(parts) => bracket("or", parts.iter().map(inner)),
            Form::ForAll(variable, body) | Form::Exists(variable, body) => {
                let word = if matches!(formula.form, Form::ForAll(..)) { "forall" } else { "exists" };
                format!("({word} ({}) {})", scope.variables[*variable as usize].name, inner(body))
            }
        }
    }

    /// A condition of a scope whose parameters are `arguments`.
    pub fn condition(&self, formula: &Formula, scope: &Scope, arguments: &[u32]) -> String {
        self.formula(formula, scope, &arguments.iter().take(scope.arity).copied().map(Some).collect::<Vec<_>>())
    }
}
