//! What an agent tells of itself, and whether "why not?" points at planted bugs.

use crate::{WORKER, appear, load, set, yard};
use mindwright_battery::Rig;
use mindwright_core::explain::{Detail, Inspection, Item, Miss, Note, Outline, PartName, Wants};
use mindwright_core::{ActionId, Change, Ending, Time, Value};

const OPENER: &str = "soar wait-snc on
sp {light (state <s> ^io.input-link.crate <c>) (<c> ^weight < 10) --> (<s> ^light <c>)}
sp {propose*open (state <s> ^light <c> -^tired) --> (<s> ^operator <o> +) (<o> ^name open ^crate <c>)}
sp {apply*open (state <s> ^operator <o> ^io.output-link <out>)
    (<o> ^name open ^crate <c>) --> (<out> ^open.target <c>)}
";
const REST: &str = "sp {propose*rest (state <s> ^superstate nil) --> (<s> ^operator <o> +) (<o> ^name rest)}\n";
/// The conditions of a rule that compares the two operators.
const BOTH: &str = "(state <s> ^operator <o> + ^operator <r> +) (<o> ^name open) (<r> ^name rest)";

fn rig(text: &str, asked: &str) -> Rig {
    let (stage, why_not) = (yard(), Some(PartName { layer: String::new(), id: asked.into() }));
    let (blueprint, problems) = load(stage.interface(), text, &[]);
    let mut rig = Rig::new(&*blueprint.unwrap_or_else(|| panic!("{problems}")), stage.interface(), 1);
    rig.wants = Wants { why_not, ..Wants::notes(Detail::Reasons) };
    rig
}

fn one_crate() -> [Change; 2] {
    [appear(1, "crate"), set(1, "weight", Value::Whole(5))]
}

/// The one miss of the first decision.
#[track_caller]
fn miss(text: &str, asked: &str) -> Miss {
    let mut misses = rig(text, asked).step(50, &one_crate()).unwrap().misses;
    assert_eq!(misses.len(), 1, "{misses:?}");
    misses.remove(0)
}

/// From the note that starts with `last` back through each note's most telling cause.
fn chain<'a>(notes: &'a [Note], last: &str) -> Vec<&'a str> {
    let maker = |at: usize, link| notes[..at].iter().rposition(|note| note.makes.contains(link));
    let cause = |&at: &usize| notes[at].uses.iter().find_map(|link| maker(at, link));
    let chain = std::iter::successors(notes.iter().position(|note| note.text.starts_with(last)), cause);
    chain.map(|at| &*notes[at].text).collect()
}

fn store(rig: &Rig, name: &str) -> Vec<Item> {
    let mut inspection = Inspection::new(&rig.symbols);
    rig.mind.inspect(&mut inspection);
    inspection.stores.into_iter().find(|store| store.name == name).unwrap().items
}

#[test]
fn the_outline_has_the_rules_of_sourced_files_in_their_places() {
    let mut outline = Outline::default();
    load(yard().interface(), &format!("{REST}source part.soar"), &[]).0.unwrap().outline(&mut outline);
    let places = outline.layers[0].parts.iter().map(|it| (&*it.id, &*it.at.as_ref().unwrap().file));
    assert_eq!(Vec::from_iter(places), [("propose*rest", "minds/m.soar"), ("a*b", "minds/part.soar")]);
}

#[test]
fn an_action_leads_back_to_its_percept_and_on_to_its_ending() {
    let mut rig = rig(OPENER, "apply*open");
    let first = rig.step(50, &one_crate()).unwrap();
    let found = chain(&first.notes, "starts open");
    assert_eq!(found[1..5], ["fires apply*open", "selects O1 (open)", "fires propose*open", "fires light"]);
    assert!(found[5].starts_with("senses C") && found[5].ends_with("^weight 5") && first.misses.is_empty());
    let ended = Change::Ended { action: ActionId(0), ending: Ending::Done(None) };
    let second = rig.step(100, &[ended]).unwrap();
    assert!(second.misses[0].summary.contains("already fired"), "{:?}", second.misses);
    assert_eq!(chain(&[first.notes.clone(), second.notes].concat(), "open ends: ^status complete")[1..], found);
}

#[test]
fn a_chain_runs_through_a_substate_and_a_turn_spreads_its_decisions() {
    let mut rig = rig(&format!("chunk always\n{WORKER}"), "open");
    let turn = rig.turn(1000, &one_crate()).unwrap();
    let found = chain(&turn.notes, "starts open");
    assert_eq!(found[1..4], ["fires open in S2", "fires apply*count in S2", "selects O5 (count)"]);
    let impasse = chain(&turn.notes, "operator no-change");
    assert_eq!(impasse[..3], ["operator no-change makes S2", "selects O1 (work)", "fires propose*work"]);
    // Work, the impasse, start, and three counts. All but the last are misses.
    assert_eq!(Vec::from_iter(turn.misses.iter().map(|it| it.ago)), [250, 200, 150, 100, 50].map(Time::from_millis));
    assert!(turn.misses[4].summary.starts_with("(state <s> ^count 3) failed: S2 has ^count 1"), "{:?}", turn.misses);
    let chunk = &store(&rig, "learnt rules")[0];
    assert!(chunk.part.as_ref().unwrap().starts_with("chunk*open*"), "{chunk:?}");
    assert!(turn.notes.iter().any(|note| note.text == format!("learns {}", chunk.label)));
}

#[test]
fn why_not_gives_the_first_condition_that_fails_as_it_was_written() {
    for (old, new, asked, text, actual, written) in [
        ("< 10", "> 10", "light", "(<c> ^weight > 10)", "has ^weight 5", "^weight > 10"),
        ("< 10", "5.0", "light", "(<c> ^weight 5.0)", "5 (an integer never equals a float)", "^weight 5.0"),
        (
            "link.crate",
            "link.crat",
            "light",
            "(state <s> ^io.input-link.crat <c>)",
            "but has ^crate",
            "^io.input-link.crat <c>",
        ),
        ("input-link", "inptu-link", "light", "(state <s> ^io.inptu-link)", "but has ^input-link", "^io.inptu-link"),
        ("  (<o> ^name open", "  (<o> ^name opne", "apply*open", "(<o> ^name opne)", "O1 has ^name open", "^name opne"),
        ("-^tired", "-^io.input-link", "propose*open", "(<s> -^io.input-link)", "I1 ^input-link I2", "-^io.input-link"),
        // The matcher tests a constant as early as it can, and so would stop at `^never`.
        (
            "< 10)",
            "<w> ^weight > <w>) (<s> ^never so)",
            "light",
            "(<c> ^weight > <w>)",
            "where <w> is 5",
            "^weight > <w>",
        ),
        ("light (state", "light (<c> ^next) (state", "light", "(<c> ^next)", "has no ^next", "^next"),
    ] {
        let miss = miss(&OPENER.replace(old, new), asked);
        let (failed, held) = miss.conditions.split_last().unwrap();
        assert!(held.iter().all(|it| it.holds) && !failed.holds && failed.actual.ends_with(actual), "{miss:?}");
        let at = failed.at.as_ref().unwrap();
        assert_eq!((&*failed.text, &at.excerpt[at.column as usize - 1..][..at.length as usize]), (text, written));
    }
}

#[test]
fn blame_leads_from_an_application_to_the_rule_that_is_wrong() {
    let wrong = OPENER.replace("< 10", "> 10");
    let blames = ["apply*open", "propose*open", "light"].map(|asked| miss(&wrong, asked).blame);
    assert_eq!(blames, [Some("propose*open".into()), Some("light".into()), None]);
    let blocked =
        miss(&format!("{OPENER}sp {{tire (state <s> ^superstate nil) --> (<s> ^tired yes)}}"), "propose*open");
    assert_eq!(blocked.summary, "(<s> -^tired) failed: there is S1 ^tired yes");
    assert_eq!(blocked.blame.as_deref(), Some("tire"));
    assert!(miss(OPENER, "chunk1").summary.contains("no such rule"));
}

#[test]
fn an_operator_that_loses_names_the_preference_that_put_it_out() {
    for (preference, fate, blame) in [
        ("<o> -", "judge rejected it", Some("judge")),
        ("<o> ~", "judge prohibited it", Some("judge")),
        ("<r> !", "judge required O1 (rest)", Some("judge")),
        ("<r> > <o>", "judge preferred O1 (rest) to it", Some("judge")),
        ("<o> < <r>", "judge preferred O1 (rest) to it", Some("judge")),
        ("<r> >", "judge made O1 (rest) best", Some("judge")),
        ("<o> <", "judge made it worst", Some("judge")),
        ("<o> <, <r> <", "the preferences for the operators left a tie impasse", None),
        ("<o> > <r>, <r> > <o>", "judge preferred O1 (rest) to it", Some("judge")),
        (
            "<o> = 0, <r> = 2",
            "O1 (rest) won the draw, in which it had a chance of 0.0%, and the value 0 against 2",
            Some("propose*rest"),
        ),
    ] {
        let miss = miss(&format!("{OPENER}{REST}sp {{judge {BOTH} --> (<s> ^operator {preference})}}"), "propose*open");
        assert_eq!((miss.summary, miss.blame.as_deref()), (format!("it proposed O2 (open), but {fate}"), blame));
        assert!(miss.conditions.len() == 2 && miss.conditions.iter().all(|it| it.holds));
    }
}

#[test]
fn a_decision_lists_its_operators_with_their_preferences_and_values() {
    let values =
        format!("sp {{a {BOTH} --> (<s> ^operator <o> = 1, <r> = 1)}}\nsp {{b {BOTH} --> (<s> ^operator <o> = 2)}}");
    let notes = rig(&format!("{OPENER}{REST}{values}"), "a").step(50, &one_crate()).unwrap().notes;
    let reason = notes.into_iter().find(|note| note.lane == "operator").unwrap().reason.unwrap();
    assert_eq!(Vec::from_iter(reason.candidates.iter().map(|it| it.is_chosen)), [true, false]);
    let open = reason.candidates.iter().find(|it| it.label == "O2 (open)").unwrap();
    let mut terms = Vec::from_iter(open.terms.iter().map(|(name, value)| format!("{name} {value}")));
    terms.sort();
    assert_eq!(terms, ["a = 1", "b = 2", "chance 75.0%", "propose*open + acceptable"]);
    assert_eq!((open.score, open.part.as_deref()), (Some(3.0), Some("propose*open")));
}

#[test]
fn memories_are_shown_as_trees_that_end_in_spite_of_cycles() {
    let mut rig = rig(
        "soar wait-snc on\nepmem --enable\nepmem --set trigger dc\nsmem --enable\nsmem --add {(<a> ^name cat ^legs 4)}
        sp {loop (state <s> ^smem.command <c>) --> (<s> ^ring <r>) (<r> ^next <r> ^top <s>) (<c> ^query.name cat)}
        sp {count (state <s> ^smem.result.retrieved.legs <n>) --> (<s> ^legs <n>)}",
        "count",
    );
    let notes = [50, 100].map(|millis| rig.step(millis, &[]).unwrap().notes).concat();
    let found = chain(&notes, "fires count");
    assert!(found[1].starts_with("answers ^success") && found[2] == "fires loop", "{found:?}");
    for name in ["working memory", "episodic memory"] {
        let ring = store(&rig, name).remove(0).children.into_iter().find(|it| it.label == "^ring").unwrap();
        assert!(ring.children.len() == 2 && ring.children.iter().all(|it| it.children.is_empty()), "{ring:?}");
    }
    assert_eq!(store(&rig, "semantic memory")[0].children.len(), 2);
    assert_eq!(store(&rig, "states")[0], Item::new("S1", "top state"));
}
