//! Expected times are sums of EPIC's default parameters.

use mindwright_battery::{Dabbler, Rig, cast_all, yard};
use mindwright_core::explain::{Detail, Link, Note, Stretch, Wants};
use mindwright_core::{
    Blueprint, Change, Control, Cue, Data, Device, Diagnostic, Diagnostics, Entry, Mind, MindLoader, MindRequest,
    ObjectId, Percepts, Setting, Sight, Sound, Source, Stage, Step, Time, Value,
};
use mindwright_sim::{Game, Pace};
use mindwright_worlds::{pacman, tasks};
use std::fmt::Write;
use std::sync::Arc;

type WorldLoader = fn(&Setting, &mut Diagnostics) -> Option<Arc<dyn Stage>>;

/// Reads `key=value` pairs. A value with commas is a list of texts.
fn table(pairs: &str) -> Setting {
    let entry = |pair: &str| {
        let (key, value) = pair.split_once('=').unwrap();
        let data = value.parse().map(Data::Number).or(value.parse().map(Data::Flag));
        let list = || Data::List(value.split(',').map(|it| Setting::new(Data::Text(it.into()))).collect());
        let data = data.unwrap_or_else(|_| if value.contains(',') { list() } else { Data::Text(value.into()) });
        Entry { key: key.into(), key_span: None, value: Setting::new(data) }
    };
    Setting::new(Data::Table(pairs.split_terminator(' ').map(entry).collect()))
}

fn world(loader: WorldLoader, settings: &str) -> Arc<dyn Stage> {
    loader(&table(settings), &mut Diagnostics::default()).unwrap()
}

fn embody(stage: &dyn Stage, body: &str, loader: MindLoader, text: &str) -> Result<Arc<dyn Blueprint>, String> {
    let (source, shelf, mut problems) = (Source::new("mind", text), Arc::default(), Diagnostics::default());
    let request = MindRequest::new(&source, &shelf, stage.interface());
    super::load(&request, &table(body), loader, &mut problems).ok_or(problems.to_string())
}

/// Gives orders such as `600 punch key=j` or `700 cancel 0` at their milliseconds, and traces how they end.
/// `target=200` is the sight at that `x`.
#[derive(Clone)]
struct Script(Vec<(Time, String)>, Percepts);

fn script(request: &MindRequest<'_>, _: &mut Diagnostics) -> Option<Arc<dyn Blueprint>> {
    let lines = request.source.text().split_terminator("; ").map(|line| line.split_once(' ').unwrap());
    let orders = lines.map(|(at, order)| (Time::from_millis(at.parse().unwrap()), order.to_owned()));
    Some(Arc::new(Script(orders.collect(), Percepts::default())))
}

impl Blueprint for Script {
    fn spawn(&self, _: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.duplicate())
    }

    fn restore(&self, _: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        Err(Diagnostic::error("a script is not saved"))
    }
}

impl Mind for Script {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        for change in step.changes {
            assert!(self.1.apply(change));
            if let (Change::Ended { action, ending }, Some(trace)) = (change, &mut step.trace) {
                _ = writeln!(trace, "at {} ms: {} is {ending:?}", step.now.millis(), action.0);
            }
        }
        let now = step.now;
        for (_, order) in self.0.extract_if(.., |(at, _)| *at <= now) {
            let (name, rest) = order.split_once(' ').unwrap_or((&order, ""));
            let symbol = |name: &str| step.symbols.find(name).unwrap();
            let argument = |entry: &Entry| match &entry.value.data {
                Data::Number(x) => {
                    let mut there = self.1.iter().filter(|it| it.1.values(symbol("x")).eq([&Value::Whole(*x as i64)]));
                    Value::Link(there.next().map_or(ObjectId(999), |(object, _)| object))
                }
                Data::Flag(flag) => Value::Flag(*flag),
                _ if name == "subvocalize" => Value::Text(Arc::new(entry.value.text().unwrap().into())),
                _ => Value::Word(symbol(entry.value.text().unwrap())),
            };
            match name {
                "cancel" => step.cancel(mindwright_core::ActionId(rest.parse().unwrap())),
                "halt" => step.has_halted = true,
                _ => {
                    let arguments = table(rest).table()?.iter().map(|it| (symbol(&it.key), argument(it))).collect();
                    let action = step.start(symbol(name), arguments)?;
                    if let Some(trace) = &mut step.trace {
                        trace.note(|| Note::new("script", &order).making(Link::Action(action)));
                    }
                }
            }
        }
        Ok(self.0.first().map(|(at, _)| *at))
    }

    fn reset(&mut self, _: u64) -> Result<(), Diagnostic> {
        Err(Diagnostic::error("a script is played once"))
    }

    fn cycles(&self) -> u64 {
        0
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        Vec::new()
    }
}

/// The trace of a script, with noise off.
fn play(stage: &Arc<dyn Stage>, orders: &str) -> String {
    let blueprint = embody(&**stage, "noise=false", script, orders).unwrap();
    let mut game = Game::new(&cast_all(stage, blueprint, Pace::Own, Time::from_millis(5000)), 1);
    game.start_tracing();
    assert_eq!(game.play().faults, []);
    game.take_trace()
}

#[track_caller]
fn assert_has(trace: &str, lines: &[&str]) {
    lines.iter().for_each(|line| assert!(trace.contains(line), "no `{line}` in\n{trace}"));
}

fn choice(more: &str) -> Arc<dyn Stage> {
    world(tasks::choice::load, &format!("sequence=1 trials=2 {more}"))
}

#[test]
fn a_random_mind_in_a_body_passes_the_battery() {
    for stage in [
        world(tasks::choice::load, "stimulus=letter gap_ms=0 timeout_ms=300 fixation_ms=100"),
        world(tasks::choice::load, "stimulus=tone gap_ms=0 timeout_ms=300 fixation_ms=100"),
        world(tasks::pointing::load, "distance=100"),
        world(pacman::load, "board=P.."),
    ] {
        let blueprint = embody(&*stage, "", |_, _| Some(Arc::new(Dabbler)), "").unwrap();
        mindwright_battery::check(&cast_all(&stage, blueprint, Pace::Own, Time::from_millis(2500)));
    }
}

#[test]
fn a_key_press_is_traced_to_its_own_order_though_another_has_been_given() {
    let stage = choice("");
    let blueprint = embody(&*stage, "noise=false", script, "600 punch key=j; 610 punch key=k").unwrap();
    let mut game = Game::new(&cast_all(&stage, blueprint, Pace::Own, Time::from_millis(2500)), 1);
    game.start_observing(Wants::notes(Detail::Notes), None);
    game.play();
    let notes: Vec<Note> = game.take_thoughts().into_iter().flat_map(|thought| thought.trace.notes).collect();
    let first = Link::Action(mindwright_core::ActionId(0));
    let [press] = notes.iter().filter(|note| note.makes.contains(&first)).collect::<Vec<_>>()[..] else { panic!() };
    let causes: Vec<_> = notes.iter().filter(|note| note.makes == press.uses).map(|note| &*note.text).collect();
    assert_eq!((&*press.lane, causes), ("manual", vec!["punch key=j"]));
    let bars: Vec<_> = notes.iter().filter(|note| note.lane == "manual").map(|note| note.stretch).collect();
    assert_eq!((bars[0], bars[bars.len() - 1]), (Stretch::Begins, Stretch::Ends));
}

#[test]
fn properties_arrive_late_and_only_where_the_eye_allows() {
    let near = play(&choice(""), "");
    assert_has(&near, &["0.600 s: #2 has colour red", "0.650 s: #2 has shape circle", "0.530 s: #2 has x 400"]);
    assert_has(&play(&choice("stimulus=letter"), ""), &["0.700 s: #2 has text \"A\""]);
    assert_has(&play(&choice("stimulus=tone"), ""), &["has stream tone", "has content 400"]);

    // Ten degrees out, and then a look that starts at 700 + 49 + 50 and covers 9.5 of them in 21 + 2.2 * 9.5.
    assert!(!play(&choice("x=600"), "").contains("colour red"));
    let trace = play(&choice("x=600"), "700 look target=600");
    assert_has(&trace, &["at 840 ms: 0 is Done", "0.941 s: #2 has colour red"]);
}

#[test]
fn an_action_ends_when_its_movement_does() {
    for (orders, lines) in [
        ("600 punch key=j", &["at 874 ms: key j, right", "at 1049 ms: 0 is Done"][..]),
        ("100 punch key=j prepare=true; 600 punch key=j", &["at 299 ms: 0 is Done", "at 724 ms: key j, right"]),
        ("600 keystroke key=k", &["at 1079 ms: key k, wrong", "at 1079 ms: 0 is Done"]),
        ("600 speak words=one", &["at 849 ms: word one, right", "at 999 ms: 0 is Done"]),
        ("600 subvocalize words=red", &["has stream covert", "has content \"red\"", "at 3500 ms: no answer"]),
        ("600 punch key=j; 600 halt", &["at 874 ms: key j, right"]),
    ] {
        assert_has(&play(&choice(""), orders), lines);
    }
}

#[test]
fn a_key_reaches_the_console_however_it_is_spelt() {
    for (keys, key) in [("left_ctrl,right_ctrl", "left_ctrl"), ("a_b,a-b", "a_b"), ("a-b,a_b", "a-b")] {
        let trace = play(&choice(&format!("keys={keys}")), &format!("600 punch key={key}"));
        assert_has(&trace, &[&format!("at 874 ms: key {key}, right")]);
    }
}

#[test]
fn a_key_beyond_ascii_keeps_its_case() {
    let mut interface = choice("").interface().clone();
    let controls = &mut interface.roles[0].console.controls;
    controls.insert(0, Control { only: Some("É".into()), ..controls[0].clone() });
    assert_eq!(controls[0].device, Device::Key);
    let (source, shelf) = (Source::new("mind", "0 punch key=É"), Arc::default());
    let request = MindRequest::new(&source, &shelf, &interface);
    let blueprint = super::load(&request, &table("noise=false"), script, &mut Diagnostics::default()).unwrap();
    let mut rig = Rig::new(&*blueprint, &interface, 1);
    [0, 49].into_iter().for_each(|millis| _ = rig.step(millis, &[]).unwrap());
    assert_eq!(rig.step(274, &[]).unwrap().said, "press key=j");
}

#[test]
fn text_arrives_as_it_was_written_and_parameters_still_know_it() {
    let stage = yard::stage(yard::Options::default());
    let category = "Auditory_perceptual_processor\tRecoding_category\tKnown\t7\t1000\t1.5\t0\tRed";
    let selector = "Eye\tAvailability\tColor\tSelector\t50\tBlack\t1";
    let blueprint = embody(&*stage, &format!("noise=false parameters={category},{selector}"), script, "").unwrap();
    for text in ["007", "1e3", "1.50", "-0", "7", "Red"] {
        let mut rig = Rig::new(&*blueprint, stage.interface(), 1);
        let [kind, colour, word] = ["text", "black", "word"].map(|name| rig.symbols.intern(name));
        let content = Value::Text(Arc::new(text.into()));
        let value = Some(content.clone());
        let near =
            Sight { object: ObjectId(1), kind, centre: [400, 300], size: [9; 2], colour, value, features: vec![] };
        let far = Sight { object: ObjectId(2), centre: [700, 300], ..near.clone() };
        let cues = [Cue::Show(near), Cue::Show(far), Cue::Play(Sound { kind: word, content, duration: Time::ZERO })];
        rig.step(0, &cues.map(|cue| Change::Cue(Box::new(cue)))).unwrap();
        let trace = rig.step(250, &[]).unwrap().trace;
        assert_has(&trace, &[&format!("has text {text:?}"), &format!("has content {text:?}"), "category \"Known\""]);
        assert_eq!(trace.matches("has colour black").count(), 2, "{trace}");
    }
}

#[test]
fn a_look_that_waits_for_a_reflex_is_still_made() {
    // The reflex holds the eyes from 540 to 643. The look starts 50 later, and takes 21 + 2.2 * 9.5.
    let trace = play(&choice("x=600"), "0 set-eyes mode=reflex on=true; 531 look target=600; 531 look target=400");
    assert_has(&trace, &["0.580 s: #0 has ocular-processor busy", "at 734 ms: 1 is Done", "2 is Done"]);
}

#[test]
fn commands_wait_their_turn_and_never_jam() {
    // The second is prepared while the first is made, and starts when that ends.
    let trace = play(&choice(""), "600 punch key=j; 600 punch key=k finger=middle; 600 speak words=two");
    assert_has(&trace, &["at 849 ms: word two", "at 874 ms: key j", "at 1124 ms: key k", "at 1299 ms: 1 is Done"]);
}

#[test]
fn a_movement_can_be_called_off_only_until_it_begins() {
    assert_has(&play(&choice(""), "600 punch key=j; 640 cancel 0"), &["640 ms: 0 is Cancelled", "3500 ms: no answer"]);
    let trace = play(&choice(""), "600 punch key=j; 700 cancel 0");
    assert_has(&trace, &["700 ms: 0 is Cancelled", "874 ms: key j"]);
    assert!(!trace.contains("0 is Done"));
}

#[test]
fn pointing_takes_fitts_time_and_fails_without_a_target() {
    // 49 + 100 to prepare + 50 to start + 400 to reach the mouse + 100 * log2(400 / 40 + 0.5).
    let stage = world(tasks::pointing::load, "");
    assert_has(&play(&stage, "200 point target=200"), &["at 1138 ms: cursor to 200, 300", "has pointing-to #"]);
    assert_has(&play(&stage, "200 point target=1"), &["at 200 ms: 0 is Failed"]);
}

#[test]
fn an_interrupted_mind_presses_no_key() {
    let stage = choice("");
    let blueprint = embody(&*stage, "noise=false", script, "0 punch key=j").unwrap();
    for (is_interrupted, said) in [(false, "press key=j"), (true, "")] {
        let mut rig = Rig::new(&*blueprint, stage.interface(), 1);
        [0, 49].into_iter().for_each(|millis| _ = rig.step(millis, &[]).unwrap());
        is_interrupted.then(|| rig.interrupt().unwrap());
        assert_eq!(rig.step(274, &[]).unwrap().said, said);
    }
}

#[test]
fn a_reload_keeps_the_body_unless_that_has_changed() {
    let stage = choice("");
    let [quiet, noisy] = ["noise=false", "noise=true"].map(|body| embody(&*stage, body, script, "").unwrap());
    for (next, said, dropped) in [(quiet, "press key=j", 0), (noisy, "", 1)] {
        let first = embody(&*stage, "noise=false", script, "0 punch key=j").unwrap();
        let mut rig = Rig::new(&*first, stage.interface(), 1);
        [0, 49].into_iter().for_each(|millis| _ = rig.step(millis, &[]).unwrap());
        assert_eq!(rig.reload(&*next).unwrap().1.len(), dropped);
        assert_eq!(rig.step(274, &[]).unwrap().said, said);
    }
}

#[test]
fn bad_bodies_say_what_is_wrong() {
    for (stage, body, cause) in [
        (choice(""), "nois=false", "`noise`"),
        (choice(""), "command_ms=-1", "from 0 to"),
        (world(mindwright_worlds::eaters::load, ""), "", "no console"),
    ] {
        let error = embody(&*stage, body, script, "").err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_mind_that_halts_in_mid_movement_is_known_to_have_halted_when_it_is_interrupted() {
    let stage = world(tasks::choice::load, "");
    let blueprint = embody(&*stage, "", script, "0 punch key=j; 0 halt").unwrap();
    let mut rig = Rig::new(&*blueprint, stage.interface(), 1);
    assert!([0, 0, 10].iter().all(|millis| !rig.step(*millis, &[]).unwrap().has_halted));
    assert!(rig.interrupt().unwrap().has_halted);
}
