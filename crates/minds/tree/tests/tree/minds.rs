//! A tree at the seam, stepped by hand.

use crate::{add, appear, blueprint, crates, done, ended, interface, noise, symbol, worker};
use mindwright_battery::Rig;
use mindwright_core::{ActionKind, Change, Count, Ending, Field, ObjectId, PerceptKind, Time, Type, Value};
use std::sync::Arc;

fn said(rig: &mut Rig, millis: u64, changes: &[Change]) -> String {
    rig.step(millis, changes).unwrap().said
}

#[test]
fn an_action_runs_until_it_ends_and_gives_its_result() {
    let mut rig = worker(
        "<Sequence><Find kind='crate' highest='weight' into='{c}'/><open target='{c}' result='{got}'/>
         <Script code=\"text := 'got ' .. got\"/><shout words='{text}'/></Sequence>",
    );
    assert_eq!(said(&mut rig, 0, &crates(&[3, 9, 5])), "open target=#2");
    assert_eq!(said(&mut rig, 50, &[done(7)]), "");
    assert_eq!(said(&mut rig, 60, &[ended(0, Ending::Done(Some(Value::Whole(9))))]), "shout words=\"got 9\"");
    let turn = rig.step(70, &[ended(1, Ending::Failed)]).unwrap();
    assert_eq!((turn.verdict, turn.said.as_str()), (Some(Ending::Failed), "open target=#2"));
    assert!(turn.trace.starts_with("0.070 s  shout (line 3): FAILURE\n"), "{}", turn.trace);
}

#[test]
fn the_old_action_is_cancelled_before_the_new_one_starts() {
    let mut rig = worker(
        "<ReactiveFallback><Sequence><Find kind='crate' into='{c}'/><open target='{c}'/></Sequence><shout words='a'/></ReactiveFallback>",
    );
    said(&mut rig, 0, &[]);
    assert_eq!(said(&mut rig, 10, &crates(&[1])), "cancel action 0; open target=#1");
    assert_eq!(said(&mut rig, 10, &[ended(0, Ending::Cancelled)]), "");
    assert_eq!(rig.interrupt().unwrap().said, "cancel action 1");
    assert_eq!(said(&mut rig, 20, &[]), "open target=#1");
}

#[test]
fn a_tree_rests_while_nothing_can_change() {
    let wants = |rig: &mut Rig, millis, changes: &[Change]| rig.step(millis, changes).unwrap().wants.map(Time::millis);
    let mut rig = worker(
        "<Timeout msec='5000'><RetryUntilSuccessful num_attempts='-1'><Find kind='crate'/></RetryUntilSuccessful></Timeout>",
    );
    assert_eq!([wants(&mut rig, 0, &[]), wants(&mut rig, 100, &[])], [Some(100), Some(5000)]);
    assert_eq!((wants(&mut rig, 130, &[noise("unheard")]), rig.mind.cycles()), (Some(5000), 2));
    assert_eq!(rig.step(150, &crates(&[1])).unwrap().verdict, Some(Ending::Done(None)));
    for restless in ["<ScriptCondition code='now() > 999'/>", "<ScriptCondition code='random() > 1'/>"] {
        let mut rig = worker(restless);
        assert_eq!([wants(&mut rig, 0, &[]), wants(&mut rig, 100, &[])], [Some(100), Some(200)]);
    }
}

#[test]
fn a_turn_is_never_spent_on_bookkeeping() {
    for body in [
        "<shout words='a'/>",
        "<KeepRunningUntilFailure><shout words='a'/></KeepRunningUntilFailure>",
        "<SequenceWithMemory><AlwaysSuccess/><Repeat num_cycles='3'><AlwaysSuccess/></Repeat><shout words='a'/></SequenceWithMemory>",
        "<LoopString queue='a;a' value='{w}'><shout words='{w}'/></LoopString>",
    ] {
        let mut rig = worker(body);
        for turn in 0..5u64 {
            let news = Vec::from_iter(turn.checked_sub(1).map(done));
            assert_eq!(rig.turn(turn * 10, &news).unwrap().said, "shout words=\"a\"", "{body}, turn {turn}");
        }
    }
}

#[test]
fn a_leaf_starts_once_at_an_instant() {
    let mut rig = worker("<shout words='a'/>");
    said(&mut rig, 0, &[]);
    let turn = rig.step(0, &[done(0)]).unwrap();
    assert_eq!((turn.said.as_str(), turn.wants), ("", Some(Time::from_millis(100))));
    assert_eq!(said(&mut rig, 100, &[]), "shout words=\"a\"");
}

#[test]
fn events_wait_to_be_taken() {
    let echo = |ports: &str| {
        format!(
            "<Sequence><Sleep msec='50'/><WaitEvent kind='noise' words='{{w}}' {ports}/><shout words='{{w}}'/></Sequence>"
        )
    };
    for (ports, word) in [("", "a"), ("latest='true'", "c"), ("where=\"words > 'a'\"", "b"), ("within_msec='20'", "c")]
    {
        let mut rig = worker(&echo(ports));
        said(&mut rig, 0, &[noise("a"), noise("b")]);
        said(&mut rig, 40, &[noise("c")]);
        assert_eq!(said(&mut rig, 50, &[]), format!("shout words=\"{word}\""), "{ports}");
    }
    let mut rig =
        worker("<Sequence><TakeEvent kind='reward' where='value > 1' value='{r}'/><shout words='{r}'/></Sequence>");
    assert_eq!(said(&mut rig, 0, &[Change::Reward(1.0), Change::Reward(2.5)]), "shout words=\"2.5\"");
}

#[test]
fn scripts_reach_all_of_the_seam() {
    let mut news = crates(&[3, 9, 5]);
    let (label, link) = (|word| Value::Word(symbol(word)), |id| Value::Link(ObjectId(id)));
    news.extend([add(1, "label", label("heavy")), add(1, "label", label("wet")), add(2, "label", label("wet"))]);
    news.extend([add(1, "next", link(2)), add(2, "next", link(3)), add(3, "next", link(9)), appear(0, "me")]);
    news.push(add(0, "spot", Value::Array(Arc::new(vec![Value::Number(0.5), Value::Whole(2)]))));
    for (finding, code, expected) in [
        ("kind='crate' where=\"label == 'wet'\" count='{n}'", "n", "2"),
        ("kind='crate' where=\"label != 'wet'\" weight='{w}'", "w", "5"),
        ("kind='crate' lowest='weight' into='{c}'", "c.next.next.weight .. size(c.label) .. c.label[1]", "52wet"),
        ("kind='crate' highest='it.next.weight' into='{c}'", "c.weight", "3"),
        ("kind='crate' where='!next' into='{c}'", "c.next.weight > 0 ? 'some' : 'none'", "none"),
        ("kind='me'", "me.spot[0] + me.spot[1]", "2.5"),
        ("kind='crate' lowest='weight' into='{c}'/><Find among='c.next' where='weight > 1' weight='{w}'", "w", "9"),
    ] {
        let mut rig = worker(&format!(
            "<Sequence><Find {finding}/><Script code=\"x := {code}\"/><shout words='{{x}}'/></Sequence>"
        ));
        assert_eq!(said(&mut rig, 0, &news), format!("shout words=\"{expected}\""), "{finding}");
    }
}

#[test]
fn ties_are_drawn_evenly_from_the_seed() {
    let interface = interface();
    let blueprint = blueprint(
        "<Sequence><Find kind='crate' lowest='weight' into='{c}'/><open target='{c}'/></Sequence>",
        &interface,
    );
    let news = crates(&[2, 1, 1, 1]);
    let picks: Vec<_> = (0..600).map(|seed| said(&mut Rig::new(&*blueprint, &interface, seed), 0, &news)).collect();
    for id in 2..=4 {
        assert!((160..240).contains(&picks.iter().filter(|it| **it == format!("open target=#{id}")).count()));
    }
}

#[test]
fn a_value_that_does_not_fit_fails_the_leaf_with_a_warning() {
    let mut rig = worker("<Sequence><Script code='c := 1'/><open target='{c}'/></Sequence>");
    assert_eq!(rig.step(0, &[]).unwrap().verdict, Some(Ending::Failed));
    assert!(rig.warnings.to_string().contains("`target` holds a link"));
}

#[test]
fn an_open_role_names_things_as_they_come() {
    let mut interface = interface();
    interface.roles[0].open = true;
    let body =
        "<Sequence><TakeEvent kind='loud_bang' how_far='{d}'/><duck for='{d}' or='{cover.kind_of}' n='1'/></Sequence>";
    let mut rig = Rig::new(&*blueprint(body, &interface), &interface, 1);
    let [bang, far, cover, kind, wall] =
        ["loud-bang", "how-far", "cover", "kind-of", "wall"].map(|it| rig.symbols.intern(it));
    let news = [
        Change::Event { kind: bang, attributes: vec![(far, Value::Whole(3))] },
        Change::Appear { object: ObjectId(1), kind: cover },
        Change::Set { object: ObjectId(1), attribute: kind, value: Value::Word(wall) },
    ];
    assert_eq!(said(&mut rig, 0, &news), "duck for=3 or=\"wall\" n=1");
}

#[test]
fn a_serving_tree_stops_at_its_verdict_and_names_can_be_escaped() {
    let mut interface = interface();
    let (role, symbols) = (&mut interface.roles[0], &mut interface.symbols);
    let fields = ["name", "result"].map(|it| Field { is_optional: true, ..Field::new(symbols, it, Type::Any, "") });
    let (name, about) = (symbols.intern("task"), String::new());
    role.percepts.push(PerceptKind { name, about, count: Count::One, attributes: fields.to_vec() });
    for name in ["succeed", "Sleep"].map(|it| symbols.intern(it)) {
        role.actions.push(ActionKind { name, about: String::new(), arguments: fields.to_vec() });
    }
    let body = "<Do ID='Sleep' name='nap' result='true' _result='{r}'/>";
    let mut rig = Rig::new(&*blueprint(body, &interface), &interface, 1);
    assert_eq!(said(&mut rig, 0, &[]), "Sleep result=true name=\"nap\"");
    let turn = rig.turn(10, &[done(0)]).unwrap();
    assert_eq!((turn.verdict, turn.said.as_str()), (Some(Ending::Done(None)), ""));
    assert_eq!(rig.step(20, &[]).unwrap().orders.len(), 1);
}
