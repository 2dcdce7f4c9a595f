//! The declarative module's own parameters.

use crate::agenda::Detail;
use crate::engine::Engine;
use crate::parameters::parameters;
use crate::real::Real;
use mindwright_lisp::{Lisp, Res, Val};

parameters! {
    in memory.settings;
    ":BLC" base_constant: Real = "0.0", Number, "Base Level Constant";
    ":BLL" decay: Option<Real> = "nil", PositiveOrNil, "Base Level Learning";
    ":ANS" activation_noise: Option<Real> = "nil", PositiveOrNil, "Activation Noise S";
    ":LE" latency_exponent: Real = "1.0", NotNegative, "Latency Exponent";
    ":RT" threshold: Real = "0.0", Number, "Retrieval Threshold";
    ":MAS" most_association: Option<Real> = "nil", NumberOrNil, "Maximum Associative Strength";
    ":SACT" saved_trace: Detail = "nil", LevelOrFlag, "Save Activation Trace";
    ":DECLARATIVE-FINST-SPAN" finst_span: i64 = "3.0", Worded(&PositiveSeconds, "positive number"), "Duration of declarative finst markers in seconds";
    ":DECLARATIVE-STUFFING" stuffing: Val = "nil", PositiveOrNil, "Period of declarative buffer stuffing attempts";
    ":BL-HOOK" base_hook: Val = "nil", Hook, "Baselevel component hook";
    ":PARTIAL-MATCHING-HOOK" mismatch_hook: Val = "nil", Hook, "Partial matching component hook";
    ":RETRIEVAL-REQUEST-HOOK" request_hooks: Val = "nil", Hooks, "Retrieval notification hook";
    ":CACHE-SIM-HOOK-RESULTS" caches_similarities: bool = "nil", Flag, "Whether the results of calling a sim-hook function should be cached to avoid future calls to the hook function";
}

pub(super) fn changed(engine: &mut Engine, lisp: &mut Lisp, name: &str) -> Res<()> {
    let optimized = engine.model.settings.kept_references.0.is_some();
    if name == ":BLL" && optimized && engine.model.memory.settings.decay >= Some(Real::whole(1)) {
        let text = "Setting :bll to a value >= 1 when optimized learning is enabled will result in complex number \
            activations and probably errors.";
        engine.warn(lisp, text, &[])?;
    }
    super::spacing::defend(engine, lisp, name)
}
