//! Commands that draw random numbers, and that compare results with data.

use super::{Command, function};
use crate::engine::Engine;
use mindwright_cognition::fraction;
use mindwright_lisp::{Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    function("correlation", 2, 3, correlation).anytime(),
    function("mean-deviation", 2, 3, mean_deviation).anytime(),
    function("act-r-random", 1, 1, |e, l, a| match a[0].as_int() {
        Some(small @ 1..0xffff_ffff) => Ok(e.random.below(small as usize).into()),
        _ => random_below(e, l, a[0]),
    })
    .anytime(),
    function("act-r-noise", 1, 1, |e, l, a| match l.as_f32(a[0]).filter(|scale| *scale > 0.0) {
        Some(_) => l.multiply(a[0], Val::single(e.random.noise(1.0))),
        None => e.warn(l, "Act-r-noise called with an invalid s ~S", a).map(|()| Val::NIL),
    })
    .anytime(),
    function("permute-list", 1, 1, |e, l, a| {
        let mut items = l.items(a[0])?;
        l.spend(items.len() * items.len() / 64)?;
        e.random.permute(&mut items);
        Ok(l.list(&items))
    })
    .anytime(),
    function("random-item", 1, 1, |e, l, a| {
        let items = l.elements(a[0])?;
        Ok((!items.is_empty()).then(|| items[e.random.below(items.len())]).into())
    })
    .anytime(),
    function("randomize-time-ms", 1, 1, |e, l, a| match a[0].as_int() {
        Some(time) => Ok(l.integer(e.random.vary(time, e.model.settings.variation.0))),
        None => e.warn(l, "Invalid value passed to randomize-time-ms: ~S. Value must be an integer.", a).map(|()| a[0]),
    }),
    function("randomize-time", 1, 1, |e, l, a| match (l.as_f32(a[0]), e.model.settings.variation.0) {
        (None, _) => e.warn(l, "Invalid value passed to randomize-time: ~S", a).map(|()| a[0]),
        (Some(0.0), _) | (_, None) => Ok(a[0]),
        (_, Some(parts)) => {
            let share = l.divide(a[0], Val::int(parts as i64))?;
            l.multiply(share, Val::single((parts - 1.0) as f32 + 2.0 * fraction(e.random.word())))
        }
    }),
];

/// `act-r-random` for a limit that is not a small integer.
#[inline(never)]
fn random_below(engine: &mut Engine, lisp: &mut Lisp, limit: Val) -> Res<Val> {
    match () {
        () if lisp.as_f32(limit) <= Some(0.0) => {
            engine.warn(lisp, "Act-r-random called with an invalid value ~s", &[limit]).map(|()| Val::NIL)
        }
        _ if lisp.is_integer(limit) => {
            let (mut total, mut reach, word) = (Val::int(0), Val::int(1), Val::int(1 << 32));
            let needed = lisp.add(limit, limit)?;
            while lisp.compare(reach, needed)?.is_lt() {
                reach = lisp.multiply(reach, word)?;
                total = lisp.multiply(total, word)?;
                total = lisp.add(total, Val::int(engine.random.word().into()))?;
            }
            let modulus = lisp.intern("MOD");
            lisp.call(engine, modulus, &[total, limit])
        }
        _ => lisp.multiply(limit, Val::single(fraction(engine.random.word()))),
    }
}

/// The numbers in nested lists, or in an array.
fn numbers_in(engine: &mut Engine, lisp: &mut Lisp, data: Val, found: &mut Vec<Val>) -> Res<()> {
    if lisp.is_number(data) {
        found.push(data);
    } else if data.is_list() {
        let items = lisp.items(data)?;
        lisp.descend(|lisp| items.into_iter().try_for_each(|item| numbers_in(engine, lisp, item, found)))?;
    } else if lisp.as_str(data).is_none() && engine.apply(lisp, "ARRAYP", &[data])?.is_true() {
        for index in 0..engine.apply(lisp, "ARRAY-TOTAL-SIZE", &[data])?.as_int().unwrap_or(0) {
            let item = engine.apply(lisp, "ROW-MAJOR-AREF", &[data, Val::int(index)])?;
            found.extend(lisp.is_number(item).then_some(item));
        }
    }
    Ok(())
}

/// Results and data, with sums that are rounded as Lisp rounds them.
struct Pairs([Vec<Val>; 2]);

impl Pairs {
    fn read(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val], ending: &str) -> Res<Pairs> {
        let mut series = [Vec::new(), Vec::new()];
        series.iter_mut().zip(arguments).try_for_each(|(found, data)| numbers_in(engine, lisp, *data, found))?;
        if series[0].len() != series[1].len() {
            engine.warn(lisp, &format!("~s and ~s do not have the same number of numbers{ending}"), &arguments[..2])?;
        }
        Ok(Pairs(series))
    }

    fn count(&self) -> usize {
        self.0[0].len().min(self.0[1].len())
    }

    /// The sum of one series times another, or of the one alone.
    fn sum(&self, lisp: &mut Lisp, series: usize, times: Option<usize>) -> Res<Val> {
        let factors = times.map_or_else(|| vec![Val::int(1); self.0[series].len()], |other| self.0[other].clone());
        self.0[series].iter().zip(factors).try_fold(Val::single(0.0), |sum, (x, y)| {
            let product = lisp.multiply(*x, y)?;
            lisp.add(sum, product)
        })
    }

    fn mean(&self, lisp: &mut Lisp, series: usize, times: Option<usize>) -> Res<Val> {
        let sum = self.sum(lisp, series, times)?;
        lisp.divide(sum, self.count().max(1).into())
    }

    fn covariance(&self, lisp: &mut Lisp, a: usize, b: usize) -> Res<Val> {
        let (joint, first, second) =
            (self.mean(lisp, a, Some(b))?, self.mean(lisp, a, None)?, self.mean(lisp, b, None)?);
        let apart = lisp.multiply(first, second)?;
        lisp.subtract(joint, apart)
    }
}

/// Rounding can leave a sum of squares just below zero.
fn root(engine: &mut Engine, lisp: &mut Lisp, square: Val) -> Res<Val> {
    if lisp.as_f64(square) < Some(0.0) { Ok(Val::single(0.0)) } else { engine.apply(lisp, "SQRT", &[square]) }
}

fn correlation(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let pairs = Pairs::read(engine, lisp, arguments, " .~%")?;
    let mut spread = Val::int(1);
    for series in 0..2 {
        let deviation = pairs.covariance(lisp, series, series).and_then(|variance| root(engine, lisp, variance))?;
        spread = lisp.multiply(spread, deviation)?;
    }
    let covariance = pairs.covariance(lisp, 0, 1)?;
    let result = if lisp.as_f64(spread) == Some(0.0) { covariance } else { lisp.divide(covariance, spread)? };
    announce(engine, lisp, "CORRELATION: ~6,3F", result, arguments.get(2))
}

fn mean_deviation(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let pairs = Pairs::read(engine, lisp, arguments, ".")?;
    let (first, second, joint) =
        (pairs.sum(lisp, 0, Some(0))?, pairs.sum(lisp, 1, Some(1))?, pairs.sum(lisp, 0, Some(1))?);
    let (squares, overlap) = (lisp.add(first, second)?, lisp.multiply(Val::single(-2.0), joint)?);
    let mean = lisp.add(squares, overlap).and_then(|sum| lisp.divide(sum, pairs.count().into()))?;
    let result = root(engine, lisp, mean)?;
    announce(engine, lisp, "MEAN DEVIATION: ~6,3F", result, arguments.get(2))
}

/// Prints `result` as a command's output, unless `output` is `nil`, a stream or a file.
fn announce(engine: &mut Engine, lisp: &mut Lisp, control: &str, result: Val, output: Option<&Val>) -> Res<Val> {
    match output.copied().unwrap_or(Val::T) {
        Val::NIL => {}
        Val::T if engine.has_model() => engine.say(lisp, control, &[result])?,
        Val::T => engine.print(lisp, &format!("{control}~%"), &[result])?,
        place => {
            let stream =
                if lisp.is_stream(place) { place } else { lisp.open_output(engine, &lisp.namestring(place)?, true)? };
            let text = lisp.format(&format!("~&{control}~%"), &[result], lisp.column(stream)?)?;
            lisp.write(engine, stream, &text).and_then(|()| lisp.flush(engine, stream))?;
        }
    }
    Ok(result)
}
