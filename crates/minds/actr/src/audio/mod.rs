//! Hearing: the audicon of recent sounds, finding one through `aural-location`, and attending to it through `aural`.
//!
//! Each sound has two chunks from the start. Its event is filled in once it can be detected, and its content once it
//! has been attended.

mod attention;
mod commands;
mod location;
mod sounds;
mod steps;

pub(crate) use sounds::Heard;
pub(crate) use steps::Step;

use crate::buffers::{AURAL, AURAL_LOCATION, BufferId};
use crate::engine::{Engine, Model};
use crate::modules::stages::Stages;
use crate::modules::{Faculty, Port, State};
use crate::motor::command_of;
use crate::parameters::parameters;
use crate::schema::Slot;
use crate::spec::Spec;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use sounds::Sound;

pub(crate) const FACULTIES: &[Faculty] = &[Faculty {
    name: ":AUDIO",
    buffers: &[
        Port { name: "aural-location", queries: &["ATTENDED", "FINISHED"], parameters: &[":ATTENDED", ":FINISHED"] },
        Port { name: "aural", queries: &["MODALITY", "PREPARATION", "EXECUTION", "PROCESSOR"], parameters: &[] },
    ],
    parameters: PARAMETERS,
    commands: commands::TABLE,
    signals: &["new-sound"],
    prepare,
    changed,
    request,
    state: |engine, buffer| match &engine.model.audio {
        audio if buffer == AURAL => State { busy: audio.stages.busy(), error: audio.missed },
        audio => State { busy: false, error: audio.not_found },
    },
    query,
    status,
    roots,
    ..Faculty::PLAIN
}];

fn is_delay(lisp: &Lisp, value: Val) -> bool {
    value == Val::T || value.is_nil() || lisp.is_number(value)
}

parameters! {
    in audio.settings;
    ":DIGIT-DETECT-DELAY" digit_delay: i64 = "0.3", Seconds, "Lag between onset and detectability for digits";
    ":DIGIT-DURATION" digit_duration: i64 = "0.6", Seconds, "Default duration for digit sounds.";
    ":DIGIT-RECODE-DELAY" digit_recode: i64 = "0.5", Seconds, "Recoding delay for digit sound content.";
    ":SOUND-DECAY-TIME" decay: i64 = "3.0", Seconds, "The amount of time after a sound has finished it takes for the sound to be deleted from the audicon";
    ":TONE-DETECT-DELAY" tone_delay: i64 = "0.05", Seconds, "Lag between sound onset and detectability for tones";
    ":TONE-RECODE-DELAY" tone_recode: i64 = "0.285", Seconds, "Recoding delay for tone sound content.";
    ":UNSTUFF-AURAL-LOCATION" unstuff: Val = "nil", Passing(is_delay, "T, NIL, or a number"), "Whether chunks stuffed into the aural-location buffer should be automatically cleared by the module if unused";
    ":OVERSTUFF-AURAL-LOCATION" overstuff: bool = "nil", Flag, "Whether a chunk previously stuffed into the aural-location buffer can be overwritten by a new chunk to be stuffed";
    ":AURAL-ENCODING-HOOK" encoding_hook: Val = "nil", Worded(&Hook, "Local or remote function or NIL"), "User hook for overriding the encoding time of an aural attention shift";
    ":AURAL-LOC-HOOK" location_hook: Val = "nil", Worded(&Hook, "Local or remote function or NIL"), "User hook for overriding the timing and choice on an aural-location action";
}

/// The slots of a sound's two chunks.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Fields {
    onset: Slot,
    offset: Slot,
    duration: Slot,
    pitch: Slot,
    kind: Slot,
    location: Slot,
    id: Slot,
    content: Slot,
    event: Slot,
}

/// What one model holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Audio {
    settings: Settings,
    fields: Fields,
    stages: Stages,
    /// In the order that they were made, those yet to start included.
    audicon: Vec<Sound>,
    /// Which sounds are stuffed into `aural-location`, if not the unattended ones.
    stuffing: Option<Spec>,
    /// The event chunk that was stuffed last.
    stuffed: Val,
    /// The scheduled event that will take it out again.
    unstuffing: Option<u32>,
    /// The end of an attention shift that the encoding hook has put off.
    suspended: Option<Step>,
    /// The two hooks as they were before the latest change.
    hooks: [Val; 2],
    not_found: bool,
    missed: bool,
}

fn prepare(engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
    let names = ["ONSET", "OFFSET", "DURATION", "PITCH", "KIND", "LOCATION", "ID", "CONTENT", "EVENT"];
    let [onset, offset, duration, pitch, kind, location, id, content, event] =
        names.map(|name| engine.model.schema.edit().declare(lisp.intern(name)));
    engine.model.audio.fields = Fields { onset, offset, duration, pitch, kind, location, id, content, event };
    engine.model.audio.stages.last = lisp.intern("NONE");
    engine.model.buffers[AURAL_LOCATION].needs_copies = true;
    Ok(())
}

fn changed(engine: &mut Engine, lisp: &mut Lisp, name: &str) -> Res<()> {
    let audio = &mut engine.model.audio;
    let (index, new) = match name {
        ":AURAL-ENCODING-HOOK" => (0, audio.settings.encoding_hook),
        ":AURAL-LOC-HOOK" => (1, audio.settings.location_hook),
        _ => return Ok(()),
    };
    let old = std::mem::replace(&mut audio.hooks[index], new);
    if old.is_true() && new.is_true() {
        engine.warn(lisp, &format!("{} parameter being changed from ~s to ~s.", name.to_lowercase()), &[old, new])?;
    }
    Ok(())
}

fn request(engine: &mut Engine, lisp: &mut Lisp, buffer: BufferId, spec: Spec) -> Res<()> {
    let named = command_of(engine, lisp, &spec);
    let usual = if buffer == AURAL { engine.request_sound(lisp, &spec)? } else { engine.request_event(lisp, spec)? };
    engine.model.audio.stages.last = named.unwrap_or_else(|| lisp.intern(usual));
    Ok(())
}

fn query(engine: &mut Engine, lisp: &mut Lisp, buffer: BufferId, name: Val, value: Val) -> Res<bool> {
    match (buffer, lisp.word(name)) {
        (AURAL_LOCATION, word @ ("ATTENDED" | "FINISHED")) => Ok(engine.located_is(word).map(Val::from) == Some(value)),
        (AURAL, "STATE" | "LAST-COMMAND") => engine.unknown_query(lisp, buffer, name, value).map(|()| false),
        _ => engine.model.audio.stages.query(engine, lisp, buffer, name, value),
    }
}

fn status(engine: &mut Engine, lisp: &mut Lisp, buffer: BufferId) -> Res<()> {
    if buffer == AURAL {
        return engine.model.audio.stages.status(engine, lisp);
    }
    for query in ["ATTENDED", "FINISHED"] {
        for (word, wanted) in [("nil", false), ("t", true)] {
            let answer = engine.located_is(query) == Some(wanted);
            engine.say_status(lisp, &format!("{} {word}", query.to_lowercase()), answer.into())?;
        }
    }
    Ok(())
}

fn roots(_: &Engine, model: &Model, roots: &mut Vec<Val>) {
    let audio = &model.audio;
    audio.audicon.iter().for_each(|sound| sound.roots(roots));
    roots.extend(audio.stuffing.iter().flatten().map(|constraint| constraint.value));
    roots.extend(audio.hooks.iter().chain([&audio.stages.last]));
}
