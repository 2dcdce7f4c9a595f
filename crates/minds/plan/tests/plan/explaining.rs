//! What the mind tells of itself, and whether "why not?" points at planted bugs.

use crate::minds::{VISIT, done, failed, load, open, rig, see};
use mindwright_battery::Rig;
use mindwright_core::Value;
use mindwright_core::explain::{Detail, Inspection, Miss, Note, Outline, PartName, Wants};

const ROADS: &str = "(define (domain roads) (:types place) (:constants ash elm oak - place)
    (:predicates (at ?p - place) (road ?a ?b - place) (safe ?p - place))
    (:task leave)
    (:method drive :parameters (?a ?b - place) :task (leave)
        :precondition (and (at ?a) (road ?a ?b) (safe ?b)) :subtasks (go ?b))
    (:method stay :task (leave) :subtasks (wait))
    (:action go :parameters (?to - place)) (:action wait) (:action unused))
    (define (problem p) (:htn :subtasks (leave)) (:init (at ash) (road elm oak) (road ash elm) (safe oak)))";

fn asking(text: &str, id: &str) -> Rig {
    let (mut rig, why_not) = (rig(text, &open(), &[]), Some(PartName { layer: String::new(), id: id.into() }));
    rig.wants = Wants { why_not, ..Wants::notes(Detail::Reasons) };
    rig
}

fn first_miss(text: &str, id: &str) -> Miss {
    asking(text, id).step(0, &[]).unwrap().misses.remove(0)
}

/// From the last note back through each note's most telling cause.
fn chain(notes: &[Note]) -> Vec<&str> {
    let maker = |at: usize, link| notes[..at].iter().rposition(|note| note.makes.contains(link));
    let cause = |&at: &usize| notes[at].uses.iter().find_map(|link| maker(at, link));
    std::iter::successors(Some(notes.len() - 1), cause).map(|at| &*notes[at].text).collect()
}

#[test]
fn a_method_with_the_name_of_an_action_has_its_task_in_its_id() {
    let mut outline = Outline::default();
    load(VISIT, &open(), &[]).unwrap().outline(&mut outline);
    let methods = outline.layers[0].parts.iter().filter(|part| part.kind == "method").map(|part| &*part.id);
    assert_eq!(Vec::from_iter(methods), ["enter/front", "enter/back", "flee", "call"]);
}

#[test]
fn an_action_leads_back_through_its_methods_and_the_plan_shows_where_it_is() {
    let mut rig = asking(VISIT, "enter/back");
    let (first, second) = (rig.step(0, &[]).unwrap(), rig.step(1, &[done(0)]).unwrap());
    let plan = "plan by call: (wave) (take-key) (front) (bye)";
    assert_eq!(
        chain(&[first.notes, second.notes].concat()),
        ["starts (take-key)", "uses front", "begins (enter)", "uses call", "begins (visit)", plan]
    );
    assert_eq!(second.misses[0].summary, "its precondition held, but enter/front is written first and gave a plan");
    rig.step(2, &[done(1)]).unwrap();
    let mut inspection = Inspection::new(&rig.symbols);
    rig.mind.inspect(&mut inspection);
    let steps = inspection.stores[0].items[0].children.iter().map(|it| format!("{} {}", it.label, it.value));
    assert_eq!(Vec::from_iter(steps), ["(wave) done", "(enter) under way, by front", "(bye) to come"]);
    assert_eq!(inspection.stores[2].items[0].label, "(has-key)");
    assert!(["front", "enter/front", "call"].iter().all(|id| inspection.active.iter().any(|it| it.id == *id)));
    let notes = rig.step(3, &[failed(2)]).unwrap().notes;
    let planned = notes.iter().position(|note| note.lane == "plan").unwrap();
    assert_eq!(chain(&notes[..=planned])[1..], ["replans: (front) cannot be done as planned", "fails at (front)"]);
}

#[test]
fn why_not_gives_the_first_precondition_that_fails_with_the_facts() {
    let miss = first_miss(ROADS, "drive");
    let told = Vec::from_iter(miss.conditions.iter().map(|it| (&*it.text, it.holds, &*it.actual)));
    let last = ("(safe ?b)", false, "(safe elm) is false; what is true is (safe oak)");
    assert_eq!(told, [("(at ?a)", true, "(at ash) is true"), ("(road ?a ?b)", true, "(road ash elm) is true"), last]);
    assert_eq!(miss.conditions[2].at.as_ref().unwrap().line, 5);
    let below = first_miss(ROADS, "go");
    assert_eq!((below.blame.as_deref(), &below.conditions), (Some("drive"), &miss.conditions));
    assert_eq!(first_miss(ROADS, "unused").summary, "no method leads to it from the mind's task");
    assert_eq!(asking(ROADS, "wait").step(0, &[]).unwrap().misses, []);
    let hopeless = ROADS.replace(":subtasks (wait)", ":precondition (at oak) :subtasks (wait)");
    assert_eq!(first_miss(&hopeless, "drive"), miss);
    assert!(first_miss(&hopeless, "wait").summary.contains("the method `stay` needs `(at oak)`"));
}

#[test]
fn why_not_gives_the_subtask_that_cannot_be_done() {
    let mut rig = asking(VISIT, "enter/front");
    let news = see(&mut rig, 1, "gate", "shut", Value::Flag(true));
    rig.step(0, &news).unwrap();
    let turn = rig.step(1, &[done(0)]).unwrap();
    let miss = &turn.misses[0];
    assert!(miss.summary.contains("`(front)`, in the method `front`, needs `(not (gate-shut))`"), "{miss:?}");
    assert_eq!((miss.blame.as_deref(), miss.conditions[0].at.as_ref().unwrap().line), (Some("front"), 8));
    let reason = turn.notes.iter().find(|note| note.lane == "methods").unwrap().reason.as_ref().unwrap();
    assert_eq!((&*reason.candidates[0].label, &reason.candidates[1].terms[0].1), ("back", &miss.summary));
}
