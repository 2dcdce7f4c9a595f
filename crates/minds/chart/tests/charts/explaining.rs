//! What a chart tells of itself on each path, with bugs planted for "why not?" to find.

use crate::{PATHS, blueprint, crates, rig, shout, worker};
use mindwright_battery::Rig;
use mindwright_core::explain::{Detail, Inspection, Link, Miss, Note, Outline, PartName, Wants};
use mindwright_core::{ActionId, Change, Ending};

fn porter(path: &str) -> String {
    let data = "<datamodel><data id='limit' expr='25'/><data id='bag' expr='({n: [1]})'/></datamodel>";
    format!(
        "{data}{path}<parallel id='All'><state id='Work'>
<state id='Idle'><transition event='reward' cond='_event.data &gt; 0 &amp;&amp; crate[0].weight &lt; limit' target='Lift'/>
<transition event='reward' target='Talk'/><transition event='reward' cond='limit == 25' target='Rest'/></state>
<state id='Lift'><transition event='noise' target='Idle'/></state><state id='Rest'/><state id='Lost'/>
<state id='Talk'><onentry>{}</onentry><transition event='done.action' target='Idle'/></state>
</state><state id='Ears'><transition event='noise'/></state></parallel>",
        shout("'hi'")
    )
}

fn started(body: &str, wants: Wants) -> Rig {
    let mut rig = rig(body);
    rig.step(0, &crates(&rig)).unwrap();
    rig.wants = wants;
    rig
}

fn why_not(body: &str, part: &str, changes: &[Change]) -> Miss {
    let wants = Wants { why_not: Some(PartName { id: part.into(), ..PartName::default() }), ..Wants::default() };
    started(body, wants).step(10, changes).unwrap().misses.into_iter().max_by_key(Miss::nearness).unwrap()
}

/// The texts of the last note, of its cause, and so on.
fn chain(notes: &[Note]) -> Vec<&str> {
    let cause = |at: &usize| {
        notes[..*at].iter().rposition(|it| notes[*at].uses.first().is_some_and(|link| it.makes.contains(link)))
    };
    std::iter::successors(Some(notes.len() - 1), cause).map(|at| &*notes[at].text).collect()
}

#[test]
fn each_state_and_transition_is_a_part_at_its_element() {
    let mut outline = Outline::default();
    blueprint(&porter(""), &worker()).outline(&mut outline);
    let parts = &outline.layers[0].parts;
    assert_eq!(
        Vec::from_iter(parts.iter().map(|part| &*part.id)).join(" "),
        "All Work Idle Idle:Lift Idle:Talk Idle:Rest Lift Lift:Idle Rest Lost Talk Talk:Idle Ears Ears:noise"
    );
    for (part, at) in parts.iter().map(|part| (part, part.at.as_ref().unwrap())) {
        assert!(at.excerpt[(at.column - at.excerpt_column) as usize..].starts_with(&format!("<{}", part.kind)));
    }
}

#[test]
fn an_action_goes_back_through_entry_and_transition_to_its_event() {
    for path in PATHS {
        let mut rig = started(&porter(path), Wants::notes(Detail::Reasons));
        let mut notes = rig.step(10, &[Change::Reward(2.0)]).unwrap().notes;
        assert_eq!(chain(&notes), ["shout words=\"hi\"", "Talk", "Idle → Talk on reward", "reward 2"]);
        assert!(notes[3].lane == "Work, depth 2" && notes[4].makes == [Link::Action(ActionId(0))]);
        let rivals = &notes[1].reason.as_ref().unwrap().candidates;
        assert_eq!(
            rivals[1].terms,
            [("fails crate[0].weight < limit".into(), "crate[0].weight is 30, limit is 25".into())]
        );
        let mut inspection = Inspection::new(&rig.symbols);
        rig.mind.inspect(&mut inspection);
        assert_eq!(Vec::from_iter(inspection.active.iter().map(|it| &*it.id)), ["All", "Work", "Talk", "Ears"]);
        let bag = inspection.stores[1].items.iter().find(|item| item.label == "bag").unwrap();
        assert_eq!(bag.children[0].children[0].value, "1");
        notes.extend(rig.step(20, &[Change::Ended { action: ActionId(0), ending: Ending::Done(None) }]).unwrap().notes);
        assert_eq!(
            chain(&notes)[..4],
            ["Idle", "Talk → Idle on done.action", "done.action.shout", "shout words=\"hi\""]
        );
    }
}

#[test]
fn why_not_tells_what_stood_in_the_way() {
    let noise = Change::Event { kind: worker().symbols.find("noise").unwrap(), attributes: Vec::new() };
    let (noise, reward) = (&[noise][..], &[Change::Reward(2.0)][..]);
    let guard = "`crate[0].weight < limit` did not hold: crate[0].weight is 30, limit is 25";
    for body in PATHS.iter().map(|path| porter(path)) {
        for (part, changes, summary, blame) in [
            ("Idle:Lift", reward, guard, None),
            ("Lift", reward, &format!("Idle:Lift leads to it and was not taken: {guard}"), Some("Idle:Lift")),
            ("Idle:Lift", noise, "it waits for reward, and noise came instead", None),
            ("Idle:Lift", &[], "it waits for reward, and no event came", None),
            (
                "Idle:Rest",
                reward,
                "Idle:Talk was taken instead, as it comes earlier in the same state",
                Some("Idle:Talk"),
            ),
            ("Lift:Idle", noise, "its event came, but Lift was not active: the chart is in Idle, Ears", Some("Lift")),
            ("Lost", noise, "no transition leads to it", None),
        ] {
            let miss = why_not(&body, part, changes);
            assert_eq!((&*miss.summary, miss.blame.as_deref()), (summary, blame));
        }
        let at = why_not(&body, "Idle:Lift", reward).conditions.pop().unwrap().at.unwrap();
        assert!(at.excerpt[at.column as usize - 1..].starts_with("crate[0].weight &lt; limit'") && at.length == 26);
    }
}

#[test]
fn a_reader_runs_no_code_of_the_charts() {
    let native = ("<datamodel><data id='n' expr='0'/></datamodel>", "++n == 1 &amp;&amp; Math.random() &lt; 2");
    let engine =
        ("<script>var n = 0, it = {get x() { return ++n; }}; function f() { return ++n; }</script>", "f() > 0");
    for (data, guard) in [native, engine].into_iter().take(PATHS.len()) {
        let body = format!(
            "{data}<state id='A'><transition event='reward' cond='{guard}'>{}</transition></state>",
            shout("n + ' ' + Math.random()")
        );
        let [plain, asked] = [Wants::default(), Wants::notes(Detail::Reasons)].map(|wants| {
            let mut rig = started(&body, wants);
            if rig.wants.detail == Detail::Reasons {
                rig.mind.inspect(&mut Inspection::new(&rig.symbols));
            }
            rig.step(10, &[Change::Reward(1.0)]).unwrap().said
        });
        assert!(plain == asked && plain.starts_with("shout"), "{plain} {asked}");
    }
}
