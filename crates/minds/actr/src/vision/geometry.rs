//! Positions, distances and visual angles. Each result has the precision that the reference gives it.

use super::Axes;
use crate::chunks::ChunkId;
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Number, Res, Val};
use std::f64::consts::{FRAC_PI_2, PI};

/// X, y and distance in pixels. One that is not known is NaN.
pub(super) type Point = [f64; 3];

const DEGREES: f64 = 180.0 / PI;

#[inline]
pub(super) fn point(lisp: &Lisp, position: [Val; 3]) -> Point {
    position.map(|value| value.as_int().map_or_else(|| lisp.as_f64(value).unwrap_or(f64::NAN), |whole| whole as f64))
}

pub(super) fn single(x: f64) -> f64 {
    f64::from(x as f32)
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    let squares = a.iter().zip(b).map(|(a, b)| (a - b) * (a - b));
    single(squares.filter(|square| !square.is_nan()).sum::<f64>().sqrt())
}

/// The direction of a step, in radians.
pub(super) fn bearing(across: f64, down: f64) -> f64 {
    single(libm::atan2(down, across))
}

/// The degrees that eyes facing `to` turn to get there from `from`.
pub(super) fn eccentricity(from: Point, to: Point) -> f64 {
    let cosine = single(to[2] / distance([from[0], from[1], 0.0], to));
    if cosine >= 1.0 { 0.0 } else { single(libm::acos(cosine)) * DEGREES }
}

/// Whether `to` is within `tolerance` degrees of `from`. With no tolerance it must be the same point.
#[inline]
pub(super) fn is_within(from: Point, to: Point, tolerance: f64) -> bool {
    if tolerance == 0.0 {
        return from == to;
    }
    // For small angles, twice the tolerance is a safe bound that needs no trigonometry.
    let bound = to[2].abs() * (2.0 * tolerance / DEGREES + 0.002);
    let far = tolerance < 30.0 && ((from[0] - to[0]).abs() > bound || (from[1] - to[1]).abs() > bound);
    !far && eccentricity(from, to) <= tolerance
}

/// The degrees that `pixels` take up at `distance`, worked out in single precision unless `precise`.
pub(super) fn subtended(pixels: f64, distance: f64, precise: bool) -> f64 {
    let half = libm::atan2(pixels / 2.0, distance);
    2.0 * if precise { half } else { single(half) } * DEGREES
}

/// Square degrees, to two places.
pub(super) fn area([width, height, distance]: Point) -> f32 {
    let exact = subtended(width, distance, false) * subtended(height, distance, false);
    if exact.is_finite() { 0.01 * (exact / f64::from(0.01f32)).round_ties_even() as f32 } else { 1.0 }
}

/// The length of the line through the middle of a box in the direction `theta`, and whether it is a double.
fn chord(width: f64, height: f64, theta: f32) -> (f64, bool) {
    let theta = f64::from(theta.abs());
    let (theta, precise) = if theta > FRAC_PI_2 { (PI - theta, true) } else { (theta, false) };
    match () {
        () if theta > bearing(width, height) => (height / libm::cos(FRAC_PI_2 - theta), true),
        () if precise => (width / libm::cos(theta), true),
        () => (single(width / single(libm::cos(theta))), false),
    }
}

impl Engine {
    pub(super) fn screen_distance(&self) -> f64 {
        f64::from(self.model.vision.settings.inches * self.model.vision.settings.pixels_per_inch)
    }

    /// The distance of a feature that gives none, in pixels.
    pub fn view_distance(&self) -> i64 {
        (self.screen_distance().round_ties_even() as i64).min(1 << 60)
    }

    pub fn pixels_to_angle(&self, pixels: f32, distance: Option<f32>) -> f64 {
        subtended(pixels.into(), distance.map_or(self.screen_distance(), f64::from), false)
    }

    pub fn angle_to_pixels(&self, degrees: f64, distance: Option<f64>) -> i64 {
        let distance = distance.unwrap_or(self.screen_distance());
        (2.0 * distance * libm::tan(PI / 180.0 * (degrees / 2.0))).round_ties_even() as i64
    }

    fn axes_of(&self, chunk: ChunkId) -> Axes {
        self.sighting(chunk).map_or(self.model.vision.axes, |sighting| sighting.axes)
    }

    /// What the position slots of a chunk hold.
    pub(super) fn coordinates(&self, chunk: ChunkId) -> [Val; 3] {
        self.model.chunks[chunk].slots.get_each(self.axes_of(chunk))
    }

    /// The position of the chunk called `name`, if it has an x and a y.
    pub(super) fn location_named(&self, name: Val) -> Option<[Val; 3]> {
        let position = self.coordinates(self.model.chunks.find(name)?);
        (position[0].is_true() && position[1].is_true()).then_some(position)
    }

    /// Where a location or an object is.
    pub fn visual_position(&self, lisp: &Lisp, name: Val) -> Option<[Val; 3]> {
        let (chunks, chunk) = (&self.model.chunks, self.model.chunks.find(name)?);
        let location = chunks.find(chunks[chunk].slots.get(self.model.vision.words.screen_pos));
        Some(self.coordinates(location.unwrap_or(chunk))).filter(|all| all.iter().all(|part| lisp.is_number(*part)))
    }

    /// The degrees that a location or object measures for a hand that comes from `x`, `y` in the direction `theta`.
    pub fn approach_width(&mut self, lisp: &mut Lisp, name: Val, theta: Val, x: Val, y: Val) -> Res<Val> {
        let sighting = self.model.chunks.find(name).and_then(|chunk| self.sighting(chunk));
        if let Some(sighting) = sighting.filter(|sighting| sighting.width_function.is_true()) {
            let feature = sighting.feature.name(lisp);
            let width = self.invoke(lisp, sighting.width_function, &[feature, theta, x, y])?;
            if lisp.is_number(width) {
                return Ok(width);
            }
        }
        let (words, otherwise) = (&self.model.vision.words, self.model.motor.settings.target_width);
        let Some(chunk) = self.model.chunks.find(name) else { return Ok(otherwise) };
        let measures = [words.width, words.height, self.axes_of(chunk)[2]];
        let [width, height, depth] = point(lisp, measures.map(|slot| self.model.chunks[chunk].slots.get(slot)));
        if width.is_nan() || height.is_nan() {
            return Ok(otherwise);
        }
        let (pixels, precise) = chord(width, height, lisp.need_number(theta)?.to_f32());
        lisp.number(Number::Double(subtended(
            pixels,
            if depth.is_nan() { self.screen_distance() } else { depth },
            precise,
        )))
    }
}
