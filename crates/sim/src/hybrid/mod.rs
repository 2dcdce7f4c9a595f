//! Hybrids: several minds that play as one, by delegation, wrapping and shared stores.
//!
//! All of it reaches each mind as more percepts and actions of its role, so any technique can take any place.
//! The minds number their actions from the agent's one counter, so an action has the same id wherever it goes.

mod calls;
mod design;
mod explaining;
mod fading;
mod keepsake;
mod news;
mod seats;
mod stores;
mod turn;

pub(crate) use design::action_name;
pub use design::{Board, Design, Scope, is_alike};
pub use explaining::is_farewell;
pub use fading::Fading;

use design::{Group, Layer};
use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{Adoption, Blueprint, Diagnostic, Keepsake, Limits, Mind, Set, Step, Symbol, Time, Type, saved};
use seats::{Body, Seat, SeatState, State};
use std::ops::Deref;
use std::sync::Arc;
use turn::Run;

/// A design with a mind for each of its layers.
struct Plan {
    design: Design,
    blueprints: Vec<Arc<dyn Blueprint>>,
    /// Which layers have minds that watch the console.
    watchers: Vec<bool>,
    /// Which layers keep a view of their own. One that never sleeps and has nothing hidden from it knows the picture.
    viewers: Vec<bool>,
    /// Each kind and attribute that is declared to hold several values.
    several: Set<(Symbol, Symbol)>,
    hides: bool,
    limits: Limits,
}

impl Deref for Plan {
    type Target = Design;

    fn deref(&self) -> &Design {
        &self.design
    }
}

impl Plan {
    fn layer(&self, layer: u32) -> &Layer {
        &self.layers[layer as usize]
    }

    fn group_of(&self, layer: u32) -> &Group {
        &self.groups[self.layer(layer).scope.group]
    }

    /// The layer that the others of a group wrap.
    fn heart(&self, group: usize) -> u32 {
        *self.groups[group].layers.last().expect("a group has a mind") as u32
    }

    fn is_wrapper(&self, layer: u32) -> bool {
        self.heart(self.layer(layer).scope.group) != layer
    }
}

impl Design {
    /// The hybrid that has these minds in its layers, in the order of their numbers.
    pub fn cast(self, blueprints: Vec<Arc<dyn Blueprint>>, limits: Limits) -> Arc<dyn Blueprint> {
        assert_eq!(blueprints.len(), self.layers.len(), "each layer has one mind");
        let kinds = self.layers.iter().flat_map(|layer| &layer.scope.role.percepts);
        let fields = kinds.flat_map(|kind| kind.attributes.iter().map(move |field| (kind.name, field)));
        let several = fields.filter(|(_, field)| matches!(field.holds, Type::Several(_)));
        let scopes = self.layers.iter().map(|layer| &layer.scope);
        Arc::new(Loaded(Arc::new(Plan {
            viewers: scopes.map(|scope| self.groups[scope.group].is_lasting || !scope.hidden.is_empty()).collect(),
            several: several.map(|(kind, field)| (kind, field.name)).collect(),
            hides: self.layers.iter().any(|layer| !layer.scope.hidden.is_empty()),
            watchers: blueprints.iter().map(|blueprint| blueprint.watches()).collect(),
            design: self,
            blueprints,
            limits,
        })))
    }
}

struct Loaded(Arc<Plan>);

struct Hybrid {
    plan: Arc<Plan>,
    body: Body,
}

impl Blueprint for Loaded {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        let mut hybrid = Hybrid { plan: self.0.clone(), body: Body::default() };
        hybrid.reset(seed)?;
        Ok(Box::new(hybrid))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        let (state, seats): (State, Vec<(SeatState, Vec<u8>)>) = saved::decode(saved)?;
        let seats = seats.into_iter().map(|(state, mind)| {
            let blueprint = self.0.blueprints.get(state.id.layer as usize);
            let blueprint = blueprint.ok_or_else(|| Diagnostic::error("the saved state is of another hybrid"))?;
            Ok(Seat { mind: blueprint.restore(&mind)?, state })
        });
        let body = Body { state, seats: seats.collect::<Result<_, Diagnostic>>()?, ..Body::default() };
        Ok(Box::new(Hybrid { plan: self.0.clone(), body }))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Hybrid { plan: self.0.clone(), body: keepsake::adopt(&self.0, adoption)? }))
    }

    fn watches(&self) -> bool {
        self.0.watchers.contains(&true)
    }

    fn outline(&self, outline: &mut Outline) {
        for (layer, blueprint) in self.0.layers.iter().zip(&self.0.blueprints) {
            outline.within(&layer.label, |outline| blueprint.outline(outline));
        }
    }
}

impl Mind for Hybrid {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        Run::new(&self.plan, &mut self.body, step).play()
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        Run::new(&self.plan, &mut self.body, step).start_over()
    }

    fn warm(&self) {
        self.body.seats.iter().filter(|seat| seat.state.is_awake).for_each(|seat| seat.mind.warm());
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.body.reset(&self.plan, seed)
    }

    fn cycles(&self) -> u64 {
        self.body.state.past_cycles + self.body.seats.iter().map(|seat| seat.mind.cycles()).sum::<u64>()
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        let seats = self.body.seats.iter().map(|seat| Seat { mind: seat.mind.duplicate(), state: seat.state.clone() });
        let body = Body { state: self.body.state.clone(), seats: seats.collect(), ..Body::default() };
        Box::new(Hybrid { plan: self.plan.clone(), body })
    }

    fn save(&self) -> Vec<u8> {
        let seats: Vec<_> = self.body.seats.iter().map(|seat| (&seat.state, seat.mind.save())).collect();
        saved::encode(&(&self.body.state, seats))
    }

    fn keepsake(&self) -> Keepsake {
        keepsake::keep(&self.plan, &self.body)
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        for seat in self.body.seats.iter().filter(|seat| seat.state.is_awake) {
            inspection.within(&self.plan.layer(seat.state.id.layer).label, |it| seat.mind.inspect(it));
        }
        explaining::inspect(&self.plan, &self.body.state, inspection);
    }
}
