//! The values that parameters take, and the forms in which the engine holds them.

use crate::agenda::Detail;
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Val};
use serde::{Deserialize, Serialize};

/// The values that a parameter takes.
#[derive(Clone, Copy)]
pub(crate) enum Takes {
    /// What passes a test, and how a warning says so.
    Passing(fn(&Lisp, Val) -> bool, &'static str),
    /// The same as another, in other words.
    Worded(&'static Takes, &'static str),
    Flag,
    Number,
    NumberOrNil,
    NotNegative,
    Positive,
    PositiveOrNil,
    /// Kept in whole milliseconds.
    Seconds,
    PositiveSeconds,
    FlagOrCount,
    FlagOrInteger,
    FlagOrWarn,
    Level,
    LevelOrFlag,
    Hook,
    /// Each setting adds a function.
    Hooks,
    /// Each setting adds a buffer.
    BufferNames,
    Buffers,
    Seed,
}

impl Takes {
    /// Without its wording.
    pub(super) fn plain(self) -> Takes {
        if let Takes::Worded(plain, _) = self { *plain } else { self }
    }

    pub(super) fn admits(self, engine: &Engine, lisp: &Lisp, value: Val) -> bool {
        let (number, flag, word) = (lisp.as_f32(value), value == Val::T || value.is_nil(), lisp.word(value));
        let (level, removal) = (matches!(word, "LOW" | "MEDIUM" | "HIGH"), lisp.word(lisp.first(value)) == ":REMOVE");
        let callable = value.is_nil() || engine.is_callable(lisp, value);
        match self {
            Takes::Passing(test, _) => test(lisp, value),
            Takes::Worded(plain, _) => plain.admits(engine, lisp, value),
            Takes::Flag => flag,
            Takes::Number => number.is_some(),
            Takes::NumberOrNil => number.is_some() || value.is_nil(),
            Takes::NotNegative | Takes::Seconds => number >= Some(0.0),
            Takes::Positive | Takes::PositiveSeconds => number > Some(0.0),
            Takes::PositiveOrNil => number > Some(0.0) || value.is_nil(),
            Takes::FlagOrCount => flag || number > Some(0.0),
            Takes::FlagOrInteger => flag || value.as_int().is_some(),
            Takes::FlagOrWarn => flag || word == "WARN",
            Takes::Level => level,
            Takes::LevelOrFlag => level || flag,
            Takes::Hook => callable,
            Takes::Hooks => callable || removal,
            Takes::BufferNames => value.is_symbol() || removal,
            Takes::Buffers => {
                value.is_list() && lisp.iter(value).all(|name| engine.find_buffer(lisp, lisp.word(name)).is_some())
            }
            Takes::Seed => lisp.iter(value).count() == 2 && lisp.iter(value).all(|part| lisp.as_u64(part).is_some()),
        }
    }

    pub(super) fn wording(self) -> &'static str {
        match self {
            Takes::Passing(_, wording) | Takes::Worded(_, wording) => wording,
            Takes::Flag => "T or nil",
            Takes::Number => "a number",
            Takes::NumberOrNil => "a number or nil",
            Takes::NotNegative | Takes::Seconds => "a non-negative number",
            Takes::Positive => "positive number",
            Takes::PositiveSeconds => "a positive number",
            Takes::PositiveOrNil => "a positive number or nil",
            Takes::FlagOrCount => "either t, nil, or a positive number",
            Takes::FlagOrInteger => "T, nil, or an integer",
            Takes::FlagOrWarn => "T, warn, or nil",
            Takes::Level => "one of high, medium, or low",
            Takes::LevelOrFlag => "T, nil, high, medium, or low",
            Takes::Hook => "a function, string naming a command, or nil",
            Takes::Hooks => "a function, string naming a command, nil, or (:remove <item>)",
            Takes::BufferNames => "a string or symbol or a list starting with :remove",
            Takes::Buffers => "a list of buffer names",
            Takes::Seed => "a list of two non-negative integers",
        }
    }
}

/// A number of parts by which times vary, or a number of references to keep; `t` gives a default.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Count<const FOR_T: u8>(pub Option<f64>);

/// The engine's own form of a checked value.
pub(crate) trait Decode {
    fn decode(lisp: &Lisp, value: Val) -> Self;
}

macro_rules! decode {
    ($($type:ty: $convert:expr;)*) => {
        $(impl Decode for $type {
            fn decode(lisp: &Lisp, value: Val) -> Self {
                let convert: fn(&Lisp, Val) -> Self = $convert;
                convert(lisp, value)
            }
        })*
    };
}

decode! {
    (): |_, _| ();
    bool: |_, value| value.is_true();
    Val: |_, value| value;
    f32: |lisp, value| lisp.as_f32(value).unwrap_or(0.0);
    f64: |lisp, value| lisp.as_f64(value).unwrap_or(0.0);
    Option<f32>: |lisp, value| lisp.as_f32(value);
    i64: |lisp, value| lisp.as_f32(value).map_or(0, |seconds| (f64::from(seconds) * 1000.0).round() as i64);
    Detail: |lisp, value| Detail::named(lisp.word(value));
}

impl<const FOR_T: u8> Decode for Count<FOR_T> {
    fn decode(lisp: &Lisp, value: Val) -> Self {
        Count(value.some().map(|value| lisp.as_f32(value).unwrap_or(FOR_T.into()).into()))
    }
}
