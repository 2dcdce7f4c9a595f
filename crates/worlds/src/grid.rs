//! A rectangle of cells for agents to compete on, with x growing eastwards and y southwards.

use crate::declaring::COLOURS;
use crate::drawing::Drawing;
use crate::staging::whole;
use mindwright_core::{Data, Diagnostics, Random, Scene, Setting, Shape, Sprite};
use serde::{Deserialize, Serialize};

const LONGEST_SIDE: usize = 200;
/// After this many marks that mean nothing, the rest are not reported.
const MOST_ERRORS: usize = 10;

/// Quarter turns clockwise: from north, or from straight ahead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Way(u8);

impl Way {
    pub const ALL: [Way; 4] = [Way(0), Way(1), Way(2), Way(3)];
    pub const NAMES: [&str; 4] = ["north", "east", "south", "west"];
    pub const RIGHT: Way = Way(1);
    pub const BACK: Way = Way(2);

    pub fn index(self) -> usize {
        usize::from(self.0 % 4)
    }

    /// As a sprite's.
    pub fn angle(self) -> f32 {
        [270.0, 0.0, 90.0, 180.0][self.index()]
    }

    pub fn turned(self, turn: Way) -> Way {
        Way(self.0.wrapping_add(turn.0) % 4)
    }

    /// This way as one who faces `facing` sees it.
    pub fn seen_from(self, facing: Way) -> Way {
        Way(self.0.wrapping_sub(facing.0) % 4)
    }

    pub fn random(random: &mut Random) -> Way {
        Way(random.below(4) as u8)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub fn towards(self, way: Way, steps: i32) -> Point {
        let [east, south] = [[0, -1], [1, 0], [0, 1], [-1, 0]][way.index()];
        Point { x: self.x + east * steps, y: self.y + south * steps }
    }

    /// Where it is in a scene.
    pub fn centre(self) -> [f32; 2] {
        [self.x as f32 + 0.5, self.y as f32 + 0.5]
    }

    pub fn sprite(self, id: usize, shape: Shape, size: f32, colour: u32) -> Sprite {
        let [x, y] = self.centre();
        Sprite { id: id as u32, shape, x, y, width: size, height: size, colour, ..Sprite::default() }
    }
}

/// What a cell holds. The default is a wall, which is also what lies beyond the edge.
pub trait Ground: Copy + Default + PartialEq {
    /// Says what each mark means.
    const LEGEND: &str;

    /// What a mark stands for, and the way that an agent faces if one starts there.
    fn read(mark: char) -> Option<(Self, Option<Way>)>;

    /// Whether an agent may be put there.
    fn is_free(self) -> bool;

    /// The shape, size and colour of what lies there, if anything does and it is no wall.
    fn look(self) -> Option<(Shape, f32, u32)>;
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grid<G> {
    width: i32,
    cells: Vec<G>,
}

/// A map, and who starts on it.
pub struct Layout<G> {
    pub grid: Grid<G>,
    /// For each agent, where it starts and which way it faces, unless that is left to chance.
    pub starts: Vec<Option<(Point, Way)>>,
}

impl<G: Ground> Layout<G> {
    /// Reads the key `map`, and the number of agents from the key `count`. That is by default as many as the map
    /// marks, or `usual_count` if it marks none.
    pub fn read(
        settings: &Setting,
        usual_map: &str,
        (count, usual_count): (&str, i64),
        problems: &mut Diagnostics,
    ) -> Option<Layout<G>> {
        let usual = Setting::new(Data::Text(usual_map.into()));
        let map = settings.get("map").unwrap_or(&usual);
        let drawing = problems.keep(Drawing::read(map))?;
        if drawing.width.max(drawing.height()) > LONGEST_SIDE {
            problems.push(map.error(format!("this map is more than {LONGEST_SIDE} cells across")));
            return None;
        }
        let (mut cells, mut starts, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for (mark, at @ [x, y]) in drawing.marks() {
            let Some((ground, facing)) = G::read(mark) else {
                errors.push((format!("{mark:?} means nothing on this map"), at));
                continue;
            };
            cells.push(ground);
            starts.extend(facing.map(|facing| Some((Point { x: x as i32, y: y as i32 }, facing))));
            if facing.is_some() && starts.len() == COLOURS.len() + 1 {
                errors.push((format!("this map marks more than {} starts", COLOURS.len()), at));
            }
        }
        if !errors.is_empty() {
            let errors = errors.into_iter().take(MOST_ERRORS);
            errors.for_each(|(message, at)| problems.push(drawing.error(message, at).help(G::LEGEND)));
            return None;
        }
        let usual_count = if starts.is_empty() { usual_count } else { starts.len() as i64 };
        starts.resize(whole(settings.get(count), [1, COLOURS.len() as i64], usual_count, problems) as usize, None);
        let free = cells.iter().filter(|ground| ground.is_free()).count();
        if free < starts.len() {
            let message = format!("this map has room for {free} {count}, and the game has {}", starts.len());
            problems.push(map.error(message).help(G::LEGEND));
            return None;
        }
        Some(Layout { grid: Grid { width: drawing.width as i32, cells }, starts })
    }
}

impl<G: Ground> Grid<G> {
    fn index(&self, at: Point) -> Option<usize> {
        ((0..self.width).contains(&at.x) && at.y >= 0).then(|| (at.y * self.width + at.x) as usize)
    }

    pub fn get(&self, at: Point) -> G {
        self.index(at).and_then(|index| self.cells.get(index)).copied().unwrap_or_default()
    }

    pub fn set(&mut self, at: Point, ground: G) {
        if let Some(cell) = self.index(at).and_then(|index| self.cells.get_mut(index)) {
            *cell = ground;
        }
    }

    pub fn is_wall(&self, at: Point) -> bool {
        self.get(at) == G::default()
    }

    /// Row by row.
    pub fn iter(&self) -> impl Iterator<Item = (Point, G)> {
        self.cells.iter().zip(0..).map(|(ground, n)| (Point { x: n % self.width, y: n / self.width }, *ground))
    }

    /// A free cell that is not `taken`, each as likely as any other.
    pub fn pick(&self, random: &mut Random, taken: impl Fn(Point) -> bool) -> Option<Point> {
        let free = || self.iter().filter(|(at, ground)| ground.is_free() && !taken(*at));
        free().nth(random.below(free().count() as u64) as usize).map(|(at, _)| at)
    }

    /// The first sprite id that no cell uses.
    pub fn spare_id(&self) -> usize {
        self.cells.len()
    }

    /// The cells, and over them `others`.
    pub fn scene(&self, [background, wall]: [u32; 2], others: impl Iterator<Item = Sprite>) -> Scene {
        let cells = self.iter().enumerate().filter_map(|(id, (at, ground))| match self.is_wall(at) {
            true => Some(Sprite { fixed: true, ..at.sprite(id, Shape::Rectangle, 1.0, wall) }),
            false => ground.look().map(|(shape, size, colour)| at.sprite(id, shape, size, colour)),
        });
        let width = self.width as f32;
        Scene {
            width,
            height: self.cells.len() as f32 / width,
            background,
            sprites: cells.chain(others).collect(),
            ..Scene::default()
        }
    }
}
