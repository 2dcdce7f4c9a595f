//! The scene: the maze, with Pac-Man facing the way that he last tried to go.

use super::State;
use super::board::{Board, Cell};
use crate::grid::Way;
use crate::lettering::{INK, caption};
use mindwright_core::{Scene, Shape, Sprite};

const GHOST_COLOURS: [u32; 4] = [0xff5d5d, 0xff9bd8, 0x4fe0e8, 0xffa94d];
const YELLOW: u32 = 0xffd43b;
const NIGHT: u32 = 0x0e1126;
const BODY: f32 = 0.74;
/// Ids that are kept for each agent's body and eyes.
const AGENT_IDS: usize = 5;

pub fn centre(position: [u32; 2]) -> [f32; 2] {
    position.map(|along| along as f32 + 0.5)
}

fn sprite(id: usize, shape: Shape, [x, y]: [f32; 2], size: f32, colour: u32) -> Sprite {
    Sprite { id: id as u32, shape, x, y, width: size, height: size, colour, ..Sprite::default() }
}

/// It looks towards its `prey`.
fn ghost(id: usize, at @ [x, y]: [f32; 2], prey: [f32; 2], colour: u32) -> [Sprite; AGENT_IDS] {
    let [right, down] = [0, 1].map(|axis| 0.04 * (prey[axis] - at[axis]).clamp(-1.0, 1.0));
    let eye = |id, side: f32| sprite(id, Shape::Ellipse, [x + side, y - 0.06], 0.22, 0xffffff);
    let pupil = |id, side: f32| sprite(id, Shape::Ellipse, [x + side + right, y - 0.06 + down], 0.11, NIGHT);
    [
        sprite(id, Shape::Dome, at, BODY, colour),
        eye(id + 1, -0.14),
        eye(id + 2, 0.14),
        pupil(id + 3, -0.14),
        pupil(id + 4, 0.14),
    ]
}

pub(super) fn draw(board: &Board, state: &State) -> Scene {
    let place = |cell: Cell| centre(board.positions[usize::from(cell)]);
    let (first_pellet, first_agent) = (board.walls.len(), board.walls.len() + board.positions.len());
    let wall = |(id, wall): (usize, &[u32; 2])| Sprite {
        fixed: true,
        ..sprite(id, Shape::Rectangle, centre(*wall), 1.0, 0x2f43a8)
    };
    let pellet = |&cell: &Cell| sprite(first_pellet + usize::from(cell), Shape::Ellipse, place(cell), 0.2, 0xf3e3c3);
    let mut sprites = Vec::from_iter(board.walls.iter().enumerate().map(wall).chain(state.pellets.iter().map(pellet)));
    let (pacman, angle) = (place(state.cells[0]), state.facing.map_or(0.0, Way::angle));
    sprites.push(Sprite { angle, agent: Some(0), ..sprite(first_agent, Shape::Mouth, pacman, BODY, YELLOW) });
    for (agent, cell) in state.cells.iter().enumerate().skip(1) {
        let pieces = ghost(first_agent + AGENT_IDS * agent, place(*cell), pacman, GHOST_COLOURS[(agent - 1) % 4]);
        sprites.extend(pieces.map(|piece| Sprite { agent: Some(agent as u32), ..piece }));
    }
    let (all, left) = (board.pellets.len(), state.pellets.len());
    let ending =
        if state.caught() { Some(("caught", GHOST_COLOURS[0])) } else { (left == 0).then_some(("cleared", YELLOW)) };
    let words = [(format!("{} of {all} pellets", all - left), INK, None)];
    let scene = Scene {
        width: board.width as f32,
        height: board.height as f32,
        background: NIGHT,
        sprites,
        labels: Vec::new(),
    };
    caption(scene, words.into_iter().chain(ending.map(|(text, colour)| (text.into(), colour, None))))
}
