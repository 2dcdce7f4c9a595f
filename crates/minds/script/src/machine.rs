//! One Lua state with the runtime in it. Its state is a function of the seed or a checkpoint, and the journal.

use crate::compile::Script;
use crate::fault;
use crate::host::Host;
use crate::locale::plainly;
use crate::meter::Metered;
use crate::news::Token;
use crate::operators::retire_weak_mode;
use mindwright_core::{Diagnostic, Limits, Random, Time};
use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaString, Table, Value, Variadic};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, LazyLock};

/// The top level runs again for every agent and game, so it gets a tenth of `load_work`, unless a step gets more.
pub fn top_level_work(limits: &Limits) -> u64 {
    limits.step_work.clamp(limits.load_work / 10, limits.load_work)
}

macro_rules! parts {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("lua/", $name, ".lua")))),*] };
}

/// The runtime's files. The first makes the table that the others add to; the last two are loaded when needed.
const PARTS: [(&str, &str); 12] = parts!(
    "start",
    "operators",
    "order",
    "library",
    "text",
    "percepts",
    "choosing",
    "tasks",
    "acting",
    "turn",
    "checkpoint",
    "keepsake"
);

/// They are stripped of line numbers, so any frame that has one is the script's.
static COMPILED: LazyLock<[Vec<u8>; PARTS.len()]> = LazyLock::new(|| {
    let lua = Lua::new();
    PARTS.map(|(name, text)| lua.load(text).set_name(name).into_function().expect("the runtime compiles").dump(true))
});

/// A longer entry is passed as a list, as Lua's stack is bounded.
const MOST_ARGUMENTS: usize = 4096;
/// Taking in the news is not the script's own work.
const WORK_OF_A_TOKEN: u64 = 20;

/// `bytecode` always comes from this process's own compiler.
pub fn load_compiled(lua: &Lua, bytecode: &[u8]) -> mlua::Result<Function> {
    lua.load(bytecode).set_name("=?").set_mode(ChunkMode::Binary).into_function()
}

pub fn load_part(lua: &Lua, name: &str) -> mlua::Result<Function> {
    let at = PARTS.iter().position(|(known, _)| *known == name).ok_or_else(|| mlua::Error::runtime("no such part"))?;
    load_compiled(lua, &COMPILED[at])
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub heap: Arc<Vec<u8>>,
    random: Random,
}

pub enum Stepped {
    /// It is where a checkpoint can be taken.
    Paused,
    Rests(Option<Time>),
}

/// The limit on a call's work.
#[derive(Clone, Copy)]
pub enum Budget {
    Step {
        tokens: u64,
    },
    Load,
    /// The runtime's own going through the heap. It runs none of the script's code, and is bounded by memory.
    Bookkeeping,
}

pub struct Machine {
    runtime: Table,
    step: Function,
    pub host: Arc<Host>,
    state: Metered,
}

impl Machine {
    pub fn new(script: &Arc<Script>) -> Result<Machine, Diagnostic> {
        let host = Host::new(script);
        host.meter.allow(u64::MAX, u64::MAX);
        let state = Metered::new(&host.meter);
        let lua = &state.lua;
        let build = || -> mlua::Result<(Function, Table)> {
            let manifest: Table = load_compiled(lua, &script.manifest)?.call(())?;
            let runtime: Table = load_compiled(lua, &COMPILED[0])?.call((host.functions(lua)?, manifest))?;
            for part in &COMPILED[1..PARTS.len() - 2] {
                load_compiled(lua, part)?.call::<()>(&runtime)?;
            }
            retire_weak_mode(lua)?;
            lua.gc_collect()?;
            Ok((runtime.raw_get("step")?, runtime))
        };
        let (step, runtime) =
            plainly(build).map_err(|error| Diagnostic::error(format!("Lua cannot start: {error}")))?;
        Ok(Machine { runtime, step, host, state })
    }

    fn run<R>(&self, budget: Budget, call: impl FnOnce() -> mlua::Result<R>) -> Result<R, Diagnostic> {
        let limits = &self.host.script.limits;
        let bytes = limits.memory_mib.saturating_mul(1 << 20);
        let (work, bytes) = match budget {
            Budget::Step { tokens } => (limits.step_work.saturating_add(tokens * WORK_OF_A_TOKEN), bytes),
            Budget::Load => (top_level_work(limits), bytes),
            Budget::Bookkeeping => (u64::MAX, bytes.saturating_mul(8)),
        };
        self.host.meter.allow(work, bytes);
        match (self.host.arm(&self.state.lua, budget).and_then(|()| plainly(call)), self.host.stop()) {
            (Ok(result), None) => Ok(result),
            (result, _) => Err(fault::explain(&self.host, result.err(), budget)),
        }
    }

    fn call_part<R: FromLuaMulti>(&self, part: &str, name: &str, given: impl IntoLuaMulti) -> Result<R, Diagnostic> {
        self.run(Budget::Bookkeeping, || {
            let part: Table = self.runtime.raw_get::<Function>("part")?.call(part)?;
            part.raw_get::<Function>(name)?.call(given)
        })
    }

    /// Forgets everything and runs the script's top level. Gives whether it has made anything that will run.
    pub fn set_up(&self, seed: u64) -> Result<bool, Diagnostic> {
        self.host.meter.set_longest_text(0);
        let mut outbox = self.host.outbox();
        (outbox.random, outbox.trace, outbox.verdict) = (Random::new(seed), Some(String::new()), None);
        outbox.requests.clear();
        outbox.warnings.clear();
        drop(outbox);
        self.run(Budget::Load, || self.runtime.raw_get::<Function>("set_up")?.call(()))
    }

    pub fn reseed(&self, seed: u64) {
        self.host.outbox().random = Random::new(seed);
    }

    pub fn step(&self, entry: &[Token]) -> Result<Stepped, Diagnostic> {
        let budget = match entry {
            [_, Token::Bytes(_)] => Budget::Bookkeeping,
            _ => Budget::Step { tokens: entry.len() as u64 },
        };
        let result = self.run(budget, || match entry.len() {
            ..=MOST_ARGUMENTS => self.step.call((false, Variadic::from_iter(entry))),
            _ => self.step.call(self.state.lua.create_sequence_from(entry)?),
        });
        Ok(match result? {
            Value::Boolean(true) => Stepped::Paused,
            wake => Stepped::Rests(wake.as_u64().map(Time)),
        })
    }

    /// The inner error names what cannot be written out.
    pub fn take_checkpoint(&self) -> Result<Result<Checkpoint, String>, Diagnostic> {
        let longest = self.host.meter.longest_text();
        let (heap, obstacle): (Option<LuaString>, Option<String>) = self.call_part("checkpoint", "take", ())?;
        self.host.meter.set_longest_text(longest);
        let random = self.host.outbox().random.clone();
        let checkpoint = heap.map(|heap| Checkpoint { heap: Arc::new(heap.as_bytes().to_vec()), random });
        Ok(checkpoint.ok_or(obstacle.unwrap_or_default()))
    }

    pub fn rebuild(&self, checkpoint: &Checkpoint) -> Result<(), Diagnostic> {
        let longest = self.call_part("checkpoint", "rebuild", &Token::Bytes(checkpoint.heap.clone()))?;
        self.host.meter.set_longest_text(longest);
        self.host.outbox().random = checkpoint.random.clone();
        Ok(())
    }

    /// The start of a message, with the place at which the oldest behaviour waits.
    pub fn oldest_wait(&self) -> Result<Option<String>, Diagnostic> {
        self.run(Budget::Bookkeeping, || self.runtime.raw_get::<Function>("oldest_wait")?.call(()))
    }

    /// Its variables and the fields of their tables, each with how deeply it lies, its name and its value.
    pub fn show(&self) -> Result<Vec<(usize, String, String)>, Diagnostic> {
        let read = |line: Table| {
            let text = |at| line.raw_get::<LuaString>(at).ok().map(|text| text.to_string_lossy());
            Some((line.raw_get(1).ok()?, text(2)?, text(3)?))
        };
        Ok(self.call_part::<Vec<Table>>("keepsake", "show", ())?.into_iter().filter_map(read).collect())
    }

    /// How its variables differ from those of a machine that has only been set up.
    pub fn changes_since(&self, newborn: &Machine) -> Result<Vec<u8>, Diagnostic> {
        let longest = self.host.meter.longest_text();
        let marks: LuaString = newborn.call_part("keepsake", "marks", ())?;
        let marks = Token::Bytes(Arc::new(marks.as_bytes().to_vec()));
        let changes = self.call_part::<LuaString>("keepsake", "take", &marks);
        self.host.meter.set_longest_text(longest);
        Ok(changes?.as_bytes().to_vec())
    }
}
