//! What the interpreter asks of a data model. The native one and the full engine give the same answers.

use crate::bits::Bits;
use crate::chart::{Chart, CodeId, Origin, Slot, Surroundings};
use crate::datum::{Datum, Text};
use crate::event::{Event, SessionId};
use crate::native::Native;
use crate::picture::Picture;
use mindwright_core::{ObjectId, Random, Symbol, Symbols, Time};
use serde::{Deserialize, Serialize};

#[derive(Debug)]
pub enum Failure {
    /// The chart gets an `error.execution`, and goes on.
    Thrown(Box<str>),
    Work,
    Memory,
}

pub type Outcome<T> = Result<T, Failure>;

#[cold]
pub fn throw<T>(message: impl Into<Box<str>>) -> Outcome<T> {
    Err(Failure::Thrown(message.into()))
}

/// Counts a step's work, and the bytes that a mind has taken since they were last added up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Meter {
    pub work_left: u64,
    pub grown: u64,
    pub most_bytes: u64,
}

impl Meter {
    #[inline]
    pub fn work(&mut self, work: u64) -> Outcome<()> {
        let Some(left) = self.work_left.checked_sub(work) else { return Err(Failure::Work) };
        self.work_left = left;
        Ok(())
    }

    #[inline]
    pub fn grow(&mut self, bytes: u64) -> Outcome<()> {
        self.grown = self.grown.saturating_add(bytes);
        if self.grown > self.most_bytes { Err(Failure::Memory) } else { self.work(bytes / 64) }
    }
}

/// All that code can see or use up, beyond its own variables.
pub struct Scope<'a> {
    pub chart: &'a Chart,
    pub surroundings: &'a Surroundings,
    pub active: &'a Bits,
    pub event: Option<&'a Event>,
    pub session: SessionId,
    pub now: Time,
    pub picture: &'a Picture,
    pub symbols: &'a Symbols,
    pub random: &'a mut Random,
    pub meter: &'a mut Meter,
}

pub trait DataModel {
    fn test(&mut self, code: CodeId, scope: &mut Scope<'_>) -> Outcome<bool>;

    /// A copy of an expression's value.
    fn value(&mut self, code: CodeId, scope: &mut Scope<'_>) -> Outcome<Datum>;

    fn run(&mut self, script: CodeId, scope: &mut Scope<'_>) -> Outcome<()>;

    fn assign(&mut self, location: CodeId, value: &Origin, scope: &mut Scope<'_>) -> Outcome<()>;

    /// Sets a variable, which need not exist.
    fn define(&mut self, name: &str, value: &Origin, scope: &mut Scope<'_>) -> Outcome<()>;

    /// Takes a shallow copy of an array, and gives its length.
    fn begin_loop(&mut self, array: CodeId, scope: &mut Scope<'_>) -> Outcome<usize>;

    fn turn_loop(&mut self, at: usize, item: Slot, index: Option<Slot>, scope: &mut Scope<'_>) -> Outcome<()>;

    fn end_loop(&mut self);

    /// The scope has a new event from now on.
    fn change_event(&mut self);

    /// These objects, of these kinds, have appeared, changed or vanished.
    fn perceive(&mut self, _changed: &[(ObjectId, Symbol)], _scope: &mut Scope<'_>) -> Outcome<()> {
        Ok(())
    }

    /// Every variable but the functions, with its value if that is plain data.
    fn variables(&self, chart: &Chart, meter: &mut Meter) -> Vec<(Text, Option<Datum>)>;

    /// The same, without running any of the chart's code, such as a getter.
    fn peek(&self, chart: &Chart, meter: &mut Meter) -> Vec<(Text, Option<Datum>)> {
        self.variables(chart, meter)
    }

    /// About how many bytes it holds, unless it keeps to the limit by itself.
    fn weight(&self) -> u64 {
        0
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Model {
    Native(Native),
    /// A mind that may hold one of these is cloned and saved by replay, never through here.
    #[cfg(feature = "ecmascript")]
    #[serde(skip)]
    Script(crate::script::Script),
}

impl Model {
    #[inline]
    pub fn get(&mut self) -> &mut dyn DataModel {
        match self {
            Model::Native(native) => native,
            #[cfg(feature = "ecmascript")]
            Model::Script(script) => script,
        }
    }

    pub fn view(&self) -> &dyn DataModel {
        match self {
            Model::Native(native) => native,
            #[cfg(feature = "ecmascript")]
            Model::Script(script) => script,
        }
    }
}
