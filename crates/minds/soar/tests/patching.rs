//! What an agent keeps when its rules are patched, and when it is interrupted.

use mindwright_battery::{Rig, cast_all, check_reloading, load, meadow, yard};
use mindwright_core::{ActionId, Blueprint, Change, Ending, Interface, ObjectId, Symbol, Time, Timing, Value};
use mindwright_sim::Pace;
use std::sync::Arc;

fn interface() -> Interface {
    yard::stage(yard::Options::default()).interface().clone()
}

fn blueprint(interface: &Interface, rules: &str) -> Arc<dyn Blueprint> {
    let text = format!("soar wait-snc on\ntrace 0\n{rules}");
    load(mindwright_soar::load, "m.soar", &text, interface).unwrap_or_else(|problems| panic!("{problems}"))
}

fn name(name: &str) -> Symbol {
    interface().symbols.find(name).unwrap()
}

/// The worker with this score, and a crate of ten times its number in weight for each of `crates`.
fn scene(score: i64, crates: &[u32]) -> Vec<Change> {
    let all =
        [(0, "me", "score", score)].into_iter().chain(crates.iter().map(|&n| (n, "crate", "weight", 10 * n as i64)));
    let tell = |(object, kind, attribute, value)| {
        let (object, attribute, value) = (ObjectId(object), name(attribute), Value::Whole(value));
        [Change::Appear { object, kind: name(kind) }, Change::Set { object, attribute, value }]
    };
    all.flat_map(tell).collect()
}

fn score(score: i64) -> Vec<Change> {
    vec![Change::Set { object: ObjectId(0), attribute: name("score"), value: Value::Whole(score) }]
}

fn done(action: u64) -> Change {
    Change::Ended { action: ActionId(action), ending: Ending::Done(Some(Value::Whole(5))) }
}

struct Subject(Rig, u64);

impl Subject {
    fn new(rules: &str) -> Subject {
        let interface = interface();
        Subject(Rig::new(&*blueprint(&interface, rules), &interface, 1), 0)
    }

    /// Gives it news and eight decisions. Gives the lines that it writes, sorted, and then its orders.
    fn run(&mut self, news: &[Change]) -> String {
        let (mut written, mut orders) = (String::new(), Vec::new());
        for decision in 0..=8 {
            self.1 += if decision == 0 { 0 } else { 50 };
            let turn = self.0.step(self.1, if decision == 0 { news } else { &[] }).unwrap();
            written += &turn.trace;
            orders.push(turn.said);
        }
        let mut lines: Vec<&str> = written.lines().collect();
        lines.sort_unstable();
        lines.extend(orders.iter().map(String::as_str));
        lines.retain(|line| !line.is_empty());
        lines.join("; ")
    }

    fn patch(&mut self, rules: &str) -> (Vec<ActionId>, Vec<String>) {
        self.0.reload(&*blueprint(&interface(), rules)).unwrap()
    }
}

/// Loaded first, it gives every text of the rules that follow another number.
const NEW_WORDS: &str = "sp {padding (state <s> ^aardvark zebra ^yak xenon) --> (<s> ^walrus vole)}\n";

#[test]
fn o_support_is_kept_with_its_links_to_percepts_and_i_support_is_derived_again() {
    let mut subject = Subject::new(
        "sp {propose (state <s> ^superstate nil ^io.input-link.me -^notes) --> (<s> ^operator.name note)}
         sp {note (state <s> ^operator.name note ^io.input-link <in>) (<in> ^crate <a> <b>) (<a> ^weight 10) (<b> ^weight 20)
            --> (<s> ^notes <n>) (<n> ^self <n> ^top <s> ^first <a> ^second <b> ^big 9000000000000000 ^ratio 0.5) (<a> ^mood calm)}
         sp {guess (state <s> ^notes) --> (<s> ^guess old)}",
    );
    subject.run(&scene(0, &[1, 2]));
    let readers = "
        sp {guess (state <s> ^notes) --> (<s> ^guess new)}
        sp {a (state <s> ^guess <g>) --> (write <g> (crlf))}
        sp {b (state <s> ^notes <n>) (<n> ^self <n> ^top <s> ^big <b> ^ratio 0.5) --> (write <b> (crlf))}
        sp {c (state <s> ^notes.first <c> ^io.input-link.crate <c>) (<c> ^weight <w> ^mood <m>) --> (write <m> <w> (crlf))}
        sp {d (state <s> ^notes.second <c>) (<c> -^weight) --> (write vanished (crlf))}";
    // The second patch comes before the first has had a step.
    for rules in [NEW_WORDS, &format!("{NEW_WORDS}{readers}")] {
        assert_eq!(subject.patch(rules), (vec![], vec![]));
    }
    for _ in 0..2 {
        assert_eq!(subject.run(&scene(0, &[1])), "9000000000000000; calm10; new; vanished");
        subject.patch(readers);
    }
}

#[test]
fn what_hangs_from_derived_identifiers_finds_them_again() {
    let shelves = "
        sp {store (state <s> ^superstate nil) --> (<s> ^store <st>)}
        sp {shelves (state <s> ^store <st> ^io.input-link.crate <c>) --> (<st> ^shelf.for <c>)}";
    let mut subject = Subject::new(&format!(
        "{shelves}\n sp {{label :o-support (state <s> ^store.shelf <sh>) (<sh> ^for.weight <w>) --> (<sh> ^label.text <w>)}}"
    ));
    subject.run(&scene(0, &[1, 2, 3]));
    subject.patch(&format!(
        "{shelves}\n sp {{read (state <s> ^store.shelf <sh>) (<sh> ^for.weight <w> ^label.text <t>) --> (write <w> = <t> (crlf))}}"
    ).replace(" = ", " |=| "));
    assert_eq!(subject.run(&scene(0, &[3, 1, 2])), "10=10; 20=20; 30=30");
    assert!(subject.0.warnings.is_empty(), "{}", subject.0.warnings);
    subject.patch(NEW_WORDS);
    subject.run(&scene(0, &[1, 2, 3]));
    assert!(subject.0.warnings.to_string().contains("under `^shelf`, which no rule derived again"));
}

const OPENER: &str = "
    sp {propose (state <s> ^superstate nil ^io.input-link.crate <c>) --> (<s> ^operator <o> + =) (<o> ^name open ^crate <c>)}
    sp {apply (state <s> ^operator.crate <c> ^io.output-link <out>) --> (<out> ^open.target <c>)}";
const DERIVED_OPENER: &str =
    "sp {want (state <s> ^io <io>) (<io> ^input-link.crate <c> ^output-link <out>) (<c> ^weight 10)
    --> (<out> ^open.target <c>)}";
const REPORTER: &str = "
    sp {report (state <s> ^io.output-link.open <o>) (<o> ^status complete ^result <r>) --> (write got <r> (crlf))}";

#[test]
fn a_running_command_goes_on_and_is_not_given_again() {
    for rules in [OPENER, DERIVED_OPENER] {
        let (mut subject, patched) = (Subject::new(rules), format!("{NEW_WORDS}{rules}{REPORTER}"));
        assert_eq!(subject.run(&scene(0, &[1, 2, 3])).matches("open").count(), 1);
        assert_eq!(subject.patch(&patched).0, [ActionId(0)]);
        assert_eq!(subject.run(&scene(0, &[1, 2, 3])), "", "{rules}");
        assert_eq!(subject.run(&[done(0)]), "got5");
        assert_eq!(subject.patch(&patched).0, []);
        assert!(subject.run(&scene(0, &[1])).starts_with("got5"), "its status is kept too");
    }
}

/// As in the Soar tutorial, each command is a part of its operator, and the score's blink withdraws the proposals.
const COPYCAT: &str = "
    sp {propose (state <s> ^io.input-link <in>) (<in> ^me.score ^crate <c>) --> (<s> ^operator <o> + =) (<o> ^name open ^actions.open.target <c>)}
    sp {prefer (state <s> ^operator <o> +) (<o> ^actions.open.target.weight 20) --> (<s> ^operator <o> >)}
    sp {give (state <s> ^operator.actions.open <command> ^io.output-link <out>) --> (<out> ^open <command>)}
    sp {tidy (state <s> ^operator ^io.output-link <out>) (<out> ^open <command>) (<command> ^status) --> (<out> ^open <command> -)}";

#[test]
fn a_command_that_is_part_of_its_operator_goes_with_that_operator_alone() {
    let (object, attribute, value) = (ObjectId(0), name("score"), Value::Whole(0));
    let blink = [Change::Remove { object, attribute, value: value.clone() }, Change::Add { object, attribute, value }];
    let mut subject = Subject::new(COPYCAT);
    assert_eq!(subject.run(&scene(0, &[1, 2, 3])), "open target=#2");
    subject.patch(COPYCAT);
    assert_eq!(subject.run(&scene(0, &[1, 2, 3])), "", "while it runs");
    subject.0.step(subject.1, &[&blink[..], &[done(0)]].concat()).unwrap();
    subject.patch(COPYCAT);
    assert_eq!(subject.run(&scene(0, &[1, 2, 3])), "open target=#2", "once it has heard of the end");
    subject.patch(COPYCAT);
    assert_eq!(subject.run(&[scene(0, &[1, 2, 3]), vec![done(1)]].concat()), "open target=#2", "as it hears of it");
    assert!(subject.0.warnings.is_empty(), "{}", subject.0.warnings);
}

#[test]
fn a_derived_structure_may_have_cycles() {
    let ring = "sp {ring (state <s> ^superstate nil) --> (<s> ^ring <a>) (<a> ^next <b>) (<b> ^next <a>)}";
    let mut subject =
        Subject::new(&format!("{ring}\nsp {{mark :o-support (state <s> ^ring.next <b>) --> (<b> ^mark x)}}"));
    subject.run(&scene(0, &[]));
    subject.patch(&format!("{ring}\nsp {{read (state <s> ^ring.next.mark <m>) --> (write <m>)}}"));
    assert_eq!(subject.run(&scene(0, &[])), "x");
}

#[test]
fn an_ending_may_come_with_the_first_news_and_a_command_that_is_not_derived_again_is_cancelled() {
    let mut subject = Subject::new(DERIVED_OPENER);
    subject.run(&scene(0, &[1]));
    let mut twin = Subject::new(DERIVED_OPENER);
    twin.run(&scene(0, &[1]));
    subject.patch(&format!("{DERIVED_OPENER}{REPORTER}"));
    assert_eq!(subject.run(&[vec![done(0)], scene(0, &[1])].concat()), "got5");
    twin.patch(&DERIVED_OPENER.replace("10", "20"));
    assert_eq!(twin.run(&scene(0, &[1, 2])), "cancel action 0; open target=#2");
}

#[test]
fn an_event_that_no_decision_has_seen_is_kept_and_a_fired_rule_does_not_fire_again() {
    let rules = "
        sp {hear (state <s> ^io.input-link.noise.words <w>) --> (write <w> (crlf))}
        sp {tally :o-support (state <s> ^io.input-link.me.score <n>) --> (<s> ^seen <n>) (write saw <n> (crlf))}";
    let mut subject = Subject::new(rules);
    assert_eq!(subject.run(&scene(1, &[])), "saw1");
    let words = vec![(name("words"), Value::Text(Arc::new("boo".into())))];
    subject.0.step(subject.1, &[Change::Event { kind: name("noise"), attributes: words }]).unwrap();
    subject.patch(rules);
    assert_eq!(subject.run(&scene(1, &[])), "boo");
    assert_eq!(subject.run(&score(2)), "saw2");
}

/// For each score, it selects an operator and is rewarded with 10.
const LEARNER: &str = "
    rl --set learning on
    rl --set learning-rate 0.5
    rl --set discount-rate 0
    sp {propose (state <s> ^superstate nil ^io.input-link.me.score <n> -^done <n>) --> (<s> ^operator <o> +) (<o> ^name go ^n <n>)}
    sp {apply (state <s> ^operator.n <n>) --> (<s> ^done <n>)}
    sp {reward (state <s> ^superstate nil ^reward-link <r>) --> (<r> ^reward.value 10)}
    sp {list (state <s> ^io.input-link.crate) --> (write (cmd print --rl))}
";
const VALUE: &str = "sp {value (state <s> ^operator <o> +) (<o> ^name go) --> (<s> ^operator <o> = 0)}";

/// The last word of what `print --rl` shows.
fn value_of(subject: &mut Subject) -> f64 {
    let shown = subject.run(&scene(0, &[1])[2..]);
    shown.split_whitespace().last().and_then(|word| word.parse().ok()).unwrap_or_else(|| panic!("{shown}"))
}

#[test]
fn learnt_values_and_the_pending_update_are_kept_for_rules_that_still_exist() {
    let template = VALUE.replace("value (", "value :template (").replace("^name go", "^name <name>");
    for (value, report) in [
        (VALUE, "the learnt value of `value`, which is gone"),
        (&template, "1 rule made by the template `value`, which is gone"),
    ] {
        let mut subject = Subject::new(&format!("{LEARNER}{value}"));
        subject.run(&scene(1, &[]));
        subject.run(&score(2));
        assert_eq!(subject.patch(&format!("{NEW_WORDS}{LEARNER}{value}")).1, [""; 0]);
        subject.run(&scene(3, &[]));
        // Two updates, each half of the way to 10.
        assert_eq!(value_of(&mut subject), 7.5, "{value}");
        assert_eq!(subject.patch(LEARNER).1, [report]);
    }
}

/// It copies the score two substates down, and says when it has to think.
const COPIER: &str = "
    sp {propose (state <s> ^superstate nil ^io.input-link.me.score <n> -^done <n>) --> (<s> ^operator <o> +) (<o> ^name copy ^n <n>)}
    sp {delegate (state <s> ^superstate.operator <up>) (<up> ^name copy ^n <n>) --> (<s> ^operator <o> +) (<o> ^name fetch ^n <n>) (write thinking (crlf))}
    sp {fetch (state <s> ^superstate <ss>) (<ss> ^operator <o>) (<o> ^name fetch ^n <n>) --> (<ss> ^found <n>) (dont-learn <s>)}
    sp {return (state <s> ^found <it> ^superstate <ss>) (<ss> ^operator.n <n>) --> (<ss> ^done <n> ^answer <it>)}
    sp {say (state <s> ^answer <a>) --> (write <a> (crlf))}";

#[test]
fn a_chunk_is_kept_unless_a_rule_behind_it_has_changed() {
    for scope in ["chunk always", "chunk unflagged"] {
        let rules = format!("{scope}\n{COPIER}");
        let mut subject = Subject::new(&rules);
        assert_eq!(subject.run(&scene(1, &[])), "1; thinking");
        assert_eq!(subject.patch(&format!("{NEW_WORDS}{}", rules.replace("(write <a>", "(write is <a>"))).1, [""; 0]);
        let said = subject.run(&scene(4, &[]));
        assert_eq!(said, "is1; is4", "{scope}");
        let dropped = subject.patch(&rules.replace("^found <n>", "^found 0")).1;
        assert!(dropped.len() == 1 && dropped[0].ends_with("learnt from `fetch`, which has changed"), "{dropped:?}");
        assert_eq!(subject.run(&scene(5, &[])), "0; 1; 4; thinking", "{scope}");
    }
}

#[test]
fn stored_concepts_outlast_a_patch_that_renumbers_the_loaded_ones() {
    let mut subject = Subject::new(
        "smem --enable
         smem --add {(<a> ^name ann ^age 30) (<b> ^name bob ^age 40)}
         sp {ask (state <s> ^superstate nil ^smem.command <c> -^friend) --> (<c> ^query.name ann)}
         sp {hold :o-support (state <s> ^smem.result.retrieved <r>) --> (<s> ^friend <r> ^note <n>) (<n> ^name note ^about <r>)}
         sp {store (state <s> ^smem.command <c> ^note <n>) --> (<c> ^store <n>)}",
    );
    subject.run(&scene(0, &[]));
    let reader = "
        smem --enable
        smem --add {(<z> ^name zoe) (<y> ^name yan) (<a> ^name ann ^age 30) (<b> ^name bob ^age 41)}
        sp {ask (state <s> ^superstate nil ^smem.command <c>) --> (<c> ^query.name note ^depth 2)}
        sp {say (state <s> ^friend <f> ^smem.result.retrieved.about {<who> @ <f>}) (<who> ^name <n>) (<f> ^age <a>) --> (write <n> <a> (crlf))}";
    assert_eq!(subject.patch(reader).1, [""; 0]);
    assert_eq!(subject.run(&scene(0, &[])), "ann30");
    assert_eq!(subject.patch("smem --enable").1, ["1 stored link to concepts that are no longer loaded"]);
}

#[test]
fn episodes_are_kept_and_recording_goes_on() {
    let recording = "epmem --enable\nepmem --set trigger dc\n";
    let mut subject = Subject::new(recording);
    subject.run(&scene(7, &[1]));
    subject.run(&score(8));
    let asker = "
        sp {ask (state <s> ^epmem.command <c> ^io.input-link.crate.weight <w>) (<s> ^io.input-link.me.score 0)
            --> (<c> ^query.io.input-link.me.score WANTED)}
        sp {say (state <s> ^epmem.result <r>) (<r> ^memory-id <id> ^retrieved.io.input-link.crate.weight <w>) --> (write <w> @ <id> (crlf))}";
    // Each run is eight episodes, and a query finds the newest that fits.
    for (wanted, expected) in [("7", "10@8"), ("9", "20@40")] {
        subject.patch(&format!("{NEW_WORDS}{recording}{}", asker.replace("WANTED", wanted).replace(" @ ", " |@| ")));
        subject.run(&scene(9, &[2]));
        assert_eq!(subject.run(&score(0)), expected);
    }
}

#[test]
fn an_interrupted_agent_drops_its_commands_and_starts_over_with_what_it_knows() {
    let rules = format!(
        "{OPENER}\n sp {{count (state <s> ^operator.name open) --> (<s> ^tries <new>)}}
         sp {{say (state <s> ^tries <a> {{<> <a> <b>}}) --> (<s> ^is-retrying yes)}}
         sp {{again (state <s> ^is-retrying) --> (write again (crlf))}}{REPORTER}"
    );
    let mut subject = Subject::new(&rules);
    assert_eq!(subject.run(&scene(0, &[1])), "open target=#1");
    subject.0.interrupt().unwrap();
    assert_eq!(subject.run(&[done(0)]), "again; open target=#1");
    subject.patch(&rules);
    subject.0.interrupt().unwrap();
    assert_eq!(subject.run(&scene(0, &[1])), "again; open target=#1");
}

#[test]
fn an_agent_with_every_memory_on_survives_reloads_in_every_timing() {
    let modules =
        "chunk always\nrl --set learning on\nsmem --enable\nepmem --enable\nwm activation --set activation on\n";
    let closer = "sp {close (state <s> ^operator ^io.output-link <out>) (<out> ^open <o>) (<o> ^status) --> (<out> ^open <o> -)}";
    let stages = [Timing::Immediate, Timing::Clock(Time::from_millis(70)), Timing::Lockstep]
        .map(|timing| (yard::stage(yard::Options { timing, ..Default::default() }), format!("{OPENER}\n{closer}")));
    for (stage, rules) in stages.into_iter().chain([(meadow::stage(2, 20), include_str!("forager.soar").into())]) {
        for pace in [Pace::Own, Pace::Every(Time::from_millis(130))] {
            let blueprint = blueprint(stage.interface(), &format!("{modules}{rules}"));
            check_reloading(&cast_all(&stage, blueprint, pace, Time::from_millis(1200)));
        }
    }
}
