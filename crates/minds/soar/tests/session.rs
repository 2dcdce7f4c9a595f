//! Commands as a user meets them: files, mistakes, runs that get nowhere, and what the reference has no text for.

use mindwright_core::{Diagnostic, Limits, Map, Source};
use mindwright_soar::{Files, Listener, Outcome, Session, Value};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

const COUNTER: &str = "trace 0
sp {propose (state <s> ^superstate nil -^count) --> (<s> ^operator.name start)}
sp {start (state <s> ^operator.name start) --> (<s> ^count 0)}
sp {again (state <s> ^count <n>) --> (<s> ^operator.name add)}
sp {add (state <s> ^operator.name add ^count <n>) --> (<s> ^count <n> - (+ <n> 1))}\n";

/// Files in memory, and all that is printed and reported.
#[derive(Default)]
struct Host {
    files: Mutex<Map<String, String>>,
    heard: Mutex<String>,
}

impl Files for Host {
    fn read(&self, path: &str, _: &Limits) -> Result<Arc<Source>, Diagnostic> {
        let source = self.files.lock().unwrap().get(path).map(|text| Source::new(path, text));
        source.ok_or_else(|| Diagnostic::error(format!("there is no file {path}")))
    }

    fn list(&self, path: &str) -> Option<Vec<String>> {
        self.files.lock().unwrap().keys().any(|file| file.starts_with(&format!("{path}/"))).then(Vec::new)
    }

    fn write(&self, path: &str, text: &str, append: bool) -> Result<(), Diagnostic> {
        let mut files = self.files.lock().unwrap();
        let old = files.swap_remove(path).filter(|_| append).unwrap_or_default();
        files.insert(path.into(), old + text);
        Ok(())
    }
}

impl Listener for Host {
    fn print(&self, text: &str) -> std::io::Result<()> {
        self.heard.lock().unwrap().push_str(text);
        Ok(())
    }

    fn report(&self, problem: &Diagnostic) {
        self.heard.lock().unwrap().push_str(&format!("{:?} {}\n", problem.severity, problem.brief()));
    }
}

struct Bench {
    session: Session,
    host: Arc<Host>,
}

impl Bench {
    fn with<S: ToString>(files: impl IntoIterator<Item = (S, S)>) -> Bench {
        let files = Mutex::new(files.into_iter().map(|(path, text)| (path.to_string(), text.to_string())).collect());
        let (mut session, host) = (Session::new(Limits::default(), 1), Arc::new(Host { files, ..Host::default() }));
        session.grant(host.clone());
        session.listen(host.clone());
        Bench { session, host }
    }

    fn new(commands: &str) -> Bench {
        let mut bench = Bench::with::<&str>([]);
        bench.ask(commands);
        bench
    }

    fn ask(&mut self, commands: &str) -> String {
        self.session.execute(&Source::new("in", commands));
        std::mem::take(&mut self.host.heard.lock().unwrap())
    }
}

#[test]
fn paths_start_from_the_file_that_names_them() {
    let mut bench = Bench::with([
        ("a/main.soar", "\u{feff}pushd b\r\nsource one.soar\r\npopd\r\nsource b\\two.soar\r\npushd b\r\n"),
        ("a/b/one.soar", "echo one; source \"../../my rules.soar\"; pwd"),
        ("a/b/two.soar", "echo two"),
        ("my rules.soar", "echo three"),
    ]);
    assert_eq!(bench.ask("load file a/main.soar; dirs"), "one\nthree\na/b\ntwo\n.\n");
}

#[test]
fn an_agent_reaches_no_file_unless_it_is_granted() {
    let mut session = Session::new(Limits::default(), 1);
    assert!(!session.execute(&Source::new("in", "source Cargo.toml\nls\nsave agent x\noutput log x")));
    let problems = session.take_problems();
    assert!(problems.len() == 4 && problems.iter().all(|it| it.message == "this agent has been granted no files"));
}

#[test]
fn loading_that_would_not_end_is_stopped_at_once() {
    let mut bench = Bench::with([("a", "source b\necho never"), ("b", "source ./a\nsource a")]);
    assert_eq!(bench.ask("source a; echo next"), "Error b:1:8: this file loads itself: a -> b -> a\nnext\n");
    let mut chain = Bench::with((0..99).map(|n| (format!("f{n}"), format!("source f{}", n + 1))));
    assert_eq!(chain.ask("source f0"), "Error f63:1:8: files load each other more than 64 deep\n");
    let twice = |n| if n < 60 { format!("source f{0}; source f{0}", n + 1) } else { String::new() };
    assert!(Bench::with((0..=60).map(|n| (format!("f{n}"), twice(n)))).ask("source f0").contains("units of work"));
    assert!(bench.ask("alias x debug time x; x").contains("more than 100 deep"));
}

#[test]
fn loading_goes_on_after_a_mistake() {
    let text = "sp {open (state <s> ^a 1) --> (<s> ^b 1)\nsp {good (state <s> ^a 1) --> (<s> ^c 1)}\nprnt s1\nprint\n";
    let reply = Bench::with([("f", text)]).ask("source f");
    assert_eq!(reply, "Error f:1:4: this `{` is never closed\nError f:3:1: there is no command `prnt`\ngood \n");
}

#[test]
fn what_is_not_supported_is_refused_by_name_and_what_is_obsolete_is_a_warning() {
    for (command, reply) in [
        ("svs --enable", "Error in:1:1: SVS"),
        ("soar tcl on", "Error in:1:1: Tcl"),
        ("proc f {} {}", "Error in:1:1: Tcl"),
        ("rete-net --load x.soarx", "Error in:1:1: binary rete files"),
        ("explain chunk 1", "Error in:1:1: `explain`"),
        ("visualize wm", "Error in:1:1: `visualize`"),
        ("o-support-mode 4", "Warning in:1:1: `o-support-mode` is obsolete"),
        ("chunk lhs-repair on", "Warning in:1:7: `lhs-repair` is obsolete"),
        ("print --deep s1", "Error in:1:7: there is no option `--deep`"),
        ("run many", "Error in:1:5: expected a whole number"),
        ("wm remove 2", "Error in:1:11: (2: S1 ^superstate nil) belongs to the architecture"),
    ] {
        let actual = Bench::new("").ask(command);
        assert!(actual.starts_with(reply), "{command} gives {actual}");
    }
}

#[test]
fn a_run_that_gets_nowhere_ends_and_says_why() {
    let mut bench = Bench::new("trace 0");
    assert!(bench.ask("\nrun").starts_with("Error in:2:1: substates are nested more than 100 deep"));
    assert_eq!((bench.session.outcome(), bench.session.decisions()), (Outcome::Interrupted, 100));
    assert!(bench.ask("init; waitsnc --on; run").contains("no rule has fired for 1000000 decisions"));
    let reply = bench.ask("sp {flicker (state <s> ^superstate nil -^lit) --> (<s> ^lit yes)}\nrun");
    let lines: Vec<&str> = reply.lines().collect();
    assert!(lines[0].starts_with("Warning in:1:5: rules are still firing after 100 elaborations"), "{reply}");
    assert!(lines[1].starts_with("Error in:1:5: the run stops") && lines.len() == 3, "{reply}");
}

#[test]
fn the_host_can_stop_a_run_and_the_file_that_started_it() {
    let (mut bench, flag) = (Bench::with([("f", "run\necho never")]), Arc::new(AtomicBool::new(false)));
    bench.session.set_interrupt(flag.clone());
    let press = move |_: &[Value]| Some(Value::Int(flag.swap(true, Ordering::Relaxed).into()));
    bench.session.add_function("press", Arc::new(press));
    bench.ask(&format!("{COUNTER} sp {{key (state <s> ^count 5) --> (<s> ^key (press))}}"));
    assert_eq!(bench.ask("source f"), "--> 7 decisions, 14 firings. The run was interrupted.\n");
    assert_eq!((bench.session.run(3), bench.session.decisions()), (Ok(Outcome::Running), 10));
}

#[test]
fn a_rule_can_give_commands_that_do_not_run_the_agent() {
    let rule = |line: &str| format!("trace 0; sp {{ask (state <s> ^superstate nil) --> (write (cmd {line}))}}");
    assert!(Bench::new(&rule("print i1")).ask("run 1").starts_with("(I1 ^input-link I2 ^output-link I3)\n"));
    for line in ["run", "init", "source f", "wm remove 11"] {
        assert!(Bench::new(&rule(line)).ask("run 1").contains("cannot be used while a rule fires"), "{line}");
    }
}

#[test]
fn matches_shows_the_first_condition_that_fails() {
    let mut bench = Bench::new(COUNTER);
    assert_eq!(bench.ask("matches"), "O Assertions:\nI Assertions:\n  propose  [S1]\nRetractions:\n");
    let reply = bench.ask("run 2; matches propose --timetags");
    assert!(
        reply.ends_with("nil)\n>>>> (<s> -^count <c*1>)\n*** Matches For Left ***\n2\n\n0 complete matches.\n"),
        "{reply}"
    );
    assert!(bench.ask("matches add").ends_with("\n1 complete matches.\n"));
    assert_eq!(bench.ask("fc add; stats --decision"), "     0:  add\n2\n");
}

#[test]
fn rules_are_found_by_their_conditions_or_actions() {
    let mut bench = Bench::new(COUNTER);
    for (pattern, names) in [
        ("(<x> ^count <y>)", "add\nagain\n"),
        ("(<x> -^count)", "propose\n"),
        ("(<x> ^operator <o>) (<o> ^name start)", "start\n"),
        ("(<x> ^operator <o>) (<x> ^name *)", "No matches.\n"),
        ("--rhs (<o> ^name *)", "again\npropose\n"),
        ("--rhs --show-bindings (<x> ^count 0)", "start  (<x> -> <s>)\n"),
    ] {
        assert_eq!(bench.ask(&format!("production find {pattern}")), names, "for {pattern}");
    }
}

#[test]
fn a_filter_narrows_the_changes_that_are_shown() {
    let reply = Bench::new(COUNTER).ask("trace --wmes; wm watch -a -t removes s1 count *; run 3");
    assert!(reply.starts_with("<=WM: (17: S1 ^count 0)\n-->"), "{reply}");
}

#[test]
fn a_saved_agent_loads_again() {
    let mut bench = Bench::new(&format!("{COUNTER} soar max-goal-depth 7; chunk only; save agent kept"));
    let mut copy = Bench::with(bench.host.files.lock().unwrap().clone());
    assert_eq!(copy.ask("source kept; soar max-goal-depth; chunk learn"), "max-goal-depth is 7\nonly\n");
    assert_eq!(copy.ask("trace 0; run 5; print s1"), bench.ask("run 5; print s1"));
}

#[test]
fn a_saved_agent_keeps_every_digit_and_has_each_memory_once() {
    let rule = "sp {tiny (state <s> ^superstate nil) --> (write (* 0.000000125 8000000))}";
    let bench = Bench::new(&format!("{rule}; smem --add {{(@1 ^name wolf)}}; save agent kept"));
    let files = bench.host.files.lock().unwrap().clone();
    assert_eq!(files["kept"].matches("wolf").count(), 1);
    assert!(Bench::with(files).ask("source kept; trace 0; run 1").starts_with("1.000000"));
}

#[test]
fn output_can_go_to_a_file() {
    let mut bench = Bench::new("ctf a echo one; ctf -a a echo two; clog b; echo three; clog -c; echo four");
    assert_eq!(bench.host.files.lock().unwrap().values().collect::<Vec<_>>(), ["one\n\ntwo\n\n", "three\n"]);
    assert_eq!((bench.ask("exit; echo five"), bench.session.has_quit()), (String::new(), true));
}
