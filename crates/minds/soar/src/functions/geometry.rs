//! Headings, ranges and rounding. A heading is in degrees, clockwise from north.

use super::{BY_ZERO, Mistake, Outcome, each, first, structure, take_id};
use crate::agent::Agent;
use crate::value::{Val, word};

/// Soar's π is a little short. Headings are truncated, so the difference shows: north-east is 44.
#[expect(clippy::approx_constant, reason = "agents depend on the results of this value")]
const HALF_TURN: f64 = 3.141592653589;

pub(super) fn angle(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [y, x] = each(arguments, |value| agent.take_number(value))?;
    Ok(Val::float(libm::atan2(y, x)))
}

/// The nearest multiple of the second argument, which also gives the type. Floats count in tenths.
pub(super) fn round(agent: &mut Agent, arguments: &[Val], is_heading: bool) -> Outcome {
    let [number, step] = each(arguments, |value| agent.take_number(value))?;
    let is_float = arguments[1].as_float().is_some();
    let scale = if is_float { 10 } else { 1 };
    let [number, step] = [number, step].map(|x| i128::from((x * scale as f64) as i64));
    let nudged = if number < 0 { number - step / 2 } else { number + step / 2 };
    let mut rounded = nudged.checked_div(step).ok_or(BY_ZERO)? * step;
    if is_heading {
        rounded = 180 * scale - (180 * scale - rounded).rem_euclid(360 * scale);
    }
    if is_float { Ok(Val::float(rounded as f64 / 10.0)) } else { agent.give_int(rounded as i64) }
}

/// From one point to another, with y growing northwards: above -180 and at most 180.
pub(super) fn heading(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [x, y, to_x, to_y] = each(arguments, |value| agent.take_truncated(value))?.map(|n| n as f64);
    let (east, north) = (to_x - x, to_y - y);
    let distance = libm::sqrt(east * east + north * north);
    let from_east = if distance == 0.0 { 0.0 } else { libm::atan2(north / distance, east / distance) };
    let leftwards = from_east - HALF_TURN / 2.0;
    let rightwards = 2.0 * HALF_TURN - if leftwards < 0.0 { leftwards + 2.0 * HALF_TURN } else { leftwards };
    let signed = if rightwards > HALF_TURN { rightwards - 2.0 * HALF_TURN } else { rightwards };
    let degrees = (signed * 180.0 / HALF_TURN) as i64;
    agent.give_int(if degrees == -180 { 180 } else { degrees })
}

pub(super) fn range(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [x, y, to_x, to_y] = each(arguments, |value| agent.take_number(value))?;
    agent.give_int(libm::sqrt((x - to_x) * (x - to_x) + (y - to_y) * (y - to_y)) as i64)
}

/// The kilometres between two places on the Earth, each given as degrees of latitude and then of longitude.
pub(super) fn great_circle(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    const EARTH_RADIUS_KM: f64 = 6371.0;
    let [north, east, to_north, to_east] = each(arguments, |value| agent.take_number(value))?.map(f64::to_radians);
    let haversine = |angle: f64| libm::sin(angle / 2.0) * libm::sin(angle / 2.0);
    let share = haversine(to_north - north) + libm::cos(north) * libm::cos(to_north) * haversine(to_east - east);
    Ok(Val::float(2.0 * EARTH_RADIUS_KM * libm::asin(libm::sqrt(share.clamp(0.0, 1.0)))))
}

/// One coordinate after a straight run. `share` gives the part of a step at some angle that lies along the axis.
pub(super) fn predict(agent: &mut Agent, arguments: &[Val], share: fn(f64) -> f64) -> Outcome {
    let [start, heading, speed, time] = each(arguments, |value| agent.take_int(value))?;
    let travelled = speed.wrapping_mul(time) as f64 * share(heading as f64 * HALF_TURN / 180.0);
    agent.give_int(start.wrapping_add(libm::round(travelled) as i64))
}

/// The `^id` of the point that lies most nearly along a heading, and of those the nearest. Here y grows southwards.
/// The points are the values of the newest attribute of the last argument.
pub(super) fn intercept(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [x, y, heading] = each(arguments, |value| agent.take_int(value))?.map(|n| n as f64);
    let set = take_id(first::<4>(arguments)?[3])?;
    let attribute = structure::own_elements(agent, set).next().map_or(Val::NONE, |wme| wme.attribute);
    let mut best = None;
    for point in structure::own_values(agent, set.into(), attribute) {
        let lacking = Mistake::Takes("points with `^x`, `^y` and `^id`", point);
        let read = |attribute| structure::own_values(agent, point, attribute).next().ok_or(lacking);
        let east = agent.take_truncated(read(word::X)?)? as f64 - x;
        let north = y - agent.take_truncated(read(word::Y)?)? as f64;
        let bearing = 90.0 - libm::atan2(north, east) * 180.0 / HALF_TURN;
        let turn = (heading - if bearing < 0.0 { bearing + 360.0 } else { bearing }).abs();
        let rank = (if turn > 180.0 { 360.0 - turn } else { turn }, east * east + north * north);
        let name = read(word::ID)?;
        best = best.filter(|(known, _)| *known <= rank).or(Some((rank, name)));
    }
    agent.give_text(&best.map_or("no_valid_point".into(), |(_, name)| agent.show(name)))
}
