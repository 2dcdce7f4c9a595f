//! What must hold before a task or a subtask can succeed.
//!
//! What a subtask needs is also needed before the one ahead of it, unless that one might bring it about. What every
//! method of a task needs, the task needs. The goal counts as a need of the end of the problem's network.

use super::Literal;
use super::reach::{EFFORT, Reach, settle};
use crate::logic::Fuel;
use crate::model::{Method, Model, OBJECT, ROOT, Scope, Term, Test};
use mindwright_core::Set;

/// How many needs are carried past one subtask, or inferred for one task.
const MOST: usize = 96;

fn types_of(scope: &Scope) -> impl Iterator<Item = Literal> {
    let typed = scope.parameters().iter().zip(0..).filter(|(parameter, _)| parameter.kind != OBJECT);
    typed.map(|(parameter, at)| Literal::typed(Term::Variable(at), parameter.kind, scope.at))
}

/// By task, in terms of its parameters. An action's are its types and the literals of its precondition.
pub fn of_tasks(model: &Model, reach: &mut Reach) -> Vec<Vec<Literal>> {
    let declared = |scope: &Scope| scope.conditions.iter().filter_map(Literal::of).chain(types_of(scope)).collect();
    let mut entries: Vec<Vec<Literal>> = model.tasks.iter().map(|(_, task)| declared(&task.scope)).collect();
    let mut starts = vec![Vec::new(); model.methods.count() as usize];
    let mut fuel = Fuel(EFFORT);
    settle(model, |number, method| {
        fuel.spend(size(method, &entries)).then_some(())?;
        let needs = of_method(model, number, &entries, reach);
        let (task, work) = (&model.tasks[method.task.head], needs.iter().map(Vec::len).sum::<usize>());
        let parameter = |variable: usize| {
            let at = method.task.terms.iter().position(|term| term.variable() == Some(variable));
            at.map_or(Term::Any, |at| Term::Variable(at as u32))
        };
        let start = needs[0].iter().cloned().chain(types_of(&method.scope)).filter_map(|it| it.map(parameter));
        starts[number as usize] = start.take(MOST).collect();
        let (own, mut has_grown) = (&mut entries[method.task.head as usize], false);
        for literal in &starts[number as usize] {
            let is_in = |list: &[Literal]| list.iter().any(|other| other.key() == literal.key());
            let is_shared = |other: &u32| fuel.spend(4) && is_in(&starts[*other as usize]);
            if own.len() < MOST && !is_in(own) && task.methods.iter().all(is_shared) {
                own.push(literal.clone());
                has_grown = true;
            }
        }
        fuel.spend(4 * work + 1).then_some(has_grown)
    });
    entries
}

/// How many needs a method's subtasks have between them.
pub fn size(method: &Method, entries: &[Vec<Literal>]) -> usize {
    method.subtasks.iter().map(|subtask| entries[subtask.head as usize].len()).sum()
}

/// For each stage of a method, what it needs then. The first list starts with the method's own literals.
pub fn of_method(model: &Model, number: u32, entries: &[Vec<Literal>], reach: &mut Reach) -> Vec<Vec<Literal>> {
    let method = &model.methods[number];
    let end = Some(method.subtasks.len() as u32);
    let goal = model.goal.conditions.iter().take(if number == ROOT { usize::MAX } else { 0 }).filter_map(Literal::of);
    let goal: Vec<Literal> = goal.take(8 * MOST).map(|literal| Literal { subtask: end, ..literal }).collect();
    let is_declared = |literal: &Literal| match (literal.test, literal.terms.first(), literal.is_true) {
        (Test::Type(kind), Some(Term::Variable(at)), true) => {
            model.is_subtype(method.scope.variables[*at as usize].kind, kind)
        }
        (Test::Type(kind), Some(Term::Object(object)), true) => model.has_type(*object, kind),
        _ => false,
    };
    let mut needs: Vec<Vec<Literal>> = Vec::new();
    for (position, subtask) in method.subtasks.iter().enumerate().rev() {
        let own = entries[subtask.head as usize].iter().filter_map(|literal| literal.map(|at| subtask.terms[at]));
        let own = own.filter(|it| !is_declared(it)).map(|it| Literal { subtask: Some(position as u32), ..it });
        let mut here: Vec<Literal> = own.collect();
        let later = needs.last().unwrap_or(&goal).iter();
        let carried = later.filter(|literal| !reach.may_set(subtask, literal, literal.is_true, &method.scope));
        here.extend(carried.take(MOST).cloned());
        needs.push(distinct(here));
    }
    let own = method.scope.conditions.iter().filter_map(Literal::of);
    let first = distinct(own.chain(needs.pop().unwrap_or_default()).collect());
    needs.push(first);
    needs.reverse();
    needs
}

fn distinct(mut literals: Vec<Literal>) -> Vec<Literal> {
    let mut seen = Set::default();
    literals.retain(|literal| seen.insert(literal.key()));
    literals
}
