//! A world that only keeps a crowd busy, for measuring what each of its minds costs.
//!
//! At every tick, each forager gets six values anew: its `tick`, its `hunger`, and the `content` of the cell in each
//! direction, drawn at random. It answers with a `move`, which is counted and changes nothing.

use mindwright_core::{
    ActionKind, AgentId, Blueprint, Change, Count, Diagnostic, Effects, Ending, Field, Interface, Measures, Metric,
    ObjectId, Order, PerceptKind, Random, Role, Share, Stage, Symbol, Symbols, Time, Timing, Type, Value, World, saved,
};
use mindwright_sim::{Pace, Setup};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const TICK: Time = Time::from_millis(50);
/// The cells are the objects before it.
const SELF: ObjectId = ObjectId(4);

struct Plan {
    interface: Interface,
    foragers: usize,
    ticks: u64,
    /// The kind of each object.
    kinds: [Symbol; 5],
    contents: [Symbol; 4],
    /// The object and attribute of each of the six values.
    senses: [(ObjectId, Symbol); 6],
}

#[derive(Clone)]
struct Meadow(Arc<Plan>);

/// A meadow whose game ends after `ticks`. Its one metric is the number of moves.
pub fn stage(foragers: usize, ticks: u64) -> Arc<dyn Stage> {
    let mut symbols = Symbols::default();
    let kinds = ["north", "east", "south", "west", "self"].map(|name| symbols.intern(name));
    let contents = ["empty", "crumb", "fruit", "ghost"].map(|name| symbols.intern(name));
    let own = ["tick", "hunger"].map(|name| Field::new(&mut symbols, name, Type::Number, ""));
    let content = Field::new(&mut symbols, "content", Type::Word(contents.into()), "");
    let senses = std::array::from_fn(|sense| match sense.checked_sub(4) {
        Some(sense) => (SELF, own[sense].name),
        None => (ObjectId(sense as u32), content.name),
    });
    let percepts = kinds.map(|name| {
        let attributes = if name == kinds[4] { own.to_vec() } else { vec![content.clone()] };
        PerceptKind { name, about: String::new(), count: Count::One, attributes }
    });
    let arguments = vec![Field::new(&mut symbols, "direction", Type::Word(kinds[..4].into()), "")];
    let actions = vec![ActionKind { name: symbols.intern("move"), about: String::new(), arguments }];
    let roles = vec![Role { name: "forager".into(), percepts: percepts.into(), actions, ..Role::default() }];
    let metrics = vec![Metric { name: "moves".into(), label: "moves".into(), unit: String::new(), yes_or_no: false }];
    symbols.freeze();
    let interface = Interface { symbols, timing: Timing::Clock(TICK), roles, metrics, ..Interface::default() };
    Arc::new(Meadow(Arc::new(Plan { interface, foragers, ticks, kinds, contents, senses })))
}

/// A game of the meadow `stage`, in which each forager has one turn at each tick.
pub fn setup(stage: &Arc<dyn Stage>, forager: Arc<dyn Blueprint>) -> Setup {
    crate::cast_all(stage, forager, Pace::Every(TICK), Time(u64::MAX))
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    random: Random,
    tick: u64,
    moves: u64,
    /// The tick that each forager last sensed, and the contents that it saw then.
    told: Vec<Option<(u64, [u8; 4])>>,
}

#[derive(Clone)]
struct Grazing {
    plan: Arc<Plan>,
    state: State,
}

impl Stage for Meadow {
    fn interface(&self) -> &Interface {
        &self.0.interface
    }

    fn start(&self, seed: u64) -> Box<dyn World> {
        Box::new(Grazing { plan: self.0.clone(), state: State { random: Random::new(seed), ..State::default() } })
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn World>, Diagnostic> {
        Ok(Box::new(Grazing { plan: self.0.clone(), state: saved::decode(saved)? }))
    }
}

impl Plan {
    fn value(&self, sense: usize, (tick, cells): (u64, [u8; 4])) -> Value {
        match sense {
            0..4 => Value::Word(self.contents[usize::from(cells[sense])]),
            4 => Value::Whole(tick as i64),
            _ => Value::Whole(tick as i64 % 10),
        }
    }
}

impl World for Grazing {
    fn step(
        &mut self,
        now: Time,
        orders: &[(AgentId, Order)],
        _: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        let (plan, state) = (&*self.plan, &mut self.state);
        effects.joined.resize(plan.foragers - state.told.len(), 0);
        state.told.resize(plan.foragers, None);
        for (agent, order) in orders {
            if let Order::Start(action) = order {
                state.moves += 1;
                effects.ended.push((*agent, action.id, Ending::Done(None)));
            }
        }
        state.tick = now.0 / TICK.0;
        effects.game_over = state.tick >= plan.ticks;
        Ok(())
    }

    fn sense(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        let (plan, State { random, tick, told, .. }) = (&*self.plan, &mut self.state);
        let now = (*tick, [(); 4].map(|()| random.below(4) as u8));
        let before = told[agent.0 as usize].replace(now);
        if before.is_none() {
            changes.extend(plan.kinds.iter().zip(0..).map(|(&kind, id)| Change::Appear { object: ObjectId(id), kind }));
        }
        for (sense, &(object, attribute)) in plan.senses.iter().enumerate() {
            changes.extend(before.map(|before| Change::Remove { object, attribute, value: plan.value(sense, before) }));
            changes.push(Change::Add { object, attribute, value: plan.value(sense, now) });
        }
    }

    fn retell(&mut self, agent: AgentId) {
        self.state.told[agent.0 as usize] = None;
    }

    fn measure(&self, _: Time, measures: &mut Measures) {
        measures.metrics[0] = self.state.moves as f64;
    }

    fn reset(&mut self, seed: u64) {
        self.state.told.clear();
        (self.state.random, self.state.tick, self.state.moves) = (Random::new(seed), 0, 0);
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.state)
    }
}
