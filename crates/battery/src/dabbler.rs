//! A mind for any world: it acts at random, and faults if a percept or an action's life breaks the interface.

use mindwright_core::{
    ActionId, Adoption, Blueprint, Change, Console, Count, Cue, Diagnostic, Keepsake, Mind, ObjectId, Percepts, Random,
    Step, Symbol, Time, Type, Value, saved,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub struct Dabbler;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Dabbling {
    random: Random,
    percepts: Percepts,
    shown: Vec<ObjectId>,
    running: Vec<ActionId>,
    next_move: Time,
    moves: u64,
}

impl Blueprint for Dabbler {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Dabbling { random: Random::new(seed), ..Dabbling::default() }))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(saved::decode::<Dabbling>(saved)?))
    }

    /// It keeps every other running action.
    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        let running: Vec<ActionId> = adoption.read("dabbler")?.unwrap_or_default();
        adoption.kept.extend(running.into_iter().step_by(2));
        let (random, running) = (Random::new(adoption.seed), adoption.kept.clone());
        Ok(Box::new(Dabbling { random, running, ..Dabbling::default() }))
    }

    fn watches(&self) -> bool {
        true
    }
}

impl Dabbling {
    /// Takes a change, and says whether the world was allowed to send it.
    fn take(&mut self, change: &Change, step: &Step<'_>) -> bool {
        let declared = |kind: Symbol| step.role.percepts.iter().find(|percept| percept.name == kind);
        let admits = |kind: Symbol, attribute: Symbol, value: &Value| {
            let field = declared(kind).and_then(|kind| kind.attributes.iter().find(|field| field.name == attribute));
            field.map_or(step.role.open, |field| field.holds.admits(value))
        };
        let allowed = match change {
            Change::Appear { kind, .. } => match declared(*kind).map(|kind| kind.count) {
                Some(Count::One) => self.percepts.iter().all(|(_, object)| object.kind != *kind),
                Some(count) => count != Count::Event,
                None => step.role.open,
            },
            Change::Set { object, attribute, value } | Change::Add { object, attribute, value } => {
                self.percepts.get(*object).is_some_and(|object| admits(object.kind, *attribute, value))
            }
            Change::Event { kind, attributes } => {
                declared(*kind).map_or(step.role.open, |kind| kind.count == Count::Event)
                    && attributes.iter().all(|(attribute, value)| admits(*kind, *attribute, value))
            }
            Change::Ended { action, .. } => {
                self.running.iter().position(|running| running == action).map(|at| self.running.remove(at)).is_some()
            }
            Change::Cue(cue) => self.watch(cue, &step.role.console),
            Change::Vanish { .. } | Change::Remove { .. } | Change::Reward(_) => true,
        };
        allowed && self.percepts.apply(change)
    }

    /// Takes a cue, and says whether the console declares it.
    fn watch(&mut self, cue: &Cue, console: &Console) -> bool {
        match cue {
            Cue::Show(sight) => {
                self.shown.retain(|object| *object != sight.object);
                self.shown.push(sight.object);
                console.colours.contains(&sight.colour)
                    && console.sights.iter().find(|kind| kind.name == sight.kind).is_some_and(|kind| {
                        let declared = |(name, value): &(Symbol, Value)| {
                            kind.features.iter().any(|field| field.name == *name && field.holds.admits(value))
                        };
                        sight.value.iter().all(|value| kind.holds.admits(value)) && sight.features.iter().all(declared)
                    })
            }
            Cue::Hide(object) => self.shown.extract_if(.., |shown| shown == object).count() == 1,
            Cue::Play(sound) => {
                console.sounds.iter().any(|kind| kind.name == sound.kind && kind.holds.admits(&sound.content))
            }
        }
    }

    fn pick(&mut self, len: usize) -> usize {
        self.random.below(len as u64) as usize
    }

    fn invent(&mut self, holds: &Type) -> Option<Value> {
        Some(match holds {
            Type::Flag => Value::Flag(self.pick(2) == 0),
            Type::Number | Type::Any => Value::Whole(self.pick(10) as i64),
            Type::Word(words) => Value::Word(*words.get(self.pick(words.len()))?),
            Type::Text => Value::Text(Arc::new(format!("text {}", self.pick(10)))),
            Type::Array => Value::Array(Arc::new(vec![Value::Number(self.random.unit())])),
            Type::Link | Type::LinkTo(_) => {
                let at = self.pick(self.percepts.iter().count());
                Value::Link(self.percepts.iter().nth(at)?.0)
            }
            Type::Several(each) => self.invent(each)?,
        })
    }
}

impl Mind for Dabbling {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        if let Some(change) = step.changes.iter().find(|change| !self.take(change, step)) {
            return Err(Diagnostic::error(format!("the interface does not allow {change:?}")));
        }
        let dangles =
            |(_, value): &(Symbol, Value)| matches!(value, Value::Link(to) if self.percepts.get(*to).is_none());
        if let Some((id, _)) = self.percepts.iter().find(|(_, object)| object.attributes.iter().any(dangles)) {
            return Err(Diagnostic::error(format!("{id:?} links to an object that is not there")));
        }
        if step.waiting_since.is_some() || step.now >= self.next_move {
            self.moves += 1;
            self.next_move = step.now + Time(20_000 + self.random.below(100_000));
            let at = self.pick(self.running.len() * 4);
            self.running.get(at).into_iter().for_each(|action| step.cancel(*action));
            if let Some(kind) = step.role.actions.get(self.pick(step.role.actions.len())) {
                let arguments = kind.arguments.iter().map(|field| Some((field.name, self.invent(&field.holds)?)));
                if let Some(arguments) = arguments.collect() {
                    self.running.push(step.start(kind.name, arguments)?);
                }
            }
        }
        Ok(Some(self.next_move))
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        *self = Dabbling { random: Random::new(seed), ..Dabbling::default() };
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.moves
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(self)
    }

    fn keepsake(&self) -> Keepsake {
        Keepsake::new("dabbler", &self.running)
    }
}
