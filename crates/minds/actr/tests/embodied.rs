//! ACT-R models as minds in a world, and an experiment as a world.

#[path = "embodied/explaining.rs"]
mod explaining;

use mindwright_battery::{cast_all, check, yard};
use mindwright_core::{
    Blueprint, Data, Diagnostics, Entry, Limits, MindRequest, Setting, Shelf, Source, Stage, Time, WorldRequest,
};
use mindwright_sim::{Game, Pace, Setup, Status};
use std::sync::Arc;

/// Uses every kind of buffer, Lisp state, memory, noise and rewards.
const WORKER: &str = r#"
(defvar *opened* nil)
(defparameter *least* 0)
(define-model worker
  (sgp :esc t :egs 0.5 :ul t :ans 0.3 :bll 0.5 :mp 1 :rt -9 :lf 0.01 :seed (1 0))
  (chunk-type haul weight)
  (add-dm-fct (loop for weight below 70 collect `(weight ,weight)))
  (p look ?crate> buffer empty ?action> state free buffer empty ==> !bind! =least *least* +crate> >= weight =least)
  (p give-up ?crate> buffer failure ==> +action> cmd shout words "none")
  (p open =crate> id =crate-id ==> +action> cmd open target =crate-id)
  (p regret ?action> state busy !eval! (zerop (act-r-random 9)) ==> +action> cmd cancel)
  (p weigh =action> result =weight ==> !eval! (push =weight *opened*) +retrieval> weight =weight)
  (p shrug ?action> buffer failure ==>)
  (p boast =retrieval> weight =weight =me> score =score
   ==> !bind! =words (format nil "~a of ~a" =weight (length *opened*)) +action> cmd shout words =words)
  (p hear =event> kind noise words =words ==> !output! (heard =words)))"#;

fn load(stage: &Arc<dyn Stage>, text: &str, settings: &[(&str, f64)]) -> Result<Arc<dyn Blueprint>, String> {
    let entry = |&(key, value): &(&str, f64)| Entry {
        key: key.into(),
        key_span: None,
        value: Setting::new(Data::Number(value)),
    };
    let (interface, settings, mut problems) =
        (stage.interface(), &settings.iter().map(entry).collect::<Vec<_>>(), Diagnostics::default());
    let (source, shelf) = (Source::new("mind.lisp", text), Arc::default());
    let request = MindRequest { settings, ..MindRequest::new(&source, &shelf, interface) };
    mindwright_actr::load(&request, &mut problems).ok_or_else(|| problems.to_string())
}

fn setup(text: &str, settings: &[(&str, f64)], pace: Pace) -> Setup {
    let stage = yard::stage(yard::Options::default());
    cast_all(&stage, load(&stage, text, settings).unwrap(), pace, Time::from_millis(3000))
}

fn traced(setup: &Setup, seed: u64) -> String {
    let mut game = Game::new(setup, seed);
    game.start_tracing();
    assert_eq!(game.play().faults, []);
    game.take_trace()
}

#[test]
fn a_model_passes_the_battery_whether_or_not_loading_draws() {
    let drawing =
        format!("(defvar *quirk* (random 5))\n{}", WORKER.replace("below 70", "below (+ 65 *quirk* (act-r-random 5))"));
    for text in [WORKER, &drawing] {
        for pace in [Pace::Own, Pace::Gumbel { location: 150.0, scale: 20.0 }] {
            check(&setup(text, &[], pace));
        }
    }
    let open = yard::stage(yard::Options { open: true, ..Default::default() });
    check(&cast_all(&open, load(&open, WORKER, &[]).unwrap(), Pace::Own, Time::from_millis(3000)));
}

#[test]
fn an_experiment_passes_the_battery() {
    let code =
        "(define-model m (sgp :vpft t :randomize-time t) (p tick ==>)) (defun task () (run 1) (act-r-random 1.0))";
    let shelf = Shelf::holding("/study", [("task.lisp".into(), Source::new("task.lisp", code))].into_iter().collect());
    let entries = [("files", "task.lisp"), ("call", "task"), ("columns", "x")].map(|(key, text)| Entry {
        key: key.into(),
        key_span: None,
        value: Setting::new(Data::Text(text.into())),
    });
    let settings = &Setting::new(Data::Table(entries.into()));
    let request = WorldRequest { settings, shelf: &Arc::new(shelf), limits: Limits::default() };
    let stage = mindwright_actr::load_experiment(&request, &mut Diagnostics::default()).unwrap();
    check(&Setup { stage, cast: Vec::new(), teams: None, series: None, time_limit: Time::ZERO, fingerprint: 0 });
}

#[test]
fn percepts_results_events_and_rewards_reach_the_rules() {
    let trace: String = (0..5).map(|seed| traced(&setup(WORKER, &[], Pace::Own), seed)).collect();
    for expected in ["FOUND CRATE", "FIRED WEIGH", "FIRED BOAST", "HEARD \"", "PROPAGATE-REWARD", "FIRED REGRET"] {
        assert!(trace.contains(expected), "{expected}");
    }
}

#[test]
fn a_scenarios_settings_outlast_the_models_own() {
    let trace = traced(&setup(WORKER, &[("*least*", 1e6), (":dat", 0.007)], Pace::Own), 1);
    assert!(
        trace.contains("0.007   PROCEDURAL             PRODUCTION-FIRED LOOK") && !trace.contains("FOUND CRATE"),
        "{trace}"
    );
    assert!(
        load(&yard::stage(Default::default()), WORKER, &[("*most*", 1.0)])
            .err()
            .unwrap()
            .contains("no global variable")
    );
}

#[test]
fn with_a_pace_an_action_comes_at_each_turn_however_long_the_rules_take() {
    let shouter = "(define-model m (sgp :dat 0.4) (p shout ?action> - state error ==> +action> cmd shout words \"a\"))";
    let trace = traced(&setup(shouter, &[], Pace::Every(Time::from_millis(290))), 1);
    let shouts: Vec<&str> =
        trace.lines().filter(|line| line.starts_with("worker 1") && line.contains("s: shout")).collect();
    // The yard's second worker joins at half a second, and so has eight turns.
    assert!(shouts.len() == 8 && shouts[7].contains("2.820"), "{trace}");
}

#[test]
fn a_runaway_model_faults_at_its_place() {
    for (rule, pace, words) in [
        ("(p spin ==> !eval! (loop))", Pace::Own, "endless loop"),
        ("(sgp :dat 0) (p spin ==>)", Pace::Own, "endless loop"),
        ("(p spin ==>)", Pace::Every(Time::from_millis(100)), "without starting an action"),
        ("(p slip ==> !bind! =x 'crate +action> cmd open target =x)", Pace::Own, "never `crate`"),
        ("(p slip ==> !eval! (reset))", Pace::Own, "while the model runs"),
    ] {
        let outcome = Game::new(&setup(&format!("(define-model m\n{rule})"), &[], pace), 1).play();
        let fault = outcome.faults[0].brief();
        assert!(
            outcome.status == Status::Faulted && fault.starts_with("mind.lisp:2:") && fault.contains(words),
            "{fault}"
        );
    }
}

/// The worker, with a buffer for each action.
fn with_own_buffers() -> String {
    let (opening, shouting) = WORKER.split_at(WORKER.find("(p boast").unwrap());
    let opening = opening.replace("+action> cmd shout", "+shout>").replace("+action> cmd open", "+open>");
    opening.replace("action>", "open>") + &shouting.replace("+action> cmd shout", "+shout>")
}

#[test]
fn a_buffer_named_after_an_action_starts_cancels_and_answers_for_it() {
    let setup = setup(&with_own_buffers(), &[], Pace::Own);
    check(&setup);
    let trace: String = (0..5).map(|seed| traced(&setup, seed)).collect();
    for expected in ["s: open target=#", "FIRED WEIGH", "s: shout words=", "s: cancel action"] {
        assert!(trace.contains(expected), "{expected}");
    }
}

#[test]
fn each_actions_buffer_is_busy_only_with_its_own_requests() {
    let model = r#"(define-model m (sgp :dat 0.01) (chunk-type task step) (goal-focus (isa task step 1))
      (p look =goal> step 1 ==> =goal> step 2 +crate>)
      (p open =goal> step 2 =crate> id =id ==> =goal> step 3 +open> target =id)
      (p meanwhile =goal> step 3 ?open> state busy ?shout> state free ?action> state free
       ==> =goal> step 4 +shout> cmd cancel)
      (p afterwards =goal> step 4 =open> result =weight ?action> buffer empty ==> =goal> step 5))"#;
    let trace = traced(&setup(model, &[], Pace::Own), 1);
    assert!(trace.contains("FIRED AFTERWARDS") && !trace.contains("cancel action"), "{trace}");
}

#[test]
fn a_wrong_request_to_an_actions_buffer_is_refused_at_its_line() {
    for (request, words) in [
        ("+shout> cmd open", "the `shout` buffer starts only its own action, not `open`"),
        ("+shout> word \"a\"", "did you mean `words`"),
        ("+shout>", "needs `words`"),
        ("+shoot> words \"a\"", "did you mean `shout`"),
        ("*shout> words \"a\"", "start an action with `+shout>`"),
    ] {
        let model = format!("(define-model m\n(p slip =shout> ==> {request}))");
        let problems = load(&yard::stage(Default::default()), &model, &[]).err().expect(request);
        assert!(problems.contains("mind.lisp:2:") && problems.contains(words), "{problems}");
    }
}
