//! A rule set as it is read: criteria, rules and groups of responses, with names turned into indexes.

use crate::contexts::{Update, seconds};
use crate::index::Index;
use crate::matcher::{Key, Matcher};
use crate::template::Template;
use mindwright_core::{Map, Random, Span, Time};
use std::ops::Range;
use std::sync::Arc;

pub type RuleId = u32;
pub type GroupId = u32;
pub type EntryId = u32;

/// Before the name of a context that the world remembers.
pub const WORLD: &str = "world";

#[derive(Debug, Default)]
pub struct Book {
    /// The lower-case name of each fact that is read, with its spelling and place where it first is.
    pub keys: Map<String, (String, Span)>,
    /// By lower-case `name::key`.
    pub enumerations: Map<String, f64>,
    pub tests: Vec<Test>,
    pub criteria: Vec<Criterion>,
    pub rules: Vec<Rule>,
    pub groups: Vec<Group>,
    pub entries: Vec<Entry>,
    pub picks: Vec<Pick>,
    pub files: Vec<String>,
    pub rules_left_out: usize,
    pub index: Index,
}

#[derive(Debug)]
pub struct Test {
    pub key: Key,
    pub matcher: Matcher,
    pub span: Span,
}

/// One test, or the tests of a group and of the groups in it. It holds if any of them does.
#[derive(Debug)]
pub struct Criterion {
    /// Each test, and its weight in millionths.
    pub terms: Vec<(u32, i64)>,
    pub is_required: bool,
}

#[derive(Debug)]
pub struct Rule {
    /// No other rule has it: a second `A` is `A#2`.
    pub name: String,
    pub span: Span,
    pub criteria: Vec<u32>,
    pub groups: Vec<GroupId>,
    pub matches_once: bool,
    pub contexts: Vec<Context>,
    pub is_for_world: bool,
}

#[derive(Clone, Debug)]
pub struct Context {
    /// In lower case, and for the world with its prefix.
    pub name: Arc<String>,
    pub change: Change,
    pub lifetime: Option<Time>,
}

#[derive(Clone, Debug)]
pub enum Change {
    Fixed(Update),
    From(Template),
}

#[derive(Debug, Default)]
pub struct Group {
    /// No other group has it.
    pub name: String,
    pub entries: Range<EntryId>,
    pub permits_repeats: bool,
    pub is_sequential: bool,
    pub runs_once: bool,
}

/// What an entry of a response group is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResponseKind {
    Speak,
    Sentence,
    Scene,
    Print,
    /// Starts an action.
    Do,
    /// Breaks off the action that is running.
    Stop,
}

impl ResponseKind {
    pub(crate) const ALL: [ResponseKind; 6] =
        [Self::Speak, Self::Sentence, Self::Scene, Self::Print, Self::Do, Self::Stop];

    /// Its word in a file.
    pub fn name(self) -> &'static str {
        ["speak", "sentence", "scene", "print", "do", "stop"][self as usize]
    }

    pub(crate) fn is_spoken(self) -> bool {
        matches!(self, Self::Speak | Self::Sentence | Self::Scene)
    }
}

#[derive(Debug)]
pub struct Entry {
    pub group: GroupId,
    pub body: Body,
    /// The line, or the name of the action or the group.
    pub text: Template,
    pub span: Span,
    pub arguments: Vec<Argument>,
    pub options: Options,
    /// How many that are written the same come before it in its group.
    pub twins: u32,
}

impl Entry {
    /// Without its options.
    pub fn written(&self) -> String {
        let kind = if let Body::Leaf(kind) = self.body { kind.name() } else { "response" };
        let arguments = self.arguments.iter().map(|it| format!(" {}={}", it.name, it.value.written));
        format!("{kind} {}{}", self.text.written, arguments.collect::<String>())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Body {
    Leaf(ResponseKind),
    /// `None` if there is no such group.
    Group(Option<GroupId>),
}

#[derive(Debug)]
pub struct Argument {
    pub name: String,
    pub value: Template,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub weight: Option<f64>,
    pub odds: Option<f64>,
    pub is_first: bool,
    pub is_last: bool,
    pub speaks_once: bool,
    pub is_alongside: bool,
    pub has_no_scene: bool,
    pub stops_on_nonidle: bool,
    pub respeak_delay: Option<Interval>,
    pub predelay: Option<Interval>,
    pub delay: Option<Interval>,
    pub weapon_delay: Option<Interval>,
    pub sound_level: Option<Arc<String>>,
    pub then: Option<Arc<Then>>,
    pub fire: Option<Arc<Then>>,
}

/// A follow-up, or an input for the game.
#[derive(Debug)]
pub struct Then {
    pub target: Template,
    /// The concept or the input.
    pub what: Arc<String>,
    pub contexts: Vec<Context>,
    pub delay: Interval,
    pub span: Span,
}

/// In seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interval(pub f64, pub f64);

impl Interval {
    pub fn draw(self, random: &mut Random) -> Time {
        seconds(if self.0 == self.1 { self.0 } else { self.0 + (self.1 - self.0) * random.unit() })
    }
}

/// The best of the objects of a kind, under a name of its own.
#[derive(Debug)]
pub struct Pick {
    pub name: String,
    pub kind: String,
    pub span: Span,
    pub conditions: Vec<(String, Matcher, Span)>,
    /// Each attribute to rank by, and whether more is better.
    pub ranks: Vec<(String, bool, Span)>,
}

impl Book {
    /// `name` is in lower case.
    pub fn key(&self, name: &str) -> Option<Key> {
        self.keys.get_index_of(name).map(|at| Key(at as u32))
    }

    pub fn key_name(&self, key: Key) -> &str {
        self.keys.get_index(key.0 as usize).map_or("", |(name, _)| name)
    }

    /// The value of `[name::key]`.
    pub fn enumerated(&self, written: &str) -> Option<f64> {
        self.enumerations.get(&written.strip_prefix('[')?.strip_suffix(']')?.to_ascii_lowercase()).copied()
    }
}
