//! The scenarios inside the program.

use mindwright_core::{Diagnostic, Diagnostics, Shelf, Source};
use mindwright_lab::Scenario;
use std::path::{Path, PathBuf};

/// A scenario that comes with mindwright.
#[derive(Debug)]
pub struct BuiltIn {
    name: &'static str,
    about: &'static str,
    pub(crate) scenario: &'static str,
    /// Its other files, by their paths from the scenario.
    pub(crate) files: &'static [(&'static str, &'static str)],
}

macro_rules! files {
    ($folder:literal: $($path:literal)*) => {
        &[$(($path, include_str!(concat!("../../../scenarios/", $folder, "/", $path)))),*]
    };
}

const PACMAN_MINDS: &[(&str, &str)] = files!("pacman":
    "minds/pacman-random.lisp" "minds/pacman-dumb.lisp" "minds/pacman-smart.lisp" "minds/pacman-wary.lisp"
    "minds/ghost-random.lisp" "minds/ghost-dumb.lisp" "minds/ghost-smart.lisp" "minds/ghost-wary.lisp");

static ALL: &[BuiltIn] = &[
    BuiltIn {
        name: "pacman",
        about: "ACT-R players and one ghost on an open board of 22 pellets",
        scenario: include_str!("../../../scenarios/pacman/pacman.toml"),
        files: PACMAN_MINDS,
    },
    BuiltIn {
        name: "pacman-maze",
        about: "ACT-R players and three ghosts in a maze",
        scenario: include_str!("../../../scenarios/pacman/pacman-maze.toml"),
        files: PACMAN_MINDS,
    },
    BuiltIn {
        name: "pacman-keys",
        about: "an ACT-R player that looks at the screen and presses keys",
        scenario: include_str!("../../../scenarios/pacman/pacman-keys.toml"),
        files: files!("pacman": "minds/pacman-keys.lisp" "minds/ghost-smart.lisp"),
    },
    BuiltIn {
        name: "pacman-learning",
        about: "a player that learns, from game to game, that ghosts are bad and pellets good",
        scenario: include_str!("../../../scenarios/pacman/pacman-learning.toml"),
        files: files!("pacman": "minds/pacman-learner.lisp" "minds/ghost-smart.lisp"),
    },
    BuiltIn {
        name: "pacman-learning-soar",
        about: "the same, with a Soar player that learns by reinforcement",
        scenario: include_str!("../../../scenarios/pacman/pacman-learning-soar.toml"),
        files: files!("pacman": "minds/pacman-learner.soar" "minds/moving.soar" "minds/ghost-smart.lisp"),
    },
    BuiltIn {
        name: "pacman-soar",
        about: "the same game and strategies as pacman, with Soar players and a Soar ghost",
        scenario: include_str!("../../../scenarios/pacman/pacman-soar.toml"),
        files: files!("pacman": "minds/moving.soar"
            "minds/pacman-random.soar" "minds/pacman-dumb.soar" "minds/pacman-smart.soar" "minds/pacman-wary.soar"
            "minds/ghost-random.soar" "minds/ghost-dumb.soar" "minds/ghost-smart.soar" "minds/ghost-wary.soar"),
    },
    BuiltIn {
        name: "pacman-mixed",
        about: "an ACT-R player against a Soar ghost",
        scenario: include_str!("../../../scenarios/pacman/pacman-mixed.toml"),
        files: files!("pacman": "minds/pacman-wary.lisp"
            "minds/moving.soar" "minds/ghost-random.soar" "minds/ghost-smart.soar"),
    },
    BuiltIn {
        name: "pacman-techniques",
        about: "the wary player as a tree, a chart, a script and designer rules, beside ACT-R and Soar",
        scenario: include_str!("../../../scenarios/pacman/pacman-techniques.toml"),
        files: files!("pacman": "minds/pacman-wary.xml" "minds/pacman-wary.scxml" "minds/pacman-wary.lua"
            "minds/pacman-wary.rules" "minds/pacman-wary.lisp" "minds/pacman-wary.soar" "minds/moving.soar"
            "minds/ghost-smart.lisp"),
    },
    BuiltIn {
        name: "pacman-hybrid",
        about: "Soar chooses goals that statecharts carry out",
        scenario: include_str!("../../../scenarios/pacman/pacman-hybrid.toml"),
        files: files!("pacman": "minds/pacman-goals.soar" "minds/feed.scxml" "minds/evade.scxml" "minds/ghost-smart.lisp"),
    },
    BuiltIn {
        name: "rps",
        about: "a population of ACT-R players against fifteen rock-paper-scissors bots, beside people's results",
        scenario: include_str!("../../../scenarios/rps/rps.toml"),
        files: files!("rps": "minds/person.lisp" "people.toml" "win-rates.csv"),
    },
    BuiltIn {
        name: "rps-lags",
        about: "ACT-R players of rock-paper-scissors that remember one move back or two, against each other",
        scenario: include_str!("../../../scenarios/rps/rps-lags.toml"),
        files: files!("rps": "minds/lag.lisp"),
    },
    BuiltIn {
        name: "pacman-players",
        about: "one perfect script, played with the limits of people from novice to expert",
        scenario: include_str!("../../../scenarios/pacman/pacman-players.toml"),
        files: files!("pacman": "minds/pacman-perfect.lua" "minds/ghost-smart.lisp"),
    },
    BuiltIn {
        name: "pacman-population",
        about: "the same script as a population of players, and how widely their win rates spread",
        scenario: include_str!("../../../scenarios/pacman/pacman-population.toml"),
        files: files!("pacman": "minds/pacman-perfect.lua" "minds/ghost-smart.lisp"),
    },
    BuiltIn {
        name: "pacman-arcade",
        about: "a maze for people to play, and that script's skill to fit to their games",
        scenario: include_str!("../../../scenarios/pacman/pacman-arcade.toml"),
        files: files!("pacman": "minds/pacman-perfect.lua"
            "minds/ghost-random.lisp" "minds/ghost-dumb.lisp" "minds/ghost-smart.lisp" "minds/ghost-wary.lisp"),
    },
    BuiltIn {
        name: "aiming",
        about: "a script that points with a player's hand: Fitts's law, and haste against misses",
        scenario: include_str!("../../../scenarios/aiming/aiming.toml"),
        files: files!("aiming": "pointer.lua"),
    },
    BuiltIn {
        name: "guard",
        about: "one small character as a tree, a chart, a plan, a script, response rules and designer rules",
        scenario: include_str!("../../../scenarios/building/guard.toml"),
        files: files!("building": "minds/guard.xml" "minds/guard.scxml" "minds/guard.hddl" "minds/guard.lua"
            "minds/guard.talker" "minds/guard.rules"),
    },
    BuiltIn {
        name: "patrol",
        about: "a shooter bot's patrol, as a statechart with hierarchy and history",
        scenario: include_str!("../../../scenarios/building/patrol.toml"),
        files: files!("building": "minds/patrol.scxml"),
    },
    BuiltIn {
        name: "raid",
        about: "a planner whose steps are statecharts, and that plans again when a door jams",
        scenario: include_str!("../../../scenarios/building/raid.toml"),
        files: files!("building": "minds/raid.hddl" "minds/enter.scxml" "minds/secure.scxml"),
    },
    BuiltIn {
        name: "friend-or-foe",
        about: "a task network that hands one decision to ACT-R, and takes its timing and errors",
        scenario: include_str!("../../../scenarios/building/friend-or-foe.toml"),
        files: files!("building": "minds/mission.hddl" "minds/recall-face.lisp"),
    },
    BuiltIn {
        name: "sentry",
        about: "a tree whose leaves are rule sets that share a fading memory",
        scenario: include_str!("../../../scenarios/building/sentry.toml"),
        files: files!("building": "minds/sentry.xml" "minds/listen.rules" "minds/fight.rules" "minds/investigate.rules"
            "minds/stand.rules"),
    },
    BuiltIn {
        name: "squad",
        about: "a squad that clears rooms together, over radios with delay and range",
        scenario: include_str!("../../../scenarios/building/squad.toml"),
        files: files!("building": "minds/squad.lua" "minds/chatter.talker"),
    },
    BuiltIn {
        name: "epic-choice",
        about: "EPIC rules that answer lights, letters and tones, by hand and by voice",
        scenario: include_str!("../../../scenarios/epic/epic-choice.toml"),
        files: files!("epic": "minds/choice.prs"),
    },
    BuiltIn {
        name: "epic-pointing",
        about: "EPIC rules that point to A and to B, and press a key at each",
        scenario: include_str!("../../../scenarios/epic/epic-pointing.toml"),
        files: files!("epic": "minds/pointing.prs"),
    },
    BuiltIn {
        name: "eaters",
        about: "Soar agents that gather food on a grid, as in the Soar tutorial",
        scenario: include_str!("../../../scenarios/eaters/eaters.toml"),
        files: files!("eaters": "minds/moving.soar" "minds/random.soar" "minds/grazer.soar"),
    },
    BuiltIn {
        name: "tanks",
        about: "Soar agents that hunt each other by the rules of TankSoar",
        scenario: include_str!("../../../scenarios/tanks/tanks.toml"),
        files: files!("tanks": "minds/commands.soar" "minds/random.soar" "minds/hunter.soar"),
    },
    BuiltIn {
        name: "vehicle",
        about: "an ACT-R model drives a robot with eyes and whiskers, and gathers targets in a 3D arena",
        scenario: include_str!("../../../scenarios/vehicle/vehicle.toml"),
        files: files!("vehicle": "gatherer.lisp" "homing.lua"),
    },
    BuiltIn {
        name: "set",
        about: "an ACT-R beginner and expert look for the one set among twelve cards, beside people's times",
        scenario: include_str!("../../../scenarios/set/set.toml"),
        files: files!("set": "minds/player.lisp" "minds/expert.trained" "fitted.toml" "people.csv"),
    },
    BuiltIn {
        name: "set-game",
        about: "that beginner and expert race each other through a whole game of Set!",
        scenario: include_str!("../../../scenarios/set/set-game.toml"),
        files: files!("set": "minds/player.lisp" "minds/expert.trained" "fitted.toml"),
    },
    BuiltIn {
        name: "set-training",
        about: "the beginner at Set! becomes that expert, by production compilation",
        scenario: include_str!("../../../scenarios/set/set-training.toml"),
        files: files!("set": "minds/player.lisp" "fitted.toml"),
    },
    BuiltIn {
        name: "ease",
        about: "a Soar agent with EPIC's eyes and hands, which forgets a light unless it rehearses",
        scenario: include_str!("../../../scenarios/ease/ease.toml"),
        files: files!("ease": "minds/answering.soar" "minds/recall.soar"),
    },
    BuiltIn {
        name: "ease-practice",
        about: "the same architecture, speeding up by chunking in a choice-reaction task",
        scenario: include_str!("../../../scenarios/ease/ease-practice.toml"),
        files: files!("ease": "minds/answering.soar" "minds/react.soar"),
    },
    BuiltIn {
        name: "ease-pointing",
        about: "the same architecture, pointing to and fro by Fitts's law",
        scenario: include_str!("../../../scenarios/ease/ease-pointing.toml"),
        files: files!("ease": "minds/point.soar"),
    },
    BuiltIn {
        name: "vocabulary",
        about: "a Lisp experiment on learning words, swept over an ACT-R parameter and a global",
        scenario: include_str!("../../../scenarios/vocabulary/vocabulary.toml"),
        files: files!("vocabulary": "experiment.lisp" "model.lisp"),
    },
];

impl BuiltIn {
    pub fn all() -> &'static [BuiltIn] {
        ALL
    }

    pub fn find(name: &str) -> Result<&'static BuiltIn, Diagnostic> {
        let unknown = || {
            Diagnostic::error(format!("there is no built-in scenario `{name}`"))
                .suggest(name, ALL.iter().map(|known| known.name))
        };
        ALL.iter().find(|known| known.name == name).ok_or_else(unknown)
    }

    pub fn name(&self) -> &str {
        self.name
    }

    pub fn about(&self) -> &str {
        self.about
    }

    pub(crate) fn open(&self, limits: &[String]) -> Result<Scenario, Diagnostics> {
        let files = self.files.iter().map(|(path, text)| (path.to_string(), Source::new(path, text))).collect();
        let source = Source::new(&format!("{}.toml", self.name), self.scenario);
        let shelf = Shelf::holding(&format!("/{}", self.name), files).reading_outside();
        Scenario::parse(self.name, source, shelf, crate::registry(), limits)
    }

    /// Writes its files into `folder`, and gives their paths. If any exists, it writes none.
    pub fn copy_to(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Diagnostic> {
        let all = [(crate::opening::USUAL_FILE, self.scenario)].into_iter().chain(self.files.iter().copied());
        let all: Vec<(PathBuf, &str)> = all.map(|(path, text)| (folder.as_ref().join(path), text)).collect();
        if let Some((taken, _)) = all.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(Diagnostic::error(format!("{} exists already", taken.display())).help("give another folder"));
        }
        for (path, text) in &all {
            let written =
                path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, text));
            written.map_err(|error| Diagnostic::io("write", path, &error))?;
        }
        Ok(all.into_iter().map(|(path, _)| path).collect())
    }
}
