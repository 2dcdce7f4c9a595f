//! One complete search: forward decomposition with a table.
//!
//! A *call* is a ground task in a state. It is worked on once, and each state in which it can end is handed to all who
//! wait for it. So no recursion, left or otherwise, can loop, and no failure is found twice. A method's last subtask
//! carries on in its caller's call, so tail recursion costs no more than a loop would.

use super::facts::Facts;
use super::join::{Found, Join, Query};
use super::taste::{Taste, Tastes};
use super::{Node, Request};
use crate::compile::Program;
use crate::logic::{Changes, Fuel, Truth};
use crate::model::{Term, Tuple};
use mindwright_core::{Map, Random, Set};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub const NONE: u32 = u32::MAX;
/// The call that stands for the whole request.
const TOP: u32 = 0;
/// What making an item counts for, against one test of a fact.
const ITEM_WORK: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Place {
    /// Before this task of the request.
    Listed(u32),
    /// At a ground task that needs a method.
    Open(u32),
    /// Before a stage, with these values.
    Stage(u32, u32),
    /// At the end of the call.
    Done,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Item {
    pub call: u32,
    pub place: Place,
    /// A state. For an item that waits, it is the call that will give it one.
    pub state: u32,
    pub waits: bool,
}

/// How an item was first come to.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Link {
    pub parent: u32,
    /// The method with which the parent's task was begun, as a tuple of it and its values.
    pub method: u32,
    /// The ground action that was done since.
    pub action: u32,
    /// The last item of the call that was done since.
    pub answer: u32,
    /// Actions since the start.
    pub steps: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    pub waiters: SmallVec<[u32; 2]>,
    answers: SmallVec<[u32; 2]>,
    /// For the first caller: the actions before it, the least cost after it, and that of the top call alone.
    steps: u32,
    later: u32,
    top_later: u32,
}

/// An item with work left in it.
#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    item: u32,
    /// How many methods of an open task have been begun.
    begun: u32,
    stage: u32,
    join: Option<Join>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub facts: Facts,
    pub tuples: Set<Tuple>,
    pub items: Map<Item, Link>,
    /// By ground task and state.
    pub calls: Map<(u32, u32), Call>,
    /// By rank, lowest first, and within a rank newest first.
    agenda: BTreeMap<u64, Vec<Entry>>,
    tastes: Tastes,
    /// Items at which some condition failed.
    dead_ends: Vec<u32>,
    tuple_bytes: u64,
    #[serde(skip)]
    scratch: (Changes, Vec<u64>),
}

pub enum Ending {
    /// This item completes a plan.
    Solved(u32),
    Exhausted,
    Paused,
}

impl Run {
    pub fn new(facts: Facts, taste: Taste) -> Run {
        let (tuples, items, calls, agenda, scratch) = Default::default();
        let tastes = Tastes::new(taste);
        let mut run =
            Run { facts, tuples, items, calls, agenda, tastes, dead_ends: Vec::new(), tuple_bytes: 0, scratch };
        run.calls.insert(
            (NONE, 0),
            Call { waiters: SmallVec::new(), answers: SmallVec::new(), steps: 0, later: 0, top_later: 0 },
        );
        run.items.insert(Item { call: TOP, place: Place::Listed(0), state: 0, waits: false }, run.link(NONE));
        run.agenda.insert(0, vec![Entry { item: 0, begun: 0, stage: 0, join: None }]);
        run
    }

    pub fn bytes(&self) -> u64 {
        self.facts.bytes + self.tuple_bytes + 128 * self.items.len() as u64 + 112 * self.calls.len() as u64
    }

    pub fn item(&self, item: u32) -> (Item, Link) {
        self.items.get_index(item as usize).map(|(item, link)| (*item, *link)).expect("items are never removed")
    }

    fn link(&self, parent: u32) -> Link {
        let steps = self.items.get_index(parent as usize).map_or(0, |(_, link)| link.steps);
        Link { parent, method: NONE, action: NONE, answer: NONE, steps }
    }

    fn intern(&mut self, tuple: Tuple) -> u32 {
        let bytes = 56 + if tuple.spilled() { 4 * tuple.len() as u64 } else { 0 };
        let (index, is_new) = self.tuples.insert_full(tuple);
        self.tuple_bytes += u64::from(is_new) * bytes;
        index as u32
    }

    /// Works until the fuel falls to `floor`.
    pub fn advance(&mut self, program: &Program, request: &Request, fuel: &mut Fuel, floor: u64) -> Ending {
        while fuel.0 > floor {
            let Some(mut lowest) = self.agenda.first_entry() else { return Ending::Exhausted };
            let rank = *lowest.key();
            let Some(entry) = lowest.get_mut().pop() else {
                lowest.remove();
                continue;
            };
            fuel.spend(ITEM_WORK);
            // However thin the slice, a query moves on.
            let floor = floor.min(fuel.0.saturating_sub(1));
            let (number, (item, _)) = (entry.item, self.item(entry.item));
            match item.place {
                Place::Done if item.call != TOP => {
                    self.calls[item.call as usize].answers.push(number);
                    for at in (0..self.calls[item.call as usize].waiters.len()).rev() {
                        self.resume(program, self.calls[item.call as usize].waiters[at], number, fuel);
                    }
                }
                Place::Done => match self.facts.view(item.state).unmet(&program.model.goal, &[], fuel) {
                    None if !fuel.is_dry() => return Ending::Solved(number),
                    _ => self.note_dead_end(number),
                },
                Place::Listed(at) => self.take_listed(program, request, number, at, fuel),
                Place::Open(_) | Place::Stage(..) => self.work_on(program, request, entry, rank, fuel, floor),
            }
        }
        Ending::Paused
    }

    fn take_listed(&mut self, program: &Program, request: &Request, number: u32, at: u32, fuel: &mut Fuel) {
        let (link, (item, _)) = (self.link(number), self.item(number));
        let Some(task) = request.tasks.get(at as usize) else {
            return self.add(program, Item { place: Place::Done, ..item }, link, fuel);
        };
        let (scope, view) = (&program.model.tasks[task[0]].scope, self.facts.view(item.state));
        let are_typed = scope.parameters().iter().zip(&task[1..]).all(|(it, object)| view.is_member(*object, it.kind));
        if !are_typed || view.unmet(scope, &task[1..], fuel).is_some() || request.banned.contains(task) {
            return self.note_dead_end(number);
        }
        let next = if at as usize + 1 == request.tasks.len() { Place::Done } else { Place::Listed(at + 1) };
        self.perform(program, task.clone(), Item { place: next, ..item }, link, fuel);
    }

    /// The values with which a method starts on a ground task, if its head fits.
    pub fn start_values(program: &Program, method: u32, task: &[u32]) -> Option<Tuple> {
        let method = &program.model.methods[method];
        let (mut values, pairs) = (Tuple::from_elem(0, method.scope.arity), method.task.terms.iter().zip(&task[1..]));
        for (term, object) in pairs.clone() {
            if let Term::Variable(variable) = term {
                values[*variable as usize] = *object;
            }
        }
        pairs.into_iter().all(|(term, object)| term.value(&values) == *object).then_some(values)
    }

    /// Whether the request lets an open item use this method.
    pub fn allows(&self, request: &Request, number: u32, method: u32) -> bool {
        // The first item after the start, or after the first wait, opens the request's first task.
        let opens_first = number == if request.tasks.len() == 1 { 1 } else { 2 };
        !opens_first
            || request.before.is_none_or(|before| method < before) && request.only.is_none_or(|it| it == method)
    }

    /// Finds the entry's next binding and follows it, leaving the entry on the agenda if it may have more.
    fn work_on(
        &mut self,
        program: &Program,
        request: &Request,
        mut entry: Entry,
        rank: u64,
        fuel: &mut Fuel,
        floor: u64,
    ) {
        let (model, number, (item, _)) = (&program.model, entry.item, self.item(entry.item));
        let salt = self.tastes.salt(number);
        let (task, methods) = match item.place {
            Place::Open(task) => (task as usize, &model.tasks[self.tuples[task as usize][0]].methods[..]),
            _ => (0, &[][..]),
        };
        if let (Place::Stage(stage, values), None) = (item.place, &entry.join) {
            (entry.stage, entry.join) = (stage, Some(Join::new(self.tuples[values as usize].clone())));
        }
        let found = loop {
            if let Some(join) = &mut entry.join {
                let stage = &program.stages[entry.stage as usize];
                let query = Query { model, stage, checks: &stage.checks, view: self.facts.view(item.state) };
                match join.next(&query, salt, fuel, floor) {
                    Found::NoMore if (join.furthest as usize) < stage.checks.len() => self.note_dead_end(number),
                    Found::NoMore => {}
                    Found::One => break Some(join.values.clone()),
                    Found::Paused => break None,
                }
            }
            if entry.begun as usize == methods.len() {
                return;
            }
            let first = if salt == 0 { 0 } else { Random::derive(salt, u64::MAX) % methods.len() as u64 };
            let method = methods[(first as usize + entry.begun as usize) % methods.len()];
            let values = Run::start_values(program, method, &self.tuples[task]);
            fuel.spend(2 + values.as_ref().map_or(0, |values| values.len() / 8));
            entry.join = values.filter(|_| self.allows(request, number, method)).map(Join::new);
            (entry.stage, entry.begun) = (program.first_stages[method as usize], entry.begun + 1);
        };
        let (at, stage) = (entry.stage, &program.stages[entry.stage as usize]);
        if found.is_none() || (entry.begun as usize) < methods.len() || entry.join.as_ref().is_some_and(Join::has_more)
        {
            self.agenda.entry(rank).or_default().push(entry);
        }
        let Some(mut values) = found else { return };
        fuel.spend(values.len() / 4);
        let (subtasks, mut link) = (&model.methods[stage.method].subtasks, self.link(number));
        let subtask = subtasks.get(stage.position as usize).map(|subtask| subtask.ground(&values));
        if subtask.as_ref().is_some_and(|subtask| request.banned.contains(subtask)) {
            return;
        }
        if stage.position == 0 {
            let kept = if request.keeps_values { &values[..] } else { &[] };
            link.method = self.intern([stage.method].iter().chain(kept).copied().collect());
        }
        let place = if stage.position as usize + 1 < subtasks.len() {
            stage.spent.iter().for_each(|variable| values[*variable as usize] = 0);
            Place::Stage(at + 1, self.intern(values))
        } else {
            Place::Done
        };
        match subtask {
            Some(subtask) => self.perform(program, subtask, Item { place, ..item }, link, fuel),
            None => self.add(program, Item { place, ..item }, link, fuel),
        }
    }

    /// Does `task` in the state of `next`, and then goes on from its place.
    fn perform(&mut self, program: &Program, task: Tuple, next: Item, mut link: Link, fuel: &mut Fuel) {
        if program.model.tasks[task[0]].is_action {
            let (changes, words) = &mut self.scratch;
            changes.clear();
            self.facts.view(next.state).outcome(&program.model, &task, changes, fuel);
            let state = self.facts.after(program, next.state, changes, words);
            fuel.spend(words.len() / 4);
            (link.action, link.steps) = (self.intern(task), link.steps.saturating_add(1));
            return self.add(program, Item { state, ..next }, link, fuel);
        }
        let task = self.intern(task);
        if next.place == Place::Done {
            return self.add(program, Item { place: Place::Open(task), ..next }, link, fuel);
        }
        let (later, top_later) = self.later(program, next);
        let entry = self.calls.entry((task, next.state));
        let (call, steps) = (entry.index() as u32, link.steps);
        entry.or_insert(Call { waiters: SmallVec::new(), answers: SmallVec::new(), steps, later, top_later });
        let Some(waiter) = self.insert(Item { state: call, waits: true, ..next }, link, fuel) else { return };
        self.calls[call as usize].waiters.push(waiter);
        if self.calls[call as usize].waiters.len() == 1 {
            let open = Item { call, place: Place::Open(task), ..next };
            self.add(program, open, Link { steps, ..self.link(NONE) }, fuel);
        }
        for at in (0..self.calls[call as usize].answers.len()).rev() {
            self.resume(program, waiter, self.calls[call as usize].answers[at], fuel);
        }
    }

    fn resume(&mut self, program: &Program, waiter: u32, answer: u32, fuel: &mut Fuel) {
        let ((item, before), (end, within)) = (self.item(waiter), self.item(answer));
        let steps = before.steps.saturating_add(within.steps - self.calls[end.call as usize].steps);
        self.add(
            program,
            Item { state: end.state, waits: false, ..item },
            Link { answer, steps, ..self.link(waiter) },
            fuel,
        );
    }

    fn insert(&mut self, item: Item, link: Link, fuel: &mut Fuel) -> Option<u32> {
        fuel.spend(ITEM_WORK);
        let count = self.items.len();
        self.items.entry(item).or_insert(link);
        (self.items.len() > count).then_some(count as u32)
    }

    fn add(&mut self, program: &Program, item: Item, link: Link, fuel: &mut Fuel) {
        if let Some(number) = self.insert(item, link, fuel) {
            let later = self.later(program, item);
            let rank = self.tastes.rank(program, &self.facts, item.state, link.steps, later, fuel);
            self.agenda.entry(rank).or_default().push(Entry { item: number, begun: 0, stage: 0, join: None });
        }
    }

    /// The least cost from an item to the end by way of its call's first caller, and the top call's part of that.
    fn later(&self, program: &Program, item: Item) -> (u32, u32) {
        let own = match item.place {
            Place::Open(task) => program.costs[self.tuples[task as usize][0] as usize],
            Place::Stage(stage, _) => program.stages[stage as usize].cost,
            Place::Listed(_) | Place::Done => 0,
        };
        let call = &self.calls[item.call as usize];
        (call.later.saturating_add(own), if item.call == TOP { own } else { call.top_later })
    }

    fn note_dead_end(&mut self, number: u32) {
        self.dead_ends.extend((self.dead_ends.last() != Some(&number)).then_some(number));
    }

    /// Of the items in calls that never ended, the one that best shows why: a dead end, or else an open task.
    pub fn furthest(&self, program: &Program) -> u32 {
        let open = self.items.keys().zip(0..).filter(|(item, _)| matches!(item.place, Place::Open(_)));
        let candidates =
            self.dead_ends.iter().map(|number| (true, *number)).chain(open.map(|(_, number)| (false, number)));
        let ranked = candidates.filter_map(|(is_dead_end, number)| {
            let (item, link) = self.item(number);
            let how_far = (Reverse(self.later(program, item).1), item.call == TOP, is_dead_end, link.steps);
            self.calls[item.call as usize].answers.is_empty().then_some((how_far, number))
        });
        ranked.max().map_or(0, |(_, number)| number)
    }

    /// The plan that ends with `last`, unless it has more than `most` nodes: calls are shared, so it may be vast.
    pub fn plan(&self, program: &Program, last: u32, most: u64) -> Option<Vec<Node>> {
        let (mut nodes, mut rest) = (Vec::new(), vec![last]);
        while let Some(number) = rest.pop() {
            let (_, link) = self.item(number);
            rest.extend([link.parent, link.answer].into_iter().filter(|it| *it != NONE));
            if link.action != NONE {
                nodes.push(Node::new(self.tuples[link.action as usize].clone()));
            }
            if let Some(method) = self.tuples.get_index(link.method as usize)
                && let Place::Open(task) = self.item(link.parent).0.place
            {
                let (task, values) = (self.tuples[task as usize].clone(), method[1..].into());
                nodes.push(Node { task, method: Some(method[0]), values, depth: 0 });
            }
            if nodes.len() as u64 > most {
                return None;
            }
        }
        nodes.reverse();
        let mut depths = Vec::new();
        for node in &mut nodes {
            node.depth = depths.pop().unwrap_or(0);
            let subtasks = node.method.map_or(0, |method| program.model.methods[method].subtasks.len());
            depths.extend(std::iter::repeat_n(node.depth + 1, subtasks));
        }
        Some(nodes)
    }
}
