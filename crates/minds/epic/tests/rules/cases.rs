//! Runs the cases of `conformance/cases.txt`, and puts a trace in the form that `peer.py` prints.

use mindwright_battery::cast_all;
use mindwright_core::explain::{Trace, Wants};
use mindwright_core::{
    ActionId, Blueprint, Data, Diagnostics, Entry, Interface, Limits, Mind, MindRequest, Role, Setting, Source, Step,
    Symbols, Time,
};
use mindwright_sim::{Game, Pace, Setup};
use mindwright_worlds::tasks::{choice, pointing};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance")
}

pub fn nowhere() -> Interface {
    Interface { roles: vec![Role { name: "any".into(), open: true, ..Role::default() }], ..Interface::default() }
}

pub fn entry(key: &str, data: Data) -> Entry {
    Entry { key: key.into(), key_span: None, value: Setting::new(data) }
}

pub fn load(
    rules: &str,
    interface: &Interface,
    settings: &[Entry],
    limits: Limits,
) -> (Option<Arc<dyn Blueprint>>, Diagnostics) {
    let (source, shelf, mut problems) = (Source::new("a.prs", rules), Arc::default(), Diagnostics::default());
    let request = MindRequest { settings, limits, ..MindRequest::new(&source, &shelf, interface) };
    (mindwright_epic::load(&request, &mut problems), problems)
}

/// Steps a mind with no news, and with no allocation of its own.
pub struct Driver {
    role: Role,
    symbols: Symbols,
}

impl Driver {
    pub fn new(interface: &Interface) -> Driver {
        Driver { role: interface.roles[0].clone(), symbols: interface.symbols.clone() }
    }

    pub fn run(&mut self, mind: &mut dyn Mind, span: RangeInclusive<Time>, mut text: Option<&mut String>) {
        let mut wants = Some(*span.start());
        while let Some(now) = wants.filter(|now| span.contains(now)) {
            let mut trace = text.as_ref().map(|_| Trace::new(Wants::TEXT));
            let mut step = Step {
                now,
                waiting_since: None,
                changes: &[],
                role: &self.role,
                symbols: &mut self.symbols,
                orders: &mut Vec::new(),
                next_action: &mut ActionId(0),
                trace: trace.as_mut(),
                warnings: &mut Diagnostics::default(),
                has_halted: false,
                verdict: None,
            };
            wants = mind.step(&mut step).unwrap();
            text.iter_mut().zip(trace).for_each(|(text, trace)| text.push_str(&trace.text));
        }
    }
}

pub enum Case {
    Alone(Arc<dyn Blueprint>, u64),
    InWorld(Setup),
}

impl Case {
    pub fn read(line: &str, has_noise: bool) -> Case {
        let mut words = line.split_whitespace().skip(1);
        let file = words.next().unwrap();
        let built_in = || std::fs::read_to_string(folder().join("../../../../../scenarios/epic/minds").join(file));
        let rules = std::fs::read_to_string(folder().join(file)).or_else(|_| built_in()).unwrap();
        let (mut settings, mut world) = (vec![entry("noise", Data::Flag(has_noise))], Vec::new());
        let (mut name, mut millis) = ("", 60_000);
        let data = |text: &str| text.parse().map_or(Data::Text(text.into()), Data::Number);
        for (key, value) in words.map(|pair| pair.split_once('=').unwrap()) {
            match key {
                "world" => name = value,
                "ms" => millis = value.parse().unwrap(),
                "memory" => settings.push(entry(key, Data::Text(value.replace(',', " ")))),
                "sequence" => {
                    world.push(entry(key, Data::List(value.split(',').map(data).map(Setting::new).collect())))
                }
                _ => world.push(entry(key, data(value))),
            }
        }
        let mind = |interface| {
            let (blueprint, problems) = load(&rules, interface, &settings, Limits::default());
            blueprint.unwrap_or_else(|| panic!("{problems}"))
        };
        let (world, mut problems, nowhere) = (Setting::new(Data::Table(world)), Diagnostics::default(), nowhere());
        let stage = match name {
            "choice" => choice::load(&world, &mut problems),
            "pointing" => pointing::load(&world, &mut problems),
            _ => return Case::Alone(mind(&nowhere), millis),
        };
        let stage = stage.unwrap_or_else(|| panic!("{problems}"));
        Case::InWorld(cast_all(&stage, mind(stage.interface()), Pace::Own, Time::from_millis(millis)))
    }

    pub fn events(&self) -> String {
        events(&match self {
            Case::Alone(blueprint, millis) => {
                let (mut mind, mut trace) = (blueprint.spawn(1).unwrap(), String::new());
                Driver::new(&nowhere()).run(&mut *mind, Time::ZERO..=Time::from_millis(*millis), Some(&mut trace));
                trace
            }
            Case::InWorld(setup) => {
                let mut game = Game::new(setup, 1);
                game.start_tracing();
                assert_eq!(game.play().faults, []);
                let trace = game.take_trace();
                trace.lines().filter_map(|line| Some(line.split_once('|')?.1)).collect::<Vec<_>>().join("\n")
            }
        })
    }
}

/// Firings, logs and responses. What happens at one time is in the order of the alphabet, and so are variables.
pub fn events(trace: &str) -> String {
    let event = |line: &str| {
        let mut words: Vec<&str> = line.split_whitespace().collect();
        let time: f64 = words.remove(0).parse().unwrap();
        let text = match words[0] {
            "fire" => {
                words[2..].sort_unstable();
                words.join(" ")
            }
            "Log" => format!("log {}", words[1..].join(" ").trim_matches(['(', ')'])),
            "press" | "say" => words.join(" "),
            "point" => "point".to_owned(),
            _ => return None,
        };
        Some(((time * 1000.0) as u64, format!("{time} {text}\n")))
    };
    let mut events: Vec<_> = trace.lines().filter_map(event).collect();
    events.sort();
    events.into_iter().map(|(_, line)| line).collect()
}
