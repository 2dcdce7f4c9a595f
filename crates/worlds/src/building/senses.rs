//! What a soldier is told.

use super::{Rules, Soldier, State};
use crate::reporting::{Report, introduce};
use mindwright_core::{Change, ObjectId, Symbol, Value};
use serde::{Deserialize, Serialize};

/// The soldier, the rooms and the doors' sides are numbered below this.
const FIRST_PERSON: u32 = 1000;

/// What a soldier has been told, and what it has heard since.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Told {
    fixtures: Vec<Value>,
    /// All that those depend on. They are gone through again only when it changes.
    basis: (u8, i64, i64, u32, u64),
    /// By person; empty for those out of sight.
    people: Vec<Vec<Value>>,
    pub noises: Vec<u8>,
}

pub fn person_of(link: &Value) -> Option<usize> {
    match link {
        Value::Link(object) => object.0.checked_sub(FIRST_PERSON).map(|person| person as usize),
        _ => None,
    }
}

/// Tells of one object, which appears first if it `is_new`.
fn tell<const N: usize>(
    report: &mut Report,
    (object, is_new): (ObjectId, bool),
    (kind, attributes): &(Symbol, Vec<Symbol>),
    values: [Value; N],
) {
    if is_new {
        introduce(report.changes, object, *kind, []);
    }
    attributes.iter().zip(values).for_each(|(attribute, value)| report.tell(object, *attribute, value, false));
}

impl State {
    pub fn sense(&mut self, rules: &Rules, who: usize, changes: &mut Vec<Change>) {
        self.tell_fixtures(rules, who, changes);
        let (names, Soldier { walker, watched, told, .. }) = (&rules.names, &mut self.soldiers[who]);
        let word = |room: u8| Value::Word(names.rooms[usize::from(room)]);
        told.people.resize(self.people.len(), Vec::new());
        for ((person, told), object) in self.people.iter().zip(&mut told.people).zip((FIRST_PERSON..).map(ObjectId)) {
            let (room, is_new) = (person.walker.room, told.is_empty());
            if person.health > 0 && (room == walker.room || Some(room) == *watched) {
                let (is_near, face) = (Value::Flag(room == walker.room), Value::Whole(person.face.into()));
                let values = [word(room), is_near, face, Value::Flag(person.is_armed())];
                tell(&mut Report::new(told, changes), (object, is_new), &names.person, values);
            } else if !is_new {
                told.clear();
                changes.push(Change::Vanish { object });
            }
        }
        let noise = |room| Change::Event { kind: names.noise.0, attributes: vec![(names.noise.1[0], word(room))] };
        changes.extend(told.noises.drain(..).map(noise));
    }

    fn tell_fixtures(&mut self, Rules { names, floor, .. }: &Rules, who: usize, changes: &mut Vec<Change>) {
        let Soldier { walker, health, ammo, searched, visits, told, .. } = &mut self.soldiers[who];
        let (basis, is_new) = ((walker.room, *health, *ammo, *searched, self.jammed), told.fixtures.is_empty());
        if std::mem::replace(&mut told.basis, basis) == basis && !is_new {
            return;
        }
        let word = |room: u8| Value::Word(names.rooms[usize::from(room)]);
        let (mut report, mut objects) =
            (Report::new(&mut told.fixtures, changes), (0..).map(|id| (ObjectId(id), is_new)));
        let own = [Value::Whole(who as i64), word(walker.room), Value::Whole(*health), Value::Whole(*ammo)];
        objects.next().into_iter().for_each(|object| tell(&mut report, object, &names.own, own.clone()));
        for ((distance, room), object) in
            floor.distances(walker.room, self.jammed).into_iter().zip(0..).zip(&mut objects)
        {
            let (visit, is_searched) =
                (Value::Whole(visits[usize::from(room)]), Value::Flag(*searched >> room & 1 == 1));
            tell(&mut report, object, &names.room, [word(room), Value::Whole(distance.into()), visit, is_searched]);
        }
        let sides = floor.doors.iter().zip(0..).flat_map(|(door, number)| [(door, number, 0), (door, number, 1)]);
        for ((door, number, side), object) in sides.zip(objects) {
            let is_open = Value::Flag(self.jammed >> number & 1 == 0);
            tell(&mut report, object, &names.door, [word(door.rooms[side]), word(door.rooms[1 - side]), is_open]);
        }
    }
}
