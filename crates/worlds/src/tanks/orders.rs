//! Gathers the actions of one step into a plan for each tank.

use super::{Names, RADAR_REACH};
use crate::declaring::COLOURS;
use crate::grid::Way;
use mindwright_core::{Action, AgentId, Effects, Ending, Order, Value};

/// Ways are as the tank faces.
#[derive(Clone, Copy, Default)]
pub struct Plan {
    /// It holds no way if the tank has been told to stay.
    pub journey: Option<Option<Way>>,
    pub turn: Option<Way>,
    pub fire: Option<()>,
    pub radar: Option<bool>,
    pub radar_setting: Option<i64>,
    pub shields: Option<bool>,
}

/// Every action ends at once. It fails if it repeats one of this step, or is a move beside a rotation.
pub fn gather(names: &Names, orders: &[(AgentId, Order)], effects: &mut Effects) -> [Plan; COLOURS.len()] {
    let mut plans = [Plan::default(); COLOURS.len()];
    let actions = orders.iter().filter_map(|(agent, order)| match order {
        Order::Start(action) => Some((*agent, action)),
        Order::Cancel(_) => None,
    });
    for rotations in [true, false] {
        for (agent, action) in actions.clone().filter(|(_, action)| (action.name == names.rotate) == rotations) {
            let is_taken = plans[agent.0 as usize].take(action, names);
            effects.ended.push((agent, action.id, if is_taken { Ending::Done(None) } else { Ending::Failed }));
        }
    }
    plans
}

/// Gives whether the place was empty and there was something to fill it with.
fn fill<T>(place: &mut Option<T>, value: Option<T>) -> bool {
    place.is_none() && value.map(|value| place.insert(value)).is_some()
}

impl Plan {
    fn take(&mut self, action: &Action, names: &Names) -> bool {
        let direction = action.argument(names.direction);
        let side = Way::ALL.into_iter().find(|side| direction == Some(&Value::Word(names.sides()[side.index()])));
        let switch = action.argument(names.switch).map(|given| *given == Value::Word(names.on));
        match action.name {
            name if name == names.rotate => fill(&mut self.turn, side),
            name if name == names.step && self.turn.is_some() && side.is_some() => false,
            name if name == names.step => fill(&mut self.journey, Some(side)),
            name if name == names.fire => fill(&mut self.fire, Some(())),
            name if name == names.radar => fill(&mut self.radar, switch),
            name if name == names.radar_power => match action.argument(names.setting) {
                Some(Value::Whole(cells)) => fill(&mut self.radar_setting, Some((*cells).clamp(0, RADAR_REACH))),
                _ => false,
            },
            _ => fill(&mut self.shields, switch),
        }
    }
}
