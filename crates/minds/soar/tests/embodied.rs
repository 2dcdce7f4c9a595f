//! Agents as minds in a world.

#[path = "embodied/explaining.rs"]
mod explaining;

use mindwright_battery::{cast_all, check, check_explaining, meadow, yard};
use mindwright_core::explain::{Trace, Wants};
use mindwright_core::{
    ActionId, Blueprint, Change, Count, Data, Diagnostics, Ending, Entry, Interface, Limits, Mind, MindRequest,
    ObjectId, Order, Setting, Shelf, Source, Stage, Step, Symbol, Time, Timing, Value,
};
use mindwright_sim::{Game, Outcome, Pace, Setup, Status};
use std::sync::Arc;

/// Opens crates from a substate, where it counts to three first. It learns from rewards, and may make chunks.
const WORKER: &str = "
soar wait-snc on
rl --set learning on
sp {propose*work (state <s> ^superstate nil ^io.input-link.crate <c>) --> (<s> ^operator <o> +) (<o> ^name work ^crate <c>)}
sp {value*work (state <s> ^operator <o> +) (<o> ^name work) --> (<s> ^operator <o> = 0)}
sp {propose*start (state <s> ^superstate.operator.name work -^count) --> (<s> ^operator.name start)}
sp {apply*start (state <s> ^operator.name start) --> (<s> ^count 0)}
sp {propose*count (state <s> ^count {<n> < 3}) --> (<s> ^operator <o> +) (<o> ^name count)}
sp {apply*count (state <s> ^operator.name count ^count <n>) --> (<s> ^count <n> - (+ <n> 1))}
sp {open (state <s> ^count 3 ^superstate <top>) (<top> ^operator.crate <c> ^io.output-link <out>) --> (<out> ^open.target <c>)}
sp {boast (state <s> ^io.output-link <out>) (<out> ^open.result <weight>) --> (<out> ^shout.words <weight>)}
sp {hear (state <s> ^io.input-link.noise.words <words>) --> (write |heard | <words> (crlf))}";

fn load(interface: &Interface, text: &str, settings: &[(&str, f64)]) -> (Option<Arc<dyn Blueprint>>, Diagnostics) {
    let entry = |&(key, value): &(&str, f64)| Entry {
        key: key.into(),
        key_span: None,
        value: Setting::new(Data::Number(value)),
    };
    let files = [("minds/part.soar", "sp {a*b (state <s> ^x) --> (<s> ^y 1)}"), ("/secret.txt", ""), ("/far.soar", "")];
    let files = files.map(|(path, text)| (path.to_owned(), Source::new(path, text)));
    let (shelf, source) =
        (Arc::new(Shelf::holding("/game", files.into_iter().collect())), Source::new("minds/m.soar", text));
    let (settings, mut problems) = (&Vec::from_iter(settings.iter().map(entry)), Diagnostics::default());
    let limits = Limits::default().overridden(&["step_work=20000".into()]).unwrap();
    let request = MindRequest { settings, limits, ..MindRequest::new(&source, &shelf, interface) };
    (mindwright_soar::load(&request, &mut problems), problems)
}

fn yard() -> Arc<dyn Stage> {
    yard::stage(yard::Options::default())
}

fn setup(stage: &Arc<dyn Stage>, text: &str, settings: &[(&str, f64)], pace: Pace) -> Setup {
    let (blueprint, problems) = load(stage.interface(), text, settings);
    cast_all(stage, blueprint.unwrap_or_else(|| panic!("{problems}")), pace, Time::from_millis(3000))
}

fn play(text: &str, settings: &[(&str, f64)], pace: Pace) -> (Outcome, String) {
    let mut game = Game::new(&setup(&yard(), text, settings, pace), 1);
    game.start_tracing();
    (game.play(), game.take_trace())
}

/// The times, in milliseconds, at which the first worker starts an action.
fn action_times(trace: &str) -> Vec<u64> {
    let times = trace.lines().filter_map(|line| line.strip_prefix("worker 0  > at ")?.split_once(" s: "));
    times.map(|(seconds, _)| seconds.replace('.', "").parse().unwrap()).collect()
}

/// A mind with news from the test.
struct Subject {
    interface: Interface,
    mind: Box<dyn Mind>,
    now: Time,
    next_action: ActionId,
    orders: Vec<Order>,
    warnings: Diagnostics,
}

impl Subject {
    fn new(rules: &str) -> Subject {
        Subject::within(yard().interface().clone(), rules)
    }

    fn within(interface: Interface, rules: &str) -> Subject {
        let (blueprint, problems) = load(&interface, &format!("soar wait-snc on\ntrace 0\n{rules}"), &[]);
        let mind = blueprint.unwrap_or_else(|| panic!("{problems}")).spawn(1).unwrap();
        let (now, next_action, orders, warnings) = Default::default();
        Subject { interface, mind, now, next_action, orders, warnings }
    }

    /// Gives what its rules write in the next decision, as sorted words.
    fn decide(&mut self, changes: &[Change]) -> String {
        let (interface, mut trace) = (&self.interface, Trace::new(Wants::TEXT));
        for (changes, wait) in [(changes, 0), (&[][..], 50)] {
            self.now = self.now + Time::from_millis(wait);
            let mut step = Step {
                now: self.now,
                waiting_since: None,
                changes,
                role: &interface.roles[0],
                symbols: &mut interface.symbols.clone(),
                orders: &mut self.orders,
                next_action: &mut self.next_action,
                trace: Some(&mut trace),
                warnings: &mut self.warnings,
                has_halted: false,
                verdict: None,
            };
            self.mind.step(&mut step).unwrap();
        }
        let mut words: Vec<&str> = trace.text.split_whitespace().collect();
        words.sort_unstable();
        words.join(" ")
    }
}

fn name(name: &str) -> Symbol {
    yard().interface().symbols.find(name).unwrap()
}

fn appear(object: u32, kind: &str) -> Change {
    Change::Appear { object: ObjectId(object), kind: name(kind) }
}

fn set(object: u32, attribute: &str, value: Value) -> Change {
    Change::Set { object: ObjectId(object), attribute: name(attribute), value }
}

#[test]
fn an_agent_passes_the_battery_in_every_timing_and_in_the_middle_of_substates() {
    for timing in [Timing::Immediate, Timing::Clock(Time::from_millis(70)), Timing::Lockstep] {
        let stage = yard::stage(yard::Options { timing, open: timing == Timing::Immediate, fragile: false });
        for pace in [Pace::Own, Pace::Gumbel { location: 150.0, scale: 20.0 }] {
            check(&setup(&stage, WORKER, &[], pace));
            check_explaining(&setup(&stage, WORKER, &[], pace));
        }
    }
    let (outcome, trace) = play(WORKER, &[], Pace::Own);
    assert!(trace.contains("(operator no-change)") && trace.contains("heard"), "{trace}");
    assert!(outcome.measures.metrics[1] >= 4.0 && outcome.warnings.is_empty(), "{outcome:?}");
}

#[test]
fn an_agent_that_learns_and_remembers_passes_the_battery() {
    let learner = format!("chunk always\nwm activation --set activation on\n{WORKER}");
    check(&setup(&yard(), &learner, &[], Pace::Own));
    check_explaining(&setup(&yard(), &format!("epmem --enable\nsmem --enable\n{learner}"), &[], Pace::Own));
    check(&setup(&meadow::stage(3, 30), include_str!("forager.soar"), &[], Pace::Own));
}

#[test]
fn a_value_makes_a_new_element_only_if_it_changes_or_blinks() {
    let mut subject = Subject::new("sp {see (state <s> ^io.input-link.me.score <n>) --> (write <n>)}");
    let (object, attribute, value) = (ObjectId(0), name("score"), Value::Whole(2));
    assert_eq!(subject.decide(&[appear(0, "me"), set(0, "score", Value::Whole(1))]), "1");
    assert_eq!(subject.decide(&[set(0, "score", Value::Whole(1))]), "");
    assert_eq!(subject.decide(&[set(0, "score", value.clone())]), "2");
    let blink = [Change::Remove { object, attribute, value: value.clone() }, Change::Add { object, attribute, value }];
    assert_eq!(subject.decide(&blink), "2");
}

#[test]
fn links_arrays_and_flags_reach_the_rules_and_go_with_their_objects() {
    let mut subject = Subject::new(
        "sp {ring (state <s> ^io.input-link.crate <c>) (<c> ^weight <w> ^next.next <c>) --> (write | ring| <w>)}
         sp {alone (state <s> ^io.input-link.crate <c>) (<c> ^weight <w> -^next) --> (write | alone| <w>)}
         sp {spot (state <s> ^io.input-link.me <m>) (<m> ^ready true ^spot <a>) (<a> ^length 2 ^1 <y>) --> (write | y| <y>)}",
    );
    let spot = |y| set(0, "spot", Value::Array(Arc::new(vec![Value::Whole(0), Value::Whole(y)])));
    let a_crate = |id, next| {
        [appear(id, "crate"), set(id, "weight", Value::Whole(id.into())), set(id, "next", Value::Link(ObjectId(next)))]
    };
    let me = [appear(0, "me"), set(0, "ready", Value::Flag(true)), spot(7)];
    assert_eq!(subject.decide(&[me, a_crate(1, 2), a_crate(2, 1)].concat()), "ring1 ring2 y7");
    assert_eq!(subject.decide(&[spot(7), Change::Vanish { object: ObjectId(2) }]), "alone1");
    assert_eq!(subject.decide(&[spot(8)]), "y8");
}

#[test]
fn the_self_lies_on_the_input_link_and_a_part_shows_only_while_it_is_linked() {
    let mut interface = yard().interface().clone();
    let (own, me) = (interface.symbols.intern("self"), ObjectId(0));
    interface.roles[0].percepts[1].count = Count::Part;
    let mut subject = Subject::within(
        interface,
        "sp {see (state <s> ^io.input-link.<name>) --> (write | | <name>)}
         sp {weigh (state <s> ^io.input-link.next.weight <w>) --> (write | | <w>)}
         sp {back (state <s> ^io.input-link <in>) (<in> ^next.next <in>) --> (write | back|)}
         sp {alone (state <s> ^io.input-link <in>) (<in> ^me -^score) --> (write | alone|)}",
    );
    let part = [appear(1, "crate"), set(1, "weight", Value::Whole(7)), set(1, "next", Value::Link(me))];
    let rest = [appear(2, "me"), Change::Appear { object: me, kind: own }, set(0, "score", Value::Whole(0))];
    assert_eq!(subject.decide(&[part, rest].concat()), "me score");
    let (attribute, value) = (name("next"), Value::Link(ObjectId(1)));
    for _ in 0..2 {
        assert_eq!(subject.decide(&[set(0, "next", value.clone())]), "7 back next");
        assert_eq!(subject.decide(&[Change::Remove { object: me, attribute, value: value.clone() }]), "");
    }
    assert_eq!(subject.decide(&[Change::Vanish { object: me }]), "alone");
}

#[test]
fn events_and_rewards_last_for_one_decision() {
    let mut subject = Subject::new(
        "sp {heard (state <s> ^io.input-link.noise.words <w>) --> (write | | <w>)}
         sp {paid (state <s> ^reward-link.reward.value <v>) --> (write | | <v>)}
         sp {calm (state <s> ^io.input-link <in> -^reward-link.reward) (<in> -^noise) --> (write | calm|)}",
    );
    let attributes = vec![(name("words"), Value::Text(Arc::new("hey".into())))];
    let news = [Change::Event { kind: name("noise"), attributes }, Change::Reward(1.5)];
    assert_eq!([subject.decide(&news), subject.decide(&[])], ["1.500000 hey", "calm"]);
}

#[test]
fn a_command_gets_its_status_and_is_cancelled_if_it_goes_first() {
    let mut subject = Subject::new(
        "sp {open (state <s> ^io <io>) (<io> ^input-link.crate <c> ^output-link <out>) --> (<out> ^open <o>) (<o> ^target <c> ^note 1)}
         sp {ended (state <s> ^io.output-link.open <o>) (<o> ^{<< status result >>} <v>) --> (write | | <v>)}",
    );
    (1..=3).for_each(|object| _ = subject.decide(&[appear(object, "crate")]));
    let Order::Start(last) = &subject.orders[2] else { panic!("{:?}", subject.orders) };
    assert_eq!(last.arguments[..], [(name("target"), Value::Link(ObjectId(3)))]);
    let end = |action, ending| [Change::Ended { action: ActionId(action), ending }];
    assert_eq!(subject.decide(&end(0, Ending::Done(Some(Value::Whole(9))))), "9 complete");
    assert_eq!(subject.decide(&end(1, Ending::Failed)), "error");
    subject.decide(&[1, 2, 3].map(|object| Change::Vanish { object: ObjectId(object) }));
    assert_eq!(subject.orders[3..], [Order::Cancel(ActionId(2))]);
}

#[test]
fn a_wrong_command_gets_an_error_and_a_warning_at_its_rule() {
    for (command, words) in [
        ("^shuot.words hi", "did you mean `shout`?"),
        ("^shout.text hi", "the action `shout` needs `words`"),
        ("^open.target crate", "never `crate`"),
        ("^shout <c>) (<c> ^words a b", "more than one `words`"),
    ] {
        let mut subject = Subject::new(&format!(
            "sp {{give (state <s> ^io.output-link <out>) --> (<out> {command})}}
             sp {{see (state <s> ^io.output-link.<name>.status <status>) --> (write <status>)}}"
        ));
        assert_eq!([subject.decide(&[]), subject.decide(&[])], ["", "error"], "{command}");
        let warning = subject.warnings.to_string();
        assert!(warning.contains(words) && warning.contains("m.soar:3:") && subject.orders.is_empty(), "{warning}");
    }
}

/// Counts for ever, and shouts each multiple of `^io.parameters.every`.
const COUNTER: &str = "
sp {propose*start (state <s> ^superstate nil -^count) --> (<s> ^operator.next 1)}
sp {propose*count (state <s> ^count <n>) --> (<s> ^operator.next (+ <n> 1))}
sp {apply*count (state <s> ^operator.next <n> ^io.parameters.every <k>) --> (<s> ^count <n>)}
sp {apply*forget (state <s> ^operator.next <n> ^count {<old> < <n>}) --> (<s> ^count <old> -)}
sp {rest (state <s> ^count <n> ^io.parameters.every <k>) --> (<s> ^rest (mod <n> <k>))}
sp {shout (state <s> ^rest 0 ^count <n> ^io.output-link <out>) --> (<out> ^shout.words <n>)}";

#[test]
fn a_decision_takes_50_ms_unless_the_scenario_says_otherwise() {
    let times = |settings: &[(&str, f64)], pace| {
        let trace =
            play(COUNTER, settings, pace).1.lines().filter(|it| !it.contains("cancel")).collect::<Vec<_>>().join("\n");
        action_times(&trace)[..3].to_vec()
    };
    let every = Pace::Every(Time::from_millis(130));
    assert_eq!(times(&[("^every", 4.0)], Pace::Own), [200, 400, 600]);
    assert_eq!(times(&[("^every", 4.0), ("decision_ms", 7.0)], Pace::Own), [28, 56, 84]);
    assert_eq!(times(&[("^every", 4.0)], every), [130, 260, 390], "a turn lasts until it acts");
    assert_eq!(times(&[("^every", 4.0), ("soar max-nil-output-cycles", 3.0)], every), [260, 520, 780]);
}

#[test]
fn a_waiting_agent_takes_no_decisions_but_keeps_count_and_beat() {
    let mut subject = Subject::new("sp {see (state <s> ^io.input-link.me) --> (write (dc))}");
    (0..100).for_each(|_| _ = subject.decide(&[]));
    assert_eq!(subject.mind.cycles(), 1);
    assert_eq!((subject.decide(&[appear(0, "me")]), subject.mind.cycles()), ("100".into(), 2));
}

#[test]
fn halting_and_endless_substates_stop_one_mind_without_a_fault() {
    for (rules, warning) in [
        ("sp {quit (state <s> ^superstate nil) --> (halt)}", ""),
        ("soar max-goal-depth 5", "an agent in the role `worker` stopped: substates are nested more than 5 deep"),
    ] {
        let (outcome, _) = play(rules, &[], Pace::Own);
        let warned: String = outcome.warnings.iter().map(|warning| warning.brief()).collect();
        assert!(outcome.status == Status::TimedOut && outcome.cycles <= 10 && warned == warning, "{outcome:?}");
    }
}

#[test]
fn a_runaway_agent_faults_at_its_rule() {
    let fan = "soar max-elaborations 1000000\nsp {fan (state <s> ^type state ^<any> <x>) --> (<s> ^<y> <z>)}";
    let dither = format!("soar max-nil-output-cycles 1000000000{COUNTER}");
    for (rules, pace, words) in
        [(fan, Pace::Own, "one decision took"), (&dither, Pace::Every(Time(9)), "one turn took")]
    {
        let (outcome, _) = play(&format!("trace 0;{rules}"), &[("^every", 1e9)], pace);
        let fault = outcome.faults[0].brief();
        assert!(fault.starts_with("minds/m.soar:") && fault.contains(words), "{fault}");
    }
}

#[test]
fn rules_are_checked_against_the_role() {
    for (condition, action, expected) in [
        ("^input-link.crat", "", "2:20: in this world, the input link has no attribute `crat`"),
        ("^input-link.crate.wieght", "", "2:26: in this world, `crate` has no attribute `wieght`"),
        (
            "^input-link.<kind>.label << wet dry >>",
            "",
            "2:40: `label` holds several values, each one of heavy, fragile, wet, never `dry`",
        ),
        ("-^input-link.me.ready yes", "", "2:30: `ready` holds true or false, never `yes`"),
        ("", "(<out> ^opne.target <io>)", "3:13: the role `worker` has no action `opne`"),
        ("", "(<out> ^shout.word hi)", "3:19: the action `shout` has no argument `word`"),
        ("^output-link.open.staus", "", "2:26: the action `open` has no argument `staus`"),
        ("^input-link.crate <c>) (<c> -^seen", "(<c> ^seen yes) (<out> ^shout <x>) (<x> ^words hi ^note 1)", ""),
    ] {
        let text =
            format!("sp {{r*1 (state <s> ^io <io>) (<io> ^output-link <out>\n       {condition})\n--> {action}}}");
        let (blueprint, problems) = load(yard().interface(), &text, &[]);
        let found: String = problems.iter().map(|it| it.brief().replace("minds/m.soar:", "")).collect();
        assert!(blueprint.is_some() && found == expected, "{problems}");
    }
}

#[test]
fn loading_reports_every_problem_of_files_and_settings() {
    let text = "source part.soar\nsource /far.soar\nsource /secret.txt\nrun\nsp {broken (state <s>";
    let (blueprint, problems) = load(yard().interface(), text, &[("rl --set learning-rate", 7.0), ("decison_ms", 1.0)]);
    let lines = Vec::from_iter(problems.iter().map(|problem| problem.location.as_ref().map(|at| at.line)));
    assert_eq!((blueprint.is_none(), &lines[..]), (true, &[Some(3), Some(4), Some(5), None, None][..]), "{problems}");
    assert!(problems.to_string().contains("a mind may not load /secret.txt"), "{problems}");
    let problems = load(yard().interface(), COUNTER, &[("^evry", 2.0)]).1.to_string();
    assert!(problems.contains("no rule tests `^io.parameters.evry`") && problems.contains("`every`?"), "{problems}");
}
