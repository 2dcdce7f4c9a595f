//! Values, and the arena of arrays and objects. A freed cell keeps its allocations, so steady code makes none.

use crate::datum::{DEEPEST, Datum, TOO_DEEP, Text};
use crate::model::{Meter, Outcome, throw};
use crate::number;
use mindwright_core::{Map, ObjectId};
use serde::{Deserialize, Serialize};

pub const VALUE_BYTES: u64 = 24;
const CELL_BYTES: u64 = 96;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    #[default]
    Undefined,
    Null,
    Flag(bool),
    Number(f64),
    Text(Text),
    List(u32),
    Table(u32),
    Percept(ObjectId),
    /// The rest of an optional chain is being skipped. It is never stored.
    Skipped,
}

impl Value {
    pub fn is_true(&self) -> bool {
        match self {
            Value::Undefined | Value::Null | Value::Skipped => false,
            Value::Flag(flag) => *flag,
            Value::Number(number) => *number != 0.0 && !number.is_nan(),
            Value::Text(text) => !text.is_empty(),
            Value::List(_) | Value::Table(_) | Value::Percept(_) => true,
        }
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Value::Undefined | Value::Null)
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Value::List(_) | Value::Table(_) | Value::Percept(_))
    }

    fn weight(&self) -> u64 {
        VALUE_BYTES + if let Value::Text(text) = self { text.len() as u64 } else { 0 }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cell {
    pub items: Vec<Value>,
    pub fields: Map<Text, Value>,
    #[serde(skip)]
    is_reached: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Heap {
    cells: Vec<Cell>,
    free: Vec<u32>,
    /// Bytes that were in use at the last collection, and those taken since.
    live: u64,
    fresh: u64,
    #[serde(skip)]
    to_visit: Vec<u32>,
}

impl std::ops::Index<u32> for Heap {
    type Output = Cell;

    fn index(&self, cell: u32) -> &Cell {
        &self.cells[cell as usize]
    }
}

impl std::ops::IndexMut<u32> for Heap {
    fn index_mut(&mut self, cell: u32) -> &mut Cell {
        &mut self.cells[cell as usize]
    }
}

impl Heap {
    pub fn weight(&self) -> u64 {
        self.live + self.fresh
    }

    pub fn grow(&mut self, bytes: u64, meter: &mut Meter) -> Outcome<()> {
        self.fresh = self.fresh.saturating_add(bytes);
        meter.grow(bytes)
    }

    /// An empty cell, paid up for `values` values.
    pub fn make(&mut self, values: usize, meter: &mut Meter) -> Outcome<u32> {
        self.grow(CELL_BYTES + VALUE_BYTES * values as u64, meter)?;
        Ok(self.free.pop().unwrap_or_else(|| {
            self.cells.push(Cell::default());
            self.cells.len() as u32 - 1
        }))
    }

    pub fn is_due(&self) -> bool {
        self.fresh > self.live + 1024 + 32 * self.cells.len() as u64
    }

    pub fn collect<'a>(&mut self, roots: impl Iterator<Item = &'a Value>) {
        fn reach(value: &Value, to_visit: &mut Vec<u32>) -> u64 {
            if let Value::List(cell) | Value::Table(cell) = value {
                to_visit.push(*cell);
            }
            value.weight()
        }
        let Heap { cells, to_visit, free, .. } = self;
        let mut live: u64 = roots.map(|root| reach(root, to_visit)).sum();
        while let Some(cell) = to_visit.pop() {
            let cell = &mut cells[cell as usize];
            if !std::mem::replace(&mut cell.is_reached, true) {
                live += CELL_BYTES + cell.fields.keys().map(|key| VALUE_BYTES + key.len() as u64).sum::<u64>();
                live += cell.items.iter().chain(cell.fields.values()).map(|it| reach(it, to_visit)).sum::<u64>();
            }
        }
        free.clear();
        for (at, cell) in cells.iter_mut().enumerate().rev() {
            if !std::mem::take(&mut cell.is_reached) {
                cell.items.clear();
                cell.fields.clear();
                if cell.items.capacity() + cell.fields.capacity() > 256 {
                    *cell = Cell::default();
                }
                free.push(at as u32);
            }
        }
        (self.live, self.fresh) = (live, 0);
    }

    pub fn import(&mut self, datum: &Datum, meter: &mut Meter) -> Outcome<Value> {
        Ok(match datum {
            Datum::Undefined => Value::Undefined,
            Datum::Null => Value::Null,
            Datum::Flag(flag) => Value::Flag(*flag),
            Datum::Number(number) => Value::Number(*number),
            Datum::Text(text) | Datum::Xml(text) => Value::Text(text.clone()),
            Datum::Percept(object) => Value::Percept(*object),
            Datum::List(items) => {
                let list = self.make(items.len(), meter)?;
                for item in items {
                    let item = self.import(item, meter)?;
                    self[list].items.push(item);
                }
                Value::List(list)
            }
            Datum::Table(fields) => {
                let table = self.make(2 * fields.len(), meter)?;
                for (key, value) in fields {
                    let value = self.import(value, meter)?;
                    self[table].fields.insert(key.clone(), value);
                }
                Value::Table(table)
            }
        })
    }

    pub fn export(&self, value: &Value, depth: usize, meter: &mut Meter) -> Outcome<Datum> {
        if depth > DEEPEST {
            return throw(TOO_DEEP);
        }
        if depth > 0 {
            meter.grow(40 + value.weight())?;
        }
        Ok(match value {
            Value::Undefined | Value::Skipped => Datum::Undefined,
            Value::Null => Datum::Null,
            Value::Flag(flag) => Datum::Flag(*flag),
            Value::Number(number) => Datum::Number(*number),
            Value::Text(text) => Datum::Text(text.clone()),
            Value::Percept(object) => Datum::Percept(*object),
            Value::List(list) => Datum::List(
                self[*list].items.iter().map(|it| self.export(it, depth + 1, meter)).collect::<Outcome<_>>()?,
            ),
            Value::Table(table) => {
                let field = |(key, value): (&Text, _)| Ok((key.clone(), self.export(value, depth + 1, meter)?));
                let mut fields: Vec<_> = self[*table].fields.iter().map(field).collect::<Outcome<_>>()?;
                fields.sort_by_key(|(key, _)| number::index_named(key).unwrap_or(usize::MAX));
                Datum::Table(fields)
            }
        })
    }
}
