//! Reading and writing variables, properties and percepts.

use super::evaluate::Evaluator;
use super::heap::{VALUE_BYTES, Value};
use super::node::Node;
use crate::chart::{Binding, Slot};
use crate::datum::{Datum, Text};
use crate::event;
use crate::model::{Outcome, throw};
use crate::number::index_named;
use mindwright_core::{ObjectId, Symbol, Value as Sensed, is_same_name};

pub enum Location {
    Name(Slot),
    Property(Value, Value),
}

fn as_index(key: &Value) -> Option<usize> {
    match key {
        Value::Number(at) if *at >= 0.0 && at.fract() == 0.0 && *at < f64::from(u32::MAX) => Some(*at as usize),
        _ => None,
    }
}

impl Evaluator<'_, '_> {
    fn binding(&self, slot: Slot) -> &Binding {
        &self.scope.chart.names[slot.0 as usize]
    }

    fn is_variable(&self, slot: Slot) -> bool {
        matches!(self.binding(slot), Binding::Variable | Binding::Unknown)
    }

    pub fn is_missing(&self, slot: Slot) -> bool {
        self.is_variable(slot) && self.data.variables[slot.0 as usize].is_none()
    }

    #[inline]
    pub fn read(&mut self, slot: Slot) -> Outcome<Value> {
        match &self.data.variables[slot.0 as usize] {
            Some(value) => Ok(value.clone()),
            None => self.read_given(slot),
        }
    }

    fn read_given(&mut self, slot: Slot) -> Outcome<Value> {
        let (chart, picture) = (self.scope.chart, self.scope.picture);
        let one = |objects: &[ObjectId]| objects.first().map_or(Value::Undefined, |object| Value::Percept(*object));
        let objects = match &chart.names[slot.0 as usize] {
            Binding::One(kind) => return Ok(one(picture.of_kind(*kind))),
            Binding::Many(kind) => picture.of_kind(*kind),
            Binding::Open(kind) if kind == "self" => return Ok(one(picture.named(kind, self.scope.symbols))),
            Binding::Open(kind) => picture.named(kind, self.scope.symbols),
            Binding::Event => return self.event(),
            Binding::SessionId => return Ok(Value::Text(smol_str::format_smolstr!("{}", self.scope.session))),
            Binding::ChartName => return Ok(chart.name.clone().map_or(Value::Undefined, Value::Text)),
            Binding::Processors => {
                if self.data.processors.is_none() {
                    let processors = event::processors(self.scope.session);
                    self.data.processors = Some(self.data.heap.import(&processors, self.scope.meter)?);
                }
                return Ok(self.data.processors.clone().unwrap_or_default());
            }
            Binding::Variable | Binding::Unknown => return throw(format!("{} is not defined", chart.name_of(slot))),
        };
        let list = self.make(objects.len())?;
        self.data.heap[list].items.extend(objects.iter().map(|object| Value::Percept(*object)));
        Ok(Value::List(list))
    }

    fn event(&mut self) -> Outcome<Value> {
        if let (None, Some(event)) = (&self.data.event, self.scope.event) {
            let (table, data) = (self.make(14)?, self.data.heap.import(&event.data, self.scope.meter)?);
            let heading = event.heading().map(|(key, text)| (key, text.map_or(Value::Undefined, Value::Text)));
            let fields = heading.into_iter().chain([("data", data)]);
            self.data.heap[table].fields.extend(fields.map(|(key, value)| (Text::new_static(key), value)));
            self.data.event = Some(Value::Table(table));
        }
        Ok(self.data.event.clone().unwrap_or_default())
    }

    pub fn index(&mut self, of: &Value, key: &Value) -> Outcome<Value> {
        match (of, as_index(key)) {
            (Value::List(list), Some(at)) => Ok(self.data.heap[*list].items.get(at).cloned().unwrap_or_default()),
            _ => self.text(key).and_then(|name| self.member(of, &name, None)),
        }
    }

    pub fn member(&mut self, of: &Value, name: &str, symbol: Option<Symbol>) -> Outcome<Value> {
        let heap = &self.data.heap;
        let found = match of {
            Value::Percept(object) => return self.attribute(*object, name, symbol),
            Value::Table(table) => heap[*table].fields.get(name),
            Value::List(list) if name == "length" => return Ok(Value::Number(heap[*list].items.len() as f64)),
            Value::List(list) => {
                index_named(name).map_or_else(|| heap[*list].fields.get(name), |at| heap[*list].items.get(at))
            }
            Value::Text(_) => {
                let text = self.text(of)?;
                let unit = index_named(name).and_then(|at| text.encode_utf16().nth(at));
                return Ok(match unit {
                    Some(unit) => Value::Text(String::from_utf16_lossy(&[unit]).into()),
                    None if name == "length" => Value::Number(text.encode_utf16().count() as f64),
                    None => Value::Undefined,
                });
            }
            Value::Flag(_) | Value::Number(_) => None,
            Value::Skipped => Some(of),
            Value::Undefined | Value::Null => {
                return throw(format!("cannot read property '{name}' of {}", self.text(of)?));
            }
        };
        Ok(found.cloned().unwrap_or_default())
    }

    fn attribute(&mut self, object: ObjectId, name: &str, likely: Option<Symbol>) -> Outcome<Value> {
        let (symbols, several) = (self.scope.symbols, &self.scope.surroundings.several);
        let Some(object) = self.scope.picture.get(object) else { return Ok(Value::Undefined) };
        let declared = || several.iter().filter(|(kind, _)| *kind == object.kind).map(|(_, attribute)| *attribute);
        let known = || object.attributes.iter().map(|(attribute, _)| *attribute).chain(declared());
        let attribute = likely.filter(|likely| object.attributes.iter().any(|(held, _)| held == likely));
        let Some(attribute) = attribute.or_else(|| known().find(|it| is_same_name(name, symbols.name(*it)))) else {
            return Ok(Value::Undefined);
        };
        let mut values = object.values(attribute);
        if let (Some(only), None, false) = (values.next(), values.next(), declared().any(|it| it == attribute)) {
            return self.sensed(only);
        }
        let list = self.make(object.attributes.len())?;
        for value in object.values(attribute) {
            let value = self.sensed(value)?;
            self.data.heap[list].items.push(value);
        }
        Ok(Value::List(list))
    }

    fn sensed(&mut self, value: &Sensed) -> Outcome<Value> {
        Ok(match value {
            Sensed::Flag(flag) => Value::Flag(*flag),
            Sensed::Whole(whole) => Value::Number(*whole as f64),
            Sensed::Number(number) => Value::Number(*number),
            Sensed::Word(word) => Value::Text(self.scope.symbols.name(*word).into()),
            Sensed::Array(items) => {
                let list = self.make(items.len())?;
                for item in items.iter() {
                    let item = self.sensed(item)?;
                    self.data.heap[list].items.push(item);
                }
                Value::List(list)
            }
            other => self.data.heap.import(&Datum::from_world(other, self.scope.symbols), self.scope.meter)?,
        })
    }

    pub fn has(&mut self, of: &Value, key: &Value) -> Outcome<bool> {
        let name = self.text(key)?;
        match of {
            Value::Table(table) => Ok(self.data.heap[*table].fields.contains_key(&name)),
            Value::List(list) => {
                let cell = &self.data.heap[*list];
                let is_item = index_named(&name).is_some_and(|at| at < cell.items.len());
                Ok(is_item || name == "length" || cell.fields.contains_key(&name))
            }
            Value::Percept(object) => Ok(self.attribute(*object, &name, None)? != Value::Undefined),
            _ => throw("`in` needs an object on its right"),
        }
    }

    pub fn place(&mut self, node: &Node) -> Outcome<Location> {
        Ok(match node {
            Node::Name(slot) => Location::Name(*slot),
            Node::Member(of, name, _) => Location::Property(self.evaluate(of)?, Value::Text(name.clone())),
            Node::Index(pair) => Location::Property(self.evaluate(&pair[0])?, self.evaluate(&pair[1])?),
            _ => return throw("this cannot be assigned to"),
        })
    }

    pub fn load(&mut self, place: &Location) -> Outcome<Value> {
        match place {
            Location::Name(slot) => self.read(*slot),
            Location::Property(of, key) => self.index(of, key),
        }
    }

    /// `<assign>` is strict, as the standard asks: it makes no variable. Scripts and expressions are not.
    pub fn store(&mut self, place: Location, value: Value, is_strict: bool) -> Outcome<()> {
        match place {
            Location::Name(slot) if !self.is_variable(slot) => {
                throw(format!("{} cannot be changed", self.scope.chart.name_of(slot)))
            }
            Location::Name(slot) if is_strict && self.is_missing(slot) => self.read(slot).map(drop),
            Location::Name(slot) => {
                self.data.variables[slot.0 as usize] = Some(value);
                Ok(())
            }
            Location::Property(Value::List(list), key) => self.store_item(list, &key, value),
            Location::Property(Value::Table(table), key) => {
                self.text(&key).and_then(|key| self.store_field(table, key, value))
            }
            Location::Property(Value::Percept(_), _) => throw("a percept cannot be changed"),
            Location::Property(of, key) if is_strict || of.is_nothing() => {
                throw(format!("cannot set property '{}' of {}", self.text(&key)?, self.text(&of)?))
            }
            Location::Property(..) => Ok(()),
        }
    }

    fn store_field(&mut self, cell: u32, key: Text, value: Value) -> Outcome<()> {
        match self.data.heap[cell].fields.insert(key, value) {
            Some(_) => Ok(()),
            None => self.data.heap.grow(2 * VALUE_BYTES, self.scope.meter),
        }
    }

    fn store_item(&mut self, list: u32, key: &Value, value: Value) -> Outcome<()> {
        let name = if as_index(key).is_some() { Text::default() } else { self.text(key)? };
        match as_index(key).or_else(|| index_named(&name)) {
            Some(at) => {
                self.resize(list, self.data.heap[list].items.len().max(at + 1))?;
                self.data.heap[list].items[at] = value;
                Ok(())
            }
            None if name == "length" => match as_index(&Value::Number(self.number(&value)?)) {
                Some(length) => self.resize(list, length),
                None => throw("invalid array length"),
            },
            None => self.store_field(list, name, value),
        }
    }

    fn resize(&mut self, list: u32, length: usize) -> Outcome<()> {
        let more = length.saturating_sub(self.data.heap[list].items.len());
        self.data.heap.grow(more as u64 * VALUE_BYTES, self.scope.meter)?;
        self.data.heap[list].items.resize(length, Value::Undefined);
        Ok(())
    }
}
