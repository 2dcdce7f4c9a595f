//! Seeing, acting and waiting.

use crate::{Desk, crates, done, ended, entry, noise, set, symbol};
use mindwright_battery::{Rig, Turn};
use mindwright_core::{ActionKind, Change, Count, Data, Ending, ObjectId, PerceptKind, Set, Time, Type, Value};

/// What it printed, its orders, and when it wants to run.
fn told(turn: Turn) -> String {
    let wants = turn.wants.map(|time| format!("@{}", time.millis()));
    let parts = turn.trace.lines().map(|line| line.replace('\t', " ")).chain([turn.said]).chain(wants);
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" | ")
}

/// The first step also shows the crates.
#[track_caller]
fn play(script: &str, steps: &[(u64, &[Change], &str)]) {
    let mut rig = Desk::yard().rig(script);
    for (at, (millis, changes, expected)) in steps.iter().enumerate() {
        let changes = [if at == 0 { crates() } else { Vec::new() }, changes.to_vec()].concat();
        assert_eq!(told(rig.step(*millis, &changes).unwrap()), *expected, "step {at}");
    }
}

#[test]
fn percepts_read_as_tables() {
    for (body, printed) in [
        ("print(#see.crate, see.me.score, see.me.ready, #see.crate[1].label)", "3 0 nil 0"),
        ("print(see.crate[1].next.next, see.crate[3].next == see.crate[1])", "crate#3 true"),
        ("local c = see.crate[2] print(c.id, c.kind, c.gone)", "2 crate false"),
        ("for name in pairs(see.crate[1]) do print(name) end", "next\nweight"),
        ("print(lowest(see.crate, 'weight')) print(highest(see.crate, 'weight'))", "crate#2 10\ncrate#1 30"),
        ("print(lowest(see.crate, function(c) return -c.weight end, function(c) return c.id > 1 end))", "crate#3 -20"),
        ("print(lowest({}, 'weight'), highest { 3, 9, 4 })", "nil 9 9"),
        ("print(find(see.crate, { weight = 20 }), #filter(see.crate, 'next'), pick({}))", "crate#3 3 nil"),
    ] {
        assert_eq!(Desk::yard().printed(body), printed, "{body}");
    }
}

#[test]
fn values_come_and_go() {
    let (object, word) = (ObjectId(1), |name| Value::Word(symbol(name)));
    let add = |name, value| Change::Add { object, attribute: symbol(name), value };
    let remove = |name, value| Change::Remove { object, attribute: symbol(name), value };
    let script = "function main() c = c or see.crate[1]
        print(table.concat(c.label, '+'), c.weight, #values(c, 'weight'), c.gone, #see.crate) wait() end";
    play(
        script,
        &[
            (0, &[add("label", word("wet")), add("label", word("heavy"))], "wet+heavy 30 1 false 3"),
            (1, &[remove("label", word("wet")), add("weight", Value::Whole(5))], "heavy 5 2 false 3"),
            (2, &[remove("weight", Value::Whole(5)), set(1, "label", word("fragile"))], "fragile 30 1 false 3"),
            (3, &[Change::Vanish { object }], "fragile 30 1 true 2"),
        ],
    );
}

#[test]
fn setting_one_of_several_numbers_leaves_a_list() {
    let mut desk = Desk::yard();
    desk.interface.roles[0].percepts[1].attributes[0].holds = Type::Several(Box::new(Type::Number));
    assert_eq!(desk.printed("print(#see.crate[1].weight, see.crate[1].weight[1])"), "1 30");
}

#[test]
fn ties_are_drawn_evenly_from_the_seed() {
    let desk = Desk::yard();
    let script = "function main() local n = {0, 0, 0}
        for _ = 1, 3000 do local c = lowest(see.crate, function() return 1 end) n[c.id] = n[c.id] + 1 end
        print(table.unpack(n)) end";
    let blueprint = desk.load(script);
    let counts = |seed| Rig::new(&*blueprint, &desk.interface, seed).step(0, &crates()).unwrap().trace;
    assert_eq!([1, 1, 2].map(counts).into_iter().collect::<Set<_>>().len(), 2);
    assert!(counts(1).split_whitespace().all(|count| (900..1100).contains(&count.parse().unwrap())));
}

#[test]
fn an_action_is_waited_for_and_gives_its_ending() {
    play(
        "function main() print(act.open(see.crate[2])) print(act.shout { words = 'hi' }) end",
        &[
            (0, &[], "open target=#2"),
            (50, &[done(7)], ""),
            (100, &[ended(0, Ending::Done(Some(Value::Whole(10))))], "true 10 | shout words=\"hi\""),
            (200, &[ended(1, Ending::Failed)], "false nil | open target=#2"),
        ],
    );
}

#[test]
fn a_started_action_is_polled_and_cancelled_once() {
    let script = "function main() local job = start.open(see.crate[1])
        print(job:wait(0.2), job.status, job.running) job:cancel() job:cancel() print(job.status) wait(9) end";
    play(
        script,
        &[
            (0, &[], "open target=#1 | @200"),
            (200, &[], "nil running true | cancelled | cancel action 0 | @9200"),
            (200, &[ended(0, Ending::Cancelled)], "@9200"),
        ],
    );
}

#[test]
fn waits_end_on_their_time_event_or_condition() {
    let script = "function main()
        print(wait_for('noise').words, wait_for('noise').words, wait_for('noise', 1), wait_for('reward'))
        print(wait_until(function() return see.me.score > 0 and see.me.score end))
        wait_until(function() return now() > 3.06 end) print(now()) wait() end";
    play(
        script,
        &[
            (0, &[], ""),
            (10, &[noise("a"), noise("b")], "@1010"),
            (1010, &[], ""),
            (2000, &[Change::Reward(2.5)], "a b nil 2.5"),
            (3000, &[set(0, "score", Value::Whole(4))], "4 | @3050"),
            (3050, &[], "@3100"),
            (3100, &[], "3.1"),
        ],
    );
}

#[test]
fn a_race_cancels_its_losers_with_all_that_they_own() {
    let script = "function main() print(race(
        function() local _ <close> = setmetatable({}, { __close = function() print('closed') end })
          start.open(see.crate[1]) together(function() act.open(see.crate[2]) end, function() wait(5) end) end,
        function() return wait_for('noise').words, 2 end)) wait() end";
    play(
        script,
        &[
            (0, &[], "open target=#1; open target=#2 | @5000"),
            (10, &[noise("stop")], "closed | 2 stop 2 | cancel action 0; cancel action 1"),
        ],
    );
}

#[test]
fn branches_run_side_by_side_and_pass_their_errors_on() {
    let script = "function main()
        print(together(function() wait(2) return 'a' end, start.open(see.crate[1]), function() return 'c' end))
        print(pcall(together, function() act.shout('x') end, function() error('oh', 0) end))
        print(within(1, act.open, see.crate[2])) print(unless(function() return true end, act.shout, 'y')) wait() end";
    play(
        script,
        &[
            (0, &[], "open target=#1 | @2000"),
            (100, &[done(0)], "@2000"),
            (2000, &[], "a true c | false a.lua:3: oh | shout words=\"x\"; cancel action 1; open target=#2 | @3000"),
            (3000, &[], "nil | nil | cancel action 2"),
        ],
    );
}

#[test]
fn handlers_and_timers_run_before_main_and_wake_conditions() {
    let script = "local heard
        function on.noise(noise) heard = noise.words end
        function on.crate(crate) if crate.weight == 10 then print('light', crate) end end
        local beat = every(1, function() print('beat') end)
        function main() print(wait_until(function() return heard end)) heard = nil beat:cancel() end";
    play(
        script,
        &[(0, &[], "light crate#2 | @1000"), (1000, &[], "beat | @2000"), (1500, &[noise("a"), noise("b")], "b")],
    );
}

#[test]
fn a_behaviour_may_cancel_itself_or_wait_inside_a_coroutine() {
    let script = "function main()
        local job job = spawn(function() wait(1) start.shout('a') job:cancel() print('never') end)
        for n in coroutine.wrap(function() wait(2) coroutine.yield(7) end) do print(n, job.status) end
        coroutine.yield() print('tick') wait() end";
    play(
        script,
        &[
            (0, &[], "@1000"),
            (1000, &[], "shout words=\"a\"; cancel action 0 | @2000"),
            (2000, &[], "7 cancelled | @2050"),
            (2050, &[], "tick"),
        ],
    );
}

#[test]
fn main_is_polled_only_if_it_could_come_out_differently() {
    for (script, wants) in [
        ("function main() local x = see.me.score x = x + 1 end", ""),
        ("local n = 0 function main() n = n + 1 end", "@50"),
        (
            "function main() local up race(function() wait_until(function() return up end) end, function() up = 1 wait() end) end",
            "@50",
        ),
        ("function main() if now() > 5 then act.shout('late') end end", "@50"),
        ("function main() start.shout('a') end", "shout words=\"a\" | @50"),
    ] {
        play(script, &[(0, &[], wants)]);
    }
}

#[test]
fn with_a_pace_every_turn_has_its_action() {
    for body in ["act.shout('a')", "start.shout('a')", "while true do act.shout('a') end", "start.shout('a') wait(0)"] {
        let mut rig = Desk::yard().rig(&format!("function main() {body} end"));
        for turn in 0..4 {
            let news = if turn == 0 { crates() } else { vec![done(turn - 1)] };
            assert_eq!(rig.turn(10 * turn, &news).unwrap().said, "shout words=\"a\"", "{body}, turn {turn}");
        }
    }
}

#[test]
fn a_script_that_serves_gives_a_verdict_and_starts_over() {
    let mut desk = Desk::yard();
    let [task, succeed] = ["task", "succeed"].map(|name| desk.interface.symbols.intern(name));
    let role = &mut desk.interface.roles[0];
    role.percepts.push(PerceptKind { name: task, about: String::new(), count: Count::One, attributes: Vec::new() });
    role.actions.push(ActionKind { name: succeed, about: String::new(), arguments: Vec::new() });
    let mut rig = desk.rig("function main() start.shout('a') return act.open(see.crate[1]) end");
    rig.step(0, &crates()).unwrap();
    let weighed = Ending::Done(Some(Value::Whole(30)));
    let turn = rig.step(100, &[ended(1, weighed.clone())]).unwrap();
    assert_eq!((turn.verdict, &*turn.said, turn.wants), (Some(weighed), "cancel action 0", None));
    assert_eq!(rig.step(100, &[]).unwrap().orders.len(), 2);
    assert_eq!(rig.interrupt().unwrap().said, "cancel action 2; cancel action 3");
    assert_eq!(rig.step(100, &[]).unwrap().orders.len(), 2);
    assert_eq!(rig.step(200, &[ended(5, Ending::Failed)]).unwrap().verdict, Some(Ending::Failed));
}

#[test]
fn what_the_top_level_spawns_starts_over_after_an_interruption() {
    let mut rig = Desk::yard().rig("spawn(act.shout, 'a') spawn(print, 'once') spawn(print, 'never'):cancel()");
    assert_eq!(told(rig.step(0, &[]).unwrap()), "once | shout words=\"a\"");
    assert_eq!(told(rig.interrupt().unwrap()), "cancel action 0");
    assert_eq!(told(rig.step(0, &[]).unwrap()), "shout words=\"a\"");
}

#[test]
fn an_open_role_takes_any_name() {
    let mut desk = Desk::yard();
    desk.interface.roles[0].open = true;
    let mut rig =
        desk.rig("function on.far_echo(e) act['end'] { how_loud = e.how_loud, at = { 1, see.crate[1] } } end");
    let [kind, loud] = ["far-echo", "how-loud"].map(|name| rig.symbols.intern(name));
    let echo = Change::Event { kind, attributes: vec![(loud, Value::Word(kind))] };
    let turn = rig.step(0, &[crates(), vec![echo]].concat()).unwrap();
    assert_eq!(turn.said, "end at=[1, #1] how-loud=\"far-echo\"");
}

#[test]
fn files_and_settings_reach_the_script() {
    let mut desk = Desk::yard().set("whole", 3.0).set("share", 1.0).set("tick_ms", 20.0);
    desk.settings.push(entry("more", Data::Table(vec![entry("na\"me", Data::Text("é\n".into()))])));
    desk.files =
        vec![("minds/lib/b.lua", "print('once') return { n = require('c') }"), ("minds/c/init.lua", "return 7")];
    let script = "local b = require 'lib.b' print(b.n, b == require('lib/b.lua'))
        print(setting('whole', 1), setting('share', 0.5), setting('none', 'x'), #setting('more')['na\"me'])
        function main() wait(0) end";
    let turn = desk.rig(script).step(0, &[]).unwrap();
    assert_eq!((&*turn.trace, turn.wants), ("once\n7\ttrue\n3\t1.0\tx\t3\n", Some(Time::from_millis(20))));
}
