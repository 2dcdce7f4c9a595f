//! The temporal module: a clock whose ticks grow longer and noisier (Taatgen, van Rijn and Anderson, 2007).

use crate::agenda::{Action, Content, Detail, LAST, Module, Task};
use crate::buffers::{BufferId, TEMPORAL};
use crate::engine::Engine;
use crate::modules::{Faculty, Port};
use crate::parameters::parameters;
use crate::schema::Slot;
use crate::spec::{Constraint, Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

pub(crate) const FACULTIES: &[Faculty] = &[Faculty {
    name: "TEMPORAL",
    buffers: &[Port { name: "temporal", queries: &[], parameters: &[] }],
    parameters: PARAMETERS,
    prepare: |engine, lisp| {
        engine.model.temporal.slot = engine.model.schema.edit().declare(lisp.internal("ticks"));
        Ok(())
    },
    changed: |engine, _, name| {
        engine.model.temporal.pace.take_if(|_| name == ":TIME-MASTER-START-INCREMENT");
        Ok(())
    },
    request,
    request_change: Some(|engine, _, _, spec| {
        schedule(engine, Action::Modify(TEMPORAL, spec));
        Ok(())
    }),
    query,
    ..Faculty::PLAIN
}];

parameters! {
    in temporal.settings;
    ":TIME-NOISE" noise: f32 = "0.015", Worded(&Positive, "a positive number"), "Temporal noise";
    ":TIME-MASTER-START-INCREMENT" first: i64 = "0.011", PositiveSeconds, "Temporal start interval";
    ":TIME-MULT" growth: f32 = "1.1", Worded(&Positive, "a positive number"), "Temporal multiplier";
    ":RECORD-TICKS" recorded: bool = "t", Worded(&Flag, "t or nil"), "Record each time increment as a buffer event";
}

/// What one model holds. Lengths are in milliseconds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Temporal {
    settings: Settings,
    /// The slot that holds the count.
    slot: Slot,
    /// The mean length of this model's first ticks, drawn at its first request.
    pace: Option<f32>,
    /// The event of the next tick.
    pending: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Step {
    /// The end of the tick numbered `count`.
    Tick {
        count: u32,
        length: f32,
    },
    Stopped,
}

fn request(engine: &mut Engine, lisp: &mut Lisp, _: BufferId, spec: Spec) -> Res<()> {
    let Temporal { settings, slot, pace, pending } = engine.model.temporal;
    pending.into_iter().for_each(|event| _ = engine.agenda.delete(event));
    let pace = pace.unwrap_or_else(|| blur(engine, settings.first as f32, 5.0));
    (engine.model.temporal.pace, engine.model.temporal.pending) = (Some(pace), None);
    if asks_to_stop(engine, lisp, &spec) {
        engine.schedule(0, Action::Temporal(Step::Stopped)).by(Module::Temporal, Detail::High).add();
        return Ok(());
    }
    let counts: Spec = spec.into_iter().filter(|constraint| constraint.slot == slot).collect();
    let fault = match counts[..] {
        [] => return engine.refuse(lisp, "Invalid request made to the temporal module.", &[]).map(drop),
        [Constraint { relation: Relation::Is, value, .. }] if value.is_true() => {
            let content = Content::Spec(reading(engine, 0));
            let action = Action::Set { buffer: TEMPORAL, content, requested: true };
            engine.schedule(0, action).priority(-1000.0).by(Module::Temporal, Detail::Low).add();
            start_tick(engine, 1, pace);
            return Ok(());
        }
        [Constraint { relation: Relation::Is, .. }] => None,
        _ if counts.iter().all(|count| count.relation.needs_filled(count.value).is_none()) => {
            Some("TIME command to TEMPORAL module requires a value for the TICKS slot.")
        }
        [_] => Some("TICKS slot may only have the = modifier in a TIME command to the TEMPORAL module."),
        _ => Some("TICKS slot may only be specified once in a TIME command to the TEMPORAL module."),
    };
    fault.map_or(Ok(()), |fault| engine.warn(lisp, fault, &[]))?;
    engine.refuse(lisp, "Invalid time request made to the temporal module.", &[]).map(drop)
}

fn asks_to_stop(engine: &Engine, lisp: &Lisp, spec: &[Constraint]) -> bool {
    let [Constraint { relation: Relation::Is, slot, value }] = *spec else { return false };
    match lisp.word(engine.model.schema.name(slot)) {
        "CLEAR" => value.is_true(),
        name => name == "CMD" && lisp.word(value) == "CLEAR",
    }
}

fn query(engine: &mut Engine, lisp: &mut Lisp, _: BufferId, name: Val, value: Val) -> Res<bool> {
    match lisp.word(name) {
        "STATE" => engine.warn(lisp, "Unknown state query ~S to temporal module", &[value])?,
        _ => engine.warn(lisp, "Unknown query of the temporal module", &[])?,
    }
    Ok(false)
}

/// A length with noise in proportion to it, `factor` times as wide as that of a tick.
fn blur(engine: &mut Engine, length: f32, factor: f32) -> f32 {
    (length + engine.random.noise(length * factor * engine.model.temporal.settings.noise)).max(1.0)
}

fn start_tick(engine: &mut Engine, count: u32, mean: f32) {
    let length = blur(engine, mean, 1.0);
    let tick = engine.schedule(length.round_ties_even() as i64, Action::Temporal(Step::Tick { count, length }));
    engine.model.temporal.pending = Some(tick.priority(LAST).by(Module::Temporal, Detail::High).add());
}

/// What the buffer holds after `count` ticks.
fn reading(engine: &mut Engine, count: u32) -> Spec {
    let mut spec = engine.agenda.new_spec();
    spec.push(Constraint { relation: Relation::Is, slot: engine.model.temporal.slot, value: Val::int(count.into()) });
    spec
}

fn schedule(engine: &mut Engine, action: Action) {
    engine.schedule(0, action).by(Module::Temporal, Detail::Medium).add();
}

impl Task for Step {
    fn perform(self, engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
        let Step::Tick { count, length } = self else { return Ok(()) };
        let (model, Temporal { settings, slot, .. }) = (&engine.model, engine.model.temporal);
        if model.buffers[TEMPORAL].chunk.is_some_and(|chunk| lisp.is_number(model.chunks[chunk].slots.get(slot))) {
            let change = if settings.recorded { Action::RequestChange } else { Action::Modify };
            let spec = reading(engine, count);
            schedule(engine, change(TEMPORAL, spec));
            start_tick(engine, count.saturating_add(1), length * settings.growth);
        }
        Ok(())
    }

    fn text(&self, _: &Engine, _: &Lisp) -> String {
        match self {
            Step::Tick { count, .. } => format!("Incrementing time ticks to {count}"),
            Step::Stopped => "Clear".into(),
        }
    }

    fn roots(&self, _: &mut Vec<Val>) {}
}
