use crate::cases::{Case, entry, events, load, nowhere};
use crate::{run, run_alone};
use mindwright_battery::{Rig, cast_all, check, load as load_with, yard};
use mindwright_core::{ActionId, Change, Data, Ending, Limits, ObjectId, Setting, Time, Value};
use mindwright_sim::{Game, Pace, Setup};
use std::sync::Arc;

const WORKER: &str = "
    (Open If ((World crate ?crate weight ?weight) (Not (World_action open Running)) (Randomly_choose_one))
     Then ((Send_to_world open target ?crate)))
    (Cheer If ((World_action open Result ?weight) (Greater_than ?weight 3)) Then ((Send_to_world shout words ?weight)))";

pub fn setup(line: &str, has_noise: bool) -> Setup {
    let Case::InWorld(setup) = Case::read(line, has_noise) else { panic!("{line} has no world") };
    setup
}

#[test]
fn minds_pass_the_battery() {
    let stage = yard::stage(yard::Options::default());
    let worker = load_with(mindwright_epic::load, "a.prs", WORKER, stage.interface()).unwrap();
    for pace in [Pace::Own, Pace::Gumbel { location: 80.0, scale: 20.0 }] {
        let setup = cast_all(&stage, worker.clone(), pace, Time::from_millis(3000));
        check(&setup);
        mindwright_battery::check_explaining(&setup);
    }
    check(&setup("_ choice.prs world=choice memory=Respond,Manual trials=2 x=500", true));
    check(&setup("_ choice.prs world=choice memory=Respond,Vocal stimulus=tone trials=2 jitter_ms=99", true));
    check(&setup("_ pointing.prs world=pointing moves=2", true));
}

#[test]
fn the_built_in_rules_make_no_mistakes_and_vary_only_with_noise() {
    for (line, errors) in [
        ("_ choice.prs world=choice memory=Respond,Manual sequence=1,2,2,1 x=600", [(1, 1.0), (3, 0.0)]),
        ("_ choice.prs world=choice memory=Respond,Vocal stimulus=letter sequence=2,1,1 y=200", [(1, 1.0), (3, 0.0)]),
        ("_ pointing.prs world=pointing distance=700 width=10 moves=6", [(1, 0.0); 2]),
        ("_ pointing.prs world=pointing distance=100 width=80 moves=6", [(1, 0.0); 2]),
    ] {
        for has_noise in [false, true] {
            let setup = setup(line, has_noise);
            let outcomes: Vec<_> = (0..40).map(|seed| Game::new(&setup, seed).play()).collect();
            for outcome in &outcomes {
                assert_eq!(outcome.status, mindwright_sim::Status::Finished, "{line}: {outcome:?}");
                assert!(
                    errors.iter().all(|(at, value)| outcome.measures.metrics[*at] == *value),
                    "{line}: {outcome:?}"
                );
            }
            assert_eq!(outcomes.iter().any(|it| it.digest != outcomes[0].digest), has_noise, "{line}");
        }
    }
}

#[test]
fn settings_override_the_file() {
    let rules = "(Define Parameters (Cognitive Cycle_time Fixed 70)) (R If ((Mode ?mode)) Then ())";
    let faster = Data::List(vec![Setting::new(Data::Text("Cognitive Cycle_time Fixed 20".into()))]);
    let settings = [entry("parameters", faster), entry("memory", Data::Text("(Mode Quick)".into()))];
    let blueprint = load(rules, &nowhere(), &settings, Limits::default()).0.unwrap();
    let trace = run_alone(&mut Rig::new(&*blueprint, &nowhere(), 1), 50).unwrap();
    assert_eq!(events(&trace), "20 fire R ?mode=Quick\n40 fire R ?mode=Quick\n");
}

#[test]
fn a_jam_points_at_the_command_that_caused_it() {
    let rules = "(Define Initial_memory_contents (Go))
        (Press If ((Go)) Then ((Send_to_motor Manual Perform Punch J Right Index)))
        (Talk If ((Go) (Motor Vocal Modality Free)) Then ((Send_to_motor Vocal Perform Speak Hello)))";
    let fault = run(rules, 1000, 1).unwrap_err();
    assert_eq!(fault.location.as_ref().unwrap().line, 2, "{fault}");
}

fn worker(rules: &str) -> Rig {
    let stage = yard::stage(yard::Options::default());
    let blueprint = load_with(mindwright_epic::load, "a.prs", rules, stage.interface());
    Rig::new(&*blueprint.unwrap_or_else(|problems| panic!("{problems}")), stage.interface(), 1)
}

/// The firings of the cycle at `millis`, with `changes` as its news.
fn cycle(rig: &mut Rig, millis: u64, changes: &[Change]) -> String {
    events(&(rig.step(millis, changes).unwrap().trace + &rig.step(millis, &[]).unwrap().trace))
}

#[test]
fn an_idle_mind_sleeps_and_wakes_in_its_old_rhythm() {
    let mut rig = worker("(Hear If ((World noise ?noise words ?words)) Then ())");
    run_alone(&mut rig, u64::MAX).unwrap();
    assert_eq!(rig.mind.cycles(), 1);
    let [kind, words] = ["noise", "words"].map(|name| rig.symbols.intern(name));
    let noise = Change::Event { kind, attributes: vec![(words, Value::Text(Arc::new("hey".into())))] };
    assert_eq!(rig.step(3_600_020, &[noise]).unwrap().wants, Some(Time::from_millis(3_600_050)));
    assert_eq!(cycle(&mut rig, 3_600_050, &[]), "3600050 fire Hear ?noise=#e1 ?words=hey\n");
    assert_eq!(cycle(&mut rig, 3_600_100, &[]), "");
    assert_eq!((rig.step(3_600_101, &[]).unwrap().wants, rig.mind.cycles()), (None, 3));
}

#[test]
fn percepts_are_items_for_as_long_as_they_hold() {
    let mut rig =
        worker("(One If ((World ??? ?it ?name ?value)) Then ()) (Two If ((World me ??? spot ?x ?y)) Then ())");
    let [kind, score, spot] = ["me", "score", "spot"].map(|name| rig.symbols.intern(name));
    let object = ObjectId(7);
    let set = |attribute, value| Change::Set { object, attribute, value };
    let pair = Value::Array(Arc::new(vec![Value::Number(0.5), Value::Whole(2)]));
    let first = [Change::Appear { object, kind }, set(score, Value::Whole(1)), set(spot, pair)];
    assert_eq!(cycle(&mut rig, 50, &first), "50 fire One ?it=#7 ?name=score ?value=1\n50 fire Two ?x=0.5 ?y=2\n");
    let changed = cycle(&mut rig, 100, &[set(score, Value::Whole(2)), set(spot, Value::Array(Arc::default()))]);
    assert_eq!(changed, "100 fire One ?it=#7 ?name=score ?value=2\n");

    // Values that come and go leave nothing behind.
    let mut sizes = (3..3000).map(|n| {
        let fired = cycle(&mut rig, 50 * n, &[set(score, Value::Whole(n as i64))]);
        assert_eq!(fired, format!("{} fire One ?it=#7 ?name=score ?value={n}\n", 50 * n));
        rig.mind.save().len()
    });
    let early = sizes.by_ref().take(200).max().unwrap();
    assert!(sizes.max().unwrap() < early * 3 / 2);
    assert_eq!(cycle(&mut rig, 150_000, &[Change::Vanish { object }]), "");
}

#[test]
fn a_sleeping_mind_forgets_the_values_that_pass_it_by() {
    let mut rig = worker("(Hear If ((World noise ?noise words ?words) (World me ??? score ?score)) Then ())");
    let ([kind, score, noise, words], object) =
        (["me", "score", "noise", "words"].map(|name| rig.symbols.intern(name)), ObjectId(7));
    cycle(&mut rig, 50, &[Change::Appear { object, kind }]);
    let mut sizes = (2..3000).map(|n| {
        cycle(&mut rig, 50 * n, &[Change::Set { object, attribute: score, value: Value::Whole(n as i64) }]);
        rig.mind.save().len()
    });
    let early = sizes.by_ref().take(200).max().unwrap();
    assert!(sizes.max().unwrap() < early * 3 / 2);
    assert_eq!(rig.mind.cycles(), 1);
    let noise = Change::Event { kind: noise, attributes: vec![(words, Value::Text(Arc::new("hey".into())))] };
    assert_eq!(cycle(&mut rig, 150_000, &[noise]), "150000 fire Hear ?noise=#e1 ?score=2999 ?words=hey\n");
}

#[test]
fn a_phrase_cannot_grow_without_end() {
    let rules = "(Define Initial_memory_contents (Go))
        (Start If ((Go)) Then ((Delete (Go)) (Send_to_motor Vocal Perform Subvocalize -)))
        (Echo If ((Auditory ?s Content ?w) (Greatest ?w) (Motor Vocal Modality Free))
         Then ((Send_to_motor Vocal Perform Subvocalize ?w ?w)))";
    let fault = run(rules, 8000, 1).unwrap_err();
    assert!(fault.message.contains("4096 bytes") && fault.location.as_ref().unwrap().line == 4, "{fault}");
}

#[test]
fn long_words_count_against_the_limits() {
    let stage = yard::stage(yard::Options::default());
    let hoard = "(Hoard If ((World noise ??? words ?words)) Then ((Add (Heard ?words))))";
    let relay = "(Relay If ((World noise ??? words ?words)) Then ((Send_to_world shout words ?words)))";
    // A mebibyte holds 262 of these words, and twice as many may gather before they are counted.
    for (rules, step_work, cause, turns) in
        [(hoard, 10_000, "outgrown 1 MiB", 250..600), (relay, 400, "400 units of work", 1..2)]
    {
        let mut limits = Limits::default();
        (limits.step_work, limits.memory_mib) = (step_work, 1);
        let blueprint = load(rules, stage.interface(), &[], limits).0.unwrap();
        let mut rig = Rig::new(&*blueprint, stage.interface(), 1);
        let [kind, words] = ["noise", "words"].map(|name| rig.symbols.intern(name));
        let noise = |n| Change::Event { kind, attributes: vec![(words, Value::Text(Arc::new(format!("{n:x>4000}"))))] };
        let (turn, fault) = (1..600).find_map(|n| Some((n, rig.turn(n, &[noise(n)]).err()?))).expect(cause);
        assert!(turns.contains(&turn) && fault.message.contains(cause), "in turn {turn}: {fault}");
    }
}

#[test]
fn a_mind_that_is_patched_to_use_its_body_gets_a_cursor_once() {
    let mut rig = worker("(Hear If ((World noise ?noise)) Then ())");
    run_alone(&mut rig, 1000).unwrap();
    let rules = "(Point If ((Visual Cursor Detection Onset) (Motor Manual Modality Free))
        Then ((Send_to_motor Manual Perform Point Cursor)))";
    let stage = yard::stage(yard::Options::default());
    let blueprint = load(rules, stage.interface(), &[], Limits::default()).0.unwrap();
    // The onset is in memory 30 ms after the reload's first step.
    for (millis, fired) in [(1000, Some("1050 fire Point")), (5000, None)] {
        rig.reload(&*blueprint).unwrap();
        let seen = cycle(&mut rig, millis, &[]) + &cycle(&mut rig, millis + 2000, &[]);
        assert_eq!(seen.lines().next(), fired);
    }
}

#[test]
fn an_action_is_seen_to_run_and_to_end() {
    let mut rig = worker(
        "(Define Initial_memory_contents (Step Start))
         (Start If ((Step Start)) Then ((Delete (Step Start)) (Send_to_world shout words 12)))
         (Stop If ((World_action shout Running)) Then ((Cancel_in_world shout)))
         (Stopped If ((World_action ?action Cancelled) (World_reward ?reward)) Then ())",
    );
    assert_eq!(rig.turn(300, &[]).unwrap().said, "shout words=\"12\"");
    assert_eq!(rig.turn(600, &[]).unwrap().said, "cancel action 0");
    let news = [Change::Ended { action: ActionId(0), ending: Ending::Cancelled }, Change::Reward(-1.0)];
    assert_eq!(events(&rig.turn(900, &news).unwrap().trace), "150 fire Stopped ?action=shout ?reward=-1\n");
}

#[test]
fn a_patched_mind_keeps_its_memory_and_finishes_its_movement() {
    let old = "(Define Initial_memory_contents (Step Press) (Mode Slow))
        (Press If ((Step Press))
         Then ((Delete (Step Press)) (Add (Step Rest)) (Send_to_motor Manual Perform Punch J Right Index)))";
    let new = "(Define Initial_memory_contents (Step Press) (Mode Fast))
        (Tell If ((Step ?step) (Mode ?mode)) Then ((Delete (Step ?step))))";
    let [old, new] = [old, new].map(|rules| load(rules, &nowhere(), &[], Limits::default()).0.unwrap());
    let mut rig = Rig::new(&*old, &nowhere(), 1);
    run_alone(&mut rig, 100).unwrap();
    assert_eq!(rig.reload(&*new).unwrap(), (vec![], vec![]));
    // From the command at 99 ms: three features, initiation, and the key's closing.
    assert_eq!(cycle(&mut rig, 1000, &[]), "150 fire Tell ?mode=Fast ?step=Rest\n324 press J\n");
}

#[test]
fn an_interrupted_mind_drops_its_movement_and_starts_over() {
    let mut rig = worker(
        "(Define Initial_memory_contents (Go))
         (Go If ((Go)) Then ((Delete (Go)) (Send_to_motor Manual Perform Punch J Right Index)))",
    );
    run_alone(&mut rig, 100).unwrap();
    rig.interrupt().unwrap();
    assert_eq!(cycle(&mut rig, 1000, &[]) + &cycle(&mut rig, 2000, &[]), "1050 fire Go\n1324 press J\n");
}
