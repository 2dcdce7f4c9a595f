//! The scene: the last two moves and the scores, above a mark for each round of the player's. Each row of marks is a block.

use super::moves::{Move, Round};
use super::record::blocks;
use super::{RIVAL, Rules, State};
use crate::lettering::{FAINT, INK, fitting, label};
use mindwright_core::Shape::{self, Ellipse, Rectangle, Triangle};
use mindwright_core::{Scene, Sprite};

const WIDTH: f32 = 32.0;
const HEIGHT: f32 = 24.0;
const CARD: u32 = 0x232a4d;
/// For a win, a tie and a loss.
const COLOURS: [u32; 3] = [0x51cf66, 0x868e96, 0xff5d5d];
/// Ids that are kept for each side's card and what is on it, and among those for each move.
const CARD_IDS: u32 = 32;
const MOVE_IDS: u32 = 8;

/// Each piece of a move's picture: its shape, its centre from the picture's and its size, its angle, and its colour.
fn pieces(played: Move) -> &'static [(Shape, [f32; 4], f32, u32)] {
    match played {
        Move::Rock => &[
            (Ellipse, [0.0, 0.5, 5.0, 3.4], -8.0, 0x8d8478),
            (Ellipse, [-0.3, -0.4, 3.6, 3.2], 25.0, 0x8d8478),
            (Ellipse, [-0.7, -0.8, 1.5, 0.8], -30.0, 0xb8b0a4),
        ],
        Move::Paper => &[
            (Rectangle, [0.0, 0.0, 3.9, 5.2], 0.0, 0xf8f9fa),
            (Rectangle, [0.0, -1.4, 2.7, 0.22], 0.0, 0x91a7ff),
            (Rectangle, [0.0, -0.5, 2.7, 0.22], 0.0, 0x91a7ff),
            (Rectangle, [0.0, 0.4, 2.7, 0.22], 0.0, 0x91a7ff),
            (Rectangle, [-0.5, 1.3, 1.7, 0.22], 0.0, 0x91a7ff),
        ],
        Move::Scissors => &[
            (Triangle, [0.35, -0.7, 4.2, 0.8], -65.0, 0xced4da),
            (Triangle, [-0.35, -0.7, 4.2, 0.8], -115.0, 0xe9ecef),
            (Ellipse, [-0.9, 1.8, 1.7, 1.7], 0.0, 0xffa94d),
            (Ellipse, [0.9, 1.8, 1.7, 1.7], 0.0, 0xffa94d),
            (Ellipse, [-0.9, 1.8, 0.95, 0.95], 0.0, CARD),
            (Ellipse, [0.9, 1.8, 0.95, 0.95], 0.0, CARD),
        ],
    }
}

fn sprite(id: u32, shape: Shape, [x, y, width, height]: [f32; 4], colour: u32) -> Sprite {
    Sprite { id, shape, x, y, width, height, colour, ..Sprite::default() }
}

pub(super) fn draw(rules: &Rules, State { entries, sides, .. }: &State) -> Scene {
    let (mut sprites, mut labels) = (Vec::new(), Vec::new());
    let (colour, last) = (|round: Round| COLOURS[round.outcome() as usize], entries.last().map(|entry| entry.round));
    let seats =
        [("player", 11.7, 3.9, last), (rules.bot.map_or(RIVAL, |bot| bot.name), 20.3, 28.1, last.map(Round::turned))];
    for (((name, middle, margin, round), side), seat) in seats.into_iter().zip(sides).zip(0..) {
        let (id, agent) = (seat * CARD_IDS, (seat == 0 || rules.bot.is_none()).then_some(seat));
        let mut add = |sprite: Sprite| sprites.push(Sprite { agent, ..sprite });
        add(sprite(id, Rectangle, [middle, 5.5, 7.5, 9.1], round.map_or(CARD, colour)));
        add(sprite(id + 1, Rectangle, [middle, 5.5, 7.0, 8.6], CARD));
        labels.push(label(name, [margin, 3.6], fitting(name, 1.3, 7.4), FAINT));
        labels.push(label(side.score.to_string(), [margin, 6.0], 2.3, INK));
        let Some(round) = round else { continue };
        let word = round.own.map_or("too slow", |played| ["rock", "paper", "scissors"][played as usize]);
        labels.push(label(word, [middle, 8.7], 1.3, INK));
        let Some(played) = round.own else { continue };
        for (&(shape, [x, y, width, height], angle, colour), id) in
            pieces(played).iter().zip(id + 2 + MOVE_IDS * played as u32..)
        {
            add(Sprite { angle, ..sprite(id, shape, [middle + x, 4.6 + y, width, height], colour) });
        }
    }
    labels.push(label(format!("{} of {} rounds", entries.len(), rules.rounds), [WIDTH / 2.0, 11.5], 1.3, FAINT));
    for (block, row) in blocks(rules.rounds).zip(0u8..) {
        let pitch = (WIDTH - 2.0) / block.len() as f32;
        for (index, entry) in entries.iter().enumerate().take(block.end).skip(block.start) {
            let x = 1.0 + pitch * ((index - block.start) as f32 + 0.5);
            let place = [x, 13.5 + f32::from(row), 0.8 * pitch, 0.8];
            sprites.push(sprite(2 * CARD_IDS + index as u32, Rectangle, place, colour(entry.round)));
        }
    }
    Scene { width: WIDTH, height: HEIGHT, background: 0x0e1126, sprites, labels }
}
