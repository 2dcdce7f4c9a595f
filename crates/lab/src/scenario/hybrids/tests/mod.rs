//! Hybrids and teams as a scenario declares them, played by small minds in the yard.

mod declaring;
mod explaining;
mod line;
mod playing;
mod reloading;
mod steps;

use crate::Scenario;
use mindwright_battery::{Dabbler, yard};
use mindwright_core::{Diagnostics, Registry, Setting, Shelf, Source, Time, Timing};
use mindwright_sim::{Game, Outcome, Setup};
use std::sync::Arc;

/// The start of a scenario in which one worker plays, as the second joins only at 0.5 s.
const WORKER: &str = "time_limit_s = 0.49\nworld.name = 'yard'\n[[agents]]\nrole = 'worker'\nmind = 'main.steps'\n";

type Files<'a> = &'a [(&'a str, &'a str)];

fn registry() -> Registry {
    let registry = Registry::default().with_mind("steps", steps::load).with_mind("dab", |_, _| Some(Arc::new(Dabbler)));
    registry.with_world("line", line::load).with_world("yard", |request, _| {
        let timing = match request.settings.get("timing").map(Setting::text) {
            Some(Ok("clock")) => Timing::Clock(Time::from_millis(30)),
            Some(Ok("lockstep")) => Timing::Lockstep,
            _ => Timing::Immediate,
        };
        Some(yard::stage(yard::Options { timing, open: request.settings.get("open").is_some(), ..Default::default() }))
    })
}

/// Each file is named without its `.steps`.
fn parse(text: &str, files: Files) -> Result<Scenario, Diagnostics> {
    let files = files.iter().map(|(name, text)| (format!("{name}.steps"), *text)).chain([("any.dab".into(), "")]);
    let shelf = Shelf::holding("/here", files.map(|(name, text)| (name.clone(), Source::new(&name, text))).collect());
    Scenario::parse("test", Source::new("test.toml", text), shelf, registry(), &[])
}

fn setup(text: &str, files: Files) -> Setup {
    let setup = parse(text, files).and_then(|scenario| scenario.setup(&scenario.defaults()));
    setup.unwrap_or_else(|problems| panic!("{problems}"))
}

struct Story {
    trace: String,
    outcome: Outcome,
}

impl Story {
    fn of(mut game: Game) -> Story {
        game.start_tracing();
        Story { outcome: game.play(), trace: game.take_trace() }
    }

    /// What a layer's mind said, of the lines that have one of these words. `who` may start with an agent.
    #[track_caller]
    fn said(&self, who: &str, words: &[&str]) -> String {
        assert!(self.outcome.faults.is_empty(), "{}\n{}", self.trace, self.outcome.faults[0]);
        let (agent, layer) = who.rsplit_once(' ').unwrap_or(("", who));
        let (label, lines) = (format!("| [{layer}] "), self.trace.lines().filter(|line| line.starts_with(agent)));
        let own = lines.filter_map(|line| Some(line.split_once(&label)?.1)).filter(|line| !line.starts_with("at "));
        own.filter(|line| words.iter().any(|word| line.contains(word))).collect::<Vec<_>>().join("; ")
    }

    /// The orders that left the agents.
    fn orders(&self) -> String {
        self.trace.lines().filter_map(|line| Some(line.split_once("> at ")?.1)).collect::<Vec<_>>().join("; ")
    }
}

fn play(text: &str, files: Files) -> Story {
    Story::of(Game::new(&setup(text, files), 1))
}

fn work(declaration: &str, files: Files) -> Story {
    play(&format!("{WORKER}{declaration}"), files)
}
