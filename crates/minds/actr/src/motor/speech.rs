//! Speech: speaking and subvocalizing, how long they take, and the microphone.

use super::devices::Kind;
use super::pipeline::{Effector, VOCAL_STEP};
use super::requests::{command_of, is_clear, on_slot, slot_word};
use super::steps::Step;
use crate::agenda::{Action, Detail, Module};
use crate::commands::{Command, function, optional};
use crate::engine::{Engine, milliseconds, seconds};
use crate::parameters::parameters;
use crate::real::Real;
use crate::spec::Spec;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

parameters! {
    in motor.voice.settings;
    ":SYLLABLE-RATE" per_syllable: i64 = "0.15", Seconds, "Seconds per syllable.";
    ":SUBVOCALIZE-DETECT-DELAY" inner_delay: i64 = "0.3", Seconds, "Sound detect time for a subvocalized word.";
    ":CHAR-PER-SYLLABLE" syllable_length: Real = "3", Worded(&Positive, "a positive number"), "Characters per syllable.";
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Voice {
    settings: Settings,
    pub device: Val,
    /// Whether the device is told of subvocalizing too.
    pub overheard: bool,
}

pub(super) const COMMANDS: &[Command] = &[
    function("register-articulation-time", 2, 2, |e, l, a| {
        if l.as_f32(a[1]).is_none_or(|time| time < 0.0) {
            return e.refuse(l, "Articulation time must be a non-negative number.", &[]);
        }
        let Some(text) = l.as_str(a[0]).map(str::to_lowercase) else {
            return e.refuse(l, "Must specify a string for which the articulation time is to be set.", &[]);
        };
        let (model, time) = (e.model_name(), milliseconds(l, a[1])?);
        l.reserve((e.devices.articulations.len() + 1) * (64 + text.len()))?;
        e.devices.articulations.insert((model, text), time);
        Ok(Val::int(time))
    })
    .unless_model("No current model.  Cannot set articulation time."),
    function("get-articulation-time", 1, 2, |e, l, a| match l.as_str(a[0]).map(|text| e.articulation_time(text)) {
        Some(time) if optional(a, 1).is_true() => Ok(Val::int(time)),
        Some(time) => Ok(seconds(time)),
        None => e.refuse(l, "Must specify a string for which to get the articulation time.", &[]),
    })
    .unless_model("No current model.  Cannot get articulation time."),
];

pub(super) fn verb(aloud: bool) -> &'static str {
    if aloud { "SPEAK" } else { "SUBVOCALIZE" }
}

/// Whether the command or slot `word` means speaking aloud, if it means speaking at all.
fn loudness(word: &str) -> Option<bool> {
    [true, false].into_iter().find(|aloud| verb(*aloud) == word)
}

impl Engine {
    /// The milliseconds that it takes to say `text`.
    pub fn articulation_time(&self, text: &str) -> i64 {
        let registered = &self.devices.articulations;
        if !registered.is_empty()
            && let Some(time) = registered.get(&(self.model_name(), text.to_lowercase()))
        {
            return *time;
        }
        let Settings { per_syllable, syllable_length, .. } = self.model.motor.voice.settings;
        let (rate, length) = (Real::exact(per_syllable as f64), Real::exact(text.chars().count() as f64));
        let time = if syllable_length.is_exact() {
            rate * length / syllable_length
        } else {
            rate * (length / syllable_length)
        };
        rate.max(time).round()
    }

    /// Installs a microphone unless there is one. Gives whether it did.
    pub fn install_microphone(&mut self, lisp: &mut Lisp) -> Res<bool> {
        let wanted = self.find_device(lisp, "speech", Kind::Microphone).is_none();
        Ok(wanted && self.install_named(lisp, &["speech", "microphone"])?)
    }

    pub(super) fn request_vocal(&mut self, lisp: &mut Lisp, spec: Spec) -> Res<()> {
        match on_slot(self, lisp, &spec, "CMD") {
            _ if is_clear(self, lisp, &spec) => self.vocal_event(0, Detail::Low, Step::Clear(Effector::Voice)),
            (Some(command), 1) => self.request_utterance(lisp, command.value, &spec)?,
            (None, _) => self.request_briefly(lisp, &spec)?,
            _ => {
                _ = self.refuse(lisp, "Invalid command to speech module specifies the cmd slot multiple times.", &[])?
            }
        }
        let brief = match &spec[..] {
            [only] => loudness(slot_word(self, lisp, only)).map(|_| self.model.schema.name(only.slot)),
            _ => None,
        };
        if let Some(command) = command_of(self, lisp, &spec).or(brief) {
            self.model.motor.vocal.stages.last = command;
        }
        self.agenda.recycle(spec);
        Ok(())
    }

    fn request_utterance(&mut self, lisp: &mut Lisp, command: Val, spec: &Spec) -> Res<()> {
        let Some(aloud) = loudness(lisp.word(command)) else {
            return self.refuse(lisp, "Invalid command ~a sent to the vocal buffer", &[command]).map(drop);
        };
        let text = self.explicit(lisp, spec, "STRING", "SPEECH", command)?;
        if lisp.as_str(text).is_none() {
            return self.caution(lisp, "String slot in a ~s request must be a string.", &[command]);
        }
        self.vocal_event(0, Detail::Low, Step::Say { aloud, text, shown: text });
        Ok(())
    }

    /// A request of the form `speak "text"`. The reference's trace shows the `speak` slot even for subvocalizing.
    fn request_briefly(&mut self, lisp: &mut Lisp, spec: &Spec) -> Res<()> {
        let shown = on_slot(self, lisp, spec, verb(true)).0.map(|constraint| constraint.value).into();
        for aloud in [true, false] {
            if let (Some(constraint), 1) = on_slot(self, lisp, spec, verb(aloud))
                && lisp.as_str(constraint.value).is_some()
            {
                self.vocal_event(0, Detail::Low, Step::Say { aloud, text: constraint.value, shown });
                return Ok(());
            }
        }
        self.refuse(lisp, "Invalid command to speech module does not specify a valid action.", &[]).map(drop)
    }

    pub(super) fn vocal_event(&mut self, delay: i64, detail: Detail, step: Step) {
        self.effector_event(Effector::Voice, delay, detail, step);
    }

    /// Schedules an utterance, which the model hears too, and gives the seconds until it is over.
    pub(super) fn utter(&mut self, lisp: &mut Lisp, aloud: bool, text: Val) -> Res<Real> {
        let Voice { settings, device, overheard } = self.model.motor.voice;
        let (start, duration) = (VOCAL_STEP.milliseconds(), self.articulation_time(lisp.need_str(text)?));
        let end = VOCAL_STEP + Real::single(duration as f32 / 1000.0);
        self.hear_self(lisp, text, self.clock + start, (!aloud).then_some(settings.inner_delay))?;
        if aloud || overheard {
            for (starts, delay) in [(true, start), (false, end.milliseconds())] {
                self.vocal_event(delay, Detail::Never, Step::Voice { device, aloud, starts, text });
            }
        }
        Ok(end)
    }

    pub(super) fn pick_up(&mut self, text: Val) {
        let module = Module::Named(self.model.motor.words.microphone);
        self.schedule(0, Action::Motor(Step::Spoken(text))).by(module, Detail::High).add();
    }
}
