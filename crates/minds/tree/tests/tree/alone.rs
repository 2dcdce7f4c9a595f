//! Trees with no world. Every `.out` and `guard.final` is what BehaviorTree.CPP 4.10.0 printed.

use crate::{alone_within, file, lines};
use mindwright_core::Limits;
use std::path::Path;

#[test]
fn traces_match_the_reference() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tree/traces");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension().unwrap() == "xml").collect();
    assert!(paths.len() >= 8);
    for path in paths {
        let [text, expected] = ["xml", "out"].map(|it| std::fs::read_to_string(path.with_extension(it)).unwrap());
        assert_eq!(lines(&text, expected.lines().count()), Vec::from_iter(expected.lines()), "{}", path.display());
    }
}

#[test]
fn the_benchmarks_guard_matches_the_reference() {
    let mut guard = alone_within(include_str!("../../benches/guard.xml"), Limits::default()).unwrap();
    let mut expected = include_str!("../../benches/guard.final").lines();
    for tick in 1..=100_000u32 {
        guard.tick().unwrap();
        if 10u32.pow(tick.ilog10()) == tick {
            assert_eq!(guard.line(), expected.next().unwrap());
        }
    }
}

/// The first letter of each tick's status, with `K` for a skip.
fn statuses(body: &str, ticks: usize) -> String {
    let letter = |line: &String| {
        if line.contains("SKIPPED") { 'K' } else { line.split(' ').nth(1).unwrap().as_bytes()[0].into() }
    };
    lines(&file(body), ticks).iter().map(letter).collect()
}

#[test]
fn timers_run_in_simulated_time_at_100_ms_a_tick() {
    for (body, expected) in [
        ("<Sleep msec='250'/>", "RRRSRRRS"),
        ("<Sleep msec='0'/>", "SS"),
        ("<Delay delay_msec='200'><AlwaysFailure/></Delay>", "RRFRRF"),
        ("<Timeout msec='200'><Sleep msec='3600000'/></Timeout>", "RRFRRF"),
        ("<Timeout msec='300'><Sleep msec='100'/></Timeout>", "RSRS"),
        ("<Timeout msec='0'><Sleep msec='200'/></Timeout>", "RRS"),
        ("<Repeat num_cycles='2'><Sleep msec='100'/></Repeat>", "RRS"),
        ("<Sleep msec='200' _while='now() != 100'/>", "RKRRS"),
    ] {
        assert_eq!(statuses(body, expected.len()), expected, "{body}");
    }
}

#[test]
fn scripts_compute_or_say_why_not() {
    for (code, expected) in [
        ("x := 7/2; y := 1 < x <= 3.5 && !0; z := 6 & 3 | 8", "x=3.5 y=1 z=10"),
        ("x := 'a' .. 1 .. 0.5", "x=a10.500000"),
        ("x := max(abs(-3), floor(2.9)) + min(sqrt(16), 9)", "x=7"),
        ("x := 1.5e24", "x=1499999999999999974834176"),
        ("x := 1.0; x = 0.5", "x=0.5"),
        ("x := 1; x = 0.5", "`x` holds whole numbers, so it cannot be given 0.5"),
        ("x := 1; x /= 0", "cannot be given inf"),
        ("x := 'a'; x = 1", "`x` holds text"),
        ("x := 1; x = 'a'", "`x` holds numbers"),
        ("x = 1", "`x` has no value yet"),
        ("x := 'a' * 2", "`*` cannot take the text 'a' and 2"),
        ("x := 0.5 | 1", "`|` cannot take 0.5 and 1"),
        ("x := 'a' < 1", "a comparison cannot take"),
    ] {
        let printed = lines(&file(&format!("<Script code=\"{code}\"/>")), 1).concat();
        assert!(printed.contains(expected), "{code}: {printed}");
    }
}

#[test]
fn some_things_that_the_reference_refuses_have_their_plain_meaning() {
    for (body, expected) in [
        ("<Script code=\"x := 2 && -1; y := !'' ? 1 .. 2 : 0\"/>", "x=1 y=12"),
        ("<Script code=\"x := 'word' ? 9007199254740992 + 2 : 0\"/>", "x=9007199254740994"),
        ("<Script code='x := 1'/><SetBlackboard value='5' output_key='x'/><Script code='x += 1'/>", "x=6"),
        (
            "<Script code='n := 1'/><Repeat num_cycles='{n}'><Switch2 variable='{n}' case_1='1'><Script code='n = 0'/><AlwaysFailure/><AlwaysFailure/></Switch2></Repeat>",
            "n=0",
        ),
    ] {
        assert_eq!(lines(&file(&format!("<Sequence>{body}</Sequence>")), 1), [format!("1 SUCCESS {expected}")]);
    }
}

#[test]
fn text_that_doubles_for_ever_meets_a_limit() {
    let body = "<Sequence><RunOnce><Script code=\"s := 'a'\"/></RunOnce><Script code='s += s'/></Sequence>";
    for (limit, name) in [("step_work=1000", "step_work"), ("memory_mib=1", "memory_mib")] {
        let mut tree = alone_within(&file(body), Limits::default().overridden(&[limit.into()]).unwrap()).unwrap();
        let problem = (0..30).find_map(|_| tree.tick().err()).unwrap();
        assert!(problem.location.is_some() && problem.help.unwrap().contains(name));
    }
}

fn choices(node: &str, ports: &str, children: &str, ticks: usize) -> Vec<String> {
    let start = "<RunOnce><Script code='t:=0; a:=0; b:=0; c:=0'/></RunOnce><Script code='t+=1'/>";
    lines(&file(&format!("<ReactiveSequence>{start}<{node} {ports}>{children}</{node}></ReactiveSequence>")), ticks)
}

#[test]
fn a_utility_selector_runs_its_best_child_that_does_not_fail() {
    let children = "<Repeat _utility='2.5' num_cycles='9' _onHalted='c+=1'><Script code='a+=1'/></Repeat>
        <Repeat _utility='t' num_cycles='9'><Script code='b+=1'/></Repeat> <AlwaysFailure _utility='99'/>";
    for (ports, last) in [("", "a=2 b=3 c=1"), ("inertia='2'", "a=4 b=1 c=1"), ("reactive='false'", "a=5 b=0 c=0")] {
        assert_eq!(choices("UtilitySelector", ports, children, 5)[4], format!("5 RUNNING {last} t=5"));
    }
}

#[test]
fn a_random_choice_follows_its_weights() {
    let children = "<Script code='a+=1'/><Script code='b+=1' _weight='3'/><Script code='c+=1' _weight='0'/>";
    let line = choices("RandomChoice", "", children, 4000).pop().unwrap();
    let count = |key| line.split(' ').find_map(|it| it.strip_prefix(key)).unwrap().parse::<i32>().unwrap();
    assert!((count("a=") - 1000).abs() < 100 && count("a=") + count("b=") == 4000 && count("c=") == 0, "{line}");
    let children = "<AlwaysFailure _weight='1e9'/><AlwaysSuccess/>";
    assert!(choices("RandomChoice", "", children, 1)[0].contains("FAILURE"));
    assert!(choices("RandomChoice", "fallback='true'", children, 1)[0].contains("SUCCESS"));
}
