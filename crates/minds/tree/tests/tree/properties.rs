//! Seeded random trees and mangled files.

use crate::{blueprint, crates, file, games, interface, noise};
use mindwright_battery::{Rig, load};
use mindwright_core::{ActionId, Change, Ending, Order, Random, Time};

fn pick<'a>(random: &mut Random, choices: &[&'a str]) -> &'a str {
    choices[random.below(choices.len() as u64) as usize]
}

fn test(random: &mut Random) -> &'static str {
    pick(random, &["x == 0", "x != 1", "x > 1", "y", "!y"])
}

fn node(random: &mut Random, depth: u32, score: &str) -> String {
    const LEAVES: [&str; 9] = [
        "shout words='a'",
        "shout words='b'",
        "shout words='c'",
        "ScriptCondition code='y'",
        "Script code='x = (x + 1) &amp; 3'",
        "TakeEvent kind='noise' _onSuccess='y = !y'",
        "WaitEvent kind='noise' _onSuccess='x = 0'",
        "Sleep msec='250'",
        "WasEntryUpdated entry='x'",
    ];
    const BRANCHES: [(&str, u64); 26] = [
        ("Sequence", 3),
        ("AsyncSequence", 2),
        ("SequenceWithMemory", 2),
        ("ReactiveSequence", 3),
        ("Fallback", 2),
        ("ReactiveFallback", 3),
        ("Parallel success_count='1'", 3),
        ("ParallelAll", 2),
        ("IfThenElse", 2),
        ("WhileDoElse", 3),
        ("TryCatch catch_on_halt='true'", 2),
        ("Switch2 variable='{x}' case_1='0' case_2='1'", 3),
        ("UtilitySelector", 3),
        ("UtilitySelector reactive='false'", 2),
        ("RandomChoice fallback='true'", 2),
        ("Inverter", 1),
        ("Repeat num_cycles='2'", 1),
        ("RetryUntilSuccessful num_attempts='-1'", 1),
        ("KeepRunningUntilFailure", 1),
        ("RunOnce", 1),
        ("Precondition if='y' else='SKIPPED'", 1),
        ("Timeout msec='330'", 1),
        ("Delay delay_msec='120'", 1),
        ("LoopInt queue='1;2' value='{x}'", 1),
        ("SkipUnlessUpdated entry='x'", 1),
        ("WaitValueUpdate entry='y'", 1),
    ];
    let condition = match random.below(8) {
        0 => format!("_while='{}'", test(random)),
        1 => format!("{}='{}'", pick(random, &["_skipIf", "_failureIf"]), test(random)),
        _ => String::new(),
    };
    if depth == 0 || random.below(5) == 0 {
        return format!("<{} {condition} {score}/>", pick(random, &LEAVES));
    }
    let (opening, count) = BRANCHES[random.below(BRANCHES.len() as u64) as usize];
    let tag = opening.split(' ').next().unwrap();
    let child = |at| match tag {
        "UtilitySelector" => node(random, depth - 1, ["_utility='x'", "_utility='1.5'", "_utility='3*y'"][at as usize]),
        "IfThenElse" | "WhileDoElse" if at == 0 => format!("<{}/>", pick(random, &LEAVES)),
        _ => node(random, depth - 1, ""),
    };
    format!("<{opening} {condition} {score}>{}</{tag}>", (0..count).map(child).collect::<String>())
}

/// `restless` goes in a script that runs at every tick.
fn tree(seed: u64, restless: &str) -> String {
    format!(
        "<ReactiveSequence><RunOnce><Script code='x := 0; y := 0'/></RunOnce><Script code='{restless}'/>{}</ReactiveSequence>",
        node(&mut Random::new(seed), 4, "")
    )
}

/// Plays the world's part, and holds the mind to its promises about actions.
struct Host {
    rig: Rig,
    random: Random,
    running: Vec<ActionId>,
    inbox: Vec<Change>,
    log: Vec<String>,
}

impl Host {
    fn new(body: &str, seed: u64) -> Host {
        let rig = Rig::new(&*blueprint(body, &interface()), &interface(), seed);
        Host { rig, random: Random::new(seed), running: Vec::new(), inbox: Vec::new(), log: Vec::new() }
    }

    fn obey(&mut self, orders: &[Order]) {
        for order in orders {
            match order {
                Order::Start(action) => self.running.push(action.id),
                Order::Cancel(action) => {
                    assert!(self.running.contains(action), "{action:?} is not running");
                    self.running.retain(|it| it != action);
                    self.inbox.push(Change::Ended { action: *action, ending: Ending::Cancelled });
                }
            }
        }
    }

    /// News comes at multiples of 170 ms, and the mind is also stepped when it asks.
    fn play(&mut self, from: u64, until: u64) {
        let mut now = from;
        while now < until {
            if now.is_multiple_of(170) {
                self.inbox.extend((self.random.below(4) == 0).then(|| noise("")));
                let ending = if self.random.below(3) == 0 { Ending::Failed } else { Ending::Done(None) };
                let at = self.random.below(3) as usize;
                let action = (at < self.running.len()).then(|| self.running.remove(at));
                self.inbox.extend(action.map(|action| Change::Ended { action, ending }));
            }
            let turn = self.rig.step(now, &std::mem::take(&mut self.inbox)).unwrap();
            self.obey(&turn.orders);
            self.log.extend((!turn.orders.is_empty()).then(|| format!("{now}: {}", turn.said)));
            assert!(turn.wants.is_none_or(|wants| wants.millis() > now));
            now = turn.wants.map_or(u64::MAX, Time::millis).min((now / 170 + 1) * 170);
        }
    }
}

#[test]
fn a_halted_action_is_always_cancelled_exactly_once_even_over_a_reload() {
    let mut cancellations = 0;
    for seed in 0..400 {
        let (body, mut host) = (tree(seed, "1"), Host::new(&tree(seed, "1"), seed));
        for round in 0..3 {
            host.play(round * 1700, (round + 1) * 1700);
            if round == 1 {
                let edited =
                    body.replacen("words='a'", "words='z'", 1).replacen("<Sequence ", "<Sequence name='n' ", 1);
                let (kept, _) = host.rig.reload(&*blueprint(&edited, &interface())).unwrap();
                assert!(kept.iter().all(|action| host.running.contains(action)), "{body}");
                host.running.retain(|action| kept.contains(action));
            } else {
                let turn = host.rig.interrupt().unwrap();
                host.obey(&turn.orders);
                assert!(host.running.is_empty(), "{body}");
            }
        }
        cancellations += host.log.iter().filter(|line| line.contains("cancel")).count();
    }
    assert!(cancellations > 300, "{cancellations}");
}

#[test]
fn skipping_ticks_and_reloading_the_same_file_change_nothing() {
    let mut ticks = [0; 2];
    for seed in 0..300 {
        let [mut calm, mut restless] = ["1", "now()"].map(|code| Host::new(&tree(seed, code), seed));
        calm.play(0, 3400);
        restless.play(0, 3400);
        assert_eq!(calm.log, restless.log, "{}", tree(seed, "1"));
        ticks = [ticks[0] + calm.rig.mind.cycles(), ticks[1] + restless.rig.mind.cycles()];
        let (kept, dropped) = restless.rig.reload(&*blueprint(&tree(seed, "now()"), &interface())).unwrap();
        assert_eq!((kept, dropped), (restless.running, vec![]), "{}", tree(seed, "1"));
    }
    assert!(ticks[0] < ticks[1], "{ticks:?}");
}

#[test]
fn no_mangled_file_panics() {
    let samples = [
        file(games::WORKER),
        games::GUARD.into(),
        include_str!("traces/scripts.xml").into(),
        include_str!("traces/subtrees.xml").into(),
        file(&tree(3, "1")),
    ];
    let splices = [
        "<",
        ">",
        "&",
        "'",
        "\"",
        "{",
        "}",
        "{=}",
        "@",
        ".",
        "-1",
        "é",
        "(",
        "1e999",
        "<!--",
        "<!DOCTYPE",
        "",
        " ",
        "&#x0;",
    ];
    let (mut random, mut interface, mut loaded) = (Random::new(1), interface(), 0);
    for round in 0..5000 {
        let mut text = samples[round % samples.len()].clone();
        for _ in 0..=random.below(2) {
            let [at, from] = [0; 2].map(|_| text.floor_char_boundary(random.below(text.len() as u64) as usize));
            let [cut, copied] = [at, from].map(|start| text.floor_char_boundary(start + random.below(12) as usize));
            let splice =
                if random.below(2) == 0 { pick(&mut random, &splices) } else { &text[from..copied] }.to_owned();
            text.replace_range(at..if random.below(2) == 0 { at } else { cut }, &splice);
        }
        interface.roles[0].open = round % 3 > 0;
        match load(mindwright_tree::load, "t.xml", &text, &interface) {
            Ok(blueprint) => {
                let mut rig = Rig::new(&*blueprint, &interface, 1);
                loaded += usize::from(rig.step(0, &crates(&[1, 2])).and_then(|_| rig.step(100, &[])).is_ok());
            }
            Err(problems) => assert!(problems.iter().all(|it| it.location.is_some()), "{problems}"),
        }
    }
    assert!(loaded > 100, "{loaded}");
}
