//! The mind, driven by hand.

use crate::entries;
use mindwright_battery::{Rig, yard};
use mindwright_core::{
    ActionId, ActionKind, Blueprint, Change, Count, Data, Diagnostics, Ending, Interface, MindRequest, ObjectId,
    PerceptKind, Role, Source, Time, Value,
};
use std::sync::Arc;

pub fn load(text: &str, interface: &Interface, settings: &[(&str, Data)]) -> Result<Arc<dyn Blueprint>, Diagnostics> {
    let (source, settings, mut problems) =
        (Source::new("minds/m.hddl", text), entries(settings), Diagnostics::default());
    let other = Source::new("p.hddl", "(define (problem p) (:htn :subtasks (bye)))");
    let shelf =
        Arc::new(mindwright_core::Shelf::holding("/", [("minds/p.hddl".to_owned(), other)].into_iter().collect()));
    let request = MindRequest { settings: &settings, ..MindRequest::new(&source, &shelf, interface) };
    mindwright_plan::load(&request, &mut problems).ok_or(problems)
}

pub fn open() -> Interface {
    Interface { roles: vec![Role { open: true, ..Role::default() }], ..Interface::default() }
}

pub fn rig(text: &str, interface: &Interface, settings: &[(&str, Data)]) -> Rig {
    Rig::new(&*load(text, interface, settings).unwrap(), interface, 1)
}

pub fn done(action: u64) -> Change {
    Change::Ended { action: ActionId(action), ending: Ending::Done(None) }
}

pub fn failed(action: u64) -> Change {
    Change::Ended { action: ActionId(action), ending: Ending::Failed }
}

/// Tells of an object and one of its attributes.
pub fn see(rig: &mut Rig, object: u32, kind: &str, attribute: &str, value: Value) -> Vec<Change> {
    let (object, kind, attribute) = (ObjectId(object), rig.symbols.intern(kind), rig.symbols.intern(attribute));
    vec![Change::Appear { object, kind }, Change::Set { object, attribute, value }]
}

fn said(rig: &mut Rig, millis: u64, changes: &[Change]) -> String {
    rig.step(millis, changes).unwrap().said
}

pub const VISIT: &str = "(define (domain visit) (:predicates (has-key) (self-alarm) (gate-shut))
    (:task enter) (:task visit)
    (:method flee :task (visit) :precondition (self-alarm) :subtasks (run))
    (:method call :task (visit) :ordered-subtasks (and (wave) (enter) (bye)))
    (:method front :task (enter) :ordered-subtasks (and (take-key) (front)))
    (:method back :task (enter) :ordered-subtasks (and (take-key) (back)))
    (:action take-key :precondition (not (has-key)) :effect (has-key))
    (:action front :precondition (not (gate-shut))) (:action back :precondition (has-key))
    (:action wave) (:action bye) (:action run))
    (define (problem p) (:htn :subtasks (visit)))";

/// A visitor whose action 2, `front`, is running.
fn at_the_front() -> Rig {
    let mut rig = rig(VISIT, &open(), &[]);
    assert_eq!(
        [said(&mut rig, 0, &[]), said(&mut rig, 1, &[done(0)]), said(&mut rig, 2, &[done(1)])],
        ["wave", "take-key", "front"]
    );
    rig
}

#[test]
fn a_failure_leads_to_another_method_and_repeats_no_finished_step() {
    let mut rig = at_the_front();
    assert_eq!(said(&mut rig, 3, &[done(77)]), "");
    assert_eq!([said(&mut rig, 3, &[failed(2)]), said(&mut rig, 4, &[done(3)])], ["back", "bye"]);
    let last = rig.step(5, &[done(4)]).unwrap();
    assert_eq!((last.said.as_str(), last.verdict, last.wants), ("", Some(Ending::Done(None)), None));
}

#[test]
fn with_no_other_way_it_fails_waits_and_tries_again_from_where_it_was() {
    let mut rig = at_the_front();
    rig.step(3, &[failed(2)]).unwrap();
    let stuck = rig.step(3, &[failed(3)]).unwrap();
    assert_eq!(
        (stuck.said.as_str(), stuck.verdict, stuck.wants),
        ("", Some(Ending::Failed), Some(Time::from_millis(103)))
    );
    assert_eq!(said(&mut rig, 103, &[]), "back");
}

#[test]
fn a_broken_condition_or_an_earlier_method_cancels_the_running_action() {
    for (kind, attribute, expected) in
        [("gate", "shut", "cancel action 2; back"), ("self", "alarm", "cancel action 2; run"), ("cat", "fed", "")]
    {
        let mut rig = at_the_front();
        let news = see(&mut rig, 1, kind, attribute, Value::Flag(true));
        assert_eq!(said(&mut rig, 3, &news), expected);
        assert_eq!(said(&mut rig, 3, &[Change::Ended { action: ActionId(1), ending: Ending::Cancelled }]), "");
    }
    let mut steady = rig(VISIT, &open(), &[("interrupt", Data::Flag(false))]);
    let news = see(&mut steady, 1, "self", "alarm", Value::Flag(true));
    assert_eq!([said(&mut steady, 0, &[]), said(&mut steady, 1, &news)], ["wave", ""]);
}

#[test]
fn a_flaw_further_on_is_mended_while_the_running_action_goes_on() {
    let mut rig = rig(VISIT, &open(), &[]);
    let news = see(&mut rig, 1, "gate", "shut", Value::Flag(true));
    rig.step(0, &[]).unwrap();
    let turn = rig.step(1, &news).unwrap();
    assert_eq!(turn.said, "");
    assert_eq!(turn.trace, "replan: (front) needs (not (gate-shut))\nplan by back: (wave) (take-key) (back) (bye)\n");
}

#[test]
fn actions_that_end_at_once_never_hold_the_clock() {
    let text = "(define (domain d) (:task t) (:method m :task (t) :subtasks (a)) (:action a))";
    for ending in [done, failed] {
        let mut rig = rig(text, &open(), &[]);
        let (mut turn, mut count) = (rig.step(0, &[]).unwrap(), 0);
        while !turn.said.is_empty() {
            assert!(count < 100);
            (turn, count) = (rig.step(0, &[ending(count)]).unwrap(), count + 1);
        }
        assert_eq!((turn.wants, said(&mut rig, 100, &[]).as_str()), (Some(Time::from_millis(100)), "a"));
    }
    let idle = rig(text, &open(), &[("mental", Data::Text("a".into()))]).step(0, &[]).unwrap();
    assert_eq!((idle.said.as_str(), idle.wants), ("", None));
}

#[test]
fn a_step_that_never_has_its_expected_effect_is_tried_again_at_intervals() {
    let text = "(define (domain d) (:predicates (me-ready)) (:action think-ready :effect (me-ready)))
        (define (problem p) (:htn :subtasks (think-ready)) (:goal (me-ready)))";
    let turn = rig(text, yard::stage(yard::Options::default()).interface(), &[]).turn(0, &[]).unwrap();
    assert_eq!((turn.wants, turn.verdict), (Some(Time::from_millis(100)), None));
    assert_eq!(turn.trace.lines().filter(|line| line.starts_with("plan")).count(), 16);
}

#[test]
fn a_long_search_takes_slices_unless_it_has_a_pace_and_meets_its_limit() {
    let slice = [("slice", Data::Number(20.0))];
    let (mut sliced, mut millis) = (rig(VISIT, &open(), &slice), 0);
    while let Some(wants) = sliced.step(millis, &[]).unwrap().wants {
        assert_eq!(wants.millis(), millis + 10);
        millis += 10;
    }
    assert!(millis >= 50 && sliced.interrupt().unwrap().said == "cancel action 0", "{millis}");
    assert_eq!(rig(VISIT, &open(), &slice).turn(100, &[]).unwrap().said, "wave");

    let (source, shelf, interface) = (Source::new("m.hddl", &crate::problems::switches()), Arc::default(), open());
    let mut request = MindRequest::new(&source, &shelf, &interface);
    request.limits.load_work = 100_000;
    let mut rig = Rig::new(&*mindwright_plan::load(&request, &mut Diagnostics::default()).unwrap(), &interface, 1);
    let fault = (0..10).find_map(|step| rig.step(step * 10, &[]).err()).unwrap();
    assert_eq!(fault.message, "planning met the limit `load_work` in `(fiddle)`");
}

#[test]
fn names_ask_about_percepts_and_the_best_is_drawn_among_ties() {
    let stage = yard::stage(yard::Options::default());
    let opened = |predicate: &str, seed| {
        let text = format!(
            "(define (domain d) (:types crate) (:predicates ({predicate} ?c - crate)) (:task t) (:action open :parameters (?target - crate))
             (:method m :parameters (?c - crate) :task (t) :precondition ({predicate} ?c) :subtasks (open ?c)))"
        );
        let mut rig = Rig::new(&*load(&text, stage.interface(), &[]).unwrap(), stage.interface(), seed);
        let mut news: Vec<Change> = (1..)
            .zip([5, 2, 9, 2])
            .flat_map(|(id, it)| see(&mut rig, id, "crate", "weight", Value::Whole(it)))
            .collect();
        let [attribute, heavy, wet] = ["label", "heavy", "wet"].map(|name| rig.symbols.intern(name));
        news.extend([(1, wet), (3, heavy), (3, wet)].map(|(id, it)| Change::Add {
            object: ObjectId(id),
            attribute,
            value: Value::Word(it),
        }));
        said(&mut rig, 0, &news).replace("open target=#", "")
    };
    for (predicate, expected) in [
        ("crate-most-weight", "3"),
        ("crate-least-weight", "24"),
        ("crate_weight_above_5", "3"),
        ("crate-label-is-wet-rising-weight", "1"),
        ("crate-label-is-wet-label-is-heavy", "3"),
        ("crate-weight-below-2", ""),
    ] {
        let choices: std::collections::BTreeSet<String> = (0..12).map(|seed| opened(predicate, seed)).collect();
        assert_eq!(String::from_iter(choices), expected, "{predicate}");
    }
}

#[test]
fn the_last_event_is_remembered_until_an_effect_denies_it() {
    let text = "(define (domain d) (:predicates (noise-words ?w)) (:task t)
        (:method m :parameters (?w) :task (t) :subtasks (shout-back ?w))
        (:action shout-back :parameters (?words) :precondition (noise-words ?words) :effect (not (noise-words ?words))))";
    let mut rig = rig(text, yard::stage(yard::Options::default()).interface(), &[]);
    let [kind, words] = ["noise", "words"].map(|name| rig.symbols.intern(name));
    let noise = |text: String| Change::Event { kind, attributes: vec![(words, Value::Text(Arc::new(text)))] };
    assert_eq!(said(&mut rig, 0, &[]), "");
    assert!(rig.warnings.to_string().contains("needs `(noise-words ?)`, which is false"), "{}", rig.warnings);
    for round in 0..1000 {
        assert_eq!(
            said(&mut rig, 2 * round, &[noise("old".into()), noise(format!("Hi {round}"))]),
            format!("shout words=\"Hi {round}\"")
        );
        assert_eq!(said(&mut rig, 2 * round + 1, &[done(round)]), "");
    }
    assert!(rig.mind.save().len() < 2000, "past values are dropped");
}

#[test]
fn settings_bind_names_preset_facts_and_choose_the_task() {
    let text = "(define (domain d) (:types box) (:predicates (big ?b - box) (polite)) (:task idle) (:task work)
        (:method greet :task (work) :precondition (polite) :subtasks (bye))
        (:method lift :parameters (?b - box) :task (work) :precondition (big ?b) :ordered-subtasks (and (muse) (lift ?b)))
        (:action lift :parameters (?b - box)) (:action bye) (:action muse))";
    let (word, table) = (|text: &str| Data::Text(text.into()), |pairs: &[(&str, Data)]| Data::Table(entries(pairs)));
    let lift = table(&[("action", word("open")), ("target", word("?b"))]);
    let bye = table(&[("action", word("shout")), ("words", word("Good day"))]);
    let stage = yard::stage(yard::Options::default());
    for (is_polite, start, expected) in [
        (false, ("task", word("work")), "open target=#1"),
        (true, ("task", word("work")), "shout words=\"Good day\""),
        (false, ("problem", word("p.hddl")), "shout words=\"Good day\""),
    ] {
        let settings = [
            start,
            ("types", table(&[("box", word("crate"))])),
            ("predicates", table(&[("big", word("crate-weight-above-2.5"))])),
            ("actions", table(&[("lift", lift.clone()), ("bye", bye.clone())])),
            ("mental", word("muse")),
            ("facts", table(&[("polite", Data::Flag(is_polite))])),
        ];
        let mut rig = rig(text, stage.interface(), &settings);
        let news = see(&mut rig, 1, "crate", "weight", Value::Whole(3));
        assert_eq!(said(&mut rig, 0, &news), expected);
    }
}

#[test]
fn serving_plans_the_task_of_the_actions_name_with_its_arguments() {
    let mut interface = open();
    let [task, succeed] = ["task", "succeed"].map(|name| interface.symbols.intern(name));
    interface.roles[0].percepts.push(PerceptKind {
        name: task,
        about: String::new(),
        count: Count::One,
        attributes: Vec::new(),
    });
    interface.roles[0].actions.push(ActionKind { name: succeed, about: String::new(), arguments: Vec::new() });
    let text = "(define (domain d) (:types place) (:task idle) (:task fetch :parameters (?from - place))
        (:method m :parameters (?p - place) :task (fetch ?p) :subtasks (walk ?p)) (:action walk :parameters (?to - place)))";
    let mut rig = rig(text, &interface, &[]);
    assert_eq!(said(&mut rig, 0, &[]), "");
    for (round, ending) in [(0, Ending::Done(None)), (1, Ending::Failed), (2, Ending::Done(None))] {
        let name = Value::Word(rig.symbols.intern("fetch"));
        let mut news = vec![Change::Vanish { object: ObjectId(9) }];
        news.extend(see(&mut rig, 9, "task", "name", name));
        news.extend(see(&mut rig, 9, "task", "from", Value::Whole(round)).pop());
        assert_eq!(said(&mut rig, 1, &news), format!("walk to={round}"));
        let turn = rig.step(1, &[Change::Ended { action: ActionId(round as u64), ending: ending.clone() }]).unwrap();
        assert_eq!((turn.said.as_str(), turn.verdict), ("", Some(ending)));
    }
}

#[test]
fn a_reload_keeps_its_place_and_its_memory_where_they_fit() {
    let changed = "its place in the method `front`, which has changed";
    for (old, new, kept, dropped, now, then) in [
        ("(:action run)", "(:action run) (:action hop)", 1, vec![], "", "bye"),
        ("(take-key) (front)", "(take-key) (front) (run)", 1, vec![changed], "", "run"),
        ("(take-key) (front)", "(take-key) (run)", 1, vec![changed], "cancel action 2; run", ""),
        ("(enter) (bye)", "(enter) (run)", 1, vec!["its place in the method `call`, which has changed"], "", "run"),
        ("has-key", "keyed", 1, vec!["the fact `(has-key)`"], "", "bye"),
        ("front", "side", 0, vec![changed, "the running action `(front)`"], "side", ""),
    ] {
        let mut rig = at_the_front();
        let report = rig.reload(&*load(&VISIT.replace(old, new), &open(), &[]).unwrap()).unwrap();
        assert_eq!((report.0.len(), Vec::from_iter(report.1.iter().map(String::as_str))), (kept, dropped), "{new}");
        assert_eq!([said(&mut rig, 3, &[]), said(&mut rig, 4, &[done(2)])], [now, then], "{new}");
    }
}
