//! Where the hands and fingers are, and what they rest on. Distances are in key widths.

use super::polar::Polar;
use crate::engine::Engine;
use crate::real::Real;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

pub(super) type Point = [f32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    pub fn name(self) -> &'static str {
        ["LEFT", "RIGHT"][self as usize]
    }

    pub fn named(lisp: &Lisp, name: Val) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| side.name() == lisp.word(name))
    }

    pub fn need(lisp: &Lisp, name: Val) -> Res<Side> {
        Side::named(lisp, name).map_or_else(|| lisp.expected("the hand `left` or `right`", name), Ok)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Finger {
    Index,
    Middle,
    Ring,
    Pinkie,
    Thumb,
}

impl Finger {
    pub const ALL: [Finger; 5] = [Finger::Index, Finger::Middle, Finger::Ring, Finger::Pinkie, Finger::Thumb];

    pub fn name(self) -> &'static str {
        ["INDEX", "MIDDLE", "RING", "PINKIE", "THUMB"][self as usize]
    }

    pub fn named(lisp: &Lisp, name: Val) -> Option<Finger> {
        Finger::ALL.into_iter().find(|finger| finger.name() == lisp.word(name))
    }

    pub fn need(lisp: &Lisp, name: Val) -> Res<Finger> {
        let wanted = "the finger `index`, `middle`, `ring`, `pinkie` or `thumb`";
        Finger::named(lisp, name).map_or_else(|| lisp.expected(wanted, name), Ok)
    }
}

/// A hand's place, and each finger's offset from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Posture {
    pub at: Point,
    pub fingers: [Point; 5],
}

/// New offsets for some fingers.
pub(super) type Offsets = [Option<Point>; 5];

impl Posture {
    pub const KEYPAD: Posture =
        Posture { at: [19.0, 4.0], fingers: [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 1.0], [0.0, 2.0]] };

    pub fn relaxed(side: Side, at: Point) -> Posture {
        let out = if side == Side::Left { -1.0 } else { 1.0 };
        Posture { at, fingers: [[0.0, 0.0], [out, 0.0], [2.0 * out, 0.0], [3.0 * out, 0.0], [-out, 2.0]] }
    }

    pub fn home(side: Side) -> Posture {
        Posture::relaxed(side, [if side == Side::Left { 4.0 } else { 7.0 }, 4.0])
    }

    pub fn tip(&self, finger: Finger) -> Point {
        let offset = self.fingers[finger as usize];
        [self.at[0] + offset[0], self.at[1] + offset[1]]
    }

    pub fn spread(mut self, offsets: Offsets) -> Posture {
        self.fingers.iter_mut().zip(offsets).for_each(|(own, new)| *own = new.unwrap_or(*own));
        self
    }
}

/// A posture, and what the movements that led to it left behind.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub posture: Posture,
    /// The device that the hand was last sent to.
    pub device: Val,
    /// Where it last sent a cursor.
    pub aim: Option<[Val; 3]>,
}

impl Pose {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.aim.iter().flatten().chain([&self.device]));
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Hand {
    pub pose: Pose,
    /// Its pose after the last movement that was let go.
    pub planned: Option<Pose>,
    pub device: Val,
}

impl Hand {
    fn at_home(side: Side) -> Hand {
        Hand { pose: Pose { posture: Posture::home(side), ..Pose::default() }, ..Hand::default() }
    }

    /// The pose that a new movement starts from.
    pub fn next_pose(&self) -> &Pose {
        self.planned.as_ref().unwrap_or(&self.pose)
    }

    pub fn next_device(&self) -> Val {
        self.planned.and_then(|pose| pose.device.some()).unwrap_or(self.device)
    }

    /// Puts it somewhere at once.
    pub fn place(&mut self, posture: Posture) {
        self.pose = Pose { posture, ..Pose::default() };
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        self.planned.iter().chain([&self.pose]).for_each(|pose| pose.roots(roots));
        roots.push(self.device);
    }
}

pub(super) fn reals(point: Point) -> [Real; 2] {
    point.map(Real::single)
}

pub(super) fn moved(point: Point, by: Polar) -> Point {
    by.after(reals(point)).map(|coordinate| coordinate as f32)
}

pub(super) fn point_of(lisp: &Lisp, x: Val, y: Val) -> Option<Point> {
    Some([lisp.as_f32(x)?, lisp.as_f32(y)?])
}

pub(super) fn point_list(lisp: &mut Lisp, point: Point) -> Val {
    let items = point.map(|x| if x.fract() == 0.0 { lisp.whole(x as i64) } else { Val::single(x) });
    lisp.list(&items)
}

/// What a list of `(finger x y)` says, if it is one.
pub(super) fn offsets_of(lisp: &Lisp, list: Val) -> Option<Offsets> {
    let mut offsets = Offsets::default();
    for item in lisp.iter(list) {
        let point = point_of(lisp, lisp.second(item), lisp.second(lisp.rest(item)))?;
        offsets[Finger::named(lisp, lisp.first(item))? as usize].get_or_insert(point);
    }
    list.is_list().then_some(offsets)
}

impl Engine {
    pub(super) fn hand(&mut self, side: Side) -> &mut Hand {
        &mut self.model.motor.hands.get_or_insert_with(|| Box::new(Side::BOTH.map(Hand::at_home)))[side as usize]
    }

    /// Rests a hand on a device, or on none, and tells the devices that it leaves and reaches.
    pub(super) fn grip(&mut self, lisp: &mut Lisp, side: Side, device: Val) -> Res<Val> {
        let old = self.hand(side).device;
        self.tell_of_hand(lisp, old, side, false)?;
        self.hand(side).device = device;
        self.tell_of_hand(lisp, device, side, true)
    }

    /// Rests a hand on a device in a posture, at once.
    pub(super) fn start_hand(&mut self, lisp: &mut Lisp, side: Side, device: Val, posture: Posture) -> Res<()> {
        self.grip(lisp, side, device)?;
        self.hand(side).place(posture);
        Ok(())
    }
}
