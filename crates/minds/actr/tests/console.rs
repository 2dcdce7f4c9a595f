//! Ordinary perceptual-motor models at a world's console.

use mindwright_battery::{Rig, cast_all, check, yard};
use mindwright_core::explain::{Detail, Link, Wants};
use mindwright_core::{
    ActionId, AgentId, Blueprint, Change, Cue, Device, Diagnostics, Effects, Field, MindRequest, ObjectId, Operand,
    Order, Sight, Source, Stage, Step, Time, Type, Value,
};
use mindwright_sim::{Game, Pace, Setup};
use std::sync::Arc;

/// Looks at a box, clicks it, and reads the score aloud when it hears a tone.
const CLICKER: &str = r#"
(define-model clicker
  (sgp :randomize-time t :cursor-noise t)
  (chunk-type task step)
  (chunk-type (box-location (:include visual-location)) shelf)
  (define-chunks find look click wait read say)
  (goal-focus (step find))
  (start-hand-at-mouse)
  (p find =goal> step find ==> +visual-location> kind box color brown shelf 1 =goal> step look)
  (p look =goal> step look =visual-location> kind box ?visual> state free ?manual> state free
   ==> +visual> cmd move-attention screen-pos =visual-location
       +manual> cmd move-cursor loc =visual-location
       =goal> step click)
  (p click =goal> step click =visual> value =weight ?manual> state free
   ==> !output! (weighs =weight) +manual> cmd click-mouse =goal> step wait)
  (p hear =goal> step wait =aural-location> kind tone ==> +visual-location> kind text =goal> step read)
  (p read =goal> step read =visual-location> kind text ?visual> state free
   ==> +visual> cmd move-attention screen-pos =visual-location =goal> step say)
  (p say =goal> step say =visual> text t value =score ?vocal> state free
   ==> +vocal> cmd speak string =score =goal> step find)
  (p ignore =aural-location> kind word ==>))"#;

fn load(stage: &Arc<dyn Stage>, text: &str) -> (Option<Arc<dyn Blueprint>>, String) {
    let (interface, source, mut problems) =
        (stage.interface(), &Source::new("mind.lisp", text), Diagnostics::default());
    let shelf = Default::default();
    let request = MindRequest::new(source, &shelf, interface);
    (mindwright_actr::load(&request, &mut problems), problems.to_string())
}

fn setup(text: &str, pace: Pace, seconds: u64) -> Setup {
    let stage = yard::stage(yard::Options::default());
    let (blueprint, problems) = load(&stage, text);
    assert_eq!(problems, "");
    cast_all(&stage, blueprint.unwrap(), pace, Time::from_millis(seconds * 1000))
}

fn traced(setup: &Setup) -> String {
    let mut game = Game::new(setup, 1);
    game.start_tracing();
    assert_eq!(game.play().faults, []);
    game.take_trace()
}

#[test]
fn a_seated_model_passes_the_battery_whether_or_not_loading_draws() {
    for text in [CLICKER, &format!("(defvar *quirk* (random 5)){CLICKER}")] {
        for pace in [Pace::Own, Pace::Gumbel { location: 700.0, scale: 20.0 }] {
            check(&setup(text, pace, 3));
        }
    }
}

#[test]
fn a_click_is_traced_back_to_what_was_seen_whatever_the_trace_shows() {
    let notes = |parameters: &str, text: bool| {
        let model = CLICKER.replace(":cursor-noise t", &format!(":cursor-noise t {parameters}"));
        let mut game = Game::new(&setup(&model, Pace::Own, 3), 1);
        game.start_observing(Wants { text, ..Wants::notes(Detail::Notes) }, Some(AgentId(0)));
        game.play();
        Vec::from_iter(game.take_thoughts().into_iter().flat_map(|thought| thought.trace.notes))
    };
    let quiet = notes(":v nil", false);
    assert_eq!(quiet, notes(":trace-detail high", true));
    let [plain, full] = [Detail::NoNotes, Detail::Reasons].map(|detail| {
        let mut game = Game::new(&setup(CLICKER, Pace::Own, 3), 1);
        game.start_observing(Wants { detail, ..Wants::TEXT }, None);
        game.play();
        game.save()
    });
    assert!(plain == full, "reasons change the state of a model that prints its trace");
    let mut at = quiet.iter().position(|note| note.text.starts_with("clicks")).unwrap();
    assert!(matches!(quiet[at].makes[..], [Link::Action(_)]));
    let mut chain = Vec::new();
    while let Some(cause) =
        quiet[at].uses.first().and_then(|link| quiet[..at].iter().rposition(|it| it.makes.contains(link)))
    {
        at = cause;
        chain.push(quiet[at].part.as_deref().unwrap_or(&quiet[at].lane));
    }
    let seen = ["manual", "click", "visual", "visual", "look", "visual-location", "visual-location", "find", "goal"];
    assert_eq!(chain, seen);
    for pace in [Pace::Own, Pace::Gumbel { location: 700.0, scale: 20.0 }] {
        mindwright_battery::check_explaining(&setup(&CLICKER.replace("(sgp", "(sgp :v nil"), pace, 3));
    }
}

#[test]
fn sights_sounds_clicks_and_speech_cross_the_console() {
    let trace = traced(&setup(&CLICKER.replace(":cursor-noise t", ""), Pace::Own, 20));
    let after = |words: &'static str| trace.lines().filter_map(move |line| Some(line.split_once(words)?.1.trim()));
    let opened: Vec<u32> = after("open target=#").map(|target| target.parse().unwrap()).collect();
    assert!(opened.len() >= 3 && opened.iter().all(|target| target % 2 == 1), "only boxes on shelf 1\n{trace}");
    // Once one box has been opened, the yard's score is the weight that was seen on it.
    let score = format!("\"{}\"", after("WEIGHS").next().unwrap());
    assert_eq!(after("shout words=").next(), Some(&*score), "{trace}");
    assert!(!trace.contains("Creating chunk"), "{trace}");
}

#[test]
fn a_cursor_move_gives_its_place_and_the_sight_there() {
    let stage = yard::stage(yard::Options::default());
    let (interface, mut role) = (stage.interface(), stage.interface().roles[0].clone());
    // The yard's `open`, made to take a place as well.
    let place = [("shelf", Operand::X), ("score", Operand::Y)]
        .map(|(name, from)| (interface.symbols.find(name).unwrap(), from));
    role.actions[0].arguments.extend(place.iter().map(|(name, _)| Field {
        name: *name,
        about: String::new(),
        holds: Type::Number,
        is_optional: false,
    }));
    role.console.controls[0].device = Device::Cursor;
    role.console.controls[0].arguments.extend(place);
    let text = "(define-model m (start-hand-at-mouse) (goal-focus (isa chunk))
        (define-chunks (spot screen-x 175 screen-y 90 distance 1080))
        (p point =goal> ==> -goal> +manual> cmd move-cursor loc spot))";
    let source = &Source::new("mind.lisp", text);
    let shelf = Default::default();
    let request = MindRequest { role: &role, ..MindRequest::new(source, &shelf, interface) };
    let mut mind = mindwright_actr::load(&request, &mut Diagnostics::default()).unwrap().spawn(1).unwrap();
    let (mut world, symbols, mut changes) = (stage.start(1), &mut interface.symbols.clone(), Vec::new());
    world.step(Time::ZERO, &[], symbols, &mut Effects::default()).unwrap();
    world.present(AgentId(0), &mut changes);
    let (orders, next_action, waiting_since) = (&mut Vec::new(), &mut ActionId(0), Some(Time::ZERO));
    let (now, changes, role) = (Time::from_millis(2000), &changes, &role);
    mind.step(&mut Step {
        now,
        waiting_since,
        changes,
        role,
        symbols,
        orders,
        next_action,
        trace: None,
        warnings: &mut Diagnostics::default(),
        has_halted: false,
        verdict: None,
    })
    .unwrap();
    let [Order::Start(action)] = &orders[..] else { panic!("{orders:?}") };
    let given: Vec<String> = action.arguments.iter().map(|(_, value)| value.describe(symbols)).collect();
    assert_eq!(given, ["#2", "175", "90"], "the second box spans 150 to 190");
}

#[test]
fn a_sights_flag_is_seen_to_turn_true_and_false() {
    let mut interface = yard::stage(yard::Options::default()).interface().clone();
    interface.roles[0].console.sights[0].features[0].holds = Type::Flag;
    let text = "(define-model m (chunk-type spot shelf) (goal-focus (isa chunk))
        (p look =goal> ?visual-location> - buffer requested ==> +visual-location> kind box shelf t)
        (p found =visual-location> ?visual-location> buffer requested ==> !output! (lit)))";
    let blueprint = mindwright_battery::load(mindwright_actr::load, "mind.lisp", text, &interface).unwrap();
    let [kind, colour, shelf] = ["box", "brown", "shelf"].map(|name| interface.symbols.find(name).unwrap());
    let mut rig = Rig::new(&*blueprint, &interface, 1);
    for (second, is_lit) in (0..).zip([false, true, false, true]) {
        let features = vec![(shelf, Value::Flag(is_lit))];
        let sight = Sight { object: ObjectId(1), kind, centre: [50; 2], size: [9; 2], colour, value: None, features };
        rig.step(second * 1000, &[Change::Cue(Box::new(Cue::Show(sight)))]).unwrap();
        let traces = Vec::from_iter((1..100).map(|tick| rig.step(second * 1000 + tick * 10, &[]).unwrap().trace));
        assert_eq!(traces[50..].concat().contains("LIT"), is_lit, "in second {second}");
    }
}

#[test]
fn speech_acts_as_it_is_uttered_and_the_worlds_words_are_heard() {
    let speaker = r#"(define-model m (goal-focus (isa chunk))
        (p speak =goal> ==> -goal> +vocal> cmd speak string "hi")
        (p notice =aural-location> location self ==> +aural-location> location external)
        (p listen =aural-location> kind word location external ==> +aural> event =aural-location)
        (p repeat =aural> content =words ==> !output! (heard =words)))"#;
    let trace = traced(&setup(speaker, Pace::Own, 2));
    // The reference signals `output-speech` at 0.25 s for the first rule.
    assert!(trace.contains("worker 0  > at 0.250 s: shout words=\"hi\"") && trace.contains("HEARD \"hi\""), "{trace}");
}

#[test]
fn a_model_may_use_the_worlds_names_and_extras_and_still_play() {
    let clashing = CLICKER.replace("(define-chunks find", "(chunk-type crate lid) (define-chunks heavy shout find");
    let acting = r#"(define-model m (p open ?crate> buffer empty ==> +crate> +action> cmd shout words "a"))"#;
    for text in [&clashing, acting] {
        for start in [
            "",
            "(require-extra \"emma\")",
            "(require-extra \"blending\") (clear-all)",
            "(define-module mine (own) () :query list)",
        ] {
            assert!(traced(&setup(&format!("{start}{text}"), Pace::Own, 5)).contains("s: shout"), "{start}");
        }
    }
}

#[test]
fn only_a_model_that_uses_the_modules_watches() {
    let stage = yard::stage(yard::Options::default());
    let plain = r#"(define-model m (p shout ==> +action> cmd shout words "a"))"#;
    assert_eq!([plain, CLICKER].map(|text| load(&stage, text).0.unwrap().watches()), [false, true]);
}

#[test]
fn rules_are_checked_against_the_console() {
    for (right, wrong, loads, words) in [
        ("kind box color", "kind bax color", false, "did you mean `box`?"),
        ("color brown", "color green", true, "use one of: brown, black"),
        ("kind tone", "kind tune", false, "did you mean `tone`?"),
        ("cmd click-mouse", "cmd press-key key \"comma\"", true, "no action for the key `,`"),
    ] {
        let (blueprint, problems) = load(&yard::stage(yard::Options::default()), &CLICKER.replacen(right, wrong, 1));
        let place = format!("mind.lisp:{}:", CLICKER[..CLICKER.find(right).unwrap()].lines().count());
        let found = problems.split("\n\n").any(|problem| problem.contains(words) && problem.contains(&place));
        assert!(found && blueprint.is_some() == loads, "{problems}");
    }
}
