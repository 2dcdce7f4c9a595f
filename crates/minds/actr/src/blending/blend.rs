//! One blending request: the chunks that take part, their weights, and the result's slots and latency.

use super::consensus::Blender;
use super::{Step, announce, proceed};
use crate::agenda::Detail;
use crate::engine::Engine;
use crate::memory::{EntryId, Tracer, note};
use crate::real::Real;
use crate::schema::Slot;
use crate::spec::{Constraint, Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};

/// A chunk that takes part.
pub(super) struct Member {
    pub entry: EntryId,
    pub name: Val,
    activation: Real,
    pub probability: Real,
}

/// A request, with its parameters taken out. Those are lists of slots' names.
struct Request {
    tests: Spec,
    ignored: Val,
    literal: Val,
}

fn read_request(engine: &mut Engine, lisp: &mut Lisp, spec: &Spec) -> Res<Option<Request>> {
    let mut lists = [Val::NIL; 2];
    for (name, list) in [":ignore-slots", ":do-not-generalize"].into_iter().zip(&mut lists) {
        let mut given =
            spec.iter().filter(|test| lisp.word(engine.model.schema.name(test.slot)).eq_ignore_ascii_case(name));
        *list = given.next().map_or(Val::NIL, |test| test.value);
        let fault = match given.next() {
            Some(_) => " used more than once",
            None if !list.is_list() => "'s value must be a list",
            None => continue,
        };
        engine.warn(lisp, "Invalid blending request.", &[])?;
        return engine.refuse(lisp, &format!("{name} parameter{fault}."), &[]).map(|_| None);
    }
    let tests = spec.iter().filter(|test| !engine.is_parameter(lisp, test.slot)).copied().collect();
    Ok(Some(Request { tests, ignored: lists[0], literal: lists[1] }))
}

/// The matching chunks, in the order that they are scored.
fn candidates(engine: &mut Engine, lisp: &mut Lisp, tests: &Spec) -> Res<Vec<EntryId>> {
    let penalty = Real::of(lisp, engine.model.settings.penalty).filter(|_| engine.model.settings.subsymbolic);
    let mut entries = engine.matching_entries(lisp, tests, penalty)?;
    if penalty.is_none() || tests.iter().all(|test| !test.relation.is_order()) {
        entries.reverse();
    }
    entries.retain(|entry| !engine.model.blending.records.suppressed.contains(entry));
    Ok(entries)
}

fn temperature(engine: &mut Engine, lisp: &mut Lisp) -> Res<Real> {
    match (engine.model.blending.settings.temperature, engine.model.memory.settings.activation_noise) {
        (Some(given), _) => Ok(given),
        (None, Some(noise)) => Ok(Real::single(std::f32::consts::SQRT_2) * noise),
        (None, None) => {
            let text = "Blending requires :tmp or :ans to be set - assuming default of 1.";
            engine.warn(lisp, text, &[]).map(|()| Real::single(1.0))
        }
    }
}

/// Scores the candidates, and gives those that are strong enough with their probabilities.
fn weigh(
    engine: &mut Engine,
    lisp: &mut Lisp,
    spec: &Spec,
    entries: &[EntryId],
    temperature: Real,
) -> Res<Vec<Member>> {
    let context = engine.context(lisp, spec, Real::of(lisp, engine.model.settings.penalty));
    let (mut tracer, mut members) = (engine.activation_tracer(), Vec::with_capacity(entries.len()));
    for &entry in entries {
        let (score, name) = (engine.rescore(lisp, &context, entry, &mut tracer)?, engine.entry_name(entry));
        let records = engine.model.blending.records.edit();
        records.blended.insert(entry, (engine.clock, score.activation));
        if Some(score.base) < engine.model.blending.settings.least_base {
            records.suppressed.insert(entry);
        } else {
            members.push(Member { entry, name, activation: score.activation, probability: Real::ZERO });
        }
    }
    let highest = members.iter().map(|member| member.activation).reduce(|a, b| if b > a { b } else { a });
    for member in &mut members {
        member.probability = ((member.activation - highest.unwrap_or_default()) / temperature).exp();
    }
    let total = members.iter().fold(Real::whole(0), |total, member| total + member.probability);
    members.iter_mut().for_each(|member| member.probability = member.probability / total);
    Ok(members)
}

/// The slots whose values are blended, in the reference's order.
fn blended_slots(engine: &Engine, lisp: &Lisp, request: &Request, entries: &[EntryId]) -> Vec<Slot> {
    let (model, mut slots) = (&engine.model, Vec::new());
    for (slot, _) in entries.iter().flat_map(|entry| model.chunks[model.memory.chunk(*entry)].slots.iter()) {
        if let Err(place) = slots.binary_search(&slot) {
            slots.insert(place, slot);
        }
    }
    if fixed(engine, request).next().is_some() {
        slots.retain(|slot| fixed(engine, request).all(|test| test.slot != *slot));
        slots.reverse();
    }
    slots.retain(|slot| lisp.iter(request.ignored).all(|name| name != model.schema.name(*slot)));
    slots
}

/// The tests whose values the result takes as they are.
fn fixed<'a>(engine: &Engine, request: &'a Request) -> impl Iterator<Item = &'a Constraint> + use<'a> {
    let all_slots = engine.model.blending.settings.all_slots;
    request.tests.iter().filter(move |test| test.relation == Relation::Is && !all_slots)
}

pub(super) fn slot_names(engine: &Engine, slots: impl IntoIterator<Item = Slot>) -> Vec<Val> {
    slots.into_iter().map(|slot| engine.model.schema.name(slot)).collect()
}

/// The names of the slots that must be `filled`, or else empty.
fn required(engine: &Engine, tests: &Spec, filled: bool) -> Vec<Val> {
    let chosen = tests.iter().filter(|test| test.relation.needs_filled(test.value) == Some(filled));
    slot_names(engine, chosen.map(|test| test.slot).collect::<std::collections::BTreeSet<_>>())
}

pub(super) fn start(engine: &mut Engine, lisp: &mut Lisp, spec: &Spec) -> Res<()> {
    let settings = engine.model.blending.settings;
    let Some(request) = read_request(engine, lisp, spec)? else { return Ok(()) };
    let entries = candidates(engine, lisp, &request.tests)?;
    let temperature = temperature(engine, lisp)?;
    let members = weigh(engine, lisp, spec, &entries, temperature)?;
    if settings.all_slots && engine.model.settings.penalty.is_nil() {
        let text = "The :blend-all-slots parameter is set to t, but the :mp parameter is nil which means only perfect \
            matches can occur.";
        engine.warn(lisp, text, &[])?;
    }
    let mut tracer = Tracer::new(engine, if settings.traced { Detail::High } else { Detail::Never }, settings.saved);
    let text = "Blending request for chunks ~@[with slots ~a~] ~@[without slots ~a~]";
    note!(engine, lisp, tracer, Low Both, text, &required(engine, &request.tests, true)[..], &required(engine, &request.tests, false)[..]);
    if settings.request_hooks.is_true() {
        engine.with_spec_id(lisp, spec, |engine, lisp, id| engine.notify(lisp, settings.request_hooks, &[id]))?;
    }
    if settings.set_hooks.is_true() {
        let names = lisp.list(&engine.entry_names(&entries));
        engine.notify(lisp, settings.set_hooks, &[names])?;
    }
    if members.is_empty() {
        note!(engine, lisp, tracer, Low Both, "No matching chunks found.~%Blending request fails.");
        proceed(engine, engine.latency(engine.model.memory.settings.threshold), 0.0, Detail::Low, Step::Fail);
        announce(engine, lisp, Val::NIL)?;
    } else {
        let slots = blended_slots(engine, lisp, &request, &entries);
        let mut blender = Blender { spec, members: &members, tracer: &mut tracer };
        if blender.tracer.is_on() {
            introduce(engine, lisp, &mut blender, temperature, &slots, request.ignored)?;
        }
        let mut result: Spec = fixed(engine, &request).copied().collect();
        for slot in slots {
            let literal = lisp.iter(request.literal).any(|name| name == engine.model.schema.name(slot));
            let value = blender.blend(engine, lisp, slot, literal)?;
            result.extend(value.map(|value| Constraint { relation: Relation::Is, slot, value }));
        }
        conclude(engine, lisp, &members, result, &mut tracer)?;
    }
    if let Some(notes) = tracer.saved {
        engine.model.blending.records.edit().history.insert(engine.clock, notes);
    }
    Ok(())
}

/// Traces what is about to be blended.
fn introduce(
    engine: &mut Engine,
    lisp: &mut Lisp,
    blender: &mut Blender,
    temperature: Real,
    slots: &[Slot],
    ignored: Val,
) -> Res<()> {
    let (tracer, default) = (&mut *blender.tracer, "Blending temperature defaults to (* (sqrt 2) :ans): ~f");
    if engine.model.blending.settings.temperature.is_some() {
        note!(engine, lisp, tracer, Low Both, "Blending temperature is: ~f", temperature);
    } else if engine.model.memory.settings.activation_noise.is_some() {
        note!(engine, lisp, tracer, Low Both, default, temperature);
    } else {
        note!(engine, lisp, tracer, Low Live, "Blending temperature defaults to 1 when :ans and :tmp are both nil");
        note!(engine, lisp, tracer, Low Saved, default, temperature);
    }
    for member in blender.members {
        let text = "Chunk ~S matches blending request~%  Activation ~f~%  Probability of recall ~f~%";
        note!(engine, lisp, tracer, Low Both, text, member.name, member.activation, member.probability);
    }
    note!(engine, lisp, tracer, Low Both, "~%Slots to be blended: ~S", &slot_names(engine, slots.iter().copied())[..]);
    if ignored.is_true() {
        note!(engine, lisp, tracer, Low Both, "Slots being explicitly ignored: ~S~%", ignored);
    }
    Ok(())
}

/// Schedules the result, or a failure if the members together are below the threshold.
fn conclude(engine: &mut Engine, lisp: &mut Lisp, members: &[Member], result: Spec, tracer: &mut Tracer) -> Res<()> {
    let text =
        "This is the definition of the blended chunk:~%~s~%~%Computing activation and latency for the blended chunk";
    let pairs = result.iter().flat_map(|test| [engine.model.schema.name(test.slot), test.value]);
    note!(engine, lisp, tracer, Low Both, text, &pairs.collect::<Vec<_>>()[..]);
    let mut total = Real::whole(0);
    for member in members {
        total = total + strength(engine, lisp, member)?;
        note!(engine, lisp, tracer, Low Both, " Activation of chunk ~S is ~f", member.name, member.activation);
    }
    let (activation, threshold) = (total.ln(), engine.model.memory.settings.threshold);
    note!(engine, lisp, tracer, Low Both, "Activation for blended chunk is: ~f", activation);
    if activation >= threshold {
        proceed(engine, engine.latency(activation), 0.0, Detail::Medium, Step::Complete(result));
    } else {
        note!(engine, lisp, tracer, Low Both, "Not above threshold so blending failed");
        proceed(engine, engine.latency(threshold), 0.0, Detail::Medium, Step::Fail);
    }
    Ok(())
}

/// The exponential of a member's activation, or after a warning a large number if that overflows.
fn strength(engine: &mut Engine, lisp: &mut Lisp, member: &Member) -> Res<Real> {
    let strength = member.activation.exp();
    if strength.wide().is_finite() {
        return Ok(strength);
    }
    let parts = [member.activation.to_lisp(lisp)?, member.probability.to_lisp(lisp)?, member.name];
    let all = lisp.list(&parts);
    engine.warn(lisp, "Math overflow during blending while computing effective activation using ~s", &[all])?;
    engine.warn(lisp, "Returning (exp 50) as a substitute instead of (exp ~f)", &parts)?;
    Ok(Real::whole(50).exp())
}
