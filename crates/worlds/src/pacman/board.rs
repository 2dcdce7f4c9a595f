//! A board: its ASCII map, and distances on it.

use crate::drawing::Drawing;
use mindwright_core::{Diagnostics, Setting};
use std::sync::OnceLock;

/// Counts the cells that are not walls, row by row.
pub type Cell = u16;

/// The distance to something that is not there or cannot be reached.
pub const FAR: u16 = 9999;
/// Fewer than [`FAR`], so that every real distance is below it.
const MOST_CELLS: usize = 9000;
const LEGEND: &str = "a board is drawn with # (wall), . (pellet), P (Pac-Man), G (ghost) and spaces";

pub struct Board {
    pub width: usize,
    pub height: usize,
    /// Each cell's column and row.
    pub positions: Vec<[u32; 2]>,
    /// The cell to the north, east, south and west of each.
    pub neighbours: Vec<[Option<Cell>; 4]>,
    pub walls: Vec<[u32; 2]>,
    pub pellets: Vec<Cell>,
    /// Pac-Man's cell and then each ghost's.
    pub starts: Vec<Cell>,
    /// Steps from each cell to every other, found when first needed.
    distances: Vec<OnceLock<Box<[u16]>>>,
}

impl Board {
    pub fn read(setting: &Setting, problems: &mut Diagnostics) -> Option<Board> {
        let drawing = problems.keep(Drawing::read(setting))?;
        let mut found = Diagnostics::default();
        let error = |message, at| drawing.error(message, at);
        let (mut positions, mut walls, mut pellets, mut starts, mut pacman) = (vec![], vec![], vec![], vec![], None);
        for (mark, [x, y]) in drawing.marks() {
            let cell = positions.len() as Cell;
            match mark {
                '#' => {
                    walls.push([x, y]);
                    continue;
                }
                '.' => pellets.push(cell),
                'G' => starts.push(cell),
                'P' if pacman.is_none() => pacman = Some(cell),
                'P' => found.push(error("this board has a second Pac-Man".to_owned(), [x, y])),
                ' ' => {}
                other => found.push(error(format!("{other:?} means nothing on a board"), [x, y]).help(LEGEND)),
            }
            positions.push([x, y]);
            if positions.len() > MOST_CELLS {
                problems.push(setting.error(format!("this board has more than {MOST_CELLS} open cells")));
                return None;
            }
        }
        for (missing, what) in [(pacman.is_none(), "Pac-Man"), (pellets.is_empty(), "pellets")] {
            if missing {
                found.push(setting.error(format!("this board has no {what}")).help(LEGEND));
            }
        }
        starts.splice(0..0, pacman);
        let cell_at =
            |x: u32, y: u32| positions.binary_search_by_key(&(y, x), |&[x, y]| (y, x)).ok().map(|at| at as Cell);
        let around = |&[x, y]: &[u32; 2]| {
            [cell_at(x, y.wrapping_sub(1)), cell_at(x + 1, y), cell_at(x, y + 1), cell_at(x.wrapping_sub(1), y)]
        };
        let board = Board {
            width: drawing.width,
            height: drawing.height(),
            neighbours: positions.iter().map(around).collect(),
            distances: vec![OnceLock::new(); positions.len()],
            positions,
            walls,
            pellets,
            starts,
        };
        if let (false, Some(pacman)) = (found.has_errors(), pacman) {
            for &pellet in board.pellets.iter().filter(|&&pellet| board.distances(pacman)[usize::from(pellet)] == FAR) {
                let message = "Pac-Man cannot reach this pellet, so no game could be won".to_owned();
                found.push(error(message, board.positions[usize::from(pellet)]));
            }
        }
        let good = !found.has_errors();
        problems.absorb(found);
        good.then_some(board)
    }

    /// The steps from `from` to each cell.
    pub fn distances(&self, from: Cell) -> &[u16] {
        self.distances[usize::from(from)].get_or_init(|| {
            let mut steps = vec![FAR; self.positions.len()];
            steps[usize::from(from)] = 0;
            let mut frontier = std::collections::VecDeque::from([usize::from(from)]);
            while let Some(cell) = frontier.pop_front() {
                for next in self.neighbours[cell].into_iter().flatten().map(usize::from) {
                    if steps[next] == FAR {
                        steps[next] = steps[cell] + 1;
                        frontier.push_back(next);
                    }
                }
            }
            steps.into()
        })
    }
}
