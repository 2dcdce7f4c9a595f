//! What each task can come to, whichever methods are chosen: its possible effects, least cost and dependencies.

use super::Literal;
use crate::logic::{Fuel, Situation, Truth};
use crate::model::{Atom, Effect, Formula, Method, Model, ROOT, Scope, Term, Test, each_change};
use mindwright_core::{Map, Set};
use smallvec::SmallVec;
use std::collections::{BTreeSet, VecDeque};

/// The work that each analysis may take. One that runs out gives a weaker answer, never a wrong one.
pub const EFFORT: u64 = 4_000_000;

/// Calls `improve` on every method, and again on those whose subtasks have improved. False if `improve` gave up.
pub fn settle(model: &Model, mut improve: impl FnMut(u32, &Method) -> Option<bool>) -> bool {
    let mut users = vec![Set::default(); model.tasks.count() as usize];
    for (number, method) in model.methods.iter().skip(1) {
        method.subtasks.iter().for_each(|subtask| _ = users[subtask.head as usize].insert(number));
    }
    let mut queue: VecDeque<u32> = (ROOT + 1..model.methods.count()).rev().collect();
    let mut is_queued = vec![true; model.methods.count() as usize];
    while let Some(number) = queue.pop_front() {
        is_queued[number as usize] = false;
        let method = &model.methods[number];
        let Some(has_improved) = improve(number, method) else { return false };
        if has_improved {
            let users = users[method.task.head as usize].iter();
            queue.extend(users.filter(|user| !std::mem::replace(&mut is_queued[**user as usize], true)));
        }
    }
    true
}

/// What an argument of a possible effect can be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Object(u32),
    /// An object of this type, which may be known to be a parameter of the task.
    Typed(u32, Option<u32>),
}

type Change = (u32, bool, SmallVec<[Slot; 3]>);

pub struct Reach<'a> {
    model: &'a Model,
    known: Option<&'a Situation>,
    pub is_fluent: Vec<bool>,
    /// By task. Nothing if they were too many to work out.
    changes: Option<Vec<BTreeSet<Change>>>,
    overlaps: Map<(u32, u32), bool>,
}

impl<'a> Reach<'a> {
    pub fn new(model: &'a Model, known: Option<&'a Situation>) -> Reach<'a> {
        let mut is_fluent = vec![false; model.predicates.count() as usize];
        let mut changes = vec![BTreeSet::<Change>::new(); model.tasks.count() as usize];
        for ((_, task), changes) in model.tasks.iter().zip(&mut changes) {
            each_change(&task.effects, &mut |atom, is_true| {
                let slot = |term: &Term| match term.variable() {
                    Some(at) => {
                        Slot::Typed(task.scope.variables[at].kind, (at < task.scope.arity).then_some(at as u32))
                    }
                    None => Slot::Object(term.value(&[])),
                };
                is_fluent[atom.head as usize] = true;
                changes.insert((atom.head, is_true, atom.terms.iter().map(slot).collect()));
            });
        }
        let mut fuel = Fuel(EFFORT / 2);
        let is_settled = settle(model, |_, method| {
            let mut found = Vec::new();
            for subtask in &method.subtasks {
                let own = &changes[subtask.head as usize];
                fuel.spend(own.len() + 1).then_some(())?;
                let lift = |slot: &Slot| lift(model, *slot, subtask, method);
                found.extend(
                    own.iter().map(|(head, is_true, slots)| (*head, *is_true, slots.iter().map(lift).collect())),
                );
            }
            let own = &mut changes[method.task.head as usize];
            let before = own.len();
            own.extend(found);
            Some(own.len() > before)
        });
        Reach { model, known, is_fluent, changes: is_settled.then_some(changes), overlaps: Map::default() }
    }

    /// Whether doing `subtask` might give the literal's fact this truth. Both are in `scope`.
    pub fn may_set(&mut self, subtask: &Atom, literal: &Literal, is_true: bool, scope: &Scope) -> bool {
        let Test::Fact(predicate) = literal.test else { return false };
        let Some(changes) = &self.changes else { return self.is_fluent[predicate as usize] };
        let (model, known, overlaps) = (self.model, self.known, &mut self.overlaps);
        let slot_of = |term: Term| match term {
            Term::Object(object) => Slot::Object(object),
            Term::Variable(variable) => Slot::Typed(scope.variables[variable as usize].kind, None),
            Term::Any => Slot::Typed(crate::model::OBJECT, None),
        };
        let mut may_meet = |one: Slot, other: Slot| match (one, other, known) {
            (Slot::Object(one), Slot::Object(other), _) => one == other,
            (_, _, None) => true,
            (Slot::Object(object), Slot::Typed(kind, _), _) | (Slot::Typed(kind, _), Slot::Object(object), _) => {
                model.has_type(object, kind)
            }
            (Slot::Typed(one, _), Slot::Typed(other, _), Some(known)) => {
                let is_shared = || known.members(one).iter().any(|object| known.is_member(*object, other));
                one == other || *overlaps.entry((one, other)).or_insert_with(is_shared)
            }
        };
        let candidates = changes[subtask.head as usize].range((predicate, is_true, SmallVec::new())..);
        candidates.take_while(|change| (change.0, change.1) == (predicate, is_true)).any(|(_, _, slots)| {
            slots.iter().zip(&literal.terms).all(|(slot, term)| {
                let given =
                    if let Slot::Typed(_, Some(at)) = slot { slot_of(subtask.terms[*at as usize]) } else { *slot };
                may_meet(*slot, slot_of(*term)) && may_meet(given, slot_of(*term))
            })
        })
    }
}

/// A slot of a subtask's effect, as the method's task sees it.
fn lift(model: &Model, slot: Slot, subtask: &Atom, method: &Method) -> Slot {
    let Slot::Typed(kind, Some(at)) = slot else { return slot };
    let term = subtask.terms[at as usize];
    let Some(variable) = term.variable() else { return Slot::Object(term.value(&[])) };
    let own = method.scope.variables[variable].kind;
    let parameter = method.task.terms.iter().position(|it| *it == term).map(|at| at as u32);
    Slot::Typed(if model.is_subtype(own, kind) { own } else { kind }, parameter)
}

/// Stands for a task that no chain of methods brings to an end.
const ENDLESS: u32 = 1 << 20;

pub fn costs(model: &Model) -> Vec<u32> {
    let mut costs: Vec<u32> = model.tasks.iter().map(|(_, task)| if task.is_action { 1 } else { ENDLESS }).collect();
    let mut fuel = Fuel(EFFORT);
    let cost_of = |method: &Method, costs: &[u32]| {
        method.subtasks.iter().fold(1, |cost: u32, it| cost.saturating_add(costs[it.head as usize]))
    };
    settle(model, |_, method| {
        let cost = cost_of(method, &costs);
        let own = &mut costs[method.task.head as usize];
        fuel.spend(method.subtasks.len() + 1).then(|| std::mem::replace(own, cost.min(*own)) > cost)
    });
    costs[ROOT as usize] = cost_of(&model.methods[ROOT], &costs);
    costs
}

/// A set of predicates and types. Past 128 of them, several share a bit.
pub type Topics = u128;

/// Types are numbered after the predicates.
pub fn topic(predicate_or_type: u32) -> Topics {
    1 << (predicate_or_type % Topics::BITS)
}

fn topics(model: &Model, scope: &Scope, given: impl Fn(usize) -> bool) -> Topics {
    let chosen = scope.variables.iter().enumerate().filter(|(variable, _)| !given(*variable));
    let kinds = chosen.fold(0, |topics, (_, variable)| topics | topic(model.predicates.count() + variable.kind));
    kinds | tested(&scope.conditions)
}

fn tested(conditions: &[Formula]) -> Topics {
    let mut topics = 0;
    let mut note = |test, _: &[Term]| topics |= if let Test::Fact(predicate) = test { topic(predicate) } else { 0 };
    conditions.iter().for_each(|condition| condition.each_test(&mut note));
    topics
}

fn tested_by(effects: &[Effect]) -> Topics {
    effects.iter().fold(0, |topics, effect| match effect {
        Effect::Set(..) => topics,
        Effect::When(conditions, inner) => topics | tested(conditions) | tested_by(inner),
        Effect::ForAll(_, inner) => topics | tested_by(inner),
    })
}

pub fn rivals(model: &Model) -> Vec<Topics> {
    let of_task =
        |task: &crate::model::Task| topics(model, &task.scope, |it| it < task.scope.arity) | tested_by(&task.effects);
    let of_method = |it: &Method| topics(model, &it.scope, |at| it.task.terms.contains(&Term::Variable(at as u32)));
    let mut of_tasks: Vec<Topics> = model.tasks.iter().map(|(_, task)| of_task(task)).collect();
    let mut of_methods: Vec<Topics> = model.methods.iter().map(|(_, method)| of_method(method)).collect();
    settle(model, |number, method| {
        let own = &mut of_methods[number as usize];
        method.subtasks.iter().for_each(|subtask| *own |= of_tasks[subtask.head as usize]);
        let task = &mut of_tasks[method.task.head as usize];
        Some(std::mem::replace(task, *task | *own) != *task)
    });
    for (_, task) in model.tasks.iter() {
        task.methods.iter().fold(0, |earlier, it| earlier | std::mem::replace(&mut of_methods[*it as usize], earlier));
    }
    of_methods
}
