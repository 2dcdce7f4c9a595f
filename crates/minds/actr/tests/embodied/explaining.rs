//! What a model tells of itself, and whether "why not?" points at planted bugs.

use crate::{WORKER, load, setup};
use mindwright_battery::{Rig, check_explaining, yard};
use mindwright_core::Time;
use mindwright_core::explain::{Detail, Inspection, Link, Miss, Note, Outline, PartName, Wants};
use mindwright_sim::Pace;

const ADDER: &str = r#"(define-model adder
  (sgp :esc t :rt -1 :lf 0.1)
  (chunk-type task state left) (chunk-type sum left total) (define-chunks start wait done wiat)
  (add-dm (strong left 3 total 7) (weak left 3 total 8) (faint left 3 total 9) (other left 4 total 5))
  (set-base-levels (strong 1) (weak 0.5) (faint -2))
  (goal-focus (state start left 3))
  (p ask =goal> state start left =left
   ==> +retrieval> left =left =goal> state wait)
  (p answer =goal> state wait =retrieval> total =total
   ==> +action> cmd shout words "sum" =goal> state done)
  (p misspelt =retrieval> total 7
     =goal> state wiat ==>)
  (p picky =goal> left =left =retrieval> < total =left ==>)
  (p lispy =retrieval> total =total !eval! (evenp =total) ==>)
  (p humble =retrieval> total 7 ==>)
  (p hasty =goal> state wait ?retrieval> state error ==>)
  (spp answer :u 2))"#;

/// Runs a model until it rests. Gives its notes, each with its millisecond, and its misses.
fn run(text: &str, asked: &str) -> (Rig, Vec<(u64, Note)>, Vec<Miss>) {
    let stage = yard::stage(yard::Options::default());
    let mut rig = Rig::new(&*load(&stage, text, &[]).unwrap(), stage.interface(), 1);
    let why_not = Some(PartName { id: asked.into(), ..PartName::default() });
    rig.wants = Wants { why_not, ..Wants::notes(Detail::Reasons) };
    let (mut notes, mut misses, mut due) = (Vec::new(), Vec::new(), Some(Time::ZERO));
    while let Some(now) = due.map(Time::millis).filter(|now| *now < 5000) {
        let turn = rig.step(now, &[]).unwrap();
        notes.extend(turn.notes.into_iter().map(|note| (now - note.ago.millis(), note)));
        misses.extend(turn.misses);
        due = turn.wants;
    }
    (rig, notes, misses)
}

fn nearest(text: &str, asked: &str) -> Miss {
    run(text, asked)
        .2
        .into_iter()
        .rev()
        .filter(|miss| !miss.conditions.is_empty())
        .max_by_key(Miss::nearness)
        .unwrap_or_else(|| panic!("{asked} has no miss"))
}

fn scores(note: &Note) -> Vec<(&str, f64, bool)> {
    note.reason.iter().flat_map(|it| &it.candidates).map(|it| (&*it.label, it.score.unwrap(), it.is_chosen)).collect()
}

#[test]
fn a_model_passes_the_battery() {
    // A printed trace takes events that are otherwise skipped, and their count is saved.
    let quiet = WORKER.replace(":esc t", ":v nil :esc t");
    let drawing = format!("(defvar *quirk* (random 5))\n{quiet}");
    for pace in [Pace::Own, Pace::Gumbel { location: 150.0, scale: 20.0 }] {
        [&quiet, &drawing].into_iter().for_each(|text| check_explaining(&setup(text, &[], pace)));
    }
}

#[test]
fn an_action_is_traced_through_a_retrieval_to_the_goal() {
    let (_, notes, _) = run(ADDER, "");
    let mut at = notes.iter().position(|(_, note)| matches!(note.makes[..], [Link::Action(_)])).unwrap();
    let mut chain = vec![at];
    while let Some(link) = notes[at].1.uses.first() {
        at = notes[..at].iter().rposition(|(_, note)| note.makes.contains(link)).unwrap();
        chain.push(at);
    }
    let lines = chain.iter().map(|at| format!("{} {}: {}", notes[*at].0, notes[*at].1.lane, notes[*at].1.text));
    // A production takes 50 ms, and the retrieval 100 / e.
    let expected = [
        "137 action: starts shout words=\"sum\"",
        "87 production: fires answer",
        "87 retrieval: recalls strong: left 3, total 7",
        "50 retrieval: is asked for left 3",
        "0 production: fires ask",
        "0 goal: holds state start, left 3",
    ];
    assert_eq!(lines.collect::<Vec<_>>(), expected);
    assert_eq!(scores(&notes[chain[1]].1), [("answer", 2.0, true), ("humble", 0.0, false)]);
    let threshold = ("the retrieval threshold", -1.0, false);
    assert_eq!(
        scores(&notes[chain[3]].1),
        [("strong", 1.0, true), ("weak", 0.5, false), threshold, ("faint", -2.0, false)]
    );
}

#[test]
fn why_not_points_at_each_planted_bug() {
    for (asked, summary, line, blame) in [
        ("misspelt", "it needs `=goal> state wiat`, but state is wait", 12, None),
        ("picky", "it needs `=retrieval> < total =left`, but total is 7 and =left is 3", 13, None),
        ("lispy", "it needs `!eval! (evenp =total)`, but it gives nil, =total is 7", 14, None),
        ("humble", "it matched, but answer had the higher utility: 2.000 against 0.000", 15, Some("answer")),
        ("hasty", "it needs `?retrieval> state error`, but retrieval has buffer empty, state busy", 16, None),
        ("other", "the request asked for `left 3`, but left is 4", 8, None),
        ("faint", "it matched, but its activation of -2.000 was below the threshold of -1.000", 8, None),
        ("weak", "it matched, but strong had the higher activation: 1.000 against 0.500", 8, Some("strong")),
    ] {
        let miss = nearest(ADDER, asked);
        let place = miss.conditions.last().unwrap().at.as_ref().unwrap();
        assert_eq!((&*miss.summary, place.line, miss.blame.as_deref()), (summary, line, blame));
    }
    let [early] = &run(ADDER, "strong").2[..] else { panic!("it wins the only retrieval") };
    assert_eq!(early.summary, "no retrieval has been requested yet");
    assert_eq!(run(ADDER, "wiat").2[1].summary, "it is a chunk, but it is not in declarative memory");
    let again =
        ADDER.replace("=left =goal>", "=left :recently-retrieved nil =goal>").replace("state done)", "state start)");
    let summary = "the request asked for `:recently-retrieved nil`, but it was recently retrieved";
    assert_eq!(nearest(&again, "strong").summary, summary);
}

#[test]
fn scores_that_a_large_retrieval_skips_are_given_with_their_terms() {
    let model = "(define-model large (sgp :esc t :mp 2 :ans 0.01 :blc 3) (chunk-type fact key)
        (add-dm (far key 1000)) (add-dm-fct (loop for key below 200 collect `(key ,key))) (goal-focus (key 7))
        (p ask =goal> key =key ==> +retrieval> key =key))";
    let (_, notes, misses) = run(model, "far");
    let reason = notes.iter().filter_map(|(_, note)| note.reason.as_ref()).find(|it| it.measure == "activation");
    let candidates = &reason.unwrap().candidates;
    assert_eq!(candidates.len(), 31);
    for (candidate, mismatch) in candidates[..30].iter().zip([0.0].into_iter().chain([-2.0; 29])) {
        let terms: Vec<f64> = candidate.terms.iter().map(|(_, term)| term.parse().unwrap()).collect();
        assert!(terms[..2] == [3.0, mismatch] && terms[2].abs() < 0.2, "{candidate:?}");
        assert!((terms.iter().sum::<f64>() - candidate.score.unwrap()).abs() < 1e-3, "{candidate:?}");
    }
    assert_eq!(misses[1].conditions[0].actual, "key is 1000, a partial match");
    assert_eq!(misses[1].blame, candidates[0].part);
}

#[test]
fn the_outline_has_what_was_written_and_the_stores_what_was_learnt() {
    let learner = ADDER.replace(":esc t", ":esc t :epl t");
    let (mut outline, stage) = (Outline::default(), yard::stage(yard::Options::default()));
    load(&stage, &learner, &[]).unwrap().outline(&mut outline);
    let places = outline.layers[0].parts.iter().map(|part| format!("{} {}", part.id, part.at.as_ref().unwrap().line));
    assert_eq!(
        places.collect::<Vec<_>>().join(", "),
        "ask 7, answer 9, misspelt 11, picky 13, lispy 14, humble 15, hasty 16"
    );

    let rig = run(&learner.replace("+action> cmd shout words \"sum\"", ""), "").0;
    let mut inspection = Inspection::new(&rig.symbols);
    rig.mind.inspect(&mut inspection);
    let items = |name: &str| &inspection.stores.iter().find(|store| store.name == name).unwrap().items;
    let goal = &items("buffers")[0];
    assert_eq!([&*goal.label, &goal.children[0].label, &goal.children[0].value], ["goal", "state", "done"]);
    assert_eq!(items("declarative memory").iter().find(|it| it.label == "weak").unwrap().value, "activation 0.500");
    assert_eq!(items("productions")[1].value, "utility 2.000");
    let learnt = items("learnt productions")[0].part.as_ref().unwrap();
    let miss = &run(&learner.replace("+action> cmd shout words \"sum\"", ""), learnt).2[0];
    assert_eq!(miss.summary, "it needs `=goal> state start`, but state is done");
}

#[test]
fn a_production_that_a_program_makes_has_the_place_of_the_call() {
    let model = "(define-model m\n(dolist (name '(one two))\n(p-fct (list name '?goal> 'state 'free '==>))))";
    let (mut outline, stage) = (Outline::default(), yard::stage(yard::Options::default()));
    load(&stage, model, &[]).unwrap().outline(&mut outline);
    assert_eq!(Vec::from_iter(outline.layers[0].parts.iter().map(|part| part.at.as_ref().unwrap().line)), [3, 3]);
}
