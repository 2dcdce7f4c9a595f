//! The state of one Lisp, its budgets, and what it needs from its host.

use crate::builtin::BUILTINS;
use crate::code::Op;
use crate::fault::over_limit;
use crate::heap::{Cons, Object};
use crate::host::Lent;
use crate::interpreter::{Dynamic, Frame};
use crate::objects::{Definitions, Raised};
use crate::review::Review;
use crate::symbols::SymbolData;
use crate::{Position, Res, Val, known, library};
use mindwright_core::{Interner, Layered, Limits, Random, Shared, Source, share};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How much work is done between looks at the interrupt flag.
const SLICE: i64 = 1 << 16;

/// Which limit on work is in force.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Budget {
    Load,
    Step,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Lisp {
    pub(crate) names: Interner,
    pub(crate) symbol_data: Layered<SymbolData>,
    pub(crate) globals: Vec<Val>,
    pub(crate) conses: Layered<Cons>,
    pub(crate) objects: Layered<Object>,
    pub(crate) free_conses: Vec<u32>,
    pub(crate) free_objects: Vec<u32>,
    pub(crate) code: Layered<Op>,
    /// The source of each instruction of `code`.
    pub(crate) positions: Layered<Position>,
    pub(crate) sources: Shared<Vec<(Position, Arc<Source>)>>,
    pub(crate) limits: Limits,
    pub(crate) counters: Counters,
    pub(crate) definitions: Shared<Definitions>,
    /// The stream that the host has seeded, if it has.
    pub(crate) random: Option<Random>,
    /// Variables that the host holds at a value.
    pub(crate) pins: Vec<(Val, Val)>,
    #[serde(skip)]
    pub(crate) lent: Lent,
    #[serde(skip)]
    pub(crate) raised: Option<Box<Raised>>,
    #[serde(skip)]
    pub(crate) review: Option<Box<Review>>,
    #[serde(skip)]
    pub(crate) stack: Vec<Val>,
    #[serde(skip)]
    pub(crate) frames: Vec<Frame>,
    #[serde(skip)]
    pub(crate) dynamic: Vec<Dynamic>,
    /// All the values of the last form, if `several` is set.
    #[serde(skip)]
    pub(crate) values: Vec<Val>,
    #[serde(skip)]
    pub(crate) several: bool,
    /// The `macrolet` definitions around the form being compiled; `nil` where a local function hides one.
    #[serde(skip)]
    pub(crate) local_macros: Vec<(Val, Val)>,
    #[serde(skip)]
    pub(crate) work: Work,
}

share!(Lisp {
    shared: [names, symbol_data, conses, objects, code, positions, sources, definitions, lent],
    own: [
        pins,
        raised,
        review,
        globals,
        free_conses,
        free_objects,
        limits,
        counters,
        random,
        stack,
        frames,
        dynamic,
        values,
        several,
        local_macros,
        work
    ]
});

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Counters {
    /// Bytes that were in use after the last collection, plus those allocated since.
    pub bytes: u64,
    pub host_bytes: u64,
    pub collect_at: u64,
    pub collect_always: bool,
    pub gensyms: u64,
    pub exit_points: u32,
    pub drew_random: bool,
    /// The host's time when the program first asked for it.
    pub first_time: Option<u64>,
}

/// What is true only while code runs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    /// What is left of the present slice of the budget, and of the rest of it.
    pub fuel: i64,
    pub spare_fuel: i64,
    pub stepping: bool,
    /// How deeply Rust functions have recursed.
    pub depth: u64,
    /// While this is above zero, Rust holds values that the collector cannot see.
    pub pauses: u32,
    pub temporaries: u32,
    /// The column of standard output.
    pub column: usize,
}

impl Lisp {
    pub fn new(limits: Limits) -> Lisp {
        let mut lisp = Lisp {
            names: Interner::default(),
            symbol_data: Layered::default(),
            globals: Vec::new(),
            conses: Layered::default(),
            objects: Layered::default(),
            free_conses: Vec::new(),
            free_objects: Vec::new(),
            code: Layered::default(),
            positions: Layered::default(),
            sources: Shared::default(),
            limits,
            counters: Counters::default(),
            definitions: Shared::default(),
            random: None,
            pins: Vec::new(),
            lent: Lent::default(),
            raised: None,
            review: None,
            stack: Vec::new(),
            frames: Vec::new(),
            dynamic: Vec::new(),
            values: Vec::new(),
            several: false,
            local_macros: Vec::new(),
            work: Work::default(),
        };
        known::NAMES.iter().for_each(|name| _ = lisp.names.intern(name));
        for (index, builtin) in BUILTINS.iter().enumerate() {
            let symbol = lisp.internal(builtin.name);
            let data = lisp.data_mut(symbol);
            (data.function, data.is_macro, data.locked) = (Val::builtin(index as u32), builtin.is_macro, true);
        }
        library::define_variables(&mut lisp);
        lisp.schedule_collection();
        lisp.refuel(Budget::Load);
        lisp
    }

    /// Makes `name` a function or macro that [`Host::call`] runs.
    pub fn define_host(&mut self, name: &str, id: u32, is_macro: bool) {
        let symbol = self.intern(name);
        let data = self.data_mut(symbol);
        (data.function, data.is_macro, data.locked) = (Val::builtin(BUILTINS.len() as u32 + id), is_macro, false);
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
        self.schedule_collection();
    }

    /// Runs `task` on a budget of its own, for work that a program did not ask for.
    pub fn free_of_charge<T>(&mut self, task: impl FnOnce(&mut Lisp) -> T) -> T {
        let fuel = std::mem::replace(&mut self.work.fuel, self.limits.load_work.clamp(1 << 24, 1 << 60) as i64);
        let spare = std::mem::take(&mut self.work.spare_fuel);
        let result = task(self);
        (self.work.fuel, self.work.spare_fuel) = (fuel, spare);
        result
    }

    /// Counts `bytes` that the host now holds for this mind against its memory.
    #[inline]
    pub fn account(&mut self, bytes: usize) -> Res<()> {
        self.reserve(bytes).map(|()| self.counters.host_bytes += bytes as u64)
    }

    /// Says that the host has let go of all that it accounted for.
    pub fn clear_account(&mut self) {
        self.counters.host_bytes = 0;
    }

    /// Starts a fresh budget of work.
    #[inline]
    pub fn refuel(&mut self, budget: Budget) {
        self.work.stepping = budget == Budget::Step;
        let work = if self.work.stepping { self.limits.step_work } else { self.limits.load_work };
        let work = work.min(i64::MAX as u64 / 2) as i64;
        self.work.fuel = if self.is_interrupted() { 0 } else { work.min(SLICE) };
        self.work.spare_fuel = work - self.work.fuel;
    }

    /// Adds to the budget in force.
    #[inline]
    pub fn grant(&mut self, work: u64) {
        self.work.spare_fuel = self.work.spare_fuel.saturating_add_unsigned(work);
    }

    #[inline]
    pub fn fuel(&self) -> u64 {
        self.work.fuel.saturating_add(self.work.spare_fuel).max(0) as u64
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Res<()> {
        self.work.fuel = self.work.fuel.wrapping_sub(work.min(1 << 48) as i64);
        if self.work.fuel < 0 { self.next_slice() } else { Ok(()) }
    }

    #[cold]
    fn next_slice(&mut self) -> Res<()> {
        let left = self.work.fuel.saturating_add(self.work.spare_fuel);
        // An interrupt, like a spent budget, stops each further piece of work, so that no caller can lose it.
        let slice = left.min(if self.is_interrupted() { 0 } else { SLICE });
        (self.work.fuel, self.work.spare_fuel) = (slice, left - slice);
        if left >= 0 {
            return self.check_interrupt();
        }
        let (name, work) = if self.work.stepping {
            ("step_work", self.limits.step_work)
        } else {
            ("load_work", self.limits.load_work)
        };
        over_limit(format!("this seems to be an endless loop: it was stopped after {work} units of work"), name)
    }

    /// Checks that `bytes` more would fit in the mind's memory.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> Res<()> {
        if (self.counters.bytes + self.counters.host_bytes).saturating_add(bytes as u64) >> 20 < self.limits.memory_mib
        {
            return Ok(());
        }
        over_limit(format!("the model needs more than {} MiB of memory", self.limits.memory_mib), "memory_mib")
    }

    /// Runs one level of a recursion in Rust, on a stack that grows as needed.
    #[inline(always)]
    pub fn descend<T>(&mut self, level: impl FnOnce(&mut Lisp) -> Res<T>) -> Res<T> {
        if self.work.depth >= self.limits.call_depth {
            return self.too_deep();
        }
        self.work.depth += 1;
        // The outermost levels need no more stack than any Rust code does.
        let result = if self.work.depth <= 8 { level(self) } else { with_stack(|| level(self)) };
        self.work.depth -= 1;
        result
    }

    #[cold]
    pub(crate) fn too_deep<T>(&self) -> Res<T> {
        let depth = self.limits.call_depth;
        over_limit(format!("this seems to be endless recursion: calls are nested {depth} deep"), "call_depth")
    }
}

/// Runs `level` with room on the stack for one more level of any recursion here.
#[inline(never)]
pub(crate) fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
