//! The parameters of BOLD predictions. They are kept so that models which set them load; nothing is predicted.

use super::Faculty;
use crate::parameters::{Parameter, Takes};

pub(crate) const FACULTIES: &[Faculty] = &[Faculty { name: "BOLD", parameters: PARAMETERS, ..Faculty::PLAIN }];

const INTEGER: Takes = Takes::Passing(|_, value| value.as_int().is_some(), "an integer");
const POSITIVE: Takes = Takes::Worded(&Takes::Positive, "a positive number");
const MODE: Takes = Takes::Passing(|lisp, value| matches!(lisp.word(value), "ACT-R" | "SPM"), "either act-r or spm");

const fn kept(name: &'static str, default: &'static str, takes: Takes, about: &'static str) -> Parameter {
    Parameter { name, default, takes, about, store: |_, _, _| () }
}

#[rustfmt::skip]
const PARAMETERS: &[Parameter] = &[
    kept(":BOLD-EXP", "5", INTEGER, "Exponent parameter for computing the BOLD response."),
    kept(":BOLD-INC", "2", POSITIVE, "Time increment in seconds for computing the BOLD response."),
    kept(":BOLD-NEGATIVE", "1", Takes::NotNegative, "Factor for the negative component of the hemodynamic response curve."),
    kept(":BOLD-PARAM-MODE", "act-r", MODE, "Set how exp and scale parameters determine the hemodynamic response curve."),
    kept(":BOLD-POSITIVE", "6", Takes::NotNegative, "Factor for the positive component of the hemodynamic response curve."),
    kept(":BOLD-SCALE", "1.0", Takes::Number, "Scale parameter for computing the BOLD response."),
    kept(":BOLD-SETTLE", "40", POSITIVE, "Time window in seconds for computing the BOLD response."),
    kept(":NEG-BOLD-EXP", "15", INTEGER, "Exponent parameter for computing a negative component of the BOLD response."),
    kept(":NEG-BOLD-SCALE", "1.0", Takes::Number, "Scale parameter for computing a negative component of the BOLD response."),
    kept(":POINT-PREDICT", "(goal)", Takes::Buffers, "List of buffers for which the point based computation should be used to compute the BOLD response."),
];
