//! What episodic memory does that the reference cannot show: its limits, refusals and reports.

use mindwright_core::{Limits, Source};
use mindwright_soar::Session;

/// The transcript of a script, and its problems.
fn run(script: &str) -> (String, String) {
    let mut limits = Limits::default();
    limits.step_work = 20_000;
    let mut session = Session::new(limits, 1);
    let transcript = session.transcript(&Source::new("test.soar", &format!("trace 0\nepmem --enable\n{script}")));
    (transcript, session.take_problems().iter().map(ToString::to_string).collect())
}

#[test]
fn a_graph_match_that_explodes_ends_at_the_work_limit() {
    let holes = |count: u32| (0..count).map(|hole| format!(" <h{hole}>")).collect::<String>();
    let (_, problems) = run(&format!(
        "sp {{holes (state <s> ^superstate nil ^epmem.command <c>) --> (<s> ^hole{}) (<c> ^query <q>) (<q> ^hole{})}}\nrun 2",
        holes(20),
        holes(21)
    ));
    assert!(problems.contains("an episodic query took more than 20000 units of work"), "{problems}");
}

#[test]
fn weighted_scores_that_are_equal_but_for_rounding_go_to_the_newer_episode() {
    // The cue is made in one firing, so its leaves weigh the same. Episodes 1 and 2 both score one leaf.
    let (transcript, _) = run("epmem --set balance 0
        wm activation --set activation on
        soar wait-snc on
        sp {old (state <s> ^epmem.present-id 1) --> (<s> ^a 1 ^b 1 ^c 1 ^d 1 ^e 1)}
        sp {new (state <s> ^epmem.present-id 2) --> (<s> ^a 1)}
        sp {propose (state <s> ^epmem.present-id 3) --> (<s> ^operator.name ask)}
        sp {ask (state <s> ^operator.name ask ^epmem.command <c>)
           --> (<c> ^query <q> ^neg-query <n>) (<q> ^a 1 ^b 1 ^c 1) (<n> ^d 1 ^e 1)}
        sp {show (state <s> ^epmem.result.memory-id <m>) --> (write |episode | <m>)}
        run 5");
    assert_eq!(transcript.trim(), "episode 2");
}

#[test]
fn database_files_are_refused_by_name() {
    for (command, reason) in [
        ("epmem --set database file", "database files are not supported"),
        ("epmem --backup episodes.db", "`epmem --backup` is not supported"),
    ] {
        let (transcript, problems) = run(command);
        assert!(transcript.contains("error: epmem") && problems.contains(reason), "{command}: {problems}");
    }
}

#[test]
fn an_episode_is_printed_without_its_exclusions() {
    let (transcript, _) = run("epmem --set exclusions io
        epmem --set exclusions reward-link
        sp {box (state <s> ^superstate nil) --> (<s> ^box.weight 1.5)}
        sp {show (state <s> ^superstate nil ^epmem.present-id 2) --> (write (cmd epmem --print 1))}
        run 2");
    let episode = "(<id0> ^box <id1> ^superstate nil ^type state)\n(<id1> ^weight 1.5)";
    assert!(transcript.contains(episode), "{transcript}");
}
