//! Blackboards and fading memories, and what a team sends to them.

use super::fading::History;
use super::seats::{FIRST_OWN, Item, Own, State, StoreId};
use super::turn::Run;
use crate::teams::{NOTHING, fits};
use mindwright_core::{Arguments, Change, Diagnostic, Object, ObjectId, Symbol, Value};

/// Activations are told to this many parts in one.
const GRAIN: f64 = 1000.0;

/// How many remembered items count as one MiB.
const ITEMS_IN_A_MIB: u64 = 1024;

/// Some techniques have only one kind of number.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Whole(whole), Value::Number(number)) | (Value::Number(number), Value::Whole(whole)) => {
            *whole as f64 == *number
        }
        _ => one == other,
    }
}

fn has_all(object: &Object, attributes: &[(Symbol, Value)]) -> bool {
    attributes.iter().all(|(attribute, value)| object.values(*attribute).any(|held| is_same(held, value)))
}

impl State {
    fn board(&self, id: StoreId) -> ObjectId {
        let found = self.own.iter().find(|(_, own)| matches!(own, Own::Board(board) if *board == id));
        *found.expect("a blackboard lasts as long as the seats that can write it").0
    }

    fn value(&self, object: ObjectId, attribute: Symbol) -> Option<&Value> {
        self.picture.get(object)?.values(attribute).next()
    }
}

impl Run<'_, '_> {
    /// A link to an object that is not there empties its entry. Writing what is there already is no news.
    pub fn write(&mut self, board: StoreId, entries: &[(Symbol, Value)]) {
        let object = self.body.state.board(board);
        for (attribute, value) in entries.iter().cloned() {
            let change = match (self.body.state.value(object, attribute), self.body.state.dangles(&value)) {
                (Some(held), true) => Change::Remove { object, attribute, value: held.clone() },
                (held, false) if held.is_none_or(|held| !is_same(held, &value)) => {
                    Change::Set { object, attribute, value }
                }
                _ => continue,
            };
            self.tell(&change);
        }
    }

    pub fn clear(&mut self, board: StoreId, only: Option<&Value>) {
        for entry in &self.plan.stores[board.store as usize].board.entries {
            if only.is_none_or(|only| *only == Value::Word(entry.name)) {
                self.write(board, &[(entry.name, NOTHING)]);
            }
        }
    }

    pub fn remember(&mut self, memory: StoreId, mut attributes: Arguments) -> Result<(), Diagnostic> {
        let (store, now, state) = (&self.plan.stores[memory.store as usize], self.step.now, &mut self.body.state);
        let Some(fading) = store.fading else { return Ok(()) };
        attributes.retain(|(_, value)| !state.dangles(value));
        let is_it = |held: &Object| held.attributes.len() == attributes.len() && has_all(held, &attributes);
        let known = state.own.iter_mut().find_map(|(object, own)| match own {
            Own::Item(id, item) if *id == memory && state.picture.get(*object).is_some_and(is_it) => Some(item),
            _ => None,
        });
        if let Some(item) = known {
            item.history.add(now);
            (item.ends, item.level) = (fading.end(&item.history, now), None);
            return Ok(());
        }
        let (object, history, count) = (state.new_object(), History::new(now), state.own.len());
        self.afford(count, ITEMS_IN_A_MIB, "items in its memories")?;
        self.count(count / 16);
        let item = Item { ends: fading.end(&history, now), history, level: None, changed: 0 };
        self.appear(object, Own::Item(memory, item), store.board.name, attributes.into_iter());
        Ok(())
    }

    pub fn forget(&mut self, memory: StoreId, attributes: &[(Symbol, Value)]) {
        self.remove_own(|own, held| matches!(own, Own::Item(id, _) if *id == memory) && has_all(held, attributes));
    }

    /// Removes the items whose time has come.
    pub fn fade(&mut self) {
        let now = self.step.now;
        if self.plan.stores.iter().any(|store| store.fading.is_some()) {
            if self.step.trace.is_some() {
                self.note_fading();
            }
            self.remove_own(|own, _| matches!(own, Own::Item(_, Item { ends: Some(ends), .. }) if *ends <= now));
        }
    }

    pub fn remove_own(&mut self, goes: impl Fn(&Own, &Object) -> bool) {
        let State { own, picture, .. } = &self.body.state;
        let going = own.iter().filter(|(object, own)| picture.get(**object).is_some_and(|held| goes(own, held)));
        Vec::from_iter(going.map(|(object, _)| *object)).into_iter().for_each(|object| self.vanish(object));
    }

    /// Brings the activations that a seat knows up to date. They change all the time, so they wake no one.
    pub fn tell_activations(&mut self, at: usize) {
        let (plan, now, seat) = (self.plan, self.step.now, &mut self.body.seats[at].state);
        if plan.layer(seat.id.layer).scope.stores.iter().all(|store| plan.stores[*store].fading.is_none()) {
            return;
        }
        let State { own, level_changes, .. } = &mut self.body.state;
        for (object, own) in own.iter_mut() {
            let Own::Item(id, item) = own else { continue };
            let Some(fading) = plan.stores[id.store as usize].fading.filter(|_| seat.sees_store(plan, *id)) else {
                continue;
            };
            let level = match item.level {
                Some((level, when)) if when == now => level,
                _ => (f64::from(fading.activation(&item.history, now)) * GRAIN).round() / GRAIN + 0.0,
            };
            if item.level.replace((level, now)).is_none_or(|(old, _)| old != level) {
                *level_changes += 1;
                item.changed = *level_changes;
            }
            if item.changed > seat.levels_told {
                let (attribute, value) = (plan.names.activation, Value::Number(level));
                seat.inbox.push(Change::Set { object: *object, attribute, value });
            }
        }
        seat.levels_told = *level_changes;
    }

    fn shared_board(&self, name: Symbol) -> Option<StoreId> {
        let store = self.plan.stores.iter().position(|store| store.is_shared && store.board.name == name)?;
        Some(StoreId { store: store as u32, instance: 0 })
    }

    /// Whether events of this kind are a team's messages, or its writes to a blackboard.
    pub fn is_mail(&self, kind: Symbol) -> bool {
        self.plan.messages.contains(&kind) || self.shared_board(kind).is_some()
    }

    /// Takes what the team has sent. It comes after the world's news, as its links count only if they lead somewhere.
    pub fn take_mail(&mut self) {
        for change in self.step.changes {
            let Change::Event { kind, attributes } = change else { continue };
            if !self.is_mail(*kind) {
                continue;
            }
            let mut attributes = attributes.clone();
            for (_, value) in &mut attributes {
                if matches!(value, Value::Link(to) if to.0 >= FIRST_OWN) || self.body.state.dangles(value) {
                    *value = NOTHING;
                }
            }
            if self.step.trace.is_some() {
                self.note_mail(*kind, &attributes);
            }
            match self.shared_board(*kind) {
                Some(board) => {
                    // A reload may have changed the entries since the write arrived.
                    let entries = &self.plan.stores[board.store as usize].board.entries;
                    attributes.retain(|(name, value)| fits(entries, *name, value));
                    self.write(board, &attributes);
                }
                None => self.announce(*kind, &attributes),
            }
        }
    }
}
