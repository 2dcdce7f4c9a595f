//! What a tree tells of itself, with bugs planted for "why not?" to find.

use crate::{add, appear, blueprint, crates, done, interface, noise, worker};
use mindwright_battery::Rig;
use mindwright_core::explain::{Attempt, Detail, Inspection, Link, Miss, Outline, PartName, Stretch, Wants};
use mindwright_core::{ActionId, Change, Value};

const PORTER: &str = "<ReactiveFallback>
<Sequence name='lift heavy'><Find kind='crate' where='weight > 5 &amp;&amp; weight &lt; me.score' lowest='weight' into='{c}'/>
<open target='{c}'/></Sequence>
<Sequence><shout words='a'/><SubTree ID='Rest'/><shout words='b'/></Sequence>
</ReactiveFallback>|||<BehaviorTree ID='Rest'><Sequence><Script code='naps := 1'/><Sleep msec='50'/></Sequence></BehaviorTree>";

fn yard(score: i64, weights: &[i64]) -> Vec<Change> {
    [vec![appear(0, "me"), add(0, "score", Value::Whole(score))], crates(weights)].concat()
}

fn watched(body: &str) -> Rig {
    let mut rig = worker(body);
    rig.wants = Wants::notes(Detail::Reasons);
    rig
}

fn why_not(body: &str, part: &str, changes: &[Change]) -> Miss {
    let mut rig = worker(body);
    rig.wants.why_not = Some(PartName { id: part.into(), ..PartName::default() });
    rig.step(0, changes).unwrap().misses.remove(0)
}

fn last(miss: &Miss) -> (&str, bool, &str) {
    miss.conditions.last().map(|it| (&*it.text, it.holds, &*it.actual)).unwrap()
}

#[test]
fn each_node_is_a_part_at_its_element() {
    let mut outline = Outline::default();
    blueprint(PORTER, &interface()).outline(&mut outline);
    let parts = &outline.layers[0].parts;
    assert_eq!(
        Vec::from_iter(parts.iter().map(|part| &*part.id)).join(" "),
        "ReactiveFallback lift-heavy lift-heavy/Find lift-heavy/open Sequence shout Rest Rest/Sequence Rest/Script Rest/Sleep shout.2"
    );
    for at in parts.iter().map(|part| part.at.as_ref().unwrap()) {
        assert_eq!(at.excerpt.chars().nth((at.column - at.excerpt_column) as usize), Some('<'));
    }
}

#[test]
fn an_action_has_the_conditions_that_led_to_it_and_a_search_its_candidates() {
    let notes = watched(PORTER).step(0, &yard(25, &[30, 20, 10])).unwrap().notes;
    let texts = Vec::from_iter(notes.iter().map(|note| format!("{}: {}", note.lane, note.text)));
    let expected =
        ["depth 1: ReactiveFallback", "depth 2: lift heavy", "checks: Find crate succeeds", "leaves: open target=#3"];
    assert_eq!(texts, expected);
    assert!(notes[3].makes.contains(&Link::Action(ActionId(0))) && notes[2].makes.contains(&notes[3].uses[0]));
    let candidates = notes[2].reason.as_ref().unwrap().candidates.iter().map(|it| (&*it.label, it.score, it.is_chosen));
    let expected = [("crate #3", Some(10.0), true), ("crate #2", Some(20.0), false), ("crate #1", None, false)];
    assert_eq!(Vec::from_iter(candidates), expected);
    let test = &notes[3].reason.as_ref().unwrap().conditions[2];
    assert_eq!((&*test.text, &*test.actual), ("weight < me.score", "for crate #3, weight is 10, me.score is 25"));
}

#[test]
fn a_running_node_is_one_bar_and_the_blackboard_shows_subtrees() {
    let mut rig = watched(PORTER);
    let mut notes = rig.step(0, &yard(25, &[])).unwrap().notes;
    notes.extend(rig.step(10, &[done(0)]).unwrap().notes);
    let mut inspection = Inspection::new(&rig.symbols);
    rig.mind.inspect(&mut inspection);
    let active = Vec::from_iter(inspection.active.iter().map(|part| &*part.id));
    assert_eq!(active, ["ReactiveFallback", "Sequence", "Rest", "Rest/Sequence", "Rest/Sleep"]);
    let board = &inspection.stores[0].items;
    assert_eq!((&*board[0].value, &*board[1].label, &*board[1].children[0].value), ("nothing", "Rest", "1"));
    notes.extend(rig.step(20, &crates(&[10])).unwrap().notes);
    let of = |part| Vec::from_iter(notes.iter().filter(|it| it.part.as_deref() == Some(part)).map(|it| it.stretch));
    for part in ["Sequence", "shout", "Rest/Sleep"] {
        assert_eq!(of(part), [Stretch::Begins, Stretch::Ends], "{part}");
    }
}

#[test]
fn why_not_points_at_the_clause_that_failed() {
    let miss = why_not(PORTER, "lift-heavy/open", &yard(8, &[3, 9]));
    assert_eq!(last(&miss), ("weight < me.score", false, "for crate #2, weight is 9, me.score is 8"));
    assert_eq!(miss.blame.as_deref(), Some("lift-heavy/Find"));
    let at = miss.conditions[2].at.as_ref().unwrap();
    assert!(at.excerpt[at.column as usize - 1..].starts_with("weight &lt; me.score'") && at.length == 20);
    let miss = why_not(PORTER, "lift-heavy", &yard(8, &[]));
    assert_eq!(last(&miss), ("some crate is perceived", false, "there is none"));
}

#[test]
fn why_not_names_guards_rivals_and_missing_values() {
    let (go, set) = ("<shout name='go' words='a'/>", "<Script code=\"mood := 'calm'; n := 2\"/>");
    for (body, summary) in [
        (
            format!("<Precondition if=\"n + 1 == 3 && mood == 'clam'\">{go}</Precondition>"),
            "Precondition kept it back: `mood == 'clam'` did not hold (mood is 'calm')",
        ),
        (
            "<shout name='go' words='a' _skipIf='n > 1'/>".into(),
            "it was not ticked: `!(n > 1)` did not hold (n is 2), because of `_skipIf`",
        ),
        (
            format!("<Fallback><Sequence name='idle'><ScriptCondition code='n > 0'/><Sleep msec='9'/></Sequence>{go}</Fallback>"),
            "only when idle fails, and that was running: `n > 0` held (n is 2)",
        ),
        (format!("<Inverter><ScriptCondition code='n == 2'/></Inverter>{go}"), "Inverter failed: `n == 2` held (n is 2)"),
        (
            "<UnsetBlackboard key='mood'/><shout name='go' words='{mood}'/>".into(),
            "it failed: `words has a value that fits` did not hold (mood is nothing)",
        ),
        (
            format!("<WaitEvent kind='noise' where=\"words == 'hi'\"/>{go}"),
            "WaitEvent noise was running: `words == 'hi'` did not hold (words is 'ho')",
        ),
        (format!("<Switch2 variable='{{n}}' case_1='1' case_2='2'>{go}<Sleep msec='9'/><AlwaysFailure/></Switch2>"), "picked Sleep: n is 2"),
        (
            "<UtilitySelector><shout name='go' words='a' _utility='n'/><Sleep msec='9' _utility='3'/></UtilitySelector>".into(),
            "chose Sleep at 3, and the utility of go was 2 (n is 2)",
        ),
        (
            "<RandomChoice><shout name='go' words='a' _weight='n - 2'/><Sleep msec='9'/></RandomChoice>".into(),
            "the weight of go was 0 (n is 2)",
        ),
    ] {
        let miss = why_not(&format!("<Sequence>{set}{body}</Sequence>"), "go", &[noise("ho")]);
        assert!(miss.summary.ends_with(summary), "{body}: {}", miss.summary);
    }
}

#[test]
fn reasons_run_no_script_twice_and_show_the_draw_that_counted() {
    let body =
        "<Sequence><Script code='n := 0; r := 0.0'/><ScriptCondition code='(n += 1) == 1 && (r = random()) >= 0'/>
        <UtilitySelector><shout words='{n}' _utility='n += 1'/></UtilitySelector></Sequence>";
    let (mut plain, mut asked) = (worker(body), watched(body));
    let (expected, turn) = (plain.step(0, &[]).unwrap(), asked.step(0, &[]).unwrap());
    assert!(turn.said == expected.said && plain.mind.save() == asked.mind.save());
    let mut inspection = Inspection::new(&asked.symbols);
    asked.mind.inspect(&mut inspection);
    let [n, r] = [0, 1].map(|at| &inspection.stores[0].items[at].value);
    assert_eq!(n, "2");
    assert_eq!(turn.notes.last().unwrap().reason.as_ref().unwrap().conditions[1].actual, format!("random() is {r}"));
}

#[test]
fn a_node_that_is_skipped_has_not_run_and_one_that_fails_has() {
    let body = "<Fallback><shout words='a' _skipIf='true'/><AlwaysFailure/><AlwaysSuccess/></Fallback>";
    let notes = watched(body).step(0, &yard(0, &[])).unwrap().notes;
    assert_eq!(
        Vec::from_iter(notes.iter().take(3).map(|note| (note.attempt, note.part_run()))),
        [
            (Attempt::Skipped, None),
            (Attempt::Failed, Some("AlwaysFailure")),
            (Attempt::Succeeded, Some("AlwaysSuccess"))
        ]
    );
}
