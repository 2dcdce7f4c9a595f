//! Hands and voice, and the devices that they work.
//!
//! A request becomes a [`movement`], which the [`pipeline`] prepares and executes. What it does to a keyboard, a
//! cursor, a microphone or a program's own device arrives as one of the [`notices`].
//! Never here: what is seen or heard.

mod commands;
mod cursor;
mod devices;
mod environment;
mod extensions;
mod hands;
mod keyboard;
mod layout;
mod movement;
mod notices;
mod pipeline;
mod polar;
mod requests;
mod speech;
mod steps;

pub(crate) use devices::{Devices, is_named};
pub(crate) use layout::{key_names, reported_key};
pub(crate) use pipeline::Effector;
pub(crate) use requests::{command_of, is_clear, on_slot, slot_word};
pub(crate) use steps::Step;

use crate::engine::{Engine, Model};
use crate::modules::{Faculty, Port, State};
use crate::parameters::parameters;
use crate::real::Real;
use cursor::{Cursor, Pointer};
use hands::Hand;
use mindwright_lisp::{Lisp, Res, Val};
use pipeline::Pipeline;
use serde::{Deserialize, Serialize};
use speech::Voice;

const QUERIES: &[&str] = &["MODALITY", "PREPARATION", "EXECUTION", "PROCESSOR", "LAST-COMMAND"];

pub(crate) const FACULTIES: &[Faculty] = &[
    Faculty {
        name: ":MOTOR",
        buffers: &[Port { name: "manual", queries: QUERIES, parameters: &[] }],
        parameters: PARAMETERS,
        commands: extensions::COMMANDS,
        begin: extensions::begin,
        signals: &["output-key", "click-mouse", "click-cursor", "move-cursor", "delete-cursor"],
        prepare,
        request: |engine, lisp, _, spec| engine.request_manual(lisp, spec),
        state: |engine, _| State { busy: engine.model.motor.manual.stages.busy(), error: false },
        query: |engine, lisp, buffer, name, value| {
            engine.model.motor.manual.stages.query(engine, lisp, buffer, name, value)
        },
        status: |engine, lisp, _| engine.model.motor.manual.stages.status(engine, lisp),
        roots,
        ..Faculty::PLAIN
    },
    Faculty {
        name: ":SPEECH",
        buffers: &[Port { name: "vocal", queries: QUERIES, parameters: &[] }],
        parameters: speech::PARAMETERS,
        commands: speech::COMMANDS,
        signals: &["output-speech"],

        request: |engine, lisp, _, spec| engine.request_vocal(lisp, spec),
        state: |engine, _| State { busy: engine.model.motor.vocal.stages.busy(), error: false },
        query: |engine, lisp, buffer, name, value| {
            engine.model.motor.vocal.stages.query(engine, lisp, buffer, name, value)
        },
        status: |engine, lisp, _| engine.model.motor.vocal.stages.status(engine, lisp),
        ..Faculty::PLAIN
    },
    Faculty { name: ":DEVICE", commands: commands::TABLE, ..Faculty::PLAIN },
];

fn is_interval(lisp: &Lisp, value: Val) -> bool {
    value == Val::T || value.is_nil() || lisp.as_f32(value) > Some(0.0)
}

fn is_label(lisp: &Lisp, value: Val) -> bool {
    value.is_symbol() || lisp.as_str(value).is_some()
}

parameters! {
    in motor.settings;
    ":CURSOR-NOISE" cursor_noise: bool = "nil", Worded(&Flag, "T or NIL"), "Is there noise in the final cursor location.";
    ":INCREMENTAL-MOUSE-MOVES" increment: Val = "nil", Passing(is_interval, "T, NIL, or a non-negative number"), "Output mouse moves in stages?";
    ":MIN-FITTS-TIME" least_aimed: Real = "0.1", NotNegative, "Minimum movement time for an aimed [Fitts's] movement.";
    ":MOTOR-BURST-TIME" burst: Real = "0.05", NotNegative, "Minimum time for any movement.";
    ":MOTOR-INITIATION-TIME" initiation: Real = "0.05", NotNegative, "Time to initiate a motor movement.";
    ":MOTOR-FEATURE-PREP-TIME" per_feature: Real = "0.05", NotNegative, "Time to prepare a movement feature.";
    ":PECK-FITTS-COEFF" finger_coefficient: Real = "0.075", NotNegative, "b coefficient in Fitts's equation for PECK movements.";
    ":CURSOR-FITTS-COEFF" hand_coefficient: Real = "0.1", NotNegative, "b coefficient in Fitts's equation for aimed movements.";
    ":KEY-CLOSURE-TIME" closure: Real = "0.01", Worded(&NotNegative, "a number"), "Time between when a key is contacted and it registers as being hit.";
    ":DEFAULT-TARGET-WIDTH" target_width: Val = "1.0", NotNegative, "Width of targets with unspecified widths for approach-width calculations and ply motor actions (no units).";
    ":NEEDS-MOUSE" needs_mouse: bool = "nil", Passing(is_label, "T, NIL, a symbol, or string"), "Should the AGI install a mouse device?";
    ":PROCESS-CURSOR" shows_cursor: bool = "nil", Worded(&Flag, "T or NIL"), "Should the AGI create a visicon feature for the mouse cursor?";
}

/// What a model did to its devices, for the world that it acts in. Positions are in pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Deed {
    Key(String),
    Click([f32; 2]),
    Cursor([f32; 2]),
    Speech(String),
}

/// Symbols that events need, looked up once.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Words {
    pub none: Val,
    pub clear: Val,
    keyboard: Val,
    microphone: Val,
    /// By [`Pointer`].
    pointers: [Val; 3],
}

/// What one model holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Motor {
    pub settings: Settings,
    pub words: Words,
    /// Filled only while the model has a body.
    pub deeds: Vec<Deed>,
    manual: Pipeline,
    vocal: Pipeline,
    /// Left and right, once they have been used.
    hands: Option<Box<[Hand; 2]>>,
    voice: Voice,
    /// Each device's list, oldest first.
    installed: Vec<Val>,
    cursors: Vec<Cursor>,
}

fn prepare(engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
    let motor = &mut engine.model.motor;
    let [none, clear, keyboard, microphone] = ["NONE", "CLEAR", "KEYBOARD", "MICROPHONE"].map(|name| lisp.intern(name));
    let pointers = Pointer::ALL.map(|pointer| lisp.internal(pointer.name()));
    motor.words = Words { none, clear, keyboard, microphone, pointers };

    (motor.manual.stages.last, motor.vocal.stages.last) = (none, none);
    Ok(())
}

fn roots(engine: &Engine, model: &Model, roots: &mut Vec<Val>) {
    let motor = &model.motor;
    engine.devices.roots(roots);
    motor.manual.roots(roots);
    motor.vocal.roots(roots);
    motor.hands.iter().flat_map(|hands| hands.iter()).for_each(|hand| hand.roots(roots));
    roots.extend(motor.installed.iter().chain([&motor.voice.device]));
    roots.extend(motor.cursors.iter().flat_map(|cursor| cursor.position));
}

impl Engine {
    fn record_deed(&mut self, deed: impl FnOnce() -> Deed) {
        if self.body.is_attached() {
            self.model.motor.deeds.push(deed());
        } else if self.station.is_in_use() {
            self.tell_deed(deed());
        }
    }
}
