//! The functions by which programs read and set a chunk's declarative quantities directly. Times are in milliseconds.

use super::{Entry, EntryId};
use crate::chunks::ChunkId;
use crate::commands::{ANY, Command, function};
use crate::engine::Engine;
use crate::modules::Faculty;
use crate::real::Real;
use mindwright_core::Map;
use mindwright_lisp::{Lisp, Res, Val};

macro_rules! accessors {
    (read: $($fixed:literal)*; set: $($name:literal)*; $($others:expr),*) => {
        /// In the order that they print.
        const NAMES: &[&str] = &[$($fixed,)* $($name),*];

        const COMMANDS: &[Command] = &[
            $(function(concat!("chunk-", $fixed), 1, 1, |e, l, a| get(e, l, a[0], $fixed)),)*
            $(function(concat!("chunk-", $name), 1, 1, |e, l, a| get(e, l, a[0], $name)),)*
            $(function(concat!("(setf chunk-", $name, ")"), 2, 2, |e, l, a| set(e, l, a[1], $name, a[0])),)*
            $($others),*
        ];
    };
}

accessors! {
    read: "retrieval-time" "retrieval-activation" "sjis" "similarities" "fan-in" "c-fan-out" "fan-out" "in-dm";
    set: "permanent-noise" "reference-count" "reference-list" "source-spread" "last-base-level" "base-level"
        "creation-time" "activation";
    function("compute-activation", 3, ANY, compute)
}

pub(super) const ACCESSORS: Faculty = Faculty { commands: COMMANDS, ..Faculty::PLAIN };

/// Whether every chunk has the parameter `name` already.
pub(crate) fn is_quantity(name: &str) -> bool {
    NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn missing(engine: &mut Engine, lisp: &mut Lisp, chunk: Val, verb: &str, name: &str) -> Res<Val> {
    engine.refuse(
        lisp,
        &format!("Chunk ~s does not exist in attempt to {verb} CHUNK-{}.", name.to_uppercase()),
        &[chunk],
    )
}

fn get(engine: &mut Engine, lisp: &mut Lisp, chunk: Val, name: &str) -> Res<Val> {
    match engine.model.chunks.find(chunk) {
        Some(id) => engine.raw_quantity(lisp, id, name),
        None => missing(engine, lisp, chunk, "access", name),
    }
}

fn real(lisp: &Lisp, value: Val) -> Res<Real> {
    Real::of(lisp, value).map_or_else(|| lisp.expected("a number", value), Ok)
}

/// A chunk gets its history when it enters memory, so that can be set only afterwards.
fn set(engine: &mut Engine, lisp: &mut Lisp, chunk: Val, name: &str, value: Val) -> Res<Val> {
    let Some(id) = engine.model.chunks.find(chunk) else { return missing(engine, lisp, chunk, "set", name) };
    let entry = engine.model.chunks[id].entry;
    entry.into_iter().try_for_each(|entry| engine.settle(lisp, entry))?;
    let (heritage, memory) = (&mut engine.model.chunks[id].heritage, &mut engine.model.memory);
    match (name, entry) {
        ("base-level", _) => heritage.base_level = value.some().map(|value| real(lisp, value)).transpose()?,
        ("permanent-noise", _) => heritage.permanent_noise = Some(real(lisp, value)?.narrow()),
        (_, None) => return engine.refuse(lisp, "~S does not name a chunk in DM.", &[chunk]),
        ("reference-list", Some(entry)) => {
            let times = lisp.items(value)?.into_iter().rev().map(|time| real(lisp, time).map(Real::wide));
            memory.entries[entry].references = times.collect::<Res<_>>()?;
        }
        ("reference-count", Some(entry)) => memory.entries[entry].count = real(lisp, value)?,
        ("creation-time", Some(entry)) => {
            memory.entries[entry].created = real(lisp, value)?.wide().clamp(-4e15, 4e15) as i64
        }
        ("source-spread", Some(entry)) => memory.scores.entry(entry).spread = real(lisp, value)?,
        ("last-base-level", Some(entry)) => memory.scores.entry(entry).base = real(lisp, value)?,
        (_, Some(entry)) => memory.scores.entry(entry).activation = real(lisp, value)?,
    }
    Ok(value)
}

/// `(compute-activation module chunk request)`
fn compute(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let Some(entry) = engine.entry_of(arguments[1]) else {
        return engine.refuse(lisp, "~S does not name a chunk in DM.", &arguments[1..]);
    };
    let spec = engine.as_spec(lisp, arguments[2]).unwrap_or_default();
    let context = engine.context(lisp, &spec, Real::of(lisp, engine.model.settings.penalty));
    engine.rescore(lisp, &context, entry, &mut engine.activation_tracer()).map(|_| Val::NIL)
}

impl Engine {
    /// The name of each quantity, with its value for a chunk.
    pub fn list_quantities(&mut self, lisp: &mut Lisp, id: ChunkId) -> Res<Vec<[Val; 2]>> {
        NAMES.iter().map(|name| Ok([lisp.internal(name), self.raw_quantity(lisp, id, name)?])).collect()
    }

    fn raw_quantity(&mut self, lisp: &mut Lisp, id: ChunkId, name: &str) -> Res<Val> {
        let (entry, heritage) = (self.model.chunks[id].entry, self.model.chunks[id].heritage);
        let score = entry.map(|entry| self.stored_score(lisp, entry)).transpose()?.unwrap_or_default();
        let record: Option<&Entry> = entry.map(|entry| &self.model.memory.entries[entry]);
        let number = match name {
            "in-dm" => return Ok(entry.is_some().into()),
            "fan-in" => return Ok(entry.map(|entry| self.fan_in(lisp, entry)).into()),
            "sjis" | "similarities" => {
                let memory = &self.model.memory;
                let relations = if name == "sjis" { &memory.associations } else { &memory.similarities };
                return Ok(heritage.relations.map(|id| self.pairs(lisp, relations.to(id).into_iter().rev())).into());
            }
            "reference-list" => {
                let times = record.iter().flat_map(|record| record.references.iter().rev());
                let time =
                    |time: &f64| if time.fract() == 0.0 { Val::int(*time as i64) } else { Val::single(*time as f32) };
                return Ok(lisp.list(&times.map(time).collect::<Vec<_>>()));
            }
            "retrieval-time" => score.retrieval.map(|(time, _)| Real::whole(time)),
            "retrieval-activation" => score.retrieval.map(|(_, activation)| activation),
            "base-level" => heritage.base_level,
            "permanent-noise" => Some(self.permanent_noise(id)),
            "reference-count" => Some(record.map(|record| record.count).unwrap_or_default()),
            "creation-time" => Some(Real::whole(record.map_or(0, |record| record.created))),
            "c-fan-out" => Some(Real::whole(heritage.fan.into())),
            "fan-out" => Some(Real::whole(self.fan_out(id).into())),
            "source-spread" => Some(score.spread),
            "last-base-level" => Some(score.base),
            _ => Some(score.activation),
        };
        number.map_or(Ok(Val::NIL), |number| number.to_lisp(lisp))
    }

    /// Each chunk that an entry holds or is, with how many times.
    fn fan_in(&self, lisp: &mut Lisp, entry: EntryId) -> Val {
        let (chunks, Entry { chunk, associated, .. }) = (&self.model.chunks, &self.model.memory.entries[entry]);
        let held = chunks[*chunk].slots.newest_first().into_iter().rev().filter_map(|(_, value)| chunks.find(value));
        let mut counts: Map<ChunkId, usize> = Map::default();
        held.chain([*chunk]).filter(|_| *associated).for_each(|cue| *counts.entry(cue).or_default() += 1);
        counts.into_iter().fold(Val::NIL, |list, (cue, count)| {
            let pair = lisp.cons(chunks[cue].name, count.into());
            lisp.cons(pair, list)
        })
    }
}
