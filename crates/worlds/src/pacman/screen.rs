//! Pac-Man's console: the board as a player sees it, the sound of hitting a wall, and the keys that move him.

use super::State;
use super::board::{Board, Cell};
use mindwright_core::{
    ActionKind, Console, Control, Cue, Device, ObjectId, Operand, Sight, Sound, Stimulus, Symbol, Symbols, Time, Type,
    Value,
};
use serde::{Deserialize, Serialize};

/// The side of a cell, in pixels.
const CELL: u32 = 40;
const BUMP_HERTZ: i64 = 200;
const BUMP: Time = Time::from_millis(100);
/// For north, east, south and west.
const KEYS: [[&str; 2]; 4] = [["w", "up-arrow"], ["d", "right-arrow"], ["s", "down-arrow"], ["a", "left-arrow"]];

#[derive(Clone, Copy)]
struct Look {
    kind: Symbol,
    colour: Symbol,
    side: u32,
}

pub struct Screen {
    pacman: Look,
    ghost: Look,
    pellet: Look,
    wall: Look,
    tone: Symbol,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shown {
    cells: Vec<Cell>,
    pellets: Vec<Cell>,
}

impl Look {
    fn at(self, object: usize, position: [u32; 2]) -> Cue {
        Cue::Show(Sight {
            object: ObjectId(object as u32),
            kind: self.kind,
            centre: position.map(|along| along.saturating_mul(CELL).saturating_add(CELL / 2).min(1 << 30) as i32),
            size: [self.side; 2],
            colour: self.colour,
            value: None,
            features: Vec::new(),
        })
    }
}

impl Screen {
    pub fn declare(symbols: &mut Symbols, step: &ActionKind, directions: [Symbol; 4]) -> (Screen, Console) {
        let mut console = Console::default();
        let stimulus = |name, holds, about: &str| Stimulus { name, about: about.into(), holds, features: Vec::new() };
        let mut look = |kind, colour, side, about| {
            let look = Look { kind: symbols.intern(kind), colour: symbols.intern(colour), side };
            console.sights.push(stimulus(look.kind, Type::Word(Vec::new()), about));
            console.colours.push(look.colour);
            look
        };
        let screen = Screen {
            pacman: look("pacman", "yellow", 30, "The player."),
            ghost: look("ghost", "red", 30, "A ghost."),
            pellet: look("pellet", "white", 8, "A pellet that has not been eaten."),
            wall: look("wall", "blue", CELL, "One cell of wall. The board's edge is not shown."),
            tone: symbols.intern("tone"),
        };
        console.sounds.push(stimulus(screen.tone, Type::Number, "Pac-Man has walked into a wall."));
        for (keys, direction) in KEYS.into_iter().zip(directions) {
            console.controls.extend(keys.map(|key| Control {
                device: Device::Key,
                only: Some(key.into()),
                place: None,
                action: step.name,
                arguments: vec![(step.arguments[0].name, Operand::Fixed(Value::Word(direction)))],
            }));
        }
        (screen, console)
    }

    /// Gives the cues that bring the console up to date. Sights are numbered: agents, then cells, then walls.
    pub(super) fn update(&self, board: &Board, state: &mut State, cue: &mut impl FnMut(Cue)) {
        let (first_pellet, position) = (state.cells.len(), |cell: Cell| board.positions[usize::from(cell)]);
        let shown = state.shown.get_or_insert_with(|| {
            let walls = board.walls.iter().zip(first_pellet + board.positions.len()..);
            walls.for_each(|(wall, object)| cue(self.wall.at(object, *wall)));
            let pellets = state.pellets.iter();
            pellets.for_each(|&cell| cue(self.pellet.at(first_pellet + usize::from(cell), position(cell))));
            Shown { cells: Vec::new(), pellets: state.pellets.clone() }
        });
        if shown.pellets.len() > state.pellets.len() {
            for eaten in shown.pellets.extract_if(.., |cell| state.pellets.binary_search(cell).is_err()) {
                cue(Cue::Hide(ObjectId(first_pellet as u32 + u32::from(eaten))));
            }
        }
        for (agent, cell) in
            state.cells.iter().enumerate().filter(|(agent, cell)| shown.cells.get(*agent) != Some(cell))
        {
            cue(if agent == 0 { self.pacman } else { self.ghost }.at(agent, position(*cell)));
        }
        shown.cells.clone_from(&state.cells);
        if std::mem::take(&mut state.bumped) {
            cue(Cue::Play(Sound { kind: self.tone, content: Value::Whole(BUMP_HERTZ), duration: BUMP }));
        }
    }
}
