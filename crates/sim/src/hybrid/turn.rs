//! One step of a hybrid: which of its minds thinks next, and when the step is over.
//!
//! The first seat that has reason to think does so, until none has. So a wrapper has its say before the mind inside
//! it, and a mind can call off a delegate before that acts on the same news. With a pace, every seat thinks once in a
//! turn, and again on news from the others until a world's action starts.

use super::Plan;
use super::seats::{Body, Own, SeatId, Turn};
use mindwright_core::explain::{Link, Trace};
use mindwright_core::{Diagnostic, Ending, Limits, Order, Step, Time};
use std::fmt::{self, Write};

/// The work that one step of one of its minds counts as, besides what that mind counts for itself.
const HANDOVER: u64 = 200;

pub(super) struct Run<'a, 'b> {
    pub plan: &'a Plan,
    pub body: &'a mut Body,
    pub step: &'a mut Step<'b>,
    work: u64,
}

/// What came of a mind's step, besides its orders.
pub(super) struct Reply {
    pub orders: Vec<Order>,
    asked: Option<Time>,
    verdict: Option<Ending>,
    pub has_halted: bool,
}

impl<'a, 'b> Run<'a, 'b> {
    pub fn new(plan: &'a Plan, body: &'a mut Body, step: &'a mut Step<'b>) -> Self {
        Run { plan, body, step, work: 0 }
    }

    pub fn play(&mut self) -> Result<Option<Time>, Diagnostic> {
        let (now, is_paced) = (self.step.now, self.step.waiting_since.is_some());
        for seat in self.body.seats.iter_mut().map(|seat| &mut seat.state) {
            seat.turn = if is_paced || seat.due.is_some_and(|due| due <= now) { Turn::Owed } else { Turn::OnNews };
        }
        self.take_news()?;
        if !self.body.state.has_begun {
            self.begin()?;
        }
        self.take_mail();
        self.fade();
        while let Some(id) = self.next_seat().filter(|_| !self.step.has_halted) {
            self.think(id)?;
        }
        let asked = self.body.seats.iter().filter(|seat| seat.state.listens()).filter_map(|seat| seat.state.due);
        let ends = self.body.state.own.values().filter_map(|own| match own {
            Own::Item(_, item) => item.ends,
            Own::Task(_) | Own::Board(_) => None,
        });
        Ok(asked.chain(ends).min())
    }

    /// Interrupts the outermost group.
    pub fn start_over(&mut self) -> Result<(), Diagnostic> {
        let layers = &self.plan.groups[0].layers;
        layers.iter().rev().try_for_each(|layer| self.stop(SeatId { layer: *layer as u32, instance: 0 }, true))
    }

    /// Tells the seats of the objects that were there before the first step, and ends what a reload has left over.
    fn begin(&mut self) -> Result<(), Diagnostic> {
        self.drop_dangling_links();
        self.body.state.has_begun = true;
        for at in 0..self.body.seats.len() {
            if self.body.seats[at].state.listens() {
                self.catch_up(at, true);
            }
        }
        while let Some(call) = self.body.state.calls.iter().find(|call| !call.is_awaited) {
            self.cancel(call.action.id)?;
        }
        (0..self.body.seats.len()).for_each(|at| self.offer(self.body.seats[at].state.id));
        Ok(())
    }

    fn next_seat(&self) -> Option<SeatId> {
        let mut seats = self.body.seats.iter().map(|seat| &seat.state).filter(|seat| seat.listens());
        let next = seats.find(|seat| seat.turn == Turn::Owed || seat.turn == Turn::OnNews && !seat.inbox.is_empty());
        next.map(|seat| seat.id)
    }

    fn think(&mut self, id: SeatId) -> Result<(), Diagnostic> {
        let at = self.body.index(id);
        self.tell_activations(at);
        self.spend(HANDOVER, id)?;
        let Reply { orders, asked, verdict, has_halted } = self.consult(at, false)?;
        let seat = &mut self.body.seats[at].state;
        seat.inbox.clear();
        (seat.due, seat.turn) = (asked.map(|asked| seat.born + asked), Turn::OnNews);
        (seat.has_run, seat.has_halted, seat.is_between_tasks) = (true, has_halted, false);
        seat.task.iter_mut().for_each(|task| task.is_seen = true);
        let said = self.obey(id, orders)?;
        if id.layer == self.plan.heart(0) {
            self.step.has_halted = has_halted;
            self.step.verdict = verdict.or(self.step.verdict.take());
            return Ok(());
        }
        let has_verdict = verdict.is_some();
        match said.or(verdict).or(has_halted.then_some(Ending::Failed)) {
            Some(ending) if self.body.seat(id).task.is_some() => self.finish(id, ending, has_verdict),
            _ => {
                if has_halted {
                    self.stop(id, false)?;
                }
                self.offer(id);
                Ok(())
            }
        }
    }

    /// Steps or interrupts a seat's mind, on that mind's own clock.
    pub fn consult(&mut self, at: usize, interrupts: bool) -> Result<Reply, Diagnostic> {
        let (outer, mut orders) = (&mut *self.step, self.body.spare_orders.pop().unwrap_or_default());
        let seat = &mut self.body.seats[at];
        let (id, born) = (seat.state.id, seat.state.born);
        let (layer, own) = (self.plan.layer(id.layer), |time: Time| Time(time.0.saturating_sub(born.0)));
        let mut trace = outer.trace.as_ref().map(|trace| Box::new(trace.for_layer(&layer.label)));
        let mut step = Step {
            now: own(outer.now),
            waiting_since: outer.waiting_since.map(own),
            changes: if interrupts { &[] } else { &seat.state.inbox },
            role: &layer.scope.role,
            symbols: outer.symbols,
            orders: &mut orders,
            next_action: outer.next_action,
            trace: trace.as_deref_mut(),
            warnings: outer.warnings,
            has_halted: false,
            verdict: None,
        };
        let asked = if interrupts { seat.mind.interrupt(&mut step).map(|()| None) } else { seat.mind.step(&mut step) };
        let (verdict, has_halted) = (step.verdict, step.has_halted);
        if let Some(trace) = trace {
            self.add_trace(at, *trace);
        }
        let asked = asked.map_err(|mut fault| {
            if fault.location.is_none() && id.layer != self.plan.heart(0) {
                fault.message.insert_str(0, &format!("in `{}`: ", layer.label));
            }
            fault
        })?;
        Ok(Reply { orders, asked, verdict, has_halted })
    }

    /// Adds a seat's trace to the hybrid's. All that it starts is also for the sake of its task.
    #[cold]
    fn add_trace(&mut self, at: usize, mut inner: Trace) {
        let (id, task) = (self.body.seats[at].state.id, self.body.seats[at].state.task);
        inner.text.lines().for_each(|line| self.note(id, format_args!("{line}")));
        for note in inner.notes.iter_mut().filter(|note| note.makes.iter().any(|it| matches!(it, Link::Action(_)))) {
            note.uses.extend(task.map(|task| Link::Action(task.action)));
        }
        if let Some(trace) = &mut self.step.trace {
            trace.absorb(&self.plan.layer(id.layer).label, id.instance, inner);
        }
    }

    /// With a pace, a world's action ends the turn of every seat that has had one.
    pub fn end_turn(&mut self) {
        if self.step.waiting_since.is_some() {
            let seats = self.body.seats.iter_mut().filter(|seat| seat.state.turn == Turn::OnNews);
            seats.for_each(|seat| seat.state.turn = Turn::Spent);
        }
    }

    /// Counts work that is checked at the next hand-over.
    pub fn count(&mut self, work: usize) {
        self.work = self.work.saturating_add(work as u64);
    }

    pub fn spend(&mut self, work: u64, id: SeatId) -> Result<(), Diagnostic> {
        self.work = self.work.saturating_add(work);
        if self.work <= self.plan.limits.step_work {
            return Ok(());
        }
        let (role, label) = (&self.step.role.name, &self.plan.layer(id.layer).label);
        let problem = Diagnostic::error(format!(
            "the minds of the role `{role}` went on handing over with no time passing, and were stopped in `{label}`"
        ));
        let raise = Limits::how_to_raise("step_work");
        Err(problem.help(format!("a loop of actions that end at once needs a wait or a world's action; {raise}")))
    }

    /// Refuses to hold more than `each_mib` of something for each MiB that a mind may have.
    pub fn afford(&self, count: usize, each_mib: u64, what: &str) -> Result<(), Diagnostic> {
        let most = self.plan.limits.memory_mib.saturating_mul(each_mib);
        if (count as u64) < most {
            return Ok(());
        }
        let message = format!("an agent in the role `{}` has more than {most} {what}", self.step.role.name);
        Err(Diagnostic::error(message).help(Limits::how_to_raise("memory_mib")))
    }

    /// Adds a line to the trace, under a seat's label.
    pub fn note(&mut self, id: SeatId, line: fmt::Arguments<'_>) {
        if let Some(trace) = &mut self.step.trace {
            _ = writeln!(trace, "[{}] {line}", self.plan.layer(id.layer).label);
        }
    }
}
