//! The parameters of vision, and those of the display that it looks at.

use crate::engine::Engine;
use crate::parameters::{Takes, parameters};
use crate::spec::Token;
use mindwright_lisp::{Lisp, Res, Val};

const SWITCH: Takes = Takes::Worded(&Takes::Flag, "T or NIL");
const MEASURE: Takes = Takes::Worded(&Takes::Positive, "a non-negative number");
const SHARE: Takes = Takes::Passing(
    |lisp, value| lisp.as_f64(value).is_some_and(|share| (0.0..=1.0).contains(&share)),
    "a number in the range [0.0,1.0]",
);
const DELAY: Takes =
    Takes::Passing(|lisp, value| value.is_nil() || value == Val::T || lisp.is_number(value), "T, NIL, or a number");
pub(super) const COLOUR: Takes = Takes::Passing(is_word, "T, NIL, a symbol, or string");

pub(super) fn is_word(lisp: &Lisp, value: Val) -> bool {
    value.is_symbol() || lisp.as_str(value).is_some()
}

parameters! {
    in vision.settings;
    ":SCENE-CHANGE-THRESHOLD" change_threshold: f64 = "0.25", SHARE, "Proportion of visicon which must change to signal a scene change";
    ":OPTIMIZE-VISUAL" whole_words: bool = "t", SWITCH, "If set to nil the default devices process text into sub-letter features";
    ":VISUAL-ATTENTION-LATENCY" latency: i64 = "0.085", Seconds, "Time for a shift of visual attention";
    ":VISUAL-FINST-SPAN" finst_span: i64 = "3.0", Seconds, "Lifespan of a visual finst";
    ":VISUAL-MOVEMENT-TOLERANCE" tolerance: f64 = "0.5", NotNegative, "How far something can move while still being seen as the same object.";
    ":VISUAL-NUM-FINSTS" finsts: f32 = "4", Worded(&Positive, "a positive number"), "Number of visual finsts.";
    ":VISUAL-ONSET-SPAN" onset_span: i64 = "0.5", Seconds, "Lifespan of new visual objects being marked as NEW";
    ":AUTO-ATTEND" auto_attend: bool = "nil", SWITCH, "Whether visual-location requests automatically generate an attention shift";
    ":VISUAL-ENCODING-HOOK" encoding_hook: Val = "nil", Worded(&Hook, "Local or remote function or NIL"), "User hook for overriding the encoding time of an attention shift";
    ":DELETE-VISICON-CHUNKS" purge: bool = "t", SWITCH, "Whether proc-display should delete and unintern the name of old chunks that were in the visicon";
    ":UNSTUFF-VISUAL-LOCATION" unstuff: Val = "t", DELAY, "Whether chunks stuffed into the visual-location buffer should be automatically cleared by the module if unused";
    ":OVERSTUFF-VISUAL-LOCATION" overstuff: bool = "nil", SWITCH, "Whether a chunk previously stuffed into the visual-location buffer can be overwritten by a new chunk to be stuffed";
    ":TRACKING-CLEAR" tracking_clears: bool = "t", SWITCH, "Whether a tracking failure clears the currently attended location";
    ":SHOW-FOCUS" focus_colour: Val = "nil", COLOUR, "Show the focus ring on the GUI?  T, a string, or symbol will enable, and some devices will use the value to indicate a color.";
    ":FORCE-VISUAL-COMMANDS" announced: bool = "nil", SWITCH, "Whether proc-display and all [add|delete|modify]-visicon-features calls are always called as a command";
    ":PIXELS-PER-INCH" pixels_per_inch: f32 = "72.0", MEASURE, "Pixels per inch of display";
    ":VIEWING-DISTANCE" inches: f32 = "15.0", MEASURE, "Distance of the eyes from the display, in inches.";
    ":STABLE-LOC-NAMES" stable_names: bool = "t", SWITCH, "Whether or not to sort the virtual window's subviews to guarantee the names always line up";
}

impl Engine {
    pub(super) fn vision_parameter_changed(&mut self, lisp: &mut Lisp, name: &str) -> Res<()> {
        let vision = &mut self.model.vision;
        match name {
            ":VISUAL-FINST-SPAN" | ":VISUAL-NUM-FINSTS" => self.age_features(),
            ":OPTIMIZE-VISUAL" if !vision.settings.whole_words => {
                self.refuse(lisp, "Vision module does not currently support :optimize-visual set to nil", &[])?;
                self.set_named_parameter(lisp, name, Val::T)?;
            }
            ":VISUAL-ENCODING-HOOK" => {
                let new = vision.settings.encoding_hook;
                let old = std::mem::replace(&mut vision.attention.hook, new);
                if old.is_true() && new.is_true() {
                    self.warn(lisp, ":visual-encoding-hook parameter being changed from ~s to ~s.", &[old, new])?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn set_named_parameter(&mut self, lisp: &mut Lisp, name: &str, value: Val) -> Res<()> {
        let name = Token { value: lisp.internal(name), position: 0 };
        self.set_parameter(lisp, name, value).map(drop)
    }
}
