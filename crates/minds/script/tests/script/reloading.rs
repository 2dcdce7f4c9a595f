//! A changed script takes over the old one's variables and actions.

use crate::{Desk, crates, done};
use mindwright_core::ActionId;

/// What `new` prints in its first turn after two of `old`, and what was dropped.
fn reloaded(old: &str, new: &str) -> (String, String) {
    let desk = Desk::yard();
    let (mut rig, blueprint) = (desk.rig(old), desk.load(new));
    (0..2).for_each(|turn| _ = rig.turn(turn, &crates()).unwrap());
    let (_, dropped) = rig.reload(&*blueprint).unwrap();
    rig.mind = blueprint.restore(&rig.mind.save()).unwrap();
    (rig.turn(2, &crates()).unwrap().trace.trim_end().replace('\t', " "), dropped.join("; "))
}

#[test]
fn a_trait_that_was_drawn_stays_and_later_draws_are_new() {
    let desk = Desk::yard();
    let blueprint = desk.load("local bravery = math.random() function main() print(bravery, math.random()) end");
    let mut rig = desk.rig("function main() end");
    rig.mind = blueprint.spawn(77).unwrap();
    let before = rig.turn(0, &crates()).unwrap().trace;
    rig.reload(&*blueprint).unwrap();
    let mut twin = blueprint.restore(&rig.mind.save()).unwrap();
    let after = rig.turn(1, &crates()).unwrap().trace;
    let [(bravery, draw), (kept, next)] = [&before, &after].map(|line| line.split_once('\t').unwrap());
    assert!(bravery == kept && draw != next, "{before}{after}");
    std::mem::swap(&mut rig.mind, &mut twin);
    assert_eq!(rig.turn(1, &crates()).unwrap().trace, after);
}

#[test]
fn what_has_changed_is_kept_and_constants_are_new() {
    for (old, new, printed, dropped) in [
        (
            "local step, n = 1, 0 total = 0 function main() n = n + step total = total + 10 end",
            "total = 0 local n, step = 0, 5 function main() print(n, step, total) end",
            "2 5 20",
            "",
        ),
        (
            "local me = { speed = 1, log = {}, gone = 1 } function main() me.log[#me.log + 1] = 'x' me.gone = nil me.new = { a = { 1 } } end",
            "local me = { speed = 2, log = {}, gone = 1 } function main() print(me.speed, #me.log, me.gone, me.new.a[1]) end",
            "2 2 nil 1",
            "",
        ),
        (
            "local target, notes = nil, {} function main() target = see.crate[2] notes[target] = 'light' end",
            "local target, notes = nil, {} function main() print(target.weight, notes[see.crate[2]]) end",
            "10 light",
            "",
        ),
        (
            "states = { idle = { run = function() end }, hunt = { run = function() return 1 end } } state = states.idle function main() state = states.hunt end",
            "states = { idle = { run = print }, hunt = { run = function() print('new hunt') end } } state = states.idle function main() state.run() end",
            "new hunt",
            "",
        ),
        (
            "local moods = { calm = { speed = 1 }, angry = { speed = 2 } } local mood = moods.calm function main() mood = moods.angry end",
            "local moods = { calm = { speed = 3 }, angry = { speed = 4 } } local mood = moods.calm function main() print(mood.speed, moods.calm.speed) end",
            "4 3",
            "",
        ),
        (
            "a, b = { n = 1 }, { n = 2 } at = a function main() at, ring = b, {} ring.next, twin = ring, ring end",
            "a, b = { n = 3 }, { n = 4 } at, ring, twin = a function main() print(at.n, a.n, ring.next == twin) end",
            "4 3 true",
            "",
        ),
        (
            "local Dog = {} Dog.__index = Dog function Dog:say() end local dog function main() dog = setmetatable({ name = 'Rex' }, Dog) end",
            "local Dog = {} Dog.__index = Dog function Dog:say() print(self.name) end local dog function main() dog:say() return Dog end",
            "Rex",
            "",
        ),
        (
            "local a, b, c = 0, 0 function main() a, b, c = 1, 1, coroutine.create(print) end",
            "local a, c = 'text' function main() print(a, c) end",
            "text nil",
            "the variable `a`, which is now a string; the variable `b`, which the script no longer has; \
             the variable `c`, which is not plain data",
        ),
    ] {
        assert_eq!(reloaded(old, new), (printed.to_owned(), dropped.to_owned()), "{old}");
    }
}

#[test]
fn an_action_goes_on_if_the_new_script_starts_it_too() {
    let desk = Desk::yard();
    let mut rig = desk.rig("function main() start.open(see.crate[1]) act.open(see.crate[2]) end");
    rig.step(0, &crates()).unwrap();
    let (kept, _) = rig.reload(&*desk.load("function main() print(act.open(see.crate[2])) wait() end")).unwrap();
    assert_eq!(kept, [ActionId(0), ActionId(1)]);
    assert_eq!(rig.step(10, &crates()).unwrap().said, "cancel action 0");
    assert_eq!(rig.step(100, &[done(1)]).unwrap().trace, "true\tnil\n");
}
