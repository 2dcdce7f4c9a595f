//! An eater's view: a square of cells that keep their identity as it moves, while their contents change.

use super::{Cell, Names, Rules, State};
use crate::grid::{Point, Way};
use crate::reporting::{Report, detach, introduce, replace};
use mindwright_core::{Change, ObjectId, Symbol, Value};
use serde::{Deserialize, Serialize};

const OWN: ObjectId = ObjectId(0);
const EATER: ObjectId = ObjectId(1);

/// What an eater was last told.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Told {
    values: Vec<Value>,
    /// Row by row.
    view: Vec<Sight>,
    /// Whether it has moved since then.
    pub has_moved: bool,
}

/// The default is a sight of nothing at all.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Sight {
    content: Option<Symbol>,
    eater: Option<Symbol>,
    /// Whether the box there is open.
    chest: Option<bool>,
}

/// The objects of the cell at a place in the view, and of its box.
fn objects(place: usize) -> [ObjectId; 2] {
    [2, 3].map(|first| ObjectId(first + 2 * place as u32))
}

pub fn sense(rules: &Rules, state: &mut State, agent: usize, changes: &mut Vec<Change>) {
    let (names, reach) = (&rules.names, rules.parameters.vision as i32);
    let (eater, mut told, side) = (&state.eaters[agent], std::mem::take(&mut state.told[agent]), 2 * reach + 1);
    if told.view.is_empty() {
        told.view.resize((side * side) as usize, Sight::default());
        lay_out(names, side, changes);
    }
    let mut report = Report::new(&mut told.values, changes);
    report.tell(EATER, names.name, Value::Word(names.colours[agent]), false);
    for (attribute, n) in [(names.score, eater.score), (names.x, eater.at.x.into()), (names.y, eater.at.y.into())] {
        report.tell(EATER, attribute, Value::Whole(n), false);
    }
    report.tell(OWN, names.random, Value::Number(eater.random), false);
    for (seen, place) in told.view.iter_mut().zip(0..) {
        let at = Point { x: eater.at.x - reach + place % side, y: eater.at.y - reach + place / side };
        if told.has_moved {
            revise(names, place as usize, seen, Sight::default(), changes);
        }
        revise(names, place as usize, seen, look(names, state, at), changes);
    }
    state.told[agent] = Told { has_moved: false, ..told };
}

fn lay_out(names: &Names, side: i32, changes: &mut Vec<Change>) {
    let cell = |at: Point| objects((at.y * side + at.x) as usize)[0];
    let places = || (0..side * side).map(|place| Point { x: place % side, y: place / side });
    changes.extend(places().map(|at| Change::Appear { object: cell(at), kind: names.cell }));
    for (at, way) in places().flat_map(|at| Way::ALL.map(|way| (at, way))) {
        let next = Some(at.towards(way, 1)).filter(|next| (0..side).contains(&next.x) && (0..side).contains(&next.y));
        replace(changes, cell(at), names.ways[way.index()], [None, next.map(cell).map(Value::Link)]);
    }
    introduce(changes, EATER, names.eater, []);
    introduce(changes, OWN, names.own, [(names.my_location, Value::Link(cell(Point { x: side / 2, y: side / 2 })))]);
}

fn look(names: &Names, state: &State, at: Point) -> Sight {
    let eater = state.eaters.iter().position(|eater| eater.at == at).map(|agent| names.colours[agent]);
    let (content, chest) = match state.grid.get(at) {
        Cell::Wall => (Some(names.wall), None),
        Cell::Empty => (eater.is_none().then_some(names.empty), None),
        Cell::Food => (Some(names.food), None),
        Cell::Bonus => (Some(names.bonus), None),
        Cell::Chest { is_open } => (None, Some(is_open)),
    };
    Sight { content, eater, chest }
}

fn revise(names: &Names, place: usize, seen: &mut Sight, new: Sight, changes: &mut Vec<Change>) {
    let ([cell, chest], old) = (objects(place), std::mem::replace(seen, new));
    if old.content != new.content {
        replace(changes, cell, names.content, [old, new].map(|sight| sight.content.map(Value::Word)));
    }
    if old.eater != new.eater {
        replace(changes, cell, names.content, [old, new].map(|sight| sight.eater.and(Some(Value::Word(names.eater)))));
        replace(changes, cell, names.content_name, [old, new].map(|sight| sight.eater.map(Value::Word)));
    }
    match (old.chest, new.chest) {
        (Some(_), None) => detach(changes, cell, names.chest, chest),
        (None, Some(_)) => {
            let Names { id, chest: kind, truth, color, green, shape, square, .. } = *names;
            let attributes = [(id, kind), (kind, truth), (color, green), (shape, square)];
            introduce(changes, chest, kind, attributes.map(|(attribute, word)| (attribute, Value::Word(word))));
            replace(changes, cell, kind, [None, Some(Value::Link(chest))]);
        }
        _ => {}
    }
    if new.chest == Some(true) && old.chest != Some(true) {
        replace(changes, chest, names.status, [None, Some(Value::Word(names.open))]);
    }
}
