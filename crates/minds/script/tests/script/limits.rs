//! No script outruns its budget.

use crate::Desk;
use mindwright_core::Limits;

fn frugal() -> Desk {
    let limits = ["step_work=50000", "load_work=50000", "memory_mib=2", "call_depth=500"].map(str::to_owned);
    Desk { limits: Limits::default().overridden(&limits).unwrap(), ..Desk::yard() }
}

#[test]
fn endless_work_is_stopped_at_its_line_however_it_hides() {
    let helpers = "local function spin() while true do end end \
        local function closer(f) return setmetatable({}, { __close = f }) end";
    for body in [
        "spin()",
        "while true do pcall(spin) end",
        "while true do xpcall(spin, spin) end",
        "xpcall(error, spin)",
        "while true do coroutine.resume(coroutine.create(spin)) end",
        "local function fork(n) for _ = 1, n do pcall(coroutine.wrap(fork), n - 1) end end fork(30)",
        "local function f() local a <close> = closer(f) local b <close> = closer(f) spin() end pcall(f)",
        "coroutine.wrap(function() local _ <close> = closer(spin) spin() end)()",
        "local c = coroutine.create(function() local _ <close> = closer(spin) spin() end) coroutine.resume(c) coroutine.close(c)",
        "race(function() local _ <close> = closer(spin) spin() end)",
        "race(function() local _ <close> = closer(spin) wait(1) end, function() end)",
        "error(setmetatable({}, { __tostring = spin }))",
        "pcall(string.find, ('a'):rep(40), ('a*'):rep(40) .. 'b')",
        "local s = ('a'):rep(40000) s:find(('a'):rep(20000) .. 'b', 1, true)",
        "pcall(string.rep, 'x', 1e12)",
        "local s = ('a'):rep(100000) while true do local _ = s .. 'b' end",
        "table.move({}, 1, math.maxinteger - 1, 2)",
        "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)",
        "table.concat(setmetatable({}, { __index = type }), '', 1, 1 << 60)",
        "local function f(...) return f(1, ...) end f()",
        "table.sort({ 1, 2, 3 }, spin)",
        "while true do start.shout('a') end",
    ] {
        let fault = frugal().rig(&format!("\n{helpers} function main() {body} end")).step(0, &[]).unwrap_err();
        assert!(fault.to_string().contains("step_work") && fault.to_string().contains("a.lua:2:"), "{body}: {fault}");
    }
}

#[test]
fn each_limit_is_named() {
    let mut desk = frugal();
    desk.limits.step_work = 2_000_000;
    for (body, words) in [
        ("local t = {} while true do t = { t, 1, 2, 3 } end", "memory_mib"),
        ("pcall(string.rep, 'x', 5e6) print('caught')", "memory_mib"),
        ("local s = 'x' while true do pcall(function() s = s .. s end) end", "memory_mib"),
        ("local function f() return 1 + f() end pcall(f)", "call_depth"),
        ("setmetatable({}, { __gc = print })", "`__gc` is not supported"),
        ("local function f() race(f) end f()", "stack overflow"),
        ("local t = {} t[1] = t act.shout(t)", "nested so deeply"),
    ] {
        let fault = desk.rig(&format!("\nfunction main() {body} end")).step(0, &[]).unwrap_err().to_string();
        assert!(fault.contains(words) && fault.contains("a.lua:2:"), "{body}: {fault}");
    }
    assert!(desk.try_load("while true do end").1.to_string().contains("load_work"));
    assert_eq!(desk.printed("for i = 1, 1e5 do local _ = { i } end print(#(''):rep(1e18))"), "0");
    desk.limits.load_work = 30_000_000;
    desk.limits.step_work = 50_000;
    assert!(desk.try_load("while true do end").1.to_string().contains("more than 3000000 units"));
    desk.limits.nesting = 3;
    assert!(desk.try_load("x = ((({})))").1.to_string().contains("nesting=N"));
}

#[test]
fn an_instruction_that_moves_much_costs_more() {
    let stops = |given: &str| {
        let script =
            format!("local function f(...) for _ = 1, 9000 do local _ = ... end end function main() f({given}) end");
        frugal().rig(&script).step(0, &[]).is_err()
    };
    assert_eq!(["1", "table.unpack({}, 1, 5000)", "('a'):rep(1000):rep(900)"].map(stops), [false, true, true]);
}

#[test]
fn deep_and_long_source_is_loaded_or_refused() {
    for (open, close) in [("(", ")"), ("{", "}"), ("function() return ", " end"), ("-", " "), ("2^", ""), ("1 .. ", "")]
    {
        let open = format!("{open} ");
        let nested = |depth| format!("function main() return {}1{} end", open.repeat(depth), close.repeat(depth));
        Desk::yard().load(&nested(60));
        Desk::yard().try_load(&nested(190));
        let problems = Desk::yard().try_load(&nested(100_000)).1.to_string();
        assert!(problems.contains("levels deep"), "{open}: {problems}");
    }
}

#[test]
fn a_reset_leaves_nothing_of_the_last_game() {
    let script = "function main() print(left, math.left, string.left, ('a'):upper(), {}, on.noise, math.random(1000))
        left, math.left, string.left, string.upper, on.noise = 1, 1, 1, string.lower, print
        print(pcall(rawset, act, 'x', 1), (pcall(setmetatable, see, nil))) wait() end";
    let mut rig = Desk::yard().rig(script);
    let first = rig.step(0, &[]).unwrap().trace;
    assert!(first.starts_with("nil\tnil\tnil\tA\t") && first.ends_with("false\tfalse\n"), "{first}");
    rig.mind.reset(1).unwrap();
    assert_eq!(rig.step(0, &[]).unwrap().trace, first);
}
