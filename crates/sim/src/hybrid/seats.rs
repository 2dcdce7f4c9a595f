//! The state of a running hybrid: a seat for each mind that there is now, and what they all perceive.

use super::Plan;
use super::fading::History;
use mindwright_core::{
    Action, ActionId, Change, Diagnostic, Map, Mind, ObjectId, Order, Percepts, Random, Sight, Symbol, Time, Value,
};
use serde::{Deserialize, Serialize};

/// Objects from this number up are the hybrid's own: tasks, blackboards and remembered items.
pub(super) const FIRST_OWN: u32 = 0xf000_0000;

/// Seats think in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct SeatId {
    pub layer: u32,
    /// Numbers the instance of its group. The outermost group is 0, and no number is used twice.
    pub instance: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StoreId {
    pub store: u32,
    pub instance: u64,
}

/// Where a seat stands in the present step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Turn {
    /// It thinks, with or without news.
    #[default]
    Owed,
    OnNews,
    /// Its news waits for the agent's next turn.
    Spent,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Task {
    pub action: ActionId,
    pub object: ObjectId,
    pub is_seen: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SeatState {
    pub id: SeatId,
    /// The instance of each group that it lies in, from the outermost to its own.
    pub path: Vec<u64>,
    /// The hybrid's time when its own clock began.
    pub born: Time,
    /// When it asked to think, in the hybrid's time.
    pub due: Option<Time>,
    pub turn: Turn,
    pub inbox: Vec<Change>,
    pub task: Option<Task>,
    pub is_awake: bool,
    pub has_halted: bool,
    /// Whether it has thought since it last began afresh, so that there is something to interrupt.
    pub has_run: bool,
    /// Whether it has yet to see that its last task is over. Its next must wait, or one ending could close both.
    pub is_between_tasks: bool,
    /// What it has been told, if that can differ from the picture.
    pub view: Percepts,
    pub screen: Map<ObjectId, Sight>,
    /// The sum of the rewards that came while it slept.
    pub reward: Option<f64>,
    /// The number of the last change of an activation that it knows of.
    pub levels_told: u64,
}

pub(super) struct Seat {
    pub mind: Box<dyn Mind>,
    pub state: SeatState,
}

/// An action that has started and not ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Call {
    pub action: Action,
    pub caller: SeatId,
    /// `None` for the world.
    pub server: Option<SeatId>,
    /// False if its caller has been reloaded and knows nothing of it.
    pub is_awaited: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Item {
    pub history: History,
    pub ends: Option<Time>,
    /// Its activation as last worked out, and when that was.
    pub level: Option<(f64, Time)>,
    /// The number of the last change of that activation.
    pub changed: u64,
}

/// What one of the hybrid's own objects is. Its attributes are in the picture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Own {
    Task(SeatId),
    Board(StoreId),
    Item(StoreId, Item),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct State {
    pub seed: u64,
    /// False until the first step, when the seats are told of the hybrid's own objects.
    pub has_begun: bool,
    pub instances: u64,
    pub objects: u32,
    pub level_changes: u64,
    pub past_cycles: u64,
    /// All that any seat perceives, apart from activations.
    pub picture: Percepts,
    pub screen: Map<ObjectId, Sight>,
    pub own: Map<ObjectId, Own>,
    /// In the order that they started, which is the order in which a seat serves them.
    pub calls: Vec<Call>,
}

#[derive(Default)]
pub(super) struct Body {
    pub state: State,
    /// In the order of their ids.
    pub seats: Vec<Seat>,
    /// Seats that have closed, kept for their allocations.
    pub spare: Vec<Seat>,
    pub spare_orders: Vec<Vec<Order>>,
    /// The kinds of the objects that appear in the present step's news.
    pub coming: Map<ObjectId, Symbol>,
}

impl SeatState {
    pub fn listens(&self) -> bool {
        self.is_awake && !self.has_halted
    }

    /// The instance of a store that lies around this seat.
    pub fn store(&self, plan: &Plan, store: usize) -> StoreId {
        StoreId { store: store as u32, instance: self.path[plan.groups[plan.stores[store].group].depth] }
    }

    pub fn sees_store(&self, plan: &Plan, id: StoreId) -> bool {
        let store = id.store as usize;
        plan.layer(self.id.layer).scope.stores.contains(&store) && self.store(plan, store) == id
    }
}

impl State {
    pub fn new_object(&mut self) -> ObjectId {
        loop {
            let object = ObjectId(FIRST_OWN | self.objects);
            // The very last number is left for a link to nothing.
            self.objects = (self.objects + 1) % !FIRST_OWN;
            if !self.own.contains_key(&object) {
                return object;
            }
        }
    }

    /// Puts an object into the picture, and tells no one.
    pub fn place(&mut self, object: ObjectId, own: Own, kind: Symbol, attributes: &[(Symbol, Value)]) {
        self.own.insert(object, own);
        self.picture.apply(&Change::Appear { object, kind });
        for (attribute, value) in attributes.iter().cloned() {
            self.picture.apply(&Change::Set { object, attribute, value });
        }
    }

    pub fn dangles(&self, value: &Value) -> bool {
        matches!(value, Value::Link(to) if self.picture.get(*to).is_none())
    }
}

impl Body {
    pub fn find(&self, id: SeatId) -> Option<usize> {
        self.seats.binary_search_by_key(&id, |seat| seat.state.id).ok()
    }

    pub fn index(&self, id: SeatId) -> usize {
        self.find(id).expect("a seat stays until its calls and tasks have ended")
    }

    pub fn seat(&mut self, id: SeatId) -> &mut SeatState {
        let at = self.index(id);
        &mut self.seats[at].state
    }

    pub fn reset(&mut self, plan: &Plan, seed: u64) -> Result<(), Diagnostic> {
        self.spare.append(&mut self.seats);
        let State { mut picture, mut screen, mut own, mut calls, .. } = std::mem::take(&mut self.state);
        picture.clear();
        screen.clear();
        own.clear();
        calls.clear();
        self.state = State { seed, picture, screen, own, calls, ..State::default() };
        self.open(plan, 0, None, Time::ZERO)?;
        self.seats.iter_mut().for_each(|seat| seat.state.is_awake = true);
        Ok(())
    }

    /// Makes an instance of a group, asleep, inside that of `caller`. Gives the seat at its heart.
    pub fn open(&mut self, plan: &Plan, group: usize, caller: Option<SeatId>, now: Time) -> Result<SeatId, Diagnostic> {
        let instance = self.state.instances;
        self.state.instances += 1;
        for &layer in &plan.groups[group].layers {
            let mut seat = self.new_seat(plan, SeatId { layer: layer as u32, instance }, now)?;
            if let Some(caller) = caller {
                seat.state.path.extend(&self.seat(caller).path);
            }
            seat.state.path.push(instance);
            self.insert(seat);
        }
        for &store in plan.groups[group].stores.iter().filter(|store| plan.stores[**store].fading.is_none()) {
            let (board, object) = (&plan.stores[store].board, self.state.new_object());
            self.state.place(object, Own::Board(StoreId { store: store as u32, instance }), board.name, &board.start);
        }
        Ok(SeatId { layer: plan.heart(group), instance })
    }

    /// The main mind has the agent's own seed, so that it draws what it would alone.
    pub fn seed_of(&self, plan: &Plan, id: SeatId) -> u64 {
        match id.layer == plan.heart(0) {
            true => self.state.seed,
            false => Random::derive(Random::derive(self.state.seed, plan.layer(id.layer).salt), id.instance),
        }
    }

    /// A seat with a new mind and no path.
    pub fn new_seat(&mut self, plan: &Plan, id: SeatId, born: Time) -> Result<Seat, Diagnostic> {
        let (seed, new) = (self.seed_of(plan, id), SeatState { id, born, due: Some(born), ..SeatState::default() });
        let Some(at) = self.spare.iter().rposition(|seat| seat.state.id.layer == id.layer) else {
            return Ok(Seat { mind: plan.blueprints[id.layer as usize].spawn(seed)?, state: new });
        };
        let Seat { mut mind, state: SeatState { mut path, mut inbox, mut view, .. } } = self.spare.swap_remove(at);
        mind.reset(seed)?;
        path.clear();
        inbox.clear();
        view.clear();
        Ok(Seat { mind, state: SeatState { path, inbox, view, ..new } })
    }

    pub fn insert(&mut self, seat: Seat) {
        let at = self.seats.partition_point(|other| other.state.id < seat.state.id);
        self.seats.insert(at, seat);
    }
}
