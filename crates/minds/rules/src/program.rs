//! A file of rules once it has been read and checked.

use mindwright_actr::Kernel;
use mindwright_core::{Field, Limits, Set, Source, Symbol, Time, Value};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    World(Symbol),
    /// By its place in [`Program::own_names`].
    Own(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    /// A number drawn from between the two.
    Between,
}

#[derive(Clone, Debug)]
pub enum Expression {
    Constant(Value),
    Nothing,
    Word(Name),
    Variable(u32),
    /// What the rule has found, by the order in which it speaks of them.
    Thing(u32),
    /// The one object of a kind.
    Only(Name),
    /// An object of a kind, drawn from those in sight.
    RandomThing(Name),
    RandomWord(Vec<Symbol>),
    Attribute(Box<Expression>, Name),
    Arithmetic(Operator, Box<[Expression; 2]>),
    Time,
    /// What the last action gave.
    Result,
}

#[derive(Clone, Debug)]
pub enum Comparison {
    /// Any of these.
    Is(Vec<Expression>),
    Above(Expression),
    AtLeast(Expression),
    Below(Expression),
    AtMost(Expression),
    Between(Expression, Expression),
    Known,
}

/// Where things are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Sense {
    Seen,
    Heard,
    /// Objects that have just gone.
    Lost,
    Failed,
    Managed,
    Remembered,
    /// In a memory that several minds share, whose memories are objects.
    Shared,
}

impl Sense {
    pub fn is_passing(self) -> bool {
        matches!(self, Sense::Heard | Sense::Lost | Sense::Failed | Sense::Managed)
    }
}

#[derive(Clone, Debug)]
pub struct Search {
    pub sense: Sense,
    pub kind: Name,
    pub tests: Vec<Condition>,
    /// Each narrows what is left to those with its highest value, or else its lowest.
    pub extremes: Vec<(Expression, bool)>,
    pub is_latest: bool,
}

#[derive(Clone, Debug)]
pub enum Condition {
    /// Finds a thing that the rest of the rule can speak of.
    Find(Search),
    Count(Search, Comparison),
    Not(Box<Condition>),
    Either(Box<[Condition; 2]>),
    Compare(Expression, Comparison),
    /// A thing of an undeclared kind has this flag, or holds this word.
    Quality(Expression, Name),
    /// The mode is one of these, and has lasted this many seconds.
    Mode(Vec<u32>, Option<Expression>),
    After(Expression),
    Every(Expression),
    Once,
    Busy,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Name,
    /// Unless the action is undeclared.
    pub field: Option<Field>,
    pub value: Expression,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub action: Name,
    pub arguments: Vec<Argument>,
    pub place: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Deed {
    /// Starts an action and waits for its end.
    Do(Call),
    Start(Call),
    /// An action that only tells other minds something.
    Tell(Call),
    Wait(Expression),
    Rest,
    Stop,
    Become(u32),
    Remember {
        kind: u32,
        thing: Option<u32>,
        values: Vec<(Name, Expression)>,
    },
    /// With the action that does it, for a shared memory.
    Forget(u32, Option<Call>),
    Each(Search, Box<Deed>),
    Set(u32, Expression),
    Reward(Expression),
    Succeed(Expression),
    Fail,
}

impl Deed {
    /// Whether it takes no time and leaves what the character is doing alone.
    pub fn is_note(&self) -> bool {
        use Deed::*;
        matches!(self, Tell(_) | Remember { .. } | Forget(..) | Each(..) | Set(..) | Reward(_))
    }
}

/// One way for a rule to apply.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub conditions: Vec<Condition>,
    /// Each condition's words, and their place.
    pub wordings: Vec<(String, Range<usize>)>,
    pub chance: Option<Expression>,
}

impl Case {
    /// What finds each of the things that the rule speaks of.
    pub fn searches(&self) -> impl Iterator<Item = &Search> {
        self.conditions.iter().filter_map(|it| if let Condition::Find(search) = it { Some(search) } else { None })
    }
}

/// When a rule's recalling a memory strengthens it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rehearsal {
    Always,
    /// Once for each thing that brings it to mind, so that dwelling on it cannot keep it for ever.
    WhenPrompted,
    Never,
}

/// The first half of a sentence.
#[derive(Debug)]
pub struct Trigger {
    /// The sentence, with its heading. It names the trigger over a reload.
    pub key: String,
    /// Empty for every mode.
    pub modes: Arc<[u32]>,
    /// Where the heading that names them is.
    pub heading: Range<usize>,
    pub cases: Vec<Case>,
    /// The sentence's own rule, and those after it that begin with `Or` and have no conditions.
    pub rules: Range<u32>,
    /// The triggers that its `Otherwise` refers to.
    pub others: Range<u32>,
    pub is_note: bool,
}

/// The second half of a sentence. Its place among the rules is the number of its production in the kernel.
#[derive(Debug)]
pub struct Rule {
    /// Its label, or else its line, as in `line-3`. It is what a user types to ask about the rule.
    pub id: String,
    /// Its label, or else its wording. It names the rule over a reload.
    pub key: String,
    /// Its heading, its conditions even if it shares them, and its steps.
    pub wording: String,
    /// Its words, on one line.
    pub text: String,
    pub line: u32,
    pub place: Range<usize>,
    pub trigger: u32,
    /// Its steps, for each case of its trigger.
    pub plans: Vec<Vec<Deed>>,
    /// Its place in [`Program::choices`].
    pub rank: u32,
    pub has_rivals: bool,
    pub rehearsal: Rehearsal,
    pub worth: f64,
    pub is_uninterrupted: bool,
    /// The mode that it changes to, if it does nothing else but take notes.
    pub switch: Option<u32>,
}

impl Rule {
    /// As in "the rule on line 3".
    pub fn title(&self) -> String {
        format!("the rule on line {}", self.line)
    }
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub initial: Option<Value>,
}

#[derive(Debug)]
pub struct MemoryKind {
    pub name: Name,
    /// The least activation at which one is recalled.
    pub threshold: f64,
}

pub struct Program {
    pub source: Arc<Source>,
    /// The names that the world's interface does not have.
    pub own_names: Set<String>,
    pub triggers: Vec<Trigger>,
    pub rules: Vec<Rule>,
    /// The triggers of each group of rivals, most urgent first.
    pub choices: Vec<Range<u32>>,
    pub notes: Vec<Range<u32>>,
    pub modes: Set<String>,
    pub first_mode: Option<u32>,
    pub variables: Vec<Variable>,
    pub memories: Vec<MemoryKind>,
    /// What passes that any rule speaks of.
    pub noticed: Set<(Sense, Name)>,
    /// The attribute that gives a shared memory's strength.
    pub activation: Option<Symbol>,
    pub thinking_time: Time,
    pub attention_span: Time,
    pub has_memory_noise: bool,
    /// Whether it serves another mind's actions.
    pub is_delegate: bool,
    pub limits: Limits,
    pub kernel: Kernel,
}

/// A number as a value, which is whole if it can be.
pub fn number(number: f64) -> Option<Value> {
    let is_whole = number.fract() == 0.0 && number.abs() < 9e15;
    number.is_finite().then_some(if is_whole { Value::Whole(number as i64) } else { Value::Number(number) })
}

pub fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::Whole(whole) => Some(*whole as f64),
        Value::Number(number) => Some(*number).filter(|number| !number.is_nan()),
        _ => None,
    }
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase).map(|c| if c == '_' || c == ' ' { '-' } else { c })
}

/// A name in lower case, with hyphens between its words.
pub fn plain(name: &str) -> String {
    folded(name).collect()
}

pub fn is_alike(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}
