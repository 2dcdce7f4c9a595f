//! Turns what an agent senses now into changes from what it was last told.
//!
//! To blink a value is to remove it and add it again. Minds that match on changes take that as news.

use mindwright_core::{Change, ObjectId, Symbol, Value};

/// Reports attributes that always have one value. Every report must give the same ones in the same order.
pub struct Report<'a> {
    told: &'a mut Vec<Value>,
    next: usize,
    pub changes: &'a mut Vec<Change>,
}

impl<'a> Report<'a> {
    /// `told` is empty before the first report.
    pub fn new(told: &'a mut Vec<Value>, changes: &'a mut Vec<Change>) -> Report<'a> {
        Report { told, next: 0, changes }
    }

    pub fn tell(&mut self, object: ObjectId, attribute: Symbol, value: Value, blinks: bool) {
        self.next += 1;
        match self.told.get_mut(self.next - 1) {
            Some(old) if *old == value && !blinks => return,
            Some(old) => {
                let value = std::mem::replace(old, value.clone());
                self.changes.push(Change::Remove { object, attribute, value });
            }
            None => self.told.push(value.clone()),
        }
        self.changes.push(Change::Add { object, attribute, value });
    }
}

/// Tells of a value that may be absent.
pub fn replace(changes: &mut Vec<Change>, object: ObjectId, attribute: Symbol, [old, new]: [Option<Value>; 2]) {
    changes.extend(old.map(|value| Change::Remove { object, attribute, value }));
    changes.extend(new.map(|value| Change::Add { object, attribute, value }));
}

/// Makes an object appear with these attributes.
pub fn introduce(
    changes: &mut Vec<Change>,
    object: ObjectId,
    kind: Symbol,
    attributes: impl IntoIterator<Item = (Symbol, Value)>,
) {
    changes.push(Change::Appear { object, kind });
    changes.extend(attributes.into_iter().map(|(attribute, value)| Change::Add { object, attribute, value }));
}

/// Removes the link from `owner` to `part`, and then the part.
pub fn detach(changes: &mut Vec<Change>, owner: ObjectId, attribute: Symbol, part: ObjectId) {
    changes.extend([
        Change::Remove { object: owner, attribute, value: Value::Link(part) },
        Change::Vanish { object: part },
    ]);
}
