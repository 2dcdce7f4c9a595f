//! A symbol in eight bytes, and the table of the texts and large integers that do not fit.

use crate::arena::{Handle, handle};
use crate::fingerprint::Fingerprint;
use mindwright_core::{Interner, share};
use serde::{Deserialize, Serialize};

handle! {
    /// An identifier. The collector reuses one that nothing holds, so a module must give those that it keeps as roots.
    Id
}

/// Two symbols are the same exactly when they are `==`. The order is arbitrary, but fixed.
///
/// The top 16 bits are a tag. A float's bits are raised by `FLOAT`, which no float overflows but NaNs that are never made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Val(u64);

const TEXT: u64 = 1 << 48;
const SMALL: u64 = 2 << 48;
const LARGE: u64 = 3 << 48;
const HIDDEN: u64 = 4 << 48;
const FLOAT: u64 = 5 << 48;

/// A symbol taken apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Atom<'a> {
    Id(Id),
    Text(&'a str),
    Int(i64),
    Float(f64),
}

impl Val {
    /// Stands where there is no symbol.
    pub const NONE: Val = Val(0);
    /// The attribute under which a state's acceptable preferences for operators are filed.
    pub const PROPOSALS: Val = Val(HIDDEN);
    /// The attribute under which conditions wait that take any attribute.
    pub const ANY: Val = Val(HIDDEN + 1);
    /// The attributes under which the blank identifier lists the states, and the owner of every element.
    pub const STATES: Val = Val(HIDDEN + 2);
    pub const OWNERS: Val = Val(HIDDEN + 3);

    #[inline]
    pub fn float(x: f64) -> Val {
        Val(if x.is_nan() { 0x7ff8 << 48 } else { (x + 0.0).to_bits() } + FLOAT)
    }

    #[inline(always)]
    pub fn id(self) -> Option<Id> {
        (self.0 < TEXT).then(|| Id::at(self.0 as usize))
    }

    /// An integer of at most 48 bits. [`Symbols::as_int`] gives any.
    #[inline(always)]
    pub fn small_int(self) -> Option<i64> {
        (self.0 >> 48 == SMALL >> 48).then_some((self.0 << 16) as i64 >> 16)
    }

    #[inline(always)]
    pub fn as_float(self) -> Option<f64> {
        self.0.checked_sub(FLOAT).map(f64::from_bits)
    }

    #[inline]
    pub fn is_text(self) -> bool {
        self.0 >> 48 == TEXT >> 48
    }

    #[inline]
    pub fn is_number(self) -> bool {
        self.0 >= SMALL
    }

    #[inline(always)]
    pub fn digest(self) -> u32 {
        (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0
    }
}

impl From<Id> for Val {
    #[inline(always)]
    fn from(id: Id) -> Val {
        Val(id.index() as u64)
    }
}

macro_rules! words {
    ($($name:ident $text:literal)*) => {
        /// The texts that the architecture itself uses.
        pub(crate) mod word {
            use super::{TEXT, Val};

            #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
            enum Number { $($name),* }
            $(pub const $name: Val = Val(TEXT + Number::$name as u64);)*
            pub(super) const ALL: &[&str] = &[$($text),*];
        }
    };
}

words! {
    STATE "state" OPERATOR "operator" SUPERSTATE "superstate" TYPE "type" NIL "nil" T "t" NAME "name" NONE "none"
    ATTRIBUTE "attribute" IMPASSE "impasse" CHOICES "choices" MULTIPLE "multiple" QUIESCENCE "quiescence"
    COMPLETE "complete" ERROR "error" TRUE "true" FALSE "false" LENGTH "length" SELF "self"
    PARAMETERS "parameters"
    TIE "tie" CONFLICT "conflict" CONSTRAINT_FAILURE "constraint-failure" NO_CHANGE "no-change"
    ITEM "item" ITEM_COUNT "item-count" NON_NUMERIC "non-numeric" NON_NUMERIC_COUNT "non-numeric-count"
    NEW_LINE "\n" X "x" Y "y" ID "id"
    IO "io" INPUT_LINK "input-link" OUTPUT_LINK "output-link" REWARD_LINK "reward-link"
    REWARD "reward" VALUE "value"
    STORE "store" STORE_NEW "store-new" MATH_QUERY "math-query" DEPTH "depth" LINK_TO_LTM "link-to-ltm"
    LINK_TO_NEW_LTM "link-to-new-ltm" YES "yes" NO "no" DEPTH_RETRIEVED "depth-retrieved" LESS "less"
    GREATER "greater" LESS_OR_EQUAL "less-or-equal" GREATER_OR_EQUAL "greater-or-equal" MAX "max" MIN "min"
    EPMEM "epmem" SMEM "smem" COMMAND "command" RESULT "result" PRESENT_ID "present-id"
    RETRIEVE "retrieve" QUERY "query" NEG_QUERY "neg-query" PROHIBIT "prohibit" RETRIEVED "retrieved"
    SUCCESS "success" FAILURE "failure" BAD_CMD "bad-cmd" STATUS "status"
    NEXT "next" PREVIOUS "previous" BEFORE "before" AFTER "after" PROPOSED "operator*" NO_MEMORY "no-memory"
    MEMORY_ID "memory-id" CUE_SIZE "cue-size" MATCH_CARDINALITY "match-cardinality" MATCH_SCORE "match-score"
    NORMALIZED_MATCH_SCORE "normalized-match-score" GRAPH_MATCH "graph-match" MAPPING "mapping" NODE "node" CUE "cue"
}

/// Entries are never removed.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Symbols {
    texts: Interner,
    large: mindwright_core::Set<i64>,
    /// Roughly what the entries take.
    pub bytes: u64,
}

share!(Symbols { shared: [texts], own: [large, bytes] });

impl Default for Symbols {
    fn default() -> Symbols {
        let mut symbols = Symbols { texts: Interner::default(), large: Default::default(), bytes: 0 };
        word::ALL.iter().for_each(|text| _ = symbols.text(text));
        symbols
    }
}

impl Symbols {
    pub fn text(&mut self, text: &str) -> Val {
        self.find(text).unwrap_or_else(|| {
            self.bytes += 48 + text.len() as u64;
            Val(TEXT + u64::from(self.texts.intern(text)))
        })
    }

    /// The symbol here for one of another table's.
    pub fn copy_of(&mut self, value: Val, from: &Symbols) -> Val {
        match from.atom(value) {
            Atom::Text(text) => self.text(text),
            Atom::Int(n) => self.int(n),
            Atom::Id(_) | Atom::Float(_) => value,
        }
    }

    /// A hash of a constant that is the same in every table.
    pub fn signature(&self, value: Val) -> u64 {
        match self.atom(value) {
            Atom::Text(text) => Fingerprint::of(text),
            Atom::Int(n) => Fingerprint::of(n as u64),
            Atom::Id(_) | Atom::Float(_) => value.0,
        }
    }

    pub fn find(&self, text: &str) -> Option<Val> {
        self.texts.find(text).map(|index| Val(TEXT + u64::from(index)))
    }

    #[inline]
    pub fn int(&mut self, n: i64) -> Val {
        if n << 16 >> 16 == n { Val(SMALL | n as u64 & (TEXT - 1)) } else { self.large_int(n) }
    }

    #[cold]
    fn large_int(&mut self, n: i64) -> Val {
        let (index, is_new) = self.large.insert_full(n);
        self.bytes += 24 * u64::from(is_new);
        Val(LARGE + index as u64)
    }

    #[inline]
    pub fn as_int(&self, value: Val) -> Option<i64> {
        let large = || self.large.get_index(value.0.wrapping_sub(LARGE).try_into().ok()?).copied();
        value.small_int().or_else(large)
    }

    /// An integer or a float.
    #[inline]
    pub fn as_number(&self, value: Val) -> Option<f64> {
        value.as_float().or_else(|| self.as_int(value).map(|n| n as f64))
    }

    #[inline]
    pub fn as_text(&self, value: Val) -> Option<&str> {
        value.is_text().then(|| self.texts.name(value.0 as u32))
    }

    #[inline]
    pub fn atom(&self, value: Val) -> Atom<'_> {
        (value.id().map(Atom::Id))
            .or_else(|| self.as_int(value).map(Atom::Int))
            .or_else(|| value.as_float().map(Atom::Float))
            .unwrap_or_else(|| Atom::Text(self.as_text(value).unwrap_or_default()))
    }
}
