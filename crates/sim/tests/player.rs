//! What a player promises, seen from a scripted mind inside it.

use mindwright_battery::yard::{self, Options};
use mindwright_battery::{Dabbler, Rig, cast_all, check};
use mindwright_core::explain::{Detail, Inspection, Link, Wants};
use mindwright_core::{
    ActionKind, Adoption, Blueprint, Change, Console, Count, Cue, Diagnostic, Ending, Field, Interface, Limits, Mind,
    ObjectId, PerceptKind, Percepts, Random, Role, Sight, Step, Stimulus, Symbols, Time, Timing, Type, Value,
};
use mindwright_sim::player::{Deciding, Lapses, Layout, Names, Player, Seat, View};
use mindwright_sim::{Casting, Distribution, Family, Game, Pace, Setup};
use std::sync::{Arc, Mutex};

type Reply = Result<Option<Time>, Diagnostic>;

/// It logs the millisecond of each piece of news, and on a reload keeps all its actions.
#[derive(Clone)]
struct Script(fn(&mut Step<'_>) -> Reply, Arc<Mutex<Vec<(u64, Change)>>>);

impl Script {
    fn new(step: fn(&mut Step<'_>) -> Reply) -> Script {
        Script(step, Arc::default())
    }

    fn take_news(&self) -> Vec<(u64, Change)> {
        std::mem::take(&mut self.1.lock().unwrap())
    }

    fn endings(&self) -> Vec<(u64, u64, Ending)> {
        let ending = |(time, change)| match change {
            Change::Ended { action, ending } => Some((time, action.0, ending)),
            _ => None,
        };
        self.take_news().into_iter().filter_map(ending).collect()
    }
}

impl Blueprint for Script {
    fn spawn(&self, _: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.duplicate())
    }

    fn restore(&self, _: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.duplicate())
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        adoption.drop_all();
        adoption.kept.extend((0..10).map(mindwright_core::ActionId));
        Ok(self.duplicate())
    }

    fn watches(&self) -> bool {
        true
    }
}

impl Mind for Script {
    fn step(&mut self, step: &mut Step<'_>) -> Reply {
        self.1.lock().unwrap().extend(step.changes.iter().map(|change| (step.now.millis(), change.clone())));
        self.0(step)
    }

    fn reset(&mut self, _: u64) -> Result<(), Diagnostic> {
        Ok(())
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

fn ms(millis: u64) -> Time {
    Time::from_millis(millis)
}

fn delayed(perception: f64, deciding: Deciding, motor: f64) -> Player {
    Player { perception: Distribution::fixed(perception), deciding, motor: Distribution::fixed(motor), ..Player::NONE }
}

fn takes(millis: f64) -> Deciding {
    Deciding::Takes(Distribution::fixed(millis))
}

fn cast(player: Player, mind: Arc<dyn Blueprint>, interface: &Interface, aims: bool) -> Casting {
    let role = &interface.roles[0];
    let mut layout = Layout::find(interface, role, &Names::default(), None);
    layout.aims.retain(|_| aims);
    player.cast(mind, Seat { role, layout, timing: interface.timing, teams: None, limits: Limits::default() })
}

fn in_yard(timing: Timing, player: Player, mind: Arc<dyn Blueprint>, aims: bool, limit: u64) -> Setup {
    let stage = yard::stage(Options { timing, ..Options::default() });
    let Casting { blueprint, pace } = cast(player, mind, stage.interface(), aims);
    cast_all(&stage, blueprint, pace, ms(limit))
}

fn start(step: &mut Step<'_>, action: &str, argument: &str, value: Value) -> Reply {
    let (action, argument) = (step.symbols.intern(action), step.symbols.intern(argument));
    step.start(action, [(argument, value)].into_iter().collect()).map(|_| None)
}

fn shout(step: &mut Step<'_>) -> Reply {
    start(step, "shout", "words", Value::Text(Arc::default()))
}

fn open_one(step: &mut Step<'_>) -> Reply {
    if step.next_action.0 == 0 { start(step, "open", "target", Value::Link(ObjectId(1))) } else { Ok(None) }
}

const TIMINGS: [Timing; 3] = [Timing::Immediate, Timing::Clock(Time::from_millis(40)), Timing::Lockstep];

#[test]
fn a_player_with_every_limit_keeps_every_promise_in_every_kind_of_world() {
    let drawn = |from, to| Distribution::of(Family::Uniform { from, to });
    for (timing, deciding) in TIMINGS.into_iter().cycle().zip(
        [Deciding::Own, Deciding::Takes(drawn(10.0, 90.0)), Deciding::Paced(drawn(50.0, 150.0))]
            .map(|it| [it; 3])
            .concat(),
    ) {
        let player = Player {
            deciding,
            perception: drawn(0.0, 120.0),
            motor: drawn(0.0, 60.0),
            view: View { attention: 3.0, dwell_ms: 70.0, ..Player::NONE.view },
            lapses: Lapses { stall_rate: 0.1, stall: drawn(0.0, 200.0), slip_rate: 0.1 },
            aim: mindwright_sim::player::Fitts { base_ms: 0.0, ms_per_bit: 20.0, haste: 2.0 },
            ..Player::of_skill(0.0)
        };
        check(&in_yard(timing, player, Arc::new(Dabbler), true, 2500));
    }
}

#[test]
fn a_player_with_no_limits_or_only_a_pace_changes_nothing() {
    let beat = Deciding::Paced(Distribution::fixed(130.0));
    for timing in TIMINGS {
        for (deciding, pace) in [(Deciding::Own, Pace::Own), (beat, Pace::Every(ms(130)))] {
            let wrapped = in_yard(timing, delayed(0.0, deciding, 0.0), Arc::new(Dabbler), false, 3000);
            let bare = cast_all(&wrapped.stage, Arc::new(Dabbler), pace, ms(3000));
            for seed in 0..5 {
                assert_eq!(Game::new(&wrapped, seed).play(), Game::new(&bare, seed).play(), "{timing:?}, {pace:?}");
            }
        }
    }
}

#[test]
fn a_move_takes_perception_decision_and_motor_time_and_waits_for_the_worlds_clock() {
    for (timing, heard) in [
        (Timing::Immediate, [90, 160, 230]),
        (Timing::Lockstep, [90, 160, 230]),
        (Timing::Clock(ms(40)), [100, 180, 260]),
    ] {
        let script = Script::new(shout);
        Game::new(&in_yard(timing, delayed(20.0, takes(35.0), 15.0), Arc::new(script.clone()), false, 270), 1).play();
        assert_eq!(Vec::from_iter(script.endings().iter().map(|it| it.0)), heard, "{timing:?}");
    }
}

#[test]
fn a_mind_that_keeps_its_own_time_hears_all_in_order_and_later() {
    let news = |perception| {
        let script = Script::new(open_one);
        let player = delayed(perception, Deciding::Own, 0.0);
        Game::new(&in_yard(Timing::Immediate, player, Arc::new(script.clone()), false, 450), 1).play();
        script.take_news()
    };
    // Its first action is late by the delay that its first picture was spared, and news of it is late again.
    let later = news(0.0).into_iter().map(|(time, change)| (if time == 0 { 0 } else { time + 2 * 60 }, change));
    assert_eq!(news(60.0), Vec::from_iter(later));
}

#[test]
fn the_last_orders_of_a_mind_that_halts_still_arrive() {
    let script = Script::new(|step| shout(step).inspect(|_| step.has_halted = true));
    let setup = in_yard(Timing::Immediate, delayed(20.0, takes(35.0), 15.0), Arc::new(script), false, 400);
    assert_eq!(Game::new(&setup, 1).play().measures.metrics[2], 1.0);
}

#[test]
fn an_action_ends_once_whenever_a_reload_keeps_removes_or_adds_the_player() {
    for (had, has) in [(true, true), (true, false), (false, true)] {
        for when in [30, 60, 100, 180] {
            let script = Script::new(open_one);
            let setup = |has_player: bool| {
                let setup =
                    in_yard(Timing::Immediate, delayed(20.0, takes(35.0), 15.0), Arc::new(script.clone()), false, 450);
                if has_player { setup } else { cast_all(&setup.stage, Arc::new(script.clone()), Pace::Own, ms(450)) }
            };
            let mut game = Game::new(&setup(had), 1);
            game.play_until(ms(when));
            let reloaded = game.reload(&setup(has)).unwrap();
            let (opened, endings) = (game.play().measures.metrics[1], script.endings());
            let case = format!("from {had} to {has} at {when} ms: {endings:?}, {reloaded}");
            assert!(matches!(endings[..], [(_, 0, Ending::Done(_))]) && opened == 1.0, "{case}");
            assert!(reloaded.handovers[0].dropped.is_empty(), "{case}");
        }
    }
}

/// A mind among `bird`s that have places and follow each other. It is told of them by hand.
struct Heath {
    script: Script,
    rig: Rig,
    picture: Percepts,
    sights: Vec<u32>,
}

impl Heath {
    fn new(view: View) -> Heath {
        Heath::of(Player { view, ..Player::NONE }, |_| Ok(None))
    }

    fn of(player: Player, step: fn(&mut Step<'_>) -> Reply) -> Heath {
        let mut symbols = Symbols::default();
        let mut kind = |name, count, numbers: &[&str]| {
            let mut attributes =
                Vec::from_iter(numbers.iter().map(|it| Field::new(&mut symbols, it, Type::Number, "")));
            attributes.push(Field::new(&mut symbols, "follows", Type::Link, ""));
            PerceptKind { name: symbols.intern(name), about: String::new(), count, attributes }
        };
        let percepts =
            vec![kind("self", Count::One, &["x", "y", "heading"]), kind("bird", Count::Many, &["x", "y", "width"])];
        let sights = ["self", "bird"].map(|name| symbols.intern(name));
        let sights = sights.map(|name| Stimulus { name, about: String::new(), holds: Type::Any, features: vec![] });
        let actions =
            [("shoot", "target", Type::Link), ("turn", "bearing", Type::Number)].map(|(name, argument, holds)| {
                let arguments = vec![Field::new(&mut symbols, argument, holds, "")];
                ActionKind { name: symbols.intern(name), about: String::new(), arguments }
            });
        let console = Console { sights: sights.into(), ..Console::default() };
        let role = Role { name: "hunter".into(), percepts, actions: actions.into(), console, open: false };
        let (interface, script) = (Interface { symbols, roles: vec![role], ..Interface::default() }, Script::new(step));
        let rig = Rig::new(&*cast(player, Arc::new(script.clone()), &interface, true).blueprint, &interface, 1);
        Heath { script, rig, picture: Percepts::default(), sights: Vec::new() }
    }

    fn set(&self, object: u32, attribute: &str, value: Value) -> Change {
        Change::Set { object: ObjectId(object), attribute: self.rig.symbols.find(attribute).unwrap(), value }
    }

    /// Object 0 is the agent.
    fn place(&self, object: u32, [x, y]: [i32; 2], is_new: bool) -> Vec<Change> {
        let kind = self.rig.symbols.find(if object == 0 { "self" } else { "bird" }).unwrap();
        let (id, features) = (ObjectId(object), Vec::new());
        let sight = Sight { object: id, kind, centre: [x, y], size: [10; 2], colour: kind, value: None, features };
        let place = [("x", x), ("y", y)].map(|(axis, along)| self.set(object, axis, Value::Whole(along.into())));
        let appears = is_new.then_some(Change::Appear { object: id, kind });
        appears.into_iter().chain(place).chain([Change::Cue(Box::new(Cue::Show(sight)))]).collect()
    }

    fn flock(&self, points: &[[i32; 2]]) -> Vec<Change> {
        points.iter().zip(0..).flat_map(|(point, object)| self.place(object, *point, true)).collect()
    }

    /// The birds that the mind then knows of. Each change that it is told must fit, and its sights must agree.
    fn tell(&mut self, millis: u64, changes: &[Change]) -> Vec<u32> {
        self.rig.step(millis, changes).unwrap();
        for (_, change) in self.script.take_news() {
            assert!(self.picture.apply(&change), "{change:?}");
            match change {
                Change::Set { value: Value::Link(to), .. } | Change::Add { value: Value::Link(to), .. } => {
                    assert!(self.picture.get(to).is_some(), "a link to {to:?} comes before it");
                }
                Change::Cue(cue) => match *cue {
                    Cue::Show(sight) if !self.sights.contains(&sight.object.0) => self.sights.push(sight.object.0),
                    Cue::Hide(object) => assert_eq!(self.sights.extract_if(.., |it| *it == object.0).count(), 1),
                    _ => {}
                },
                _ => {}
            }
        }
        let mut seen = Vec::from_iter(self.picture.iter().map(|(object, _)| object.0));
        seen.sort_unstable();
        self.sights.sort_unstable();
        assert_eq!(seen, self.sights);
        seen.split_off(1)
    }
}

const AROUND: [[i32; 2]; 6] = [[0, 0], [0, -10], [20, -20], [30, 0], [0, 40], [-50, -1]];

#[test]
fn the_view_is_a_sector_about_the_heading_or_the_last_move() {
    let mut heath = Heath::new(View { degrees: 90.0, distance: 45.0, ..Player::NONE.view });
    assert_eq!(heath.tell(0, &heath.flock(&AROUND)), [1, 2, 3, 4]);
    assert_eq!(heath.tell(1, &heath.place(0, [0, 1], false)), [4]);
    for (heading, seen) in [(0, &[1, 2][..]), (80, &[2, 3]), (-90, &[]), (540, &[4])] {
        assert_eq!(heath.tell(2, &[heath.set(0, "heading", Value::Whole(heading))]), seen, "heading {heading}");
    }
}

#[test]
fn attention_goes_to_the_nearest_or_the_newest_once_the_dwell_is_over() {
    for (prefers_newest, newcomer, kept) in [(false, [5, 0], [1, 6]), (false, [99, 0], [1, 2]), (true, [99, 0], [1, 6])]
    {
        let mut heath = Heath::new(View { attention: 2.0, prefers_newest, ..Player::NONE.view });
        assert_eq!(heath.tell(0, &heath.flock(&AROUND)), [1, 2]);
        assert_eq!(heath.tell(100, &heath.place(6, newcomer, true)), [1, 2]);
        assert_eq!(heath.rig.step(200, &[]).unwrap().wants, Some(ms(300)));
        assert_eq!(heath.tell(300, &[]), kept);
    }
}

#[test]
fn tracking_counts_only_what_has_moved() {
    let mut heath = Heath::new(View { tracking: 1.0, ..Player::NONE.view });
    assert_eq!(heath.tell(0, &heath.flock(&AROUND)), [1, 2, 3, 4, 5]);
    assert_eq!(
        heath.tell(500, &[heath.place(4, [0, 39], false), heath.place(2, [20, -19], false)].concat()),
        [1, 2, 3, 5]
    );
}

#[test]
fn whatever_happens_the_mind_has_the_nearest_objects_whole_and_the_links_among_them() {
    let mut heath = Heath::new(View { attention: 3.0, dwell_ms: 0.0, ..Player::NONE.view });
    let (mut random, mut truth, mut far) = (Random::new(1), Percepts::default(), [0; 8]);
    let follows = heath.rig.symbols.find("follows").unwrap();
    let mut news = heath.flock(&[[0, 0]]);
    news.iter().for_each(|change| _ = truth.apply(change));
    for millis in 0..3000 {
        for _ in 0..=random.below(4) {
            let [object, other] = [(); 2].map(|()| ObjectId(random.below(8) as u32));
            let [is_there, has_other] = [object, other].map(|it| truth.get(it).is_some());
            let changes = match random.below(4) {
                0 if is_there && has_other => vec![heath.set(object.0, "follows", Value::Link(other))],
                _ if object.0 == 0 => continue,
                1 if is_there => {
                    let value = Value::Link(object);
                    let linked = truth.iter().filter(|(_, it)| it.values(follows).any(|it| *it == value));
                    let unlinks =
                        linked.map(|(object, _)| Change::Remove { object, attribute: follows, value: value.clone() });
                    unlinks.chain([Change::Vanish { object }, Change::Cue(Box::new(Cue::Hide(object)))]).collect()
                }
                _ => {
                    far[object.0 as usize] = 8 * random.below(50) as i32 + object.0 as i32;
                    heath.place(object.0, [far[object.0 as usize], 0], !is_there)
                }
            };
            changes.iter().for_each(|change| assert!(truth.apply(change)));
            news.extend(changes);
        }
        let mut nearest = Vec::from_iter(truth.iter().map(|(object, _)| object.0).filter(|object| *object > 0));
        nearest.sort_by_key(|object| far[*object as usize]);
        nearest.truncate(3);
        nearest.sort_unstable();
        assert_eq!(heath.tell(millis, &std::mem::take(&mut news)), nearest);
        for (object, seen) in heath.picture.iter() {
            let mut expected = truth.get(object).unwrap().attributes.clone();
            expected.retain(|(_, value)| !matches!(value, Value::Link(to) if heath.picture.get(*to).is_none()));
            let is_same =
                expected.len() == seen.attributes.len() && expected.iter().all(|it| seen.attributes.contains(it));
            assert!(is_same, "at {millis}: {seen:?}, and not {expected:?}");
        }
    }
}

#[test]
fn an_aim_at_an_object_fails_as_often_as_the_scatter_leaves_it() {
    let mut heath = Heath::of(Player::NONE, |step| match step.changes {
        [] | [Change::Ended { .. }] => Ok(None),
        _ => start(step, "shoot", "target", Value::Link(ObjectId(1 + step.next_action.0 as u32 % 2))),
    });
    let mut news = heath.flock(&[[0, 0], [100, 0], [-100, 0]]);
    news.extend([1, 2].map(|bird| heath.set(bird, "width", Value::Whole(10))));
    let mut hits = 0;
    for second in 0..4000 {
        heath.rig.step(second * 4000, &std::mem::replace(&mut news, vec![Change::Reward(0.0)])).unwrap();
        hits += heath.rig.step(second * 4000 + 2000, &[]).unwrap().orders.len();
        heath.rig.step(second * 4000 + 3000, &[]).unwrap();
    }
    // 96.1% of a normal distribution lies within 4.133 deviations, and there are two axes.
    assert!((hits as f64 / 4000.0 - 0.9612 * 0.9612).abs() < 0.013, "{hits}");
    assert_eq!(heath.script.endings().iter().filter(|it| it.2 == Ending::Failed).count(), 4000 - hits);
}

#[test]
fn an_aim_is_noted_between_the_decision_and_the_delay_and_is_shown_on_its_way() {
    let mut heath = Heath::of(Player::NONE, |step| start(step, "turn", "bearing", Value::Whole(-90)));
    heath.rig.wants = Wants::notes(Detail::Notes);
    let notes = heath.rig.step(0, &[]).unwrap().notes;
    // With no width the target is a tenth of the turn, and log2(11) bits at 4.1 a second take 843.8 ms.
    let expected = ["decides on turn bearing=-90", "aims 90.0 away at a width of 9.0: takes 844 ms", "takes 84"];
    assert!(notes.len() == 3 && notes.iter().zip(expected).all(|(it, text)| it.text.starts_with(text)), "{notes:?}");
    let link = [Link::Action(mindwright_core::ActionId(0))];
    assert!(notes.iter().all(|note| note.uses == link && note.makes == link));
    let mut inspection = Inspection::new(&heath.rig.symbols);
    heath.rig.mind.inspect(&mut inspection);
    let deed = &inspection.stores[0].items[1];
    assert!(deed.label.starts_with("turn bearing=") && deed.value.starts_with("arrives at 0.84"), "{deed:?}");
}

#[test]
fn a_turn_with_no_width_scatters_in_line_with_its_size() {
    let mut heath = Heath::of(Player::NONE, |step| start(step, "turn", "bearing", Value::Whole(-90)));
    let mut squares = 0.0;
    for turn in 0..2000 {
        let asked = heath.rig.step(turn * 1000, &[Change::Reward(0.0)]).unwrap().wants.unwrap();
        assert_eq!(asked.millis() - turn * 1000, (1000.0 / 4.1 * libm::log2(11.0)) as u64);
        let said = heath.rig.step(turn * 1000 + 900, &[]).unwrap().said;
        squares += libm::pow(said.strip_prefix("turn bearing=").unwrap().parse::<f64>().unwrap() + 90.0, 2.0);
    }
    assert!(((squares / 2000.0).sqrt() - 9.0 / 4.133).abs() < 0.1, "{squares}");
}
