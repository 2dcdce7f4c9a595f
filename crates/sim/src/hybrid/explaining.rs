//! What a hybrid tells a reader: its tasks, what its stores hold, and its team's mail.
//!
//! The notes that begin and end a task both use and make its action's link. So what a delegate starts leads back
//! through its task to the caller, and what the caller does next leads back through the task's ending.

use super::Plan;
use super::design::Route;
use super::seats::{Own, SeatId, State, StoreId};
use super::turn::Run;
use crate::teams::NOTHING;
use mindwright_core::explain::{Inspection, Item, Link, Note, Stretch};
use mindwright_core::{Action, ActionId, Map, Order, Symbol, Symbols, Value};

const TASK: &str = "task";
const STORES: &str = "stores";
const TEAM: &str = "team";
const SEAT: &str = "seat";

/// Whether a note says that its mind is no more, so that all which it had begun is over.
pub fn is_farewell(note: &Note) -> bool {
    note.stretch == Stretch::Ends && note.lane == SEAT && note.part.is_none()
}

fn pairs(attributes: &[(Symbol, Value)], symbols: &Symbols) -> String {
    let shown = |value: &Value| if *value == NOTHING { "nothing".to_owned() } else { value.describe(symbols) };
    Vec::from_iter(attributes.iter().map(|(name, value)| format!("{}={}", symbols.name(*name), shown(value)))).join(" ")
}

impl Run<'_, '_> {
    fn note_of(&mut self, id: SeatId, note: impl FnOnce(&Symbols) -> Note) {
        if let Some(trace) = &mut self.step.trace {
            let (layer, symbols) = (&self.plan.layer(id.layer).label, &*self.step.symbols);
            trace.note(|| Note { layer: layer.clone(), seat: id.instance, ..note(symbols) });
        }
    }

    /// For an action that the hybrid carries out itself.
    #[cold]
    pub fn note_route(&mut self, id: SeatId, order: &Order, route: Option<Route>) {
        let (Order::Start(action), Some(route)) = (order, route) else { return };
        let (lane, verb) = match route {
            Route::Set(_) | Route::Clear(_) | Route::Remember(_) | Route::Forget(_) => (STORES, "does"),
            Route::Send => (TEAM, "does"),
            Route::Succeed | Route::Fail => (TASK, "says"),
            Route::Delegate(_) | Route::Wrapper(_) => return,
        };
        self.note_of(id, |symbols| {
            Note::new(lane, format!("{verb} {}", order.describe(symbols))).using(Link::Action(action.id))
        });
    }

    #[cold]
    pub fn note_task(&mut self, id: SeatId, action: Action) {
        let verb = if self.plan.is_wrapper(id.layer) { "intercepts" } else { "takes on" };
        self.note_of(id, |symbols| {
            let (link, text) = (Link::Action(action.id), format!("{verb} {}", Order::Start(action).describe(symbols)));
            Note::new(TASK, text).lying(Stretch::Begins).using(link.clone()).making(link)
        });
    }

    pub fn note_task_ending(&mut self, id: SeatId, action: ActionId, how: &str) {
        let link = Link::Action(action);
        self.note_of(id, |_| Note::new(TASK, how).lying(Stretch::Ends).using(link.clone()).making(link));
    }

    #[cold]
    pub fn note_farewell(&mut self, id: SeatId) {
        self.note_of(id, |_| Note::new(SEAT, "is dismissed").lying(Stretch::Ends));
    }

    #[cold]
    pub fn note_fading(&mut self) {
        let (Some(trace), State { own, picture, .. }) = (&mut self.step.trace, &self.body.state) else { return };
        for (object, own) in own {
            if let (Own::Item(id, item), Some(held)) = (own, picture.get(*object))
                && item.ends.is_some_and(|ends| ends <= self.step.now)
            {
                let (store, symbols) = (&self.plan.stores[id.store as usize].label, &*self.step.symbols);
                trace.note(|| Note::new(STORES, format!("{} fades from {store}", pairs(&held.attributes, symbols))));
            }
        }
    }

    #[cold]
    pub fn note_mail(&mut self, kind: Symbol, attributes: &[(Symbol, Value)]) {
        if let Some(trace) = &mut self.step.trace {
            let symbols = &*self.step.symbols;
            trace.note(|| Note::new(TEAM, format!("receives {} {}", symbols.name(kind), pairs(attributes, symbols))));
        }
    }
}

/// Adds the tasks, and each blackboard and fading memory. An activation is the one that a mind was last told.
pub(super) fn inspect(plan: &Plan, state: &State, inspection: &mut Inspection<'_>) {
    let (symbols, mut stores) = (inspection.symbols, Map::<(u32, u64), Vec<Item>>::default());
    let key = |id: &StoreId| (id.store, id.instance);
    for (own, held) in state.own.iter().filter_map(|(object, own)| Some((own, state.picture.get(*object)?))) {
        match own {
            Own::Board(id) => {
                let entry = |(name, value): &(Symbol, Value)| Item::new(symbols.name(*name), value.describe(symbols));
                stores.entry(key(id)).or_default().extend(held.attributes.iter().map(entry));
            }
            Own::Item(id, item) => {
                let level = item.level.map(|(level, _)| format!("activation {level:.3}"));
                let ends = item.ends.map(|ends| format!("fades at {:.3} s of its own clock", ends.seconds()));
                let value = Vec::from_iter(level.into_iter().chain(ends)).join(", ");
                stores.entry(key(id)).or_default().push(Item::new(pairs(&held.attributes, symbols), value));
            }
            Own::Task(_) => {}
        }
    }
    for ((store, _), items) in stores {
        inspection.store(&plan.stores[store as usize].label, items, |item| item);
    }
    let tasks = state.calls.iter().filter_map(|call| Some((call, call.server?)));
    if tasks.clone().next().is_some() {
        inspection.store("tasks", tasks, |(call, server)| {
            let (caller, server) = (&plan.layer(call.caller.layer).label, &plan.layer(server.layer).label);
            Item::new(Order::Start(call.action.clone()).describe(symbols), format!("from {caller} to {server}"))
        });
    }
}
