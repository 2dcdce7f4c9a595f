//! Movements as a distance and a direction.
//!
//! They are worked out in the precision of what goes into them: singles for a finger, doubles for a cursor.

use crate::real::Real;
use serde::{Deserialize, Serialize};

/// A distance, and a direction in radians clockwise from the right.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Polar {
    pub reach: Real,
    pub angle: Real,
}

impl Polar {
    pub fn between(from: [Real; 2], to: [Real; 2]) -> Polar {
        let [across, down] = [to[0] - from[0], to[1] - from[1]];
        let reach = (across * across + down * down).map(f64::sqrt);
        let angle = reach.alike(libm::atan2(down.wide(), across.wide()));
        Polar { reach, angle }
    }

    /// The whole coordinates that it leads to.
    pub fn after(self, [x, y]: [Real; 2]) -> [i64; 2] {
        [x + self.reach * self.angle.map(libm::cos), y + self.reach * self.angle.map(libm::sin)].map(Real::round)
    }
}
