//! The functions that the Lua runtime calls in Rust. None of them calls back into Lua.
//!
//! One that can fail gives its problem as a second result, so that a script's `pcall` only ever catches text.

use crate::compile::Script;
use crate::explaining::{self, Origin};
use crate::fault::as_message;
use crate::machine::Budget;
use crate::meter::{Meter, Stop};
use crate::pattern::{Capture, Pattern};
use crate::requests::{self, Request};
use mindwright_core::{Diagnostic, Ending, Random, Set, saved};
use mlua::{Function, HookTriggers, IntoLuaMulti, Lua, LuaString, MultiValue, Table, Value, Variadic, VmState};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How often the budget is looked at, and what that many instructions cost.
const INSTRUCTIONS: u32 = 1000;
const WORK_OF_INSTRUCTIONS: u64 = 250;
const MATCHING_STEPS_A_UNIT: u64 = 8;

/// What a script has said and asked for since this was last emptied.
#[derive(Default)]
pub struct Outbox {
    pub random: Random,
    pub requests: Vec<Request>,
    pub verdict: Option<Ending>,
    pub trace: Option<String>,
    /// One for each request to start an action, if anyone is reading.
    pub origins: Option<Vec<Origin>>,
    pub warnings: Vec<String>,
    pub dropped: Vec<String>,
    pub settings: Set<String>,
    /// Why it was stopped, and where as the start of one of Lua's messages.
    pub stop: Option<(Stop, Option<String>)>,
    looks: u32,
}

pub struct Host {
    pub script: Arc<Script>,
    pub meter: Arc<Meter>,
    outbox: Mutex<Outbox>,
}

fn place(lua: &Lua) -> Option<String> {
    let of = |frame: &mlua::debug::Debug<'_>| {
        let line = frame.current_line()?;
        Some(format!("{}:{line}: ", frame.source().short_src?))
    };
    (0..200).map_while(|level| lua.inspect_stack(level, of)).flatten().next()
}

/// One instruction copies all of `...`, so instructions cost more where that is long. This gives about how much more.
fn width_of_varargs(lua: &Lua) -> mlua::Result<u64> {
    let local: Function = lua.globals().raw_get::<Table>("debug")?.raw_get("getlocal")?;
    let mut width = 1;
    while local.call::<bool>((1, -256 * width))? {
        width *= 4;
    }
    Ok(width as u64)
}

fn outcome(result: Result<(), Diagnostic>) -> mlua::Result<(bool, Option<String>)> {
    Ok((true, result.err().map(|problem| as_message(&problem))))
}

impl Host {
    pub fn new(script: &Arc<Script>) -> Arc<Host> {
        Arc::new(Host { script: script.clone(), meter: Arc::default(), outbox: Mutex::default() })
    }

    pub fn outbox(&self) -> MutexGuard<'_, Outbox> {
        self.outbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stop(&self) -> Option<Stop> {
        self.outbox().stop.as_ref().map(|(stop, _)| *stop).or_else(|| self.meter.stop())
    }

    /// Starts counting afresh. New coroutines take the hook from the one that makes them.
    ///
    /// Counting slows every instruction, so it is left off where there is no limit.
    pub fn arm(self: &Arc<Host>, lua: &Lua, budget: Budget) -> mlua::Result<()> {
        if matches!(budget, Budget::Bookkeeping) {
            lua.remove_global_hook();
            return Ok(());
        }
        self.outbox().looks = 0;
        self.hook(lua, INSTRUCTIONS)
    }

    fn hook(self: &Arc<Host>, lua: &Lua, instructions: u32) -> mlua::Result<()> {
        let host = self.clone();
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(instructions), move |lua, frame| {
            let width = if frame.stack().is_vararg && host.stop().is_none() { width_of_varargs(lua)? } else { 1 };
            host.meter.spend_on_instructions(WORK_OF_INSTRUCTIONS * width);
            host.check_depth(lua);
            host.charge(lua, 0).map(|()| VmState::Continue)
        })
    }

    /// This takes time in line with the depth, so it is done only now and then.
    fn check_depth(&self, lua: &Lua) {
        let mut outbox = self.outbox();
        outbox.looks += 1;
        let limit = self.script.limits.call_depth.min(1 << 30) as usize;
        if outbox.looks.is_multiple_of(1 + limit as u32 / 4096) && lua.inspect_stack(limit, |_| ()).is_some() {
            outbox.stop.get_or_insert((Stop::Depth, None));
        }
    }

    /// Past a limit, every further instruction of this coroutine fails, so catching the error gains nothing.
    fn charge(self: &Arc<Host>, lua: &Lua, work: u64) -> mlua::Result<()> {
        self.meter.spend(work);
        let Some(stop) = self.stop() else { return Ok(()) };
        let mut outbox = self.outbox();
        let (_, at) = outbox.stop.get_or_insert((stop, None));
        *at = at.take().or_else(|| place(lua));
        drop(outbox);
        self.hook(lua, 1)?;
        Err(mlua::Error::runtime("the script has passed a limit"))
    }

    /// `how` is 0 for a pattern, 1 for plain text, and 2 for a pattern in which `^` is not special.
    fn search(
        self: &Arc<Host>,
        lua: &Lua,
        (subject, pattern, from, how): (LuaString, LuaString, i64, u8),
    ) -> mlua::Result<MultiValue> {
        let (subject, text) = (subject.as_bytes(), pattern.as_bytes());
        self.charge(lua, 4 + text.len() as u64 / 2)?;
        let mut pattern = match if how == 1 { Ok(Pattern::plain(&text)) } else { Pattern::new(&text, how == 0) } {
            Ok(pattern) => pattern,
            Err(problem) => return (false, problem).into_lua_multi(lua),
        };
        let allowed = (self.meter.left().min(1 << 50) + 1) * MATCHING_STEPS_A_UNIT;
        let mut steps = allowed as i64;
        let found = pattern.find(&subject, usize::try_from(from - 1).unwrap_or(usize::MAX), &mut steps);
        self.charge(lua, (allowed as i64 - steps) as u64 / MATCHING_STEPS_A_UNIT)?;
        let Some(found) = found else { return Value::Nil.into_lua_multi(lua) };
        let captures = pattern.captures.into_iter().map(|capture| match capture {
            Capture::Text(range) => lua.create_string(&subject[range]).map(Value::String),
            Capture::Position(at) => Ok(Value::Integer(at as i64 + 1)),
        });
        [found.start + 1, found.end].map(|at| Ok(Value::Integer(at as i64))).into_iter().chain(captures).collect()
    }

    /// The message for a name that the role lacks.
    fn refuse(&self, what: &str, name: &str, kind: Option<&str>) -> String {
        let (role, symbols) = (&self.script.role, &self.script.symbols);
        self.meter.spend(100);
        let problem = match (what, role.percept_named(kind.unwrap_or(name), symbols)) {
            ("action", _) => Some(role.refuse_action(name, symbols)),
            ("event", _) => Some(crate::scan::unseen_event(name)),
            ("attribute", Ok(kind)) => kind.attribute_named(name, symbols).err(),
            (_, kind) => kind.err(),
        };
        problem.map_or_else(|| format!("there is no {what} `{name}`"), |problem| as_message(&problem))
    }

    fn ask_setting(&self, name: String, default: &str, given: &str) -> Result<(), Diagnostic> {
        if default != "nil" && given != "nil" && default != given {
            return Err(Diagnostic::error(format!("the setting `{name}` is a {default}, but was given a {given}")));
        }
        self.outbox().settings.extend(self.script.settings.get(&name).cloned());
        Ok(())
    }

    fn verdict(&self, is_done: bool, value: &Value) -> Result<(), Diagnostic> {
        let value = (is_done && !value.is_nil()).then(|| requests::carried(value, &self.meter, 0)).transpose()?;
        self.outbox().verdict = Some(if is_done { Ending::Done(value) } else { Ending::Failed });
        Ok(())
    }

    fn request_start(&self, lua: &Lua, request: Request) {
        let outbox = &mut *self.outbox();
        outbox.requests.push(request);
        if let Some(origins) = &mut outbox.origins {
            let printed = outbox.trace.as_ref().map_or(0, String::len);
            origins.push(Origin { frames: explaining::frames(lua, &self.script), printed });
        }
    }

    /// The table that the runtime knows as `host`.
    pub fn functions(self: &Arc<Host>, lua: &Lua) -> mlua::Result<Table> {
        let table = lua.create_table()?;
        macro_rules! give {
            ($($name:literal => |$host:pat_param, $lua:pat_param, $given:tt: $kinds:ty| $body:expr;)*) => {$({
                let host = self.clone();
                let function = lua.create_function(move |$lua, $given: $kinds| {
                    let $host = &host;
                    $body
                });
                table.raw_set($name, function?)?;
            })*};
        }
        give! {
            "charge" => |host, lua, work: f64| host.charge(lua, work as u64);
            "is_stopped" => |host, _, (): ()| Ok(host.stop().is_some());
            "serial" => |host, _, value: Value| Ok(host.meter.serial(&value));
            "search" => |host, lua, given: (LuaString, LuaString, i64, u8)| host.search(lua, given);
            "unit" => |host, _, (): ()| Ok(host.outbox().random.unit());
            "below" => |host, _, limit: i64| {
                let random = &mut host.outbox().random;
                Ok(if limit == 0 { random.bits() } else { random.below(limit as u64) } as i64)
            };
            "reseed" => |host, _, seed: i64| {
                host.outbox().random = Random::new(seed as u64);
                Ok(())
            };
            "start" => |host, lua, (number, name, is_by_name, given): (i64, LuaString, bool, Variadic<Value>)| {
                let action = (number, &*name.to_string_lossy(), is_by_name);
                let request = requests::start(&host.script, &host.meter, action, &given);
                outcome(request.map(|request| host.request_start(lua, request)))
            };
            "cancel" => |host, _, number: i64| {
                host.outbox().requests.push(Request::Cancel(number));
                Ok(())
            };
            "verdict" => |host, _, (is_done, value): (bool, Value)| outcome(host.verdict(is_done, &value));
            "note" => |host, lua, line: LuaString| {
                host.charge(lua, line.as_bytes().len() as u64 / 16)?;
                host.outbox().trace.iter_mut().for_each(|trace| *trace += &(line.to_string_lossy() + "\n"));
                Ok(())
            };
            "warn" => |host, lua, message: LuaString| {
                host.outbox().warnings.push(message.to_string_lossy());
                host.charge(lua, 100 + message.as_bytes().len() as u64 / 16)
            };
            "drop" => |host, _, what: LuaString| {
                host.outbox().dropped.push(what.to_string_lossy());
                Ok(())
            };
            "refuse" => |host, _, (what, name, kind): (String, LuaString, Option<String>)| {
                Ok(host.refuse(&what, &name.to_string_lossy(), kind.as_deref()))
            };
            "ask_setting" => |host, _, (name, default, given): (LuaString, String, String)| {
                outcome(host.ask_setting(name.to_string_lossy(), &default, &given))
            };
            "has_place" => |host, _, message: LuaString| Ok(host.script.place_in(&message.to_string_lossy()).is_some());
            "module_of" => |host, _, label: String| Ok(if label == host.script.files[0].label { String::new() } else { label });
            "identify" => |host, _, function: Function| {
                Ok(host.script.numbers.get(&saved::checksum(&function.dump(false))).copied())
            };
            "instantiate" => |host, lua, number: usize| {
                let prototype = host.script.prototypes.get(number).ok_or_else(|| mlua::Error::runtime("no such function"))?;
                crate::machine::load_compiled(lua, &prototype.dump())
            };
            "part" => |_, lua, name: String| crate::machine::load_part(lua, &name);
        }
        give_maths(lua, &table)?;
        crate::operators::give(lua, &table)?;
        Ok(table)
    }
}

fn give_maths(lua: &Lua, table: &Table) -> mlua::Result<()> {
    type Formula = fn(f64, Option<f64>) -> f64;
    let formulas: [(&str, Formula); 9] = [
        ("sin", |x, _| libm::sin(x)),
        ("cos", |x, _| libm::cos(x)),
        ("tan", |x, _| libm::tan(x)),
        ("asin", |x, _| libm::asin(x)),
        ("acos", |x, _| libm::acos(x)),
        ("atan", |y, x| libm::atan2(y, x.unwrap_or(1.0))),
        ("exp", |x, _| libm::exp(x)),
        ("pow", |x, y| libm::pow(x, y.unwrap_or(1.0))),
        ("log", |x, base| match base {
            None => libm::log(x),
            Some(2.0) => libm::log2(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log(x) / libm::log(base),
        }),
    ];
    let give =
        |(name, formula): (_, Formula)| table.raw_set(name, lua.create_function(move |_, (x, y)| Ok(formula(x, y)))?);
    formulas.into_iter().try_for_each(give)
}
