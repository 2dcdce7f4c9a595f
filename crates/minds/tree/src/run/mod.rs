//! Ticks a tree. This file owns every node's life: its conditions, its status and its halting.
//!
//! Statuses are kept and cleared when BehaviorTree.CPP keeps and clears them, since conditions can tell.

mod board;
mod choosers;
mod controls;
mod decorators;
mod evaluate;
mod explaining;
mod world;

use crate::script::Script;
use crate::state::{Entry, Extras, Mark, State};
use crate::tree::{Conditions, Kind, Node, Place, Status, Tree};
use explaining::Watch;
use mindwright_core::{ActionId, Diagnostic, Limits, ObjectId, Percepts, Step, Symbols, Time};

/// More than one level of nodes takes of the stack, even unoptimised.
const STACK_A_LEVEL: usize = 4 << 10;
/// The same for the deepest script.
const STACK_FOR_SCRIPTS: usize = 1 << 20;
const SHALLOW: usize = 64;

/// The run has met a problem, which it holds.
pub struct Stop;

type Ticked = Result<Status, Stop>;

/// What a tick did, which decides when the next is needed.
#[derive(Clone, Copy, Default)]
pub struct Effects {
    /// It changed something besides marks, or its result depends on the time.
    pub has_changed: bool,
    /// A node paused only to let the tree react, and can go on at once.
    pub has_yielded: bool,
    /// A leaf took an ending, an event or the end of a wait.
    pub has_finished: bool,
    pub has_started: bool,
    /// The earliest deadline of the nodes that it reached.
    pub alarm: Option<Time>,
}

/// What a query is trying.
#[derive(Clone, Copy)]
enum Subject {
    None,
    Object(ObjectId),
    Event(usize),
}

/// The game's side of a run.
pub enum Host<'a, 's> {
    Step(&'a mut Step<'s>),
    /// No action can start.
    Absent(&'a Symbols),
}

pub struct Run<'a, 's> {
    tree: &'a Tree,
    pub marks: &'a mut [Mark],
    pub entries: &'a mut [Entry],
    extras: &'a mut Extras,
    percepts: &'a Percepts,
    host: Host<'a, 's>,
    now: Time,
    work: u64,
    is_traced: bool,
    watch: Option<Box<Watch>>,
    subject: Subject,
    /// The first action that this run may start, and where among the orders the next cancellation of an older one goes.
    first_start: (ActionId, usize),
    pub effects: Effects,
    problem: Option<Box<Diagnostic>>,
}

impl<'a, 's> Run<'a, 's> {
    #[inline]
    pub fn new(tree: &'a Tree, state: &'a mut State, now: Time, host: Host<'a, 's>) -> Run<'a, 's> {
        let (is_traced, first_start) = match &host {
            Host::Step(step) => (step.trace.is_some(), (*step.next_action, step.orders.len())),
            Host::Absent(_) => Default::default(),
        };
        let watch = match &host {
            Host::Step(Step { trace: Some(trace), .. }) => Watch::new(tree, trace),
            _ => None,
        };
        Run {
            tree,
            watch,
            marks: &mut state.marks,
            entries: &mut state.entries,
            extras: &mut state.extras,
            percepts: &state.percepts,
            host,
            now,
            work: tree.limits.step_work,
            is_traced,
            subject: Subject::None,
            first_start,
            effects: Effects::default(),
            problem: None,
        }
    }

    /// Ticks the root once. If it completes, the next tick starts it again.
    #[inline]
    pub fn tick_root(&mut self) -> Result<Status, Diagnostic> {
        self.enter(|run| run.tick_and_clear(0))
    }

    pub fn halt_root(&mut self) -> Result<(), Diagnostic> {
        self.enter(|run| run.reset(0))
    }

    #[inline]
    fn enter<T>(&mut self, task: impl FnOnce(&mut Self) -> Result<T, Stop>) -> Result<T, Diagnostic> {
        let stack = self.tree.depth * STACK_A_LEVEL + STACK_FOR_SCRIPTS;
        let result =
            if self.tree.depth <= SHALLOW { task(self) } else { stacker::maybe_grow(stack, stack, || task(self)) };
        if self.is_traced {
            self.tell();
        }
        result.map_err(|Stop| *self.problem.take().expect("a run that stops holds its problem"))
    }

    #[cold]
    fn fail(&mut self, problem: Diagnostic) -> Stop {
        self.problem = Some(Box::new(problem));
        Stop
    }

    /// Gives the problem a place, unless it has one.
    #[cold]
    fn blame(&mut self, place: Place) -> Stop {
        self.problem = self.problem.take().map(|problem| Box::new(problem.at(self.tree.locate(place))));
        Stop
    }

    #[cold]
    fn fail_at(&mut self, place: Place, problem: Diagnostic) -> Stop {
        self.fail(problem.at(self.tree.locate(place)))
    }

    #[inline(always)]
    fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.work = self.work.checked_sub(work).ok_or_else(|| self.run_out())?;
        Ok(())
    }

    #[cold]
    fn run_out(&mut self) -> Stop {
        let message = format!("the tree did more than {} units of work in one step", self.tree.limits.step_work);
        self.fail(Diagnostic::error(message).help(Limits::how_to_raise("step_work")))
    }

    #[inline(always)]
    fn spend_on(&mut self, id: usize, work: u32) -> Result<(), Stop> {
        self.spend(work.into()).map_err(|Stop| self.blame(self.tree.labels[id].place))
    }

    fn symbols(&self) -> &Symbols {
        match &self.host {
            Host::Step(step) => step.symbols,
            Host::Absent(symbols) => symbols,
        }
    }

    #[inline(always)]
    fn tick(&mut self, id: usize) -> Ticked {
        if self.is_traced {
            return self.tick_traced(id);
        }
        let status = self.respond(id)?;
        Ok(self.mark(id, status))
    }

    #[inline(always)]
    fn respond(&mut self, id: usize) -> Ticked {
        let node = &self.tree.nodes[id];
        self.spend_on(id, node.cost)?;
        Ok(match (&node.conditions, &node.kind) {
            (None, Kind::Script(script)) => self.run_leaf(script)?,
            (None, Kind::Condition(script)) => Status::of(self.test(script)?),
            (None, _) => self.behave(id, node)?,
            (Some(conditions), _) => self.behave_on_conditions(id, node, conditions)?,
        })
    }

    #[inline(always)]
    fn mark(&mut self, id: usize, status: Status) -> Status {
        if status != Status::Skipped {
            self.marks[id].status = status;
        }
        status
    }

    /// Ticks the root or a decorator's child, which is idle again once it has completed.
    #[inline(never)]
    fn tick_and_clear(&mut self, id: usize) -> Ticked {
        let status = self.tick(id)?;
        if status.is_complete() {
            self.marks[id].status = Status::Idle;
        }
        Ok(status)
    }

    #[inline(never)]
    fn behave_on_conditions(&mut self, id: usize, node: &'a Node, conditions: &'a Conditions) -> Ticked {
        let status = match self.preempt(id, conditions)? {
            Some(status) => status,
            None => self.behave(id, node)?,
        };
        if status.is_complete() {
            self.run_any(if status == Status::Success { &conditions.on_success } else { &conditions.on_failure })?;
            self.run_any(&conditions.after)?;
        }
        Ok(status)
    }

    /// The status that a node's pre-conditions give in place of its own.
    #[inline(always)]
    fn preempt(&mut self, id: usize, conditions: &'a Conditions) -> Result<Option<Status>, Stop> {
        let status = self.marks[id].status;
        if status == Status::Idle {
            for (test, status) in &conditions.before {
                if self.test(test)? {
                    return Ok(Some(*status));
                }
            }
        }
        match &conditions.during {
            Some(test) if !status.is_complete() && !self.test(test)? => self.reset(id).map(|()| Some(Status::Skipped)),
            _ => Ok(None),
        }
    }

    #[inline(always)]
    fn run_any(&mut self, script: &'a Option<Script>) -> Result<(), Stop> {
        script.as_ref().map_or(Ok(()), |script| self.run(&script.statements))
    }

    fn behave(&mut self, id: usize, node: &'a Node) -> Ticked {
        let child = node.first as usize;
        match &node.kind {
            Kind::Always(status) => Ok(*status),
            Kind::Script(script) => self.run_leaf(script),
            Kind::Condition(script) => self.test_leaf(script),
            Kind::Set(value, slot) => self.set(value, *slot),
            Kind::Unset(slot) => self.unset(*slot),
            Kind::Sleep(length, cell) => self.sleep(id, length, *cell),
            Kind::WasUpdated(slot) => Ok(Status::of(self.was_updated(id, *slot))),
            Kind::Act(act) => self.act(id, act),
            Kind::Find(query) => self.find(id, query),
            Kind::Take(query) => self.take(id, query),
            Kind::Series { onward, yields, remembers } => self.series(id, node, *onward, *yields, *remembers),
            Kind::Reactive { onward } => self.reactive(id, node, *onward),
            Kind::Parallel(thresholds) => self.parallel(id, node, thresholds),
            Kind::ParallelAll(failures) => self.parallel_all(id, node, failures),
            Kind::IfThenElse => self.if_then_else(id, node),
            Kind::WhileDoElse => self.while_do_else(id, node),
            Kind::TryCatch(_) => self.try_catch(id, node),
            Kind::Switch(switch) => self.switch(id, node, switch),
            Kind::Utility(ports) => self.utility(id, node, ports),
            Kind::Random(falls_back) => self.random(id, node, falls_back),
            Kind::Map(success, failure) => self.map(id, child, [*success, *failure, Status::Skipped]),
            Kind::KeepRunning => self.map(id, child, [Status::Running, Status::Failure, Status::Running]),
            Kind::Subtree => self.subtree(id, child),
            Kind::Again { onward, times } => self.again(id, child, *onward, times),
            Kind::RunOnce(skips) => self.run_once(id, child, skips),
            Kind::Precondition(test, otherwise) => self.precondition(id, child, test, otherwise),
            Kind::Timeout(length, cell) => self.timeout(id, child, length, *cell),
            Kind::Delay(length, cell) => self.delay(id, child, length, *cell),
            Kind::Loop(each) => self.each(id, child, each),
            Kind::IfUpdated(slot, otherwise) => self.if_updated(id, child, *slot, *otherwise),
        }
    }

    /// Makes a node idle, halting it if it is running.
    #[inline(always)]
    fn reset(&mut self, id: usize) -> Result<(), Stop> {
        match std::mem::take(&mut self.marks[id].status) {
            Status::Running => self.halt(id),
            _ => Ok(()),
        }
    }

    /// Ends a control's run: its children become idle, and it forgets its place.
    fn finish(&mut self, id: usize, node: &Node) -> Result<(), Stop> {
        for child in node.children() {
            self.marks[child].outcome = Status::Idle;
            self.reset(child)?;
        }
        let mark = &mut self.marks[id];
        (mark.count, mark.is_engaged) = (0, false);
        Ok(())
    }

    #[inline(never)]
    fn halt(&mut self, id: usize) -> Result<(), Stop> {
        let (node, before) = (&self.tree.nodes[id], self.marks[id]);
        self.spend_on(id, node.cost)?;
        match &node.kind {
            Kind::Act(act) if before.is_engaged => self.cancel(act),
            Kind::TryCatch(catches) => self.catch_halt(id, node, catches)?,
            _ => {}
        }
        self.finish(id, node)?;
        match node.kind {
            Kind::Series { remembers: true, .. } | Kind::RunOnce(_) | Kind::IfUpdated(..) => {
                self.marks[id].count = before.count;
            }
            Kind::Precondition(..) => self.marks[id].is_engaged = before.is_engaged,
            _ => {}
        }
        if self.is_traced {
            self.tell_of_halt(id, before);
        }
        node.conditions.as_ref().map_or(Ok(()), |conditions| self.run_any(&conditions.on_halt))
    }
}
