//! A restored or cloned script goes on exactly, wherever it keeps its state.

use crate::{Desk, crates, entry, noise};
use mindwright_core::{Data, Random};

/// What twelve turns print, restoring before each if `is_restored`; and the size of the last save.
fn play(desk: &Desk, script: &str, is_restored: bool) -> (String, usize) {
    let (blueprint, mut rig, mut printed) = (desk.load(script), desk.rig(script), String::new());
    for turn in 0..12 {
        if is_restored {
            rig.mind = blueprint.restore(&rig.mind.save()).unwrap().duplicate();
        }
        printed += &rig.turn(turn * 100, &if turn == 0 { crates() } else { vec![noise("a")] }).unwrap().trace;
    }
    (printed, rig.mind.save().len())
}

#[test]
fn a_checkpoint_changes_nothing_that_a_script_can_see() {
    for script in [
        "function main() n = (n or 0) + 1 print(n, math.random(1000), -n, n / 3, 1 << 62, '\\255\\0') end",
        "local n = 0 local function up() n = n + 1 end function main() up() print(n) end",
        "local all = {} function main() local n = 0
            all[#all + 1] = { up = function() n = n + 1 end, get = function() return n end }
            for _, it in ipairs(all) do it.up() print(it.get()) end end",
        "local Class = {} Class.__index = Class function Class:grow() self.next = setmetatable({ back = self }, Class) return self.next end
            local it = setmetatable({}, Class) function main() it = it:grow() print(it, it.back, it.back.next == it) end",
        "local seen, n = {}, 0 function main() n = n + 1 seen[{}], seen[function() return n end], seen[pick(see.crate)] = n, -n, 0
            for key, value in pairs(seen) do print(key, value) end end",
        "local beat = every(0.25, function() print('beat') end)
            function main() job = job or start.open(see.crate[1]) print(job.status, now()) if now() > 0.7 then job:cancel() end end",
        "function main() function string.more(s) return s .. '!' end local old = on.noise
            on.noise = function(e) print(e.words:more(), old) last = e end print(last and last.words, math.floor) end",
        "local count = coroutine.wrap(function() for n = 1, 99 do coroutine.yield(n) end end) function main() print(count()) end",
        "local c = coroutine.create(function() coroutine.yield(1) end) function main() print(coroutine.resume(c)) end",
        "local words = ('a b c d e'):gmatch('%a') function main() print(words()) end",
        "function main() local n = 0 while true do n = n + 1 print(n, wait_for('noise').words) end end",
        "local t, k = { a = 1, b = 2, d = 4 } function main() k = next(t, k) print(k) end",
        "function main() local b = require 'b' print(b()) end",
    ] {
        let desk = || Desk { files: vec![("minds/b.lua", "local n = 0 return function() n = n + 1 return n end")], ..Desk::yard() };
        let (unbroken, _) = play(&desk().set("journal_size", 1e9), script, false);
        assert!(unbroken.lines().count() >= 11, "{script}");
        for (size, is_restored) in [(1.0, false), (1.0, true), (20.0, true), (1e9, true)] {
            assert_eq!(play(&desk().set("journal_size", size), script, is_restored).0, unbroken, "{size}: {script}");
        }
    }
}

#[test]
fn a_save_stays_small_or_the_author_is_told_why_not() {
    for (script, warning) in [
        ("local n = 0 function main() wait_for('noise') n = n + 1 end", None),
        ("local job = spawn(race, wait, function() wait(9) end) function main() return job end", None),
        ("function main()\nwhile true do wait_for('noise') end end", Some("a.lua:2:1: the script's saves hold all")),
        ("local c = coroutine.create(print) function main() return c end", Some("a coroutine that has not ended")),
    ] {
        let (mut rig, news) = (Desk::yard().rig(script), vec![noise("a"); 30]);
        (0..700).for_each(|turn| _ = rig.turn(turn, &news).unwrap());
        let warnings: Vec<String> = rig.warnings.iter().map(|warning| warning.brief()).collect();
        match warning {
            None => assert!(warnings.is_empty() && rig.mind.save().len() < 16_000),
            Some(words) => assert!(matches!(&warnings[..], [only] if only.contains(words)), "{warnings:?}"),
        }
    }
}

#[test]
fn the_same_game_saves_the_same_bytes() {
    let mut desk = Desk::yard().set("journal_size", 1.0);
    let list = |name: &str| entry(name, Data::Table(vec![entry(name, Data::Flag(true))]));
    desk.settings.push(entry("nested", Data::Table(["a", "b", "c", "d", "e"].map(list).into())));
    let save = |_| {
        let mut rig = desk.rig("local nested = setting('nested') function main() return nested end");
        (0..3).for_each(|turn| _ = rig.turn(turn, &crates()).unwrap());
        rig
    };
    assert!([0; 6].map(save).windows(2).all(|pair| pair[0].mind.save() == pair[1].mind.save()));
}

#[test]
fn a_damaged_or_foreign_save_is_refused_or_harmless() {
    let mut desk = Desk::yard().set("journal_size", 1.0);
    desk.limits.step_work = 20_000;
    let script = "local n = 0 function main() n = n + #see.crate end";
    let (blueprint, mut rig, mut random) = (desk.load(script), desk.rig(script), Random::new(1));
    (0..3).for_each(|turn| _ = rig.turn(turn, &crates()).unwrap());
    let saved = rig.mind.save();
    assert!(desk.load("function main() end").restore(&saved).is_err());
    let mut refused = 0;
    for _ in 0..500 {
        let mut damaged = saved.clone();
        damaged[random.below(saved.len() as u64) as usize] = random.bits() as u8;
        let stepped = blueprint.restore(&damaged).and_then(|mind| {
            rig.mind = mind;
            rig.turn(9, &[])
        });
        refused += usize::from(stepped.is_err());
    }
    assert!(refused > 100, "{refused}");
}
