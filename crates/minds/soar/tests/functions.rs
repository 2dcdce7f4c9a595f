//! What the reference cannot judge of functions: the host's own, warnings and limits.

use mindwright_core::{Limits, Source};
use mindwright_soar::{Session, Value};
use std::sync::Arc;

fn session() -> Session {
    let mut limits = Limits::default();
    limits.memory_mib = 8;
    Session::new(limits, 0)
}

/// Fires one rule with these actions, and gives what it wrote.
fn fire(session: &mut Session, actions: &str) -> String {
    let script = format!("trace 0\nsp {{go (state <s> ^superstate nil) --> {actions}}}\nrun 3");
    session.transcript(&Source::new("test.soar", &script)).trim_end().into()
}

fn problems(actions: &str) -> Vec<mindwright_core::Diagnostic> {
    let mut session = session();
    session
        .execute(&Source::new("test.soar", &format!("\nsp {{go (state <s> ^superstate nil) --> {actions}}}\nrun 1")));
    session.take_problems()
}

#[test]
fn a_host_function_takes_values_directly_and_one_text_through_exec() {
    let mut session = session();
    session.add_function("show", Arc::new(|given| Some(Value::Text(format!("{given:?}")))));
    session.add_function("last", Arc::new(|given| given.last().cloned()));
    let written = fire(&mut session, "(write (show 1 2.5 a <s>) (exec show 1 | | a) (+ 1 (last 2)) (size (last <s>)))");
    let direct = r#"[Int(1), Float(2.5), Text("a"), Identifier("S1")]"#;
    assert_eq!(written, format!(r#"{direct}[Text("1 a")]33"#));
}

#[test]
fn a_host_function_can_halt_the_agent_or_hide_a_built_in_one() {
    let mut session = session();
    session.add_function("done", Arc::new(|_| Some(Value::Halt)));
    session.add_function("accept", Arc::new(|_| Some(Value::Int(7))));
    assert_eq!(fire(&mut session, "(write (accept)) (done)"), "7");
    assert_eq!(session.decisions(), 0);
}

#[test]
fn a_mistaken_call_warns_at_its_rule_and_gives_nothing() {
    for (call, cause) in [
        ("(+ 1 two)", "`+` takes a number, not `two`"),
        ("(div 1 0)", "`div` cannot divide by zero"),
        ("(/ 1 0.0)", "`/` cannot divide by zero"),
        ("(mod 1.5 2)", "`mod` takes an integer"),
        ("(round-off 3 0)", "cannot divide by zero"),
        ("(-)", "needs more arguments"),
        ("(int |99999999999999999999|)", "fits in 64 bits"),
        ("(size 3)", "takes an identifier"),
        ("(@ <s>)", "an instance of a long-term memory"),
        ("(compute-dice-probability 1000000000 6 1 ge)", "from 0 to 10000 dice"),
        ("(from-st-xml |<a><b></a>|)", "well-formed XML"),
        ("(accept)", "no input"),
    ] {
        assert_eq!(fire(&mut session(), &format!("(write {call}) (write after)")), "after", "{call}");
        let warning = problems(&format!("(write {call})")).iter().map(ToString::to_string).collect::<String>();
        assert!(warning.contains(cause) && warning.contains("test.soar:2"), "{warning}");
    }
}

#[test]
fn calls_give_what_was_worked_out_by_hand() {
    for (actions, written) in [
        ("(write (div -9223372036854775808 -1) | | (mod -9223372036854775808 -1))", "-9223372036854775808 0"),
        ("(wait 100000000) (write (timestamp))", "1970-01-01 00:00:00.000"),
        ("(write (make-constant-symbol tag-) | | (make-constant-symbol tag-))", "tag-1 tag-2"),
    ] {
        assert_eq!(fire(&mut session(), actions), written, "{actions}");
    }
}

#[test]
fn counts_are_reported_by_stats() {
    let written = fire(&mut session(), "(count a 7 a) (write (cmd stats --agent))");
    assert_eq!(written.split_whitespace().skip(6).collect::<Vec<_>>(), ["a", "2", "7", "1"]);
}

#[test]
fn random_numbers_cover_their_range_and_keep_within_it() {
    let ints = fire(&mut session(), &"(write (rand-int 2))".repeat(60));
    assert!(ints.chars().all(|digit| "012".contains(digit)) && "012".chars().all(|digit| ints.contains(digit)));
    let floats = fire(&mut session(), &"(write (int (rand-float 2)))".repeat(60));
    assert!(floats.chars().all(|digit| "01".contains(digit)) && floats.contains("01"));
}

#[test]
fn a_text_that_doubles_for_ever_stops_at_the_limit() {
    let grow = "(<s> ^text ab)}\nsp {grow (state <s> ^text <t>) --> (<s> ^text (concat <t> <t> <t> <t>))";
    let reported = problems(grow).iter().map(ToString::to_string).collect::<String>();
    assert!(reported.contains("more than 8 MiB"), "{reported}");
}
