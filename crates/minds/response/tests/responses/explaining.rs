//! What the mind tells of itself, and whether "why not?" points at planted bugs.

use crate::minds::Yard;
use mindwright_battery::Turn;
use mindwright_core::explain::{Detail, Inspection, Item, Link, PartName, Wants};

const RULES: &str = r#"response Open do open target=$crate
response Cheer speak "Yes"
rule Any { concept idle required
    crate.weight >0 response Open applyContext "tries:++1" }
rule Heavy { concept idle required
    crate.label heavy weight 2
    crate.weight >10 required response Open }
rule Cheer { concept open.done required
    tries >0 required response Cheer matchonce }"#;

/// The first step, with a wet crate of this weight.
fn ask(text: &str, id: &str, weight: u32) -> (Yard, Turn) {
    let (mut yard, why_not) = (Yard::new(text), Some(PartName { layer: String::new(), id: id.into() }));
    yard.rig.wants = Wants { why_not, ..Wants::notes(Detail::Reasons) };
    let turn = step(&mut yard, 0, &format!("+1 crate; 1 weight={weight}; 1 label+wet"));
    (yard, turn)
}

fn step(yard: &mut Yard, millis: u64, news: &str) -> Turn {
    let changes = yard.changes(news);
    yard.rig.step(millis, &changes).unwrap()
}

#[test]
fn why_not_gives_the_criterion_that_rules_it_out_or_the_rule_that_beat_it() {
    let miss = ask(RULES, "Heavy", 5).1.misses.remove(0);
    assert_eq!((&*miss.summary, miss.blame), ("crate.weight >10 failed: crate.weight is 5", None));
    assert_eq!((miss.conditions.len(), miss.conditions[1].at.as_ref().unwrap().line), (2, 7));
    let miss = ask(&RULES.replace(">0 response", ">0 weight 3 response"), "Heavy", 20).1.misses.remove(0);
    assert_eq!(miss.summary, "it scored 2, but Any scored 4; crate.label heavy failed: crate.label is wet");
    assert_eq!(miss.blame.as_deref(), Some("Any"));
    let miss = ask(&RULES.replace("target=$crate", "target=$crate.next"), "Any", 5).1.misses.remove(0);
    assert_eq!(miss.summary, "it won, but `crate.next` has no value");
    let (mut yard, _) = ask(RULES, "Heavy", 5);
    assert_eq!(step(&mut yard, 10, "1 weight=20").misses[0].summary, "idle was not raised, as an action was under way");
}

#[test]
fn a_winner_has_its_rivals_scores_and_its_causes() {
    let (mut yard, first) = ask(&RULES.replace("label heavy", "label wet"), "Cheer", 20);
    let reason = first.notes[0].reason.as_ref().unwrap();
    let scores = Vec::from_iter(reason.candidates.iter().map(|it| (&*it.label, it.is_chosen, it.score)));
    assert_eq!(scores, [("Heavy", true, Some(4.0)), ("Any", false, Some(2.0))]);
    assert!(first.notes[0].makes.contains(&first.notes[1].uses[0]) && first.notes[1].text == "do open target=#1");
    let misses = step(&mut yard, 100, "done 0").misses;
    assert_eq!(misses[0].summary, "tries >0 failed: tries is missing");

    let (mut yard, _) = ask(RULES, "Cheer", 5);
    let cheer = step(&mut yard, 100, "done 0").notes.into_iter().find(|it| it.text == "Cheer answers open.done");
    assert_eq!(cheer.unwrap().uses, [Link::Action(Default::default()), Link::Own("context tries".into())]);
    let mut inspection = Inspection::new(&yard.rig.symbols);
    yard.rig.mind.inspect(&mut inspection);
    assert_eq!(inspection.stores[0].items, [Item::new("tries", "2")]);
    assert_eq!(inspection.stores[3].items[0].part.as_deref(), Some("Cheer"));
    let spent = step(&mut yard, 200, "done 2; done 1").misses;
    assert_eq!(spent[0].summary, "it is matchonce, and has won already");
}
