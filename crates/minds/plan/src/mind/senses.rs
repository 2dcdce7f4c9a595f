//! Turns percepts into the planner's objects and facts, and its objects back into an action's arguments.

use super::Design;
use super::binding::{Deed, Operand};
use super::sensor::{Name, Sensor, Subject, Use, VALUE, plain};
use crate::logic::Fuel;
use crate::model::{Model, Tuple};
use mindwright_core::{
    Arguments, Change, Diagnostic, Map, Object, ObjectId, Percepts, Random, Set, Symbol, Symbols, Type, Value,
};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::Arc;

/// Something that passes. The last of each sort is remembered.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Signal {
    Event(Symbol),
    Reward,
    Result(Symbol),
}

impl Subject {
    pub fn signal(&self, symbols: &Symbols) -> Option<Signal> {
        match self {
            Subject::Kind(kind) => kind.find(symbols).map(Signal::Event),
            Subject::Reward => Some(Signal::Reward),
            Subject::Result(action) => action.find(symbols).map(Signal::Result),
        }
    }
}

/// The objects that the model does not declare, by name. They are numbered after those that it does.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Things(pub Map<String, Value>);

fn text<'a>(value: &'a Value, symbols: &'a Symbols) -> Cow<'a, str> {
    match value {
        Value::Word(word) => symbols.name(*word).into(),
        Value::Text(text) => text.as_str().into(),
        other => other.describe(symbols).into(),
    }
}

fn declared(model: &Model, name: &str) -> Option<u32> {
    model.objects.find(name).or_else(|| name.contains('-').then(|| model.objects.find(&name.replace('-', "_")))?)
}

impl Things {
    pub fn number(&mut self, model: &Model, value: &Value, symbols: &Symbols) -> u32 {
        let name = text(value, symbols);
        declared(model, &name).unwrap_or_else(|| {
            let own = self.0.get_index_of(&*name).unwrap_or_else(|| self.0.insert_full(name.into(), value.clone()).0);
            model.objects.count() + own as u32
        })
    }

    pub fn name(&self, model: &Model, object: u32) -> String {
        self.0.get_index((object - model.objects.count()) as usize).map_or_else(String::new, |(name, _)| name.clone())
    }

    /// A declared object is its name as text.
    pub fn value(&self, model: &Model, object: u32) -> Value {
        match object.checked_sub(model.objects.count()) {
            Some(own) => self.0[own as usize].clone(),
            None => Value::Text(Arc::new(model.objects.name(object).into())),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Senses {
    pub percepts: Percepts,
    pub signals: Map<Signal, Object>,
    pub things: Things,
    /// The percepts that go by their `name`, each with the object that it is.
    named: Map<ObjectId, u32>,
    /// As of the last reading. An object's type counts as a fact, with types numbered after the predicates.
    pub facts: Set<Tuple>,
    /// Whether those may be out of date.
    pub is_stale: bool,
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Whole(whole) => Some(*whole as f64),
        Value::Number(number) => Some(*number),
        _ => None,
    }
}

impl Senses {
    pub fn take(&mut self, design: &Design, change: &Change, symbols: &Symbols) {
        let is_read = |symbol: &Symbol| design.read.as_ref().is_none_or(|read| read.contains(symbol));
        self.is_stale |= match change {
            Change::Appear { kind, .. } => is_read(kind),
            Change::Vanish { object } => self.percepts.get(*object).is_some_and(|object| is_read(&object.kind)),
            Change::Set { attribute, .. } | Change::Add { attribute, .. } | Change::Remove { attribute, .. } => {
                is_read(attribute)
            }
            Change::Event { kind, attributes } => {
                return self.signal(design, Signal::Event(*kind), attributes, symbols);
            }
            Change::Reward(amount) => {
                return self.signal(design, Signal::Reward, &[(VALUE, Value::Number(*amount))], symbols);
            }
            Change::Cue(_) | Change::Ended { .. } => false,
        };
        self.percepts.apply(change);
    }

    pub fn signal(&mut self, design: &Design, signal: Signal, attributes: &[(Symbol, Value)], symbols: &Symbols) {
        if design.binding.sensors.iter().any(|sensor| sensor.subject.signal(symbols) == Some(signal)) {
            self.signals.insert(signal, Object { kind: VALUE, attributes: attributes.to_vec() });
            self.is_stale = true;
        }
    }

    /// Takes it that a perceived fact has changed, until the next reading. A signal that it denies is forgotten.
    pub fn expect(&mut self, design: &Design, fact: &Tuple, is_true: bool, symbols: &Symbols) {
        self.is_stale = true;
        if is_true {
            self.facts.insert(fact.clone());
        } else if self.facts.swap_remove(fact) {
            let sensor = design.binding.sensors.iter().find(|sensor| sensor.predicate == fact[0]);
            sensor.and_then(|it| it.subject.signal(symbols)).and_then(|signal| self.signals.swap_remove(&signal));
        }
    }

    pub fn object(&mut self, model: &Model, value: &Value, symbols: &Symbols) -> u32 {
        let named = if let Value::Link(link) = value { self.named.get(link).copied() } else { None };
        named.unwrap_or_else(|| self.things.number(model, value, symbols))
    }

    /// Works the facts out afresh, and gives those that were there before.
    pub fn read(&mut self, design: &Design, symbols: &Symbols, random: &mut Random, fuel: &mut Fuel) -> Set<Tuple> {
        let (model, percepts) = (&design.program.model, std::mem::take(&mut self.percepts));
        let (before, signals) = (std::mem::take(&mut self.facts), std::mem::take(&mut self.signals));
        self.facts.reserve(before.len());
        self.find_names(model, &percepts, symbols);
        let typed = |kind: u32, object| Tuple::from_slice(&[model.predicates.count() + kind, object]);
        for (name, kind) in &design.binding.kinds {
            for (id, _) in name.find(symbols).into_iter().flat_map(|name| percepts.of_kind(name)) {
                let object = self.object(model, &Value::Link(id), symbols);
                self.facts.insert(typed(*kind, object));
            }
        }
        for (word, kind) in &design.binding.words {
            let object = self.object(model, word, symbols);
            self.facts.insert(typed(*kind, object));
        }
        let mut rows = Vec::new();
        for sensor in &design.binding.sensors {
            let kind = if let Subject::Kind(kind) = &sensor.subject { kind.find(symbols) } else { None };
            let objects = kind.into_iter().flat_map(|kind| percepts.of_kind(kind)).map(|(id, it)| (Some(id), it));
            let signal = sensor.subject.signal(symbols).and_then(|signal| signals.get(&signal));
            for subject in objects.chain(signal.map(|signal| (None, signal))) {
                self.rows(model, sensor, subject, symbols, &mut rows, fuel);
            }
            rank(sensor, &mut rows, random);
            for (_, fact) in rows.drain(..) {
                let parameters = model.predicates[sensor.predicate].parameters().iter().zip(&fact[1..]);
                self.facts.extend(parameters.map(|(parameter, object)| typed(parameter.kind, *object)));
                self.facts.insert(fact);
            }
        }
        (self.percepts, self.signals, self.is_stale) = (percepts, signals, false);
        before
    }

    /// A percept goes by its `name` if that is a word or a declared object, and no other percept has the same.
    fn find_names(&mut self, model: &Model, percepts: &Percepts, symbols: &Symbols) {
        let mut owners: Map<u32, Option<ObjectId>> = Map::default();
        for (id, object) in percepts.iter() {
            let name = symbols.find("name").and_then(|name| object.values(name).next());
            if let Some(name) =
                name.filter(|it| matches!(it, Value::Word(_)) || declared(model, &text(it, symbols)).is_some())
            {
                owners
                    .entry(self.things.number(model, name, symbols))
                    .and_modify(|owner| *owner = None)
                    .or_insert(Some(id));
            }
        }
        self.named = owners.into_iter().filter_map(|(object, owner)| Some((owner?, object))).collect();
    }

    /// Adds the facts that one percept gives, each with its rank.
    fn rows(
        &mut self,
        model: &Model,
        sensor: &Sensor,
        (id, object): (Option<ObjectId>, &Object),
        symbols: &Symbols,
        rows: &mut Vec<(f64, Tuple)>,
        fuel: &mut Fuel,
    ) -> Option<()> {
        let values = |attribute: &Name| attribute.find(symbols).into_iter().flat_map(|it| object.values(it));
        let mut rank = 0.0;
        for (attribute, part) in &sensor.parts {
            let passes = |value: &Value| match part {
                Use::Argument => true,
                Use::Set => *value != Value::Flag(false) && number(value) != Some(0.0),
                Use::Is(word) => plain(&text(value, symbols)) == *word,
                Use::Above(bound) => number(value).is_some_and(|number| number > *bound),
                Use::Below(bound) => number(value).is_some_and(|number| number < *bound),
                Use::Rank { sign, .. } => number(value).map(|number| rank = sign * number + 0.0).is_some(),
            };
            (fuel.spend(1) && values(attribute).any(passes)).then_some(())?;
        }
        let mut facts = smallvec::SmallVec::<[Tuple; 1]>::from_elem(Tuple::from_elem(sensor.predicate, 1), 1);
        if sensor.names_object {
            facts[0].push(self.object(model, &Value::Link(id?), symbols));
        }
        for (attribute, _) in sensor.parts.iter().filter(|(_, part)| matches!(part, Use::Argument)) {
            let objects: Tuple = values(attribute).map(|value| self.object(model, value, symbols)).collect();
            fuel.spend(facts.len() * objects.len()).then_some(())?;
            let longer = |fact: &Tuple, object: &u32| fact.iter().chain([object]).copied().collect();
            facts = facts.iter().flat_map(|fact| objects.iter().map(move |object| longer(fact, object))).collect();
        }
        rows.extend(facts.into_iter().map(|fact| (rank, fact)));
        Some(())
    }

    pub fn arguments(
        &self,
        model: &Model,
        deed: &Deed,
        objects: &[u32],
        symbols: &mut Symbols,
    ) -> Result<Arguments, Diagnostic> {
        let mut arguments = Arguments::new();
        for (name, field, operand) in &deed.arguments {
            let value = match (operand, field.as_ref().map_or(&Type::Any, |field| &field.holds)) {
                (Operand::Fixed(value), _) => value.clone(),
                (Operand::Parameter(at), holds) => self.argument(model, objects[*at], holds, symbols),
            };
            let value = if let Some(field) = field { field.fit(value, symbols)? } else { value };
            arguments.push((name.intern(symbols), value));
        }
        Ok(arguments)
    }

    fn argument(&self, model: &Model, object: u32, holds: &Type, symbols: &Symbols) -> Value {
        let value = self.things.value(model, object);
        let found = match holds {
            Type::Link | Type::LinkTo(_) => {
                self.named.iter().find(|(_, own)| **own == object).map(|(id, _)| Value::Link(*id))
            }
            Type::Word(words) => {
                let name = plain(&text(&value, symbols));
                words.iter().find(|word| plain(symbols.name(**word)) == name).copied().map(Value::Word)
            }
            Type::Any if object < model.objects.count() => symbols.find(model.objects.name(object)).map(Value::Word),
            _ => None,
        };
        found.unwrap_or(value)
    }
}

fn rank(sensor: &Sensor, rows: &mut Vec<(f64, Tuple)>, random: &mut Random) {
    let is_best_only =
        |(_, part): &(Name, Use)| if let Use::Rank { is_best_only, .. } = part { Some(*is_best_only) } else { None };
    let Some(is_best_only) = sensor.parts.iter().rev().find_map(is_best_only) else { return };
    (1..rows.len()).for_each(|at| rows.swap(at, random.below(at as u64 + 1) as usize));
    rows.sort_by(|one, other| one.0.total_cmp(&other.0));
    let best = rows.first().map(|(rank, _)| *rank);
    rows.retain(|(rank, _)| !is_best_only || Some(*rank) == best);
}
