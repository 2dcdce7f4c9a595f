//! Where the cards lie, and a scene in which they can be read. Lengths are the console's pixels.

use super::cards::{Card, SPREAD};
use super::dealing::PLACES;
use super::{Rules, State};
use crate::declaring::COLOURS;
use crate::lettering::caption;
use mindwright_core::{Scene, Shape, Sprite};

pub const CARD: [u32; 2] = [120, 80];
const GAP: u32 = 14;
const CLOTH: u32 = 0x17332b;
const PAPER: u32 = 0xfffdf7;
/// For each colour, its full ink and its tint.
const INKS: [[u32; 2]; 3] = [[0xd62839, 0xf0a3aa], [0x0b8a3e, 0x9bd6ae], [0x2447d6, 0xa6b6f2]];
const SYMBOL_PITCH: f32 = 36.0;
const OUTLINE: f32 = 3.0;
/// The sprites of a card have ids in a block of their own.
const BLOCK: u32 = 32;

/// The centre of a place, counted from zero.
pub fn centre(place: u32) -> [i32; 2] {
    let cell = [place / 3, place % 3];
    std::array::from_fn(|axis| (GAP + cell[axis] * (CARD[axis] + GAP) + CARD[axis] / 2) as i32)
}

/// The pieces of one symbol: each a shape, how far below the middle it is, its angle and its size.
fn pieces(shape: usize) -> &'static [(Shape, f32, f32, [f32; 2])] {
    match shape {
        0 => &[(Shape::Diamond, 0.0, 0.0, [33.0, 66.0])],
        1 => &[(Shape::Ellipse, 0.0, 0.0, [28.0, 60.0])],
        _ => &[
            (Shape::Ellipse, -17.0, 32.0, [16.0, 32.0]),
            (Shape::Ellipse, 0.0, -36.0, [16.0, 36.0]),
            (Shape::Ellipse, 17.0, 32.0, [16.0, 32.0]),
        ],
    }
}

fn draw_card(card: Card, place: u32, frame: u32, sprites: &mut Vec<Sprite>) {
    let ([x, y], [width, height]) = (centre(place).map(|it| it as f32), CARD.map(|it| it as f32));
    let mut id = card.object().0 * BLOCK;
    let mut add = |shape, [right, down, angle]: [f32; 3], [width, height]: [f32; 2], colour| {
        sprites.push(Sprite {
            id,
            shape,
            x: x + right,
            y: y + down,
            width,
            height,
            angle,
            colour,
            ..Sprite::default()
        });
        id += 1;
    };
    add(Shape::Rectangle, [0.0; 3], [width + 11.0, height + 11.0], frame);
    add(Shape::Rectangle, [0.0; 3], [width, height], PAPER);
    let [colour, shape, filling, extra] = card.features();
    let [ink, tint] = INKS[colour];
    let inside = [None, Some(tint), Some(PAPER)][filling];
    for (colour, inset) in [(ink, 0.0)].into_iter().chain(inside.map(|colour| (colour, 2.0 * OUTLINE))) {
        for symbol in 0..=extra {
            let along = (symbol as f32 - extra as f32 / 2.0) * SYMBOL_PITCH;
            for (shape, down, angle, size) in pieces(shape) {
                // A slanting edge must be drawn in further, for its line to be as thick.
                let slant = if *shape == Shape::Diamond { [1.12, 2.24] } else { [1.0; 2] };
                add(*shape, [along, *down, *angle], [0, 1].map(|axis| size[axis] - inset * slant[axis]), colour);
            }
        }
    }
}

pub(super) fn draw(rules: &Rules, state: &State) -> Scene {
    let is_game = rules.cut_off().is_none();
    let corner = centre(if is_game { PLACES } else { SPREAD } as u32 - 1);
    let [width, height] = std::array::from_fn(|axis| (corner[axis] as u32 + CARD[axis] / 2 + GAP) as f32);
    let mut sprites = Vec::new();
    for (card, place) in state.table.iter().zip(0..) {
        let picker = state.players.iter().position(|player| player.picks.contains(card));
        draw_card(*card, place, picker.map_or(CLOTH, |seat| COLOURS[seat].1), &mut sprites);
    }
    let scores = state.players.iter().zip(COLOURS).zip(0..).map(|((player, (_, colour)), agent)| {
        let standing = match player.locked_until {
            Some(_) => "not a set".into(),
            None if player.wants_more => "asks for more".into(),
            None if is_game => player.score(rules).to_string(),
            None => if player.sets > 0 { "found it" } else { "looking" }.into(),
        };
        (format!("player {agent}: {standing}"), colour, Some(agent))
    });
    let deck = is_game.then(|| (format!("deck: {}", state.deck.len()), PAPER, None));
    caption(Scene { width, height, background: CLOTH, sprites, labels: Vec::new() }, scores.chain(deck))
}
