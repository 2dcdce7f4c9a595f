//! Actions inside a hybrid: where each goes, and how the tasks of delegates and wrappers begin and end.
//!
//! Every action ends exactly once for the mind that started it, and is cancelled at most once where it is served.

use super::design::Route;
use super::seats::{Call, Own, SeatId, Task, Turn};
use super::turn::Run;
use mindwright_core::{Action, ActionId, Change, Cue, Diagnostic, Ending, Order, Value};

/// The work that one order counts as.
const ORDER: u64 = 20;

impl Run<'_, '_> {
    /// Carries out a seat's orders. Gives the ending that it has said its task has, which applies after all of them.
    pub fn obey(&mut self, id: SeatId, mut orders: Vec<Order>) -> Result<Option<Ending>, Diagnostic> {
        let mut said = None;
        for order in orders.drain(..) {
            self.spend(ORDER, id)?;
            let route = match &order {
                Order::Start(action) => self.plan.layer(id.layer).scope.routes.get(&action.name).copied(),
                Order::Cancel(_) => None,
            };
            if self.step.trace.is_some() && matches!(order, Order::Start(_)) {
                let (line, now) = (order.describe(self.step.symbols), self.step.now.seconds());
                self.note(id, format_args!("at {now:.3} s, starts {line}"));
                self.note_route(id, &order, route);
            }
            match (order, route) {
                (Order::Start(action), Some(route)) => self.start(id, action, route, &mut said)?,
                (Order::Start(action), None) => {
                    let bare = Action { id: action.id, name: action.name, arguments: Default::default() };
                    self.body.state.calls.push(Call { action: bare, caller: id, server: None, is_awaited: true });
                    self.step.orders.push(Order::Start(action));
                    self.end_turn();
                }
                (Order::Cancel(action), _) => {
                    if self.body.state.calls.iter().any(|call| call.action.id == action && call.caller == id) {
                        self.cancel(action)?;
                    }
                }
            }
        }
        self.body.spare_orders.push(orders);
        Ok(said)
    }

    fn start(&mut self, id: SeatId, action: Action, route: Route, said: &mut Option<Ending>) -> Result<(), Diagnostic> {
        let (plan, started, mut ending) = (self.plan, action.id, Ending::Done(None));
        match route {
            Route::Delegate(group) => {
                let (heart, depth) = (plan.heart(group), plan.groups[group].depth);
                let mut seats = self.body.seats.iter().map(|seat| &seat.state);
                let lasting = plan.groups[group]
                    .is_lasting
                    .then(|| seats.find(|seat| seat.id.layer == heart && seat.path[depth - 1] == id.instance));
                let server = match lasting.flatten() {
                    Some(seat) => seat.id,
                    None => self.body.open(plan, group, Some(id), self.step.now)?,
                };
                return self.call(id, action, server);
            }
            Route::Wrapper(layer) => {
                let instance = self.body.seat(id).path[plan.group_of(layer as u32).depth];
                return self.call(id, action, SeatId { layer: layer as u32, instance });
            }
            Route::Set(store) | Route::Clear(store) => {
                let board = self.body.seat(id).store(plan, store);
                match route {
                    Route::Set(_) => self.write(board, &action.arguments),
                    _ => self.clear(board, action.argument(plan.names.entry)),
                }
                self.step.orders.extend(plan.stores[store].is_shared.then_some(Order::Start(action)));
            }
            Route::Remember(store) => {
                let memory = self.body.seat(id).store(plan, store);
                self.remember(memory, action.arguments)?;
            }
            Route::Forget(store) => {
                let memory = self.body.seat(id).store(plan, store);
                self.forget(memory, &action.arguments);
            }
            Route::Send => self.step.orders.push(Order::Start(action)),
            Route::Succeed | Route::Fail if said.is_some() || self.body.seat(id).task.is_none() => {
                ending = Ending::Failed;
            }
            Route::Succeed => *said = Some(Ending::Done(action.argument(plan.names.result).cloned())),
            Route::Fail => *said = Some(Ending::Failed),
        }
        self.body.seat(id).inbox.push(Change::Ended { action: started, ending });
        Ok(())
    }

    fn call(&mut self, caller: SeatId, action: Action, server: SeatId) -> Result<(), Diagnostic> {
        let tasks = self.body.state.calls.iter().filter(|call| call.server.is_some()).count();
        self.afford(tasks, 1, "tasks running or waiting")?;
        self.body.state.calls.push(Call { action, caller, server: Some(server), is_awaited: true });
        self.offer(server);
        Ok(())
    }

    /// Ends a call and tells its caller. Gives the call, unless it had ended already.
    pub fn end(&mut self, action: ActionId, ending: Ending) -> Option<Call> {
        let calls = &mut self.body.state.calls;
        let call = calls.remove(calls.iter().position(|call| call.action.id == action)?);
        if call.is_awaited {
            self.body.seat(call.caller).inbox.push(Change::Ended { action, ending });
        }
        Some(call)
    }

    pub fn cancel(&mut self, action: ActionId) -> Result<(), Diagnostic> {
        match self.end(action, Ending::Cancelled).map(|call| call.server) {
            Some(Some(server)) => {
                let Some(task) = self.body.seat(server).task.take_if(|task| task.action == action) else {
                    return Ok(());
                };
                let now = self.step.now.seconds();
                self.note(server, format_args!("at {now:.3} s, is called off"));
                self.note_task_ending(server, action, "is called off");
                let is_wrapper = self.plan.is_wrapper(server.layer);
                self.release(server, task, task.is_seen || !is_wrapper)?;
            }
            Some(None) => self.step.orders.push(Order::Cancel(action)),
            None => {}
        }
        Ok(())
    }

    /// Ends a seat's task as its mind has said.
    pub fn finish(&mut self, id: SeatId, ending: Ending, has_verdict: bool) -> Result<(), Diagnostic> {
        let Some(task) = self.body.seat(id).task.take() else { return Ok(()) };
        if self.step.trace.is_some() {
            let (now, how) = (
                self.step.now.seconds(),
                match &ending {
                    Ending::Done(Some(result)) => format!("is done, with {}", result.describe(self.step.symbols)),
                    Ending::Done(None) => "is done".to_owned(),
                    Ending::Failed | Ending::Cancelled => "has failed".to_owned(),
                },
            );
            self.note(id, format_args!("at {now:.3} s, {how}"));
            self.note_task_ending(id, task.action, &how);
        }
        self.end(task.action, ending);
        let starts_over = match self.plan.is_wrapper(id.layer) {
            true => has_verdict || self.body.seat(id).has_halted,
            false => self.plan.group_of(id.layer).is_lasting,
        };
        self.release(id, task, starts_over)
    }

    /// Takes away a task that has ended. A wrapper goes on, a lasting delegate sleeps, and a fresh one goes.
    fn release(&mut self, id: SeatId, task: Task, interrupts: bool) -> Result<(), Diagnostic> {
        let group = self.plan.group_of(id.layer);
        if self.plan.is_wrapper(id.layer) {
            if interrupts {
                self.stop(id, true)?;
            }
            self.body.seat(id).is_between_tasks = task.is_seen && !interrupts;
            self.vanish(task.object);
            self.offer(id);
            return Ok(());
        }
        let seats = || group.layers.iter().map(|layer| SeatId { layer: *layer as u32, instance: id.instance });
        seats().rev().try_for_each(|seat| self.stop(seat, interrupts))?;
        self.vanish(task.object);
        if !group.is_lasting {
            self.close(id.instance);
            return Ok(());
        }
        for seat in seats() {
            let seat = self.body.seat(seat);
            seat.is_awake = false;
            seat.inbox.retain(|change| match change {
                Change::Cue(cue) => !matches!(**cue, Cue::Play(_)),
                other => !matches!(other, Change::Event { .. }),
            });
        }
        self.offer(id);
        Ok(())
    }

    /// Cancels all that a seat has running, after its mind has had the chance to if it is to be interrupted.
    pub fn stop(&mut self, id: SeatId, interrupts: bool) -> Result<(), Diagnostic> {
        let at = self.body.index(id);
        let seat = &mut self.body.seats[at].state;
        if interrupts && !seat.has_halted && std::mem::take(&mut seat.has_run) {
            seat.due = Some(self.step.now);
            let reply = self.consult(at, true)?;
            self.body.seats[at].state.has_halted = reply.has_halted;
            self.step.has_halted |= reply.has_halted && id.layer == self.plan.heart(0);
            self.obey(id, reply.orders)?;
        }
        // The latest goes first, so that no call that only waited is begun on the way.
        while let Some(call) = self.body.state.calls.iter().rfind(|call| call.caller == id) {
            self.cancel(call.action.id)?;
        }
        Ok(())
    }

    /// Removes an instance of a group, with the lasting delegates and the stores inside it.
    fn close(&mut self, instance: u64) {
        while let Some(at) = self.body.seats.iter().position(|seat| seat.state.path.contains(&instance)) {
            let seat = self.body.seats.remove(at);
            if self.step.trace.is_some() {
                self.note_farewell(seat.state.id);
            }
            self.body.state.past_cycles += seat.mind.cycles();
            if !self.plan.group_of(seat.state.id.layer).stores.is_empty() {
                self.remove_own(|own, _| match own {
                    Own::Board(store) | Own::Item(store, _) => store.instance == seat.state.id.instance,
                    Own::Task(_) => false,
                });
            }
            self.body.spare.push(seat);
        }
    }

    /// Gives a seat the first call that waits for it, if it is free.
    pub fn offer(&mut self, id: SeatId) {
        let seat = self.body.seat(id);
        let has_halted = seat.has_halted;
        if seat.task.is_some() || seat.is_between_tasks && !has_halted {
            return;
        }
        while let Some(call) = self.body.state.calls.iter().find(|call| call.server == Some(id)) {
            let Action { id: action, name, arguments } = call.action.clone();
            if has_halted {
                self.end(action, Ending::Failed);
                continue;
            }
            if !self.body.seat(id).is_awake {
                self.wake(id);
            }
            if self.step.trace.is_some() {
                self.note_task(id, Action { id: action, name, arguments: arguments.clone() });
            }
            let (object, names) = (self.body.state.new_object(), self.plan.names);
            self.body.seat(id).task = Some(Task { action, object, is_seen: false });
            let attributes = [(names.name, Value::Word(name))].into_iter().chain(arguments);
            return self.appear(object, Own::Task(id), names.task, attributes);
        }
    }

    fn wake(&mut self, heart: SeatId) {
        for layer in &self.plan.group_of(heart.layer).layers {
            let at = self.body.index(SeatId { layer: *layer as u32, instance: heart.instance });
            let seat = &mut self.body.seats[at].state;
            (seat.is_awake, seat.turn) = (true, Turn::Owed);
            if seat.listens() {
                seat.inbox.extend(seat.reward.take().map(Change::Reward));
                self.catch_up(at, false);
            }
        }
    }
}
