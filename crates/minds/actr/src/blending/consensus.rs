//! The blended value of one slot: a weighted mean of numbers, or else the value least unlike the others.

use super::blend::{Member, slot_names};
use crate::engine::Engine;
use crate::memory::{Tracer, note};
use crate::real::Real;
use crate::schema::Slot;
use crate::spec::Spec;
use mindwright_lisp::{Lisp, Res, Val};

pub(super) struct Blender<'a> {
    pub spec: &'a Spec,
    pub members: &'a [Member],
    pub tracer: &'a mut Tracer,
}

/// What one member holds in the slot.
struct Vote {
    name: Val,
    probability: Real,
    value: Val,
    magnitude: Val,
}

fn magnitudes(votes: &[Vote]) -> impl DoubleEndedIterator<Item = Val> {
    votes.iter().filter_map(|vote| vote.magnitude.some())
}

fn column(votes: &[Vote], field: fn(&Vote) -> Val) -> Vec<Val> {
    votes.iter().map(field).collect()
}

impl Blender<'_> {
    /// The value for `slot`, if there is anything to blend. If it is `literal`, only the members' own values compete.
    pub fn blend(&mut self, engine: &mut Engine, lisp: &mut Lisp, slot: Slot, literal: bool) -> Res<Option<Val>> {
        let settings = engine.model.blending.settings;
        let plain = lisp.word(settings.to_magnitude) == "IDENTITY";
        note!(engine, lisp, self.tracer, Low Both, "Finding blended value for slot: ~s", engine.model.schema.name(slot));
        lisp.spend(self.members.len() / 4)?;
        let mut votes = Vec::with_capacity(self.members.len());
        for &Member { entry, name, probability, .. } in self.members {
            let value = engine.visible(engine.model.chunks[engine.model.memory.chunk(entry)].slots.get(slot));
            if value.is_true() {
                let magnitude = if plain { value } else { engine.invoke(lisp, settings.to_magnitude, &[value])? };
                votes.push(Vote { name, probability, value, magnitude });
            }
        }
        let text = "Matched chunks' slots contain: ~S~%Magnitude values for those items: ~S";
        note!(engine, lisp, self.tracer, Low Both, text, &column(&votes, |vote| vote.value)[..], &column(&votes, |vote| vote.magnitude)[..]);
        if magnitudes(&votes).next().is_none() {
            let text = "When all magnitudes are nil there's nothing to blend and the slot is ignored";
            note!(engine, lisp, self.tracer, Low Both, text);
            return Ok(None);
        }
        let numeric = magnitudes(&votes).all(|magnitude| lisp.is_number(magnitude));
        let blended =
            if numeric { self.mean(engine, lisp, &votes)? } else { self.likest(engine, lisp, &votes, literal)? };
        let mapped = |vote: &Vote| !engine.model.chunks.same(lisp, vote.value, vote.magnitude);
        if settings.to_value.is_nil() || !plain && !votes.iter().any(mapped) {
            let text = if numeric { " Final result: ~f" } else { " Final result: ~s" };
            note!(engine, lisp, self.tracer, Low Live, text, blended);
            note!(engine, lisp, self.tracer, Low Saved, " Final result: ~f", blended);
            return Ok(Some(blended));
        }
        let value = engine
            .with_spec_id(lisp, self.spec, |engine, lisp, id| engine.invoke(lisp, settings.to_value, &[blended, id]))?;
        let converted = " Final result: ~f  Converted to value: ~s";
        let text = if numeric { converted } else { " Final result: ~s  Converted to value: ~s" };
        note!(engine, lisp, self.tracer, Low Live, text, blended, value);
        note!(engine, lisp, self.tracer, Low Saved, converted, blended, value);
        Ok(Some(value))
    }

    fn mean(&mut self, engine: &mut Engine, lisp: &mut Lisp, votes: &[Vote]) -> Res<Val> {
        note!(engine, lisp, self.tracer, Low Both, "With numeric magnitudes blending by weighted average");
        let mut total = Real::whole(0);
        for vote in votes {
            let Some(magnitude) = Real::of(lisp, vote.magnitude) else { continue };
            let share = magnitude * vote.probability;
            total = total + share;
            let text = " Chunk ~s with probability ~f times magnitude ~f = ~f cumulative result: ~f";
            note!(engine, lisp, self.tracer, Low Both, text, vote.name, vote.probability, vote.magnitude, share, total);
        }
        total.to_lisp(lisp)
    }

    /// The values that compete to be the result.
    fn contenders(&mut self, engine: &mut Engine, lisp: &mut Lisp, votes: &[Vote], literal: bool) -> Res<Vec<Val>> {
        let chunks = &engine.model.chunks;
        let held: Option<Vec<_>> = magnitudes(votes).map(|magnitude| chunks.find(magnitude)).collect();
        if let Some(held) = held.as_ref().filter(|_| !literal) {
            let mut common: Vec<Slot> = chunks[held[0]].slots.iter().map(|(slot, _)| slot).collect();
            common.retain(|slot| held.iter().all(|id| chunks[*id].slots.get(*slot).is_true()));
            let related = engine.model.memory.chunks().map(|id| &chunks[id]);
            let related = related.filter(|chunk| common.iter().all(|slot| chunk.slots.get(*slot).is_true()));
            let names = related.map(|chunk| chunk.name).collect();
            let text = "When all magnitudes are chunks blending based on similarities to all related chunks~%\
                ~:[No intersecting slots found all chunks will be tested~;~:*Intersection of slots for values is: ~s~]";
            note!(engine, lisp, self.tracer, Low Both, text, &slot_names(engine, common)[..]);
            return Ok(names);
        }
        let mut distinct: Vec<Val> = Vec::new();
        for magnitude in magnitudes(votes).rev() {
            lisp.spend(distinct.len() / 8)?;
            if !distinct.iter().any(|known| chunks.same(lisp, *known, magnitude)) {
                distinct.push(magnitude);
            }
        }
        distinct.reverse();
        if held.is_some() {
            let text = "When all magnitudes are chunks and the slot is not generalized blending based on similarities \
                to only those chunks";
            note!(engine, lisp, self.tracer, Low Both, text);
        } else {
            let text = "When not all magnitudes are numbers or chunks blending based on similarities using those \
                unique values: ~s";
            note!(engine, lisp, self.tracer, Low Live, text, &distinct[..]);
            note!(engine, lisp, self.tracer, Low Saved, text, &column(votes, |vote| vote.value)[..]);
        }
        Ok(distinct)
    }

    /// The first contender whose weighted sum of squared similarities to the votes is least.
    fn likest(&mut self, engine: &mut Engine, lisp: &mut Lisp, votes: &[Vote], literal: bool) -> Res<Val> {
        let (contenders, mut best) = (self.contenders(engine, lisp, votes, literal)?, None);
        if let [only] = contenders[..] {
            note!(engine, lisp, self.tracer, Low Both, " Only one possible value ~S", only);
            return Ok(only);
        }
        for contender in contenders {
            note!(engine, lisp, self.tracer, Low Both, " Comparing value ~S", contender);
            lisp.spend(votes.len())?;
            let mut total = Real::ZERO;
            for &Vote { name, probability, value, magnitude } in votes {
                let (given, _) = engine.similarity(lisp, contender, magnitude)?;
                let similarity = Real::of(lisp, given).unwrap_or_default();
                total = total + probability * (similarity * similarity);
                let text = "  Chunk ~s with probability ~f slot value ~s~@[ converted to magnitude ~s~] similarity: ~f \
                    cumulative result: ~f";
                note!(engine, lisp, self.tracer, Low Both, text, name, probability, value,
                    if lisp.equalp(value, magnitude)? { Val::NIL } else { magnitude }, given, total);
            }
            if best.is_none_or(|(least, _)| total < least) {
                best = Some((total, contender));
            }
        }
        Ok(best.map(|(_, value)| value).into())
    }
}
