//! The keys of the standard keyboard, and how a touch typist reaches each.

use super::hands::{Finger, Point, Posture, Side};
use super::polar::Polar;
use crate::real::Real;
use mindwright_core::Map;
use std::sync::LazyLock;

/// Each row's keys by column, with `_` for a gap. A key reports the first of its names.
const ROWS: [&str; 7] = [
    "ESC|escape _ F1 f2 f3 f4 _ F5 f6 f7 f8 _ F9 f10 f11 f12 _ f13|print-screen f14|scroll-lock f15|pause",
    "",
    "`|backquote 1 2 3 4 5 6 7 8 9 0 -|hyphen =|equal delete _ help home pageup _ \
     clear keypad-=|keypad-equal keypad-/|keypad-slash|keypad-divide keypad-*|keypad-asterisk|keypad-times",
    "tab q w e r t y u i o p [|left-bracket ]|right-bracket \\|backslash _ forward-delete|del end pagedown _ \
     keypad-7 keypad-8 keypad-9 keypad--|keypad-minus|keypad-hyphen",
    "caps-lock a s d f g h j k l ;|semicolon '|quote return|newline return _ _ _ _ _ \
     keypad-4 keypad-5 keypad-6 keypad-+|keypad-plus",
    "shift|left-shift z x c v b n m ,|comma .|period|dot /|slash right-shift right-shift right-shift _ _ up-arrow _ _ \
     keypad-1 keypad-2 keypad-3 enter|keypad-enter",
    "control|left-control option|left-option command|left-command space space space space space space space space \
     right-command right-option right-control _ left-arrow down-arrow right-arrow _ \
     keypad-0 keypad-0 keypad-.|keypad-dot|keypad-period enter",
];

const COLUMNS: usize = 23;

/// How a key is typed.
#[derive(Clone, Copy)]
pub(super) struct Fingering {
    pub side: Side,
    pub from: Posture,
    pub finger: Finger,
    /// Nothing if the finger rests on the key.
    pub path: Option<Polar>,
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub at: Point,
    pub fingering: Option<Fingering>,
}

static NAMES: LazyLock<[[Option<&str>; COLUMNS]; 7]> = LazyLock::new(|| {
    ROWS.map(|row| {
        let mut cells = row.split_whitespace();
        std::array::from_fn(|_| cells.next().filter(|cell| *cell != "_")?.split('|').next())
    })
});

/// By name in lower case. A wide key is struck at its first column, but the space bar where the left thumb rests.
static KEYS: LazyLock<Map<String, Key>> = LazyLock::new(|| {
    let mut keys = Map::default();
    for (row, cells) in (0..).zip(ROWS) {
        for (column, cell) in (0..).zip(cells.split_whitespace()).filter(|(_, cell)| *cell != "_") {
            let column = if cell == "space" { 5 } else { column };
            let key = Key { at: [column, row].map(f32::from), fingering: fingering(column, row) };
            cell.split('|').for_each(|name| _ = keys.entry(name.to_ascii_lowercase()).or_insert(key));
        }
    }
    keys
});

fn fingering(column: u8, row: u8) -> Option<Fingering> {
    let finger = match (column, row) {
        (_, 0) | (14..=18, _) => return None,
        (5 | 19, 6) => Finger::Thumb,
        (4..=7 | 19, _) => Finger::Index,
        (3 | 8 | 20, _) => Finger::Middle,
        (2 | 9 | 21, _) => Finger::Ring,
        _ => Finger::Pinkie,
    };
    let side = if column <= 5 { Side::Left } else { Side::Right };
    let from = if column >= 19 { Posture::KEYPAD } else { Posture::home(side) };
    let exact = Polar::between(from.tip(finger).map(Real::single), [column, row].map(|at| Real::single(at.into())));
    // The reference has these to two places, and two of them rounded down.
    let hundredths = |real: Real| match (real.wide() * 100.0).round() as i16 {
        361 => 360,
        diagonal @ (79 | -79) if side == Side::Right => diagonal - diagonal.signum(),
        other => other,
    };
    let [reach, angle] = [exact.reach, exact.angle].map(|real| Real::single(f32::from(hundredths(real)) / 100.0));
    Some(Fingering { side, from, finger, path: (reach.wide() > 0.0).then_some(Polar { reach, angle }) })
}

pub(super) fn key(name: &str) -> Option<&'static Key> {
    KEYS.get(name).or_else(|| KEYS.get(&name.to_ascii_lowercase()))
}

/// The column and row of a point, if it is on the keyboard.
pub(super) fn place(point: Point) -> Option<[u8; 2]> {
    let place = point.map(|coordinate| coordinate as u8);
    (place.map(f32::from) == point && usize::from(place[0]) < COLUMNS && usize::from(place[1]) < ROWS.len())
        .then_some(place)
}

pub(super) fn name_at([column, row]: [u8; 2]) -> Option<&'static str> {
    *NAMES.get(usize::from(row))?.get(usize::from(column))?
}

/// The name that `output-key` gives to the key that has `name` among its names.
pub(crate) fn reported_key(name: &str) -> Option<&'static str> {
    name_at(place(key(name)?.at)?)
}

/// Every name of every key, in lower case.
pub(crate) fn key_names() -> impl Iterator<Item = &'static str> {
    KEYS.keys().map(String::as_str)
}
