//! Agents that are very large or never end: each is either done in good time, or stopped by the limit that it breaks.

use mindwright_core::{Limits, Source};
use mindwright_soar::{Outcome, Session};

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect::<Vec<_>>().join(" ")
}

/// A rule that gives the top state `count` values of `^n`.
fn numbers(count: usize) -> String {
    format!("sp {{numbers (state <s> ^superstate nil) --> (<s> ^n {})}}\n", each(count, |n| n.to_string()))
}

fn load(rules: &str, limits: Limits) -> Session {
    let mut session = Session::new(limits, 1);
    assert!(session.execute(&Source::new("in", &format!("soar wait-snc on\n{rules}"))), "{rules:.200}");
    session
}

#[test]
fn one_wave_cannot_outgrow_the_limits() {
    let pairs = |rest: &str| format!("{} sp {{pairs (state <s> ^n <a> <b> {rest}}}", numbers(100));
    let twins = each(500, |n| format!("sp {{twin{n} (state <s> ^n <a> <b>) --> (<s> ^twin {n})}};"));
    let again = "alias again sp {again (state <s> ^superstate nil) --> (write (cmd again))}; again";
    let mut limits = Limits::default();
    (limits.memory_mib, limits.step_work) = (8, 20_000);
    for (kind, rules, limit) in [
        ("matches", pairs("<c> <d> <e>) --> (<s> ^done yes)"), "8 MiB"),
        ("instances", numbers(100) + &twins, "8 MiB"),
        ("preferences", pairs(&format!(") --> (<s> ^m {})", each(2000, |n| n.to_string()))), "8 MiB"),
        ("searches", numbers(10_000) + "sp {vain (state <s> ^n <a> {<b> < <a> > <a>}) --> (halt)}", "units of work"),
        ("commands", again.into(), "units of work"),
    ] {
        let mut session = load(&rules, limits);
        let fault = session.run(1).expect_err(kind);
        assert!(fault.message.contains(limit) && session.firings() < 2000, "{kind}: {}", fault.message);
        session.execute(&Source::new("in", "excise --all; init"));
        assert_eq!(session.run(2), Ok(Outcome::Running), "after {kind}");
    }
}

#[test]
fn endless_ties_are_stopped() {
    let mut session = load("sp {two (state <s> ^type state) --> (<s> ^operator <a> + <b> +)}", Limits::default());
    assert_eq!((session.run(10_000), session.decisions()), (Ok(Outcome::Interrupted), 2000));
}

/// Each of these takes minutes if its time grows with the cube of its size, or the last two with the square.
#[test]
fn large_agents_take_time_in_proportion() {
    let rule = |conditions: String| format!("sp {{long (state <s> ^superstate nil) {conditions} --> (halt)}}");
    let wide = rule(each(1000, |n| format!("(<s> ^a{n} <x{n}>)")));
    let dense = rule(format!("(<s> ^a <x0>) {}", each(400, |n| format!("(<x{}> ^a{n} <x{}>)", n / 80, n / 80 + 1))));
    let paired = "sp {each (state <s> ^n <n>) --> (<s> ^operator <o> +)}
        sp {pair (state <s> ^operator <a> + <b> +) --> (<s> ^operator <a> = <b>)}";
    let seconded = "sp {one (state <s> ^superstate nil) --> (<s> ^plan <o>)}
        sp {each (state <s> ^n <n> ^plan <o>) --> (<s> ^operator <o> +)}";
    let guarded = "sp {each (state <s> ^n <n>) --> (<s> ^item <i> ^wanted yes)}
        sp {mark (state <s> ^item <i>) --> (<i> ^mark yes)}
        sp {find (state <s> ^wanted <w> ^item <i>) (<i> ^mark <w>) -->}";
    for (rules, firings) in [
        (wide, 0),
        (dense, 0),
        (numbers(150) + paired, 1 + 150 + 150 * 150),
        (numbers(40_000) + seconded, 2 + 40_000),
        (numbers(40_000) + guarded, 1 + 3 * 40_000),
    ] {
        let mut session = load(&rules, Limits::default());
        assert_eq!((session.run(1), session.firings()), (Ok(Outcome::Running), firings));
    }
}
