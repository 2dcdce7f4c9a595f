//! Turns each method into stages: one for each subtask, with the query that binds and checks its arguments.
//!
//! A variable is bound as late as it can be, and a condition is tested as early as it must already hold.
//! Nothing here changes which plans there are.

mod needs;
mod query;
mod reach;

use crate::logic::{Fuel, Situation};
use crate::model::{At, Form, Formula, Model, Term, Terms, Test};
use mindwright_core::{Diagnostic, Limits, Set};
pub use query::{Check, Match};
pub use reach::{Topics, topic};

/// What compiling one need counts for, so that work also bounds the memory that needs take.
const NEED_WORK: usize = 64;

/// A test that must come out one way.
#[derive(Clone, Debug)]
pub struct Literal {
    pub test: Test,
    pub terms: Terms,
    pub is_true: bool,
    /// Where it is written, which may be in a task far below.
    pub at: At,
    /// The subtask that needs it, if it is not the method's own. One past the last stands for the goal.
    pub subtask: Option<u32>,
}

impl Literal {
    fn of(formula: &Formula) -> Option<Literal> {
        let (form, is_true) =
            if let Form::Not(inner) = &formula.form { (&inner.form, false) } else { (&formula.form, true) };
        let Form::Test(test, terms) = form else { return None };
        Some(Literal { test: *test, terms: terms.clone(), is_true, at: formula.at, subtask: None })
    }

    fn typed(term: Term, kind: u32, at: At) -> Literal {
        Literal { test: Test::Type(kind), terms: [term].into_iter().collect(), is_true: true, at, subtask: None }
    }

    fn key(&self) -> (Test, Terms, bool) {
        (self.test, self.terms.clone(), self.is_true)
    }

    /// With each variable replaced. Nothing if what is left says nothing.
    fn map(&self, replace: impl Fn(usize) -> Term) -> Option<Literal> {
        let terms: Terms = self.terms.iter().map(|term| term.variable().map_or(*term, &replace)).collect();
        let can_be_vague = self.is_true && matches!(self.test, Test::Fact(_));
        (can_be_vague || !terms.contains(&Term::Any)).then(|| Literal { terms, ..*self })
    }

    pub fn formula(&self) -> Formula {
        let test = Formula { form: Form::Test(self.test, self.terms.clone()), at: self.at };
        if self.is_true { test } else { Formula { form: Form::Not(Box::new(test)), at: self.at } }
    }
}

pub struct Stage {
    pub method: u32,
    pub position: u32,
    pub checks: Vec<Check>,
    /// Variables that no later stage reads. They are cleared, so that searches which differ only in them meet.
    pub spent: Vec<u32>,
    /// The fewest actions and decompositions that this stage and the later ones can take.
    pub cost: u32,
}

/// Finds a predicate's facts by their arguments at these positions.
pub type Index = (u32, Vec<u32>);

pub struct Program {
    pub model: Model,
    /// A method's stages follow each other. One with no subtasks has one stage.
    pub stages: Vec<Stage>,
    pub first_stages: Vec<u32>,
    pub indexes: Set<Index>,
    /// By predicate.
    pub indexes_of: Vec<Vec<u32>>,
    /// By predicate, whether any action changes it.
    pub is_fluent: Vec<bool>,
    /// By task, the fewest actions and decompositions that it can take.
    pub costs: Vec<u32>,
    /// By method, what the methods of its task that are written before it depend on.
    pub rivals: Vec<Topics>,
}

/// `known` is the one situation that plans will start from. Without it any object may turn out to have any type, and
/// variables are bound in the order of the conditions as they are written.
pub fn compile(model: Model, known: Option<&Situation>, limits: &Limits) -> Result<Program, Diagnostic> {
    let mut fuel = Fuel(limits.load_work);
    let mut reach = reach::Reach::new(&model, known);
    let entries = needs::of_tasks(&model, &mut reach);
    let costs = reach::costs(&model);
    let mut builder = query::Builder::new(&model, known);
    let (mut stages, mut first_stages) = (Vec::new(), Vec::new());
    for (number, method) in model.methods.iter() {
        first_stages.push(stages.len() as u32);
        if fuel.spend(NEED_WORK.saturating_mul(needs::size(method, &entries))) {
            let needs = needs::of_method(&model, number, &entries, &mut reach);
            stages.extend(builder.stages(number, needs, &costs, &mut reach, &mut fuel));
        }
        if fuel.is_dry() {
            let error = model.error(method.scope.at, "this takes too much work to compile");
            return Err(error.help(Limits::how_to_raise("load_work")));
        }
    }
    let indexes = builder.indexes;
    let mut indexes_of = vec![Vec::new(); model.predicates.count() as usize];
    indexes.iter().zip(0..).for_each(|((predicate, _), index)| indexes_of[*predicate as usize].push(index));
    let (is_fluent, rivals) = (reach.is_fluent, reach::rivals(&model));
    Ok(Program { model, stages, first_stages, indexes, indexes_of, is_fluent, costs, rivals })
}
