//! The scene: the last two moves, above a mark for each round of the player's. Each row of marks is a block.

use super::moves::{Move, Round};
use super::record::{Entry, blocks};
use mindwright_core::Shape::{self, Ellipse, Rectangle};
use mindwright_core::{Scene, Sprite};

const WIDTH: f32 = 32.0;
const HEIGHT: f32 = 22.0;
const CARD: u32 = 0x232a4d;
/// For a win, a tie and a loss.
const COLOURS: [u32; 3] = [0x51cf66, 0x868e96, 0xff5d5d];
/// Ids that are kept for each side's card and what is on it.
const CARD_IDS: u32 = 16;

/// Each piece of a move's picture: its shape, and its centre and size from the middle of the card.
fn pieces(played: Move) -> &'static [(Shape, [f32; 4])] {
    match played {
        Move::Rock => &[(Ellipse, [0.0, 0.0, 4.6, 4.0])],
        Move::Paper => &[(Rectangle, [0.0, 0.0, 4.2, 5.6])],
        Move::Scissors => &[
            (Ellipse, [-0.55, -0.7, 0.8, 4.6]),
            (Ellipse, [0.55, -0.7, 0.8, 4.6]),
            (Ellipse, [-0.95, 2.0, 1.7, 1.7]),
            (Ellipse, [0.95, 2.0, 1.7, 1.7]),
        ],
    }
}

pub fn draw(entries: &[Entry], length: usize) -> Scene {
    let mut sprites = Vec::new();
    let mut add = |id, shape, [x, y, width, height]: [f32; 4], colour, fixed| {
        sprites.push(Sprite { id, shape, x, y, width, height, colour, fixed, ..Sprite::default() });
    };
    let colour = |round: Round| COLOURS[round.outcome() as usize];
    let last = entries.last().map(|entry| entry.round).unwrap_or_default();
    for (first_id, middle, round) in [(0, 11.0, last), (CARD_IDS, 21.0, last.turned())] {
        add(first_id, Rectangle, [middle, 5.0, 7.0, 8.0], CARD, true);
        let Some(played) = round.own else { continue };
        for (&(shape, [x, y, width, height]), id) in pieces(played).iter().zip(first_id + 1 + 4 * played as u32..) {
            add(id, shape, [middle + x, 5.0 + y, width, height], colour(round), false);
        }
    }
    for (block, row) in blocks(length).zip(0u8..) {
        let pitch = (WIDTH - 2.0) / block.len() as f32;
        for (index, entry) in entries.iter().enumerate().take(block.end).skip(block.start) {
            let x = 1.0 + pitch * ((index - block.start) as f32 + 0.5);
            let place = [x, 11.5 + f32::from(row), 0.8 * pitch, 0.8];
            add(2 * CARD_IDS + index as u32, Rectangle, place, colour(entry.round), false);
        }
    }
    Scene { width: WIDTH, height: HEIGHT, background: 0x0e1126, sprites, ..Scene::default() }
}
