//! One person's game against the wall clock.

use super::Kept;
use super::pacing::{Course, Pacer};
use mindwright_core::{Device, Diagnostic, Map, Scene, Time};
use mindwright_lab::{Happening, Named, View, Visit};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// The most that the game goes on after the page was last heard from, and the silence that pauses it.
const LEASE: Duration = Duration::from_millis(750);
const SILENCE: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Input {
    Pause(bool),
    Act(Named),
    Steer(Option<Course>),
    Key(String),
    Say(String),
    /// On the console's screen, in its pixels. The cursor goes there first.
    Click([f32; 2]),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// It grows with each change to what is shown, apart from the time.
    version: u64,
    seconds: f64,
    is_paused: bool,
    /// Nothing while it is paused, which would otherwise be free time to think.
    view: Option<View>,
    scene: Option<Scene>,
    /// The events from this one on.
    from: usize,
    events: Vec<Happening>,
    ending: Option<Ending>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Ending {
    metrics: Map<String, f64>,
    timed_out: bool,
    has_acted: bool,
    faults: Vec<Diagnostic>,
}

pub struct Session {
    pub visit: Visit,
    pub kept: Option<Kept>,
    pacer: Pacer,
    sees_all: bool,
    is_paused: bool,
    /// The time on the wall that the game has been played up to.
    reached: Instant,
    version: u64,
    /// What that version has: how much news, whether it is paused, whether it has ended, and its scene.
    shown: (u64, bool, bool, Option<Scene>),
}

impl Session {
    pub fn new(visit: Visit, sees_all: bool, now: Instant) -> Session {
        let (kept, pacer, version, shown) = Default::default();
        Session { visit, kept, pacer, sees_all, is_paused: true, reached: now, version, shown }
    }

    pub fn catch_up(&mut self, now: Instant) -> Result<(), Diagnostic> {
        let passed = now.saturating_duration_since(self.reached);
        self.reached += passed;
        self.is_paused |= passed >= SILENCE;
        if self.is_paused {
            return Ok(());
        }
        let time = self.visit.now() + Time(passed.min(LEASE).as_micros() as u64);
        self.pacer.play_until(&mut self.visit, time)
    }

    pub fn take(&mut self, input: Input) -> Result<(), Diagnostic> {
        let at = |device, text: &str, point| self.visit.action_for(device, text, point);
        let actions = match input {
            Input::Pause(is_paused) => {
                self.is_paused = is_paused;
                return Ok(());
            }
            // A first turn may be chosen during the countdown.
            Input::Steer(course) => return self.pacer.steer(&self.visit, course),
            _ if self.is_paused => return Ok(()),
            Input::Act(named) => [Some(named), None],
            Input::Key(key) => [at(Device::Key, &key, [0.0; 2]), None],
            Input::Say(words) => [at(Device::Speech, &words, [0.0; 2]), None],
            Input::Click(point) => [Device::Cursor, Device::Click].map(|device| at(device, "", point)),
        };
        actions.into_iter().flatten().try_for_each(|named| self.pacer.act(&mut self.visit, named))
    }

    /// Unless the person sees all, a seat with a console has only that, and any other the backdrop and its own body.
    fn scene(&self) -> Option<Scene> {
        if self.sees_all {
            return self.visit.draw();
        }
        let mut scene = self.visit.console().sights.is_empty().then(|| self.visit.draw())??;
        scene.sprites.retain(|sprite| sprite.fixed || sprite.agent == Some(self.visit.agent().0));
        scene.labels.clear();
        Some(scene)
    }

    pub fn version(&mut self) -> u64 {
        let shown = (self.visit.news(), self.is_paused, self.visit.has_ended(), self.scene());
        if shown != self.shown {
            (self.shown, self.version) = (shown, self.version + 1);
        }
        self.version
    }

    pub fn frame(&mut self, heard: usize) -> Frame {
        let (version, visit) = (self.version(), &self.visit);
        let (from, is_paused) = (heard.min(visit.happenings().len()), self.is_paused && !visit.has_ended());
        Frame {
            version,
            seconds: visit.now().seconds(),
            is_paused,
            view: (!is_paused).then(|| visit.view()),
            scene: self.shown.3.clone(),
            from,
            events: visit.happenings()[from..].to_vec(),
            ending: visit.has_ended().then(|| Ending {
                metrics: visit.metrics(),
                timed_out: visit.timed_out(),
                has_acted: visit.has_acted(),
                faults: visit.faults().to_vec(),
            }),
        }
    }
}
