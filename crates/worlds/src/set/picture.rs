//! Where the cards lie, and a scene in which they can be read. Lengths are the console's pixels.

use super::cards::{Card, DECK, SPREAD};
use super::dealing::PLACES;
use super::{Rules, State};
use crate::declaring::COLOURS;
use mindwright_core::{Scene, Shape, Sprite};

pub const CARD: [u32; 2] = [120, 80];
const GAP: u32 = 14;
const CLOTH: u32 = 0x17332b;
const PAPER: u32 = 0xfffdf7;
/// For each colour, its full ink and its tint.
const INKS: [[u32; 2]; 3] = [[0xd62839, 0xf0a3aa], [0x0b8a3e, 0x9bd6ae], [0x2447d6, 0xa6b6f2]];
const SYMBOL_PITCH: f32 = 36.0;
const OUTLINE: f32 = 3.0;
/// The height of a row under the table: a bar for each score, and one for the deck.
const BAR_ROW: f32 = 14.0;
/// The sprites of a card have ids in a block of their own.
const BLOCK: u32 = 32;

/// The centre of a place, counted from zero.
pub fn centre(place: u32) -> [i32; 2] {
    let cell = [place / 3, place % 3];
    std::array::from_fn(|axis| (GAP + cell[axis] * (CARD[axis] + GAP) + CARD[axis] / 2) as i32)
}

/// The pieces of one symbol: each a shape, an offset and a size.
fn pieces(shape: usize) -> &'static [(Shape, [f32; 2], [f32; 2])] {
    match shape {
        0 => &[(Shape::Rectangle, [0.0; 2], [26.0, 56.0])],
        1 => &[(Shape::Ellipse, [0.0; 2], [28.0, 60.0])],
        _ => &[
            (Shape::Ellipse, [-4.0, -16.0], [21.0, 28.0]),
            (Shape::Ellipse, [4.0, 0.0], [21.0, 28.0]),
            (Shape::Ellipse, [-4.0, 16.0], [21.0, 28.0]),
        ],
    }
}

fn draw_card(card: Card, place: u32, frame: u32, sprites: &mut Vec<Sprite>) {
    let ([x, y], [width, height]) = (centre(place).map(|it| it as f32), CARD.map(|it| it as f32));
    let mut id = card.object().0 * BLOCK;
    let mut add = |shape, [right, down]: [f32; 2], [width, height]: [f32; 2], colour| {
        sprites.push(Sprite { id, shape, x: x + right, y: y + down, width, height, colour, ..Sprite::default() });
        id += 1;
    };
    add(Shape::Rectangle, [0.0; 2], [width + 11.0, height + 11.0], frame);
    add(Shape::Rectangle, [0.0; 2], [width, height], PAPER);
    let [colour, shape, filling, extra] = card.features();
    let [ink, tint] = INKS[colour];
    let inside = [None, Some(tint), Some(PAPER)][filling];
    for (colour, inset) in [(ink, 0.0)].into_iter().chain(inside.map(|colour| (colour, 2.0 * OUTLINE))) {
        for symbol in 0..=extra {
            let along = (symbol as f32 - extra as f32 / 2.0) * SYMBOL_PITCH;
            for (shape, [right, down], size) in pieces(shape) {
                add(*shape, [along + right, *down], size.map(|side| side - inset), colour);
            }
        }
    }
}

pub(super) fn draw(rules: &Rules, state: &State) -> Scene {
    let is_game = rules.cut_off().is_none();
    let corner = centre(if is_game { PLACES } else { SPREAD } as u32 - 1);
    let [width, mut height] = std::array::from_fn(|axis| (corner[axis] as u32 + CARD[axis] / 2 + GAP) as f32);
    let mut sprites = Vec::new();
    for (card, place) in state.table.iter().zip(0..) {
        let picker = state.players.iter().position(|player| player.picks.contains(card));
        draw_card(*card, place, picker.map_or(CLOTH, |seat| COLOURS[seat].1), &mut sprites);
    }
    if is_game {
        let (margin, most) = (GAP as f32, f32::from(DECK / 3));
        let scores =
            state.players.iter().zip(COLOURS).map(|(player, (_, colour))| (player.score(rules) as f32, colour));
        for ((sets, colour), id) in scores.chain([(state.deck.len() as f32 / 3.0, PAPER)]).zip(0..) {
            let length = (sets / most).max(0.005) * (width - 2.0 * margin);
            let (shape, x, y) = (Shape::Rectangle, margin + length / 2.0, height + 4.0);
            sprites.push(Sprite { id, shape, x, y, width: length, height: 8.0, colour, ..Sprite::default() });
            height += BAR_ROW;
        }
    }
    Scene { width, height, background: CLOTH, sprites, ..Scene::default() }
}
