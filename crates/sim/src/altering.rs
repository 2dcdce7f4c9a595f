//! "What if it saw this?": a world that tells some agents otherwise than it is.
//!
//! The real world is wrapped only once a percept is altered, so other games pay nothing. What an agent is told always
//! adds up to a sound picture. Alterations last through clones and reloads, end with the present game of a series, and
//! are not saved. The sights and sounds of a console are left alone.

use crate::Game;
use mindwright_core::{
    AgentId, Change, Diagnostic, Effects, Ending, Map, Measures, Object, ObjectId, Order, Percepts, Scene, Set, Symbol,
    Symbols, Time, Value, World,
};
use std::any::Any;

#[derive(Clone, Debug, PartialEq)]
pub struct Alteration {
    pub object: ObjectId,
    /// With none, the whole object is hidden.
    pub attribute: Option<Symbol>,
    /// With none, the attribute is hidden.
    pub value: Option<Value>,
    /// Otherwise it ends when the world next changes what it covers.
    pub is_lasting: bool,
}

/// What lies between the world and one agent.
#[derive(Clone)]
struct Lens {
    alterations: Vec<Alteration>,
    truth: Percepts,
    told: Percepts,
    /// Whether the next news is all that there is, and so no change.
    is_retelling: bool,
}

struct Altered {
    world: Box<dyn World>,
    lenses: Map<u32, Lens>,
}

/// The object and attribute that a change is about.
fn subject(change: &Change) -> Option<(ObjectId, Option<Symbol>)> {
    match *change {
        Change::Appear { object, .. } | Change::Vanish { object } => Some((object, None)),
        Change::Set { object, attribute, .. }
        | Change::Add { object, attribute, .. }
        | Change::Remove { object, attribute, .. } => Some((object, Some(attribute))),
        _ => None,
    }
}

impl Lens {
    fn hides(&self, object: ObjectId) -> bool {
        self.alterations.iter().any(|it| it.object == object && it.attribute.is_none())
    }

    fn covers(&self, object: ObjectId, attribute: Option<Symbol>) -> bool {
        self.alterations.iter().any(|it| it.object == object && (it.attribute.is_none() || it.attribute == attribute))
    }

    fn betrays(&self, value: &Value) -> bool {
        match value {
            Value::Link(object) => self.hides(*object),
            Value::Array(items) => items.iter().any(|item| self.betrays(item)),
            _ => false,
        }
    }

    fn pass(&mut self, news: Vec<Change>, changes: &mut Vec<Change>) {
        let (is_news, was_altered) = (!std::mem::take(&mut self.is_retelling), !self.alterations.is_empty());
        let (mut late, mut touched) = (Vec::new(), Vec::new());
        for mut change in news {
            self.truth.apply(&change);
            let about = subject(&change);
            let is_covered = about.is_some_and(|(object, attribute)| self.covers(object, attribute));
            touched.extend(about.filter(|(_, attribute)| is_news && (is_covered || attribute.is_none())));
            match &mut change {
                _ if is_covered => continue,
                Change::Set { value, .. } | Change::Add { value, .. } if self.betrays(value) => continue,
                Change::Event { attributes, .. } => attributes.retain(|(_, value)| !self.betrays(value)),
                Change::Ended { ending: Ending::Done(value), .. } => _ = value.take_if(|value| self.betrays(value)),
                _ => {}
            }
            // What passes may link to an object that comes back into view only below.
            if about.is_none() && was_altered {
                late.push(change);
            } else if self.told.apply(&change) {
                changes.push(change);
            }
        }
        for (object, attribute) in touched {
            let is_apart = |it: &Alteration| it.attribute.zip(attribute).is_some_and(|(one, other)| one != other);
            self.alterations.retain(|it| it.is_lasting || it.object != object || is_apart(it));
        }
        if was_altered {
            self.settle(changes);
            changes.append(&mut late);
        }
    }

    /// An object's attributes as the agent is to see them.
    fn seeming(&self, object: ObjectId, truth: &Object) -> Vec<(Symbol, Value)> {
        let kept = truth.attributes.iter().filter(|(name, _)| !self.covers(object, Some(*name))).cloned();
        let given = self.alterations.iter().filter(|it| it.object == object);
        let given = given.filter_map(|it| it.attribute.zip(it.value.clone()));
        let given = given.filter(|(_, value)| !matches!(value, Value::Link(to) if self.truth.get(*to).is_none()));
        kept.chain(given).filter(|(_, value)| !self.betrays(value)).collect()
    }

    /// Tells the agent whatever its picture lacks, or has too much of.
    fn settle(&mut self, changes: &mut Vec<Change>) {
        let (from, seen) = (changes.len(), || self.truth.iter().filter(|(object, _)| !self.hides(*object)));
        let new = seen().filter(|(object, _)| self.told.get(*object).is_none());
        changes.extend(new.map(|(object, it)| Change::Appear { object, kind: it.kind }));
        for (object, truth) in seen() {
            let (wanted, held) =
                (self.seeming(object, truth), self.told.get(object).map_or(&[][..], |it| &it.attributes));
            if wanted == held {
                continue;
            }
            for attribute in Set::from_iter(wanted.iter().chain(held).map(|(name, _)| *name)) {
                let values = |all: &[(Symbol, Value)]| -> Vec<Value> {
                    all.iter().filter(|(name, _)| *name == attribute).map(|(_, value)| value.clone()).collect()
                };
                let (wanted, held) = (values(&wanted), values(held));
                if wanted.len() == 1 && wanted != held {
                    changes.push(Change::Set { object, attribute, value: wanted[0].clone() });
                    continue;
                }
                let gone = held.iter().filter(|value| !wanted.contains(value)).cloned();
                changes.extend(gone.map(|value| Change::Remove { object, attribute, value }));
                let new = wanted.iter().filter(|value| !held.contains(value)).cloned();
                changes.extend(new.map(|value| Change::Add { object, attribute, value }));
            }
        }
        let gone = self.told.iter().filter(|(object, _)| self.hides(*object) || self.truth.get(*object).is_none());
        changes.extend(gone.map(|(object, _)| Change::Vanish { object }));
        changes[from..].iter().for_each(|change| _ = self.told.apply(change));
    }
}

impl Game {
    /// Alters what an agent perceives from now on. `picture` is what the changes of all its thoughts add up to.
    pub fn alter(&mut self, id: AgentId, picture: &Percepts, alteration: Alteration) {
        let (now, Some(agent)) = (self.state.now, self.state.agents.get_mut(id.0 as usize)) else { return };
        let old = (&*self.world as &dyn Any).downcast_ref::<Altered>();
        let mut lenses = old.map(|it| it.lenses.clone()).unwrap_or_default();
        let world = old.map_or_else(|| self.world.duplicate(), |it| it.world.duplicate());
        let lens = lenses.entry(id.0).or_insert_with(|| {
            let mut truth = picture.clone();
            agent.inbox.iter().for_each(|change| _ = truth.apply(change));
            Lens { alterations: Vec::new(), told: truth.clone(), truth, is_retelling: false }
        });
        lens.alterations.retain(|it| (it.object, it.attribute) != (alteration.object, alteration.attribute));
        lens.alterations.push(alteration);
        if !lens.is_retelling {
            lens.settle(&mut agent.inbox);
        }
        self.world = Box::new(Altered { world, lenses });
        if agent.waiting_since.is_none() && !agent.inbox.is_empty() && agent.due != Some(now) {
            agent.due = Some(now);
            self.enqueue(id);
        }
    }

    /// `world`, with this game's alterations.
    pub(crate) fn altered_alike(&self, world: Box<dyn World>) -> Box<dyn World> {
        match (&*self.world as &dyn Any).downcast_ref::<Altered>() {
            Some(old) => Box::new(Altered { world, lenses: old.lenses.clone() }),
            None => world,
        }
    }
}

impl World for Altered {
    fn step(
        &mut self,
        now: Time,
        orders: &[(AgentId, Order)],
        symbols: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        self.world.step(now, orders, symbols, effects)
    }

    fn answer(&mut self, orders: &[(AgentId, Order)], symbols: &Symbols) -> Result<(), Diagnostic> {
        self.world.answer(orders, symbols)
    }

    fn sense(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        let Some(lens) = self.lenses.get_mut(&agent.0) else { return self.world.sense(agent, changes) };
        let mut news = Vec::new();
        self.world.sense(agent, &mut news);
        lens.pass(news, changes);
    }

    fn present(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        self.world.present(agent, changes);
    }

    fn retell(&mut self, agent: AgentId) {
        if let Some(lens) = self.lenses.get_mut(&agent.0) {
            (lens.truth, lens.told, lens.is_retelling) = (Percepts::default(), Percepts::default(), true);
        }
        self.world.retell(agent);
    }

    fn position(&self, agent: AgentId) -> Option<[f64; 2]> {
        self.world.position(agent)
    }

    fn alarm(&self) -> Option<Time> {
        self.world.alarm()
    }

    fn measure(&self, now: Time, measures: &mut Measures) {
        self.world.measure(now, measures);
    }

    fn draw(&self) -> Option<Scene> {
        self.world.draw()
    }

    fn reset(&mut self, seed: u64) {
        self.lenses.clear();
        self.world.reset(seed);
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(Altered { world: self.world.duplicate(), lenses: self.lenses.clone() })
    }

    fn save(&self) -> Vec<u8> {
        self.world.save()
    }
}
