//! The vision module: what there is to see, finding a location, and attending to what is there.
//!
//! Features come from programs, from experiment windows and from worlds, and all join one visicon.
//! Never here: devices other than windows, or hands.

mod attention;
mod commands;
mod descriptions;
mod emma;
mod explaining;
mod geometry;
mod listing;
mod paired;
mod requests;
mod search;
mod settings;
mod spent;
mod steps;
mod tracking;
mod updates;
mod visicon;
mod windows;

pub(crate) use paired::Half;
pub(crate) use steps::Step;
pub(crate) use visicon::FeatureId;
pub(crate) use windows::Windows;

use crate::buffers::{VISUAL, VISUAL_LOCATION};
use crate::chunks::Slots;
use crate::engine::{Engine, Model};
use crate::modules::stages::Stages;
use crate::modules::{Faculty, Port, State};
use crate::schema::Slot;
use crate::spec::{Constraint, Relation, Spec};
use mindwright_core::Shared;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

pub(crate) const FACULTIES: &[Faculty] = &[
    Faculty {
        name: ":VISION",
        buffers: &[
            Port { name: "visual-location", queries: &["ATTENDED"], parameters: &[":ATTENDED", ":NEAREST", ":CENTER"] },
            Port {
                name: "visual",
                queries: &[
                    "SCENE-CHANGE-VALUE",
                    "SCENE-CHANGE",
                    "MODALITY",
                    "PREPARATION",
                    "EXECUTION",
                    "PROCESSOR",
                    "LAST-COMMAND",
                ],
                parameters: &[],
            },
        ],
        parameters: settings::PARAMETERS,
        commands: commands::TABLE,
        signals: &["visicon-update", "update-attended-loc", "visual-clear", "installing-vision-device", "proc-display"],
        prepare,
        changed: Engine::vision_parameter_changed,
        request: Engine::request_vision,
        state: |engine, buffer| {
            let vision = &engine.model.vision;
            match buffer {
                VISUAL => State { busy: vision.stages.busy(), error: vision.attention.failed },
                _ => State { busy: false, error: vision.search_failed },
            }
        },
        query: Engine::query_vision,
        status: Engine::vision_status,
        roots,
        ..Faculty::PLAIN
    },
    windows::FACULTY,
    emma::FACULTY,
];

/// The slots that hold a location's x, y and distance.
type Axes = [Slot; 3];

macro_rules! vocabulary {
    (slots: $($slot:ident $slot_name:literal)*; symbols: $($symbol:ident $symbol_name:literal)*) => {
        /// The slots and symbols that are used for each feature or request, looked up once.
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        struct Words { $($slot: Slot,)* $($symbol: Val,)* }

        impl Words {
            fn new(model: &mut Model, lisp: &mut Lisp) -> Words {
                Words {
                    $($slot: model.schema.edit().declare(lisp.internal($slot_name)),)*
                    $($symbol: lisp.internal($symbol_name),)*
                }
            }
        }
    };
}

vocabulary! {
    slots: screen_x "screen-x" screen_y "screen-y" distance "distance" kind "kind" color "color" value "value"
        height "height" width "width" size "size" is_text "text" screen_pos "screen-pos" scale "scale" cmd "cmd"
        is_clear "clear" is_default "set-visloc-default" object "object" location "location"
        attended ":attended" nearest ":nearest" center ":center";
    symbols: text "text" visual_location "visual-location" new "new" current "current" lowest "lowest"
        highest "highest" clear "clear" none "none" find_location "find-location" move_attention "move-attention"
        black "black"
}

/// What one model holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Vision {
    pub settings: settings::Settings,
    words: Shared<Words>,
    stages: Stages,
    visicon: visicon::Visicon,
    attention: attention::Attention,
    axes: Axes,
    /// What clockwise goes around, unless a request says.
    centre: [f64; 2],
    /// Picks the location that is put in the buffer unasked. There is none after a request for one that could not be read.
    preference: Option<Shared<Spec>>,
    /// The event that will take that location out again.
    unstuffing: Option<u32>,
    search_failed: bool,
    /// The function that makes a feature's object chunk in place of its description.
    object_creator: Val,
    /// What counts as part of a word, beside letters and digits. Newest first.
    word_characters: Vec<char>,
    views: Vec<windows::View>,
    /// The slots of the first word that was seen, as a pattern for the rest.
    word_pattern: Option<Shared<[Slots; 3]>>,
    emma: Shared<emma::Emma>,
}

fn prepare(engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
    let words = Words::new(&mut engine.model, lisp);
    engine.model.buffers[VISUAL_LOCATION].needs_copies = true;
    let vision = &mut engine.model.vision;
    let wanted = [(words.screen_x, words.lowest), (words.attended, words.new)];
    vision.preference = Some(Shared::new(wanted.map(|(slot, value)| is(slot, value)).into()));
    vision.axes = [words.screen_x, words.screen_y, words.distance];
    vision.stages.last = words.none;
    vision.words = Shared::new(words);
    Ok(())
}

fn roots(_: &Engine, model: &Model, roots: &mut Vec<Val>) {
    let vision = &model.vision;
    vision.visicon.roots(roots);
    vision.attention.roots(roots);
    roots.extend(vision.preference.iter().flat_map(|spec| spec.iter()).map(|constraint| constraint.value));
    roots.extend([vision.object_creator, vision.stages.last]);
}

fn is(slot: Slot, value: Val) -> Constraint {
    Constraint { relation: Relation::Is, slot, value }
}
