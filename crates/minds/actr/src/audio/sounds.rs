//! The audicon: how each kind of sound is timed, how it is described, and when it is forgotten.

use super::steps::Step;
use crate::agenda::{Action, Detail, Module, Task};
use crate::chunks::Chunk;
use crate::engine::{Engine, seconds};
use crate::schema::Slot;
use crate::spec::{Constraint, Relation};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// A word is understood this many milliseconds before it ends, but not before it is half over.
const WORD_LEAD: i64 = 150;

/// A sound to be added. Times are in milliseconds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Heard {
    /// The pitch is a number of hertz.
    Tone {
        pitch: Val,
        duration: i64,
    },
    Digit(Val),
    /// A string.
    Word(Val),
    /// It can be detected after `delay`, and takes `recode` to attend to.
    Other {
        content: Val,
        duration: i64,
        delay: i64,
        recode: i64,
        kind: Val,
    },
}

/// A slot of the program's own, for a sound's event chunk, its content chunk or both.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Extra {
    pub slot: Slot,
    pub value: Val,
    pub of_event: bool,
    pub of_content: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sound {
    /// The names of its two chunks.
    pub event: Val,
    pub name: Val,
    pub kind: Val,
    pub content: Val,
    pub location: Val,
    pub pitch: Val,
    pub onset: i64,
    pub offset: i64,
    /// The time from which it can be found.
    pub detectable: i64,
    pub recode: i64,
    pub attended: bool,
    pub extras: Vec<Extra>,
}

impl Sound {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.extras.iter().map(|extra| extra.value).chain([self.kind, self.content, self.location]));
    }
}

pub(super) fn is((slot, value): (Slot, Val)) -> Constraint {
    Constraint { relation: Relation::Is, slot, value }
}

impl Engine {
    /// Adds a sound that starts now.
    pub fn hear(&mut self, lisp: &mut Lisp, heard: Heard, location: Val) -> Res<()> {
        self.add_sound(lisp, heard, self.clock, location, Vec::new())
    }

    /// Adds the model's own utterance. One that is not spoken aloud has its own delay until it is detected.
    pub fn hear_self(&mut self, lisp: &mut Lisp, text: Val, onset: i64, silent_delay: Option<i64>) -> Res<()> {
        let (heard, location) = match silent_delay {
            None => (Heard::Word(text), "SELF"),
            Some(delay) => {
                let (duration, kind) = (self.articulation_time(lisp.need_str(text)?), lisp.intern("WORD"));
                (Heard::Other { content: text, duration, delay, recode: 0, kind }, "INTERNAL")
            }
        };
        let location = lisp.intern(location);
        self.add_sound(lisp, heard, onset, location, Vec::new())
    }

    pub(super) fn vary_aural(&mut self, time: i64) -> i64 {
        self.random.vary(time, self.model.settings.variation.0)
    }

    pub(super) fn add_sound(
        &mut self,
        lisp: &mut Lisp,
        heard: Heard,
        onset: i64,
        location: Val,
        extras: Vec<Extra>,
    ) -> Res<()> {
        let (settings, mut pitch) = (self.model.audio.settings, "MIDDLE");
        let (stem, content, duration, delay, recode) = match heard {
            Heard::Tone { pitch: hertz, duration } => {
                match lisp.need_number(hertz)?.to_f64() {
                    ..900.0 => pitch = "LOW",
                    900.0..=1500.0 => {}
                    _ => pitch = "HIGH",
                }
                ("TONE", hertz, duration, self.vary_aural(settings.tone_delay), settings.tone_recode)
            }
            Heard::Digit(digit) => {
                // The reference draws a digit's duration, but ends the sound at its onset all the same.
                self.vary_aural(settings.digit_duration);
                ("DIGIT", digit, 0, self.vary_aural(settings.digit_delay), settings.digit_recode)
            }
            Heard::Word(text) => {
                let duration = self.articulation_time(lisp.need_str(text)?);
                (
                    "WORD",
                    text,
                    duration,
                    self.vary_aural(settings.digit_delay),
                    (duration / 2).max(duration - WORD_LEAD),
                )
            }
            Heard::Other { content, duration, delay, recode, .. } => ("SOUND", content, duration, delay, recode),
        };
        let [stem, event_stem, pitch] = [stem, "AUDIO-EVENT", pitch].map(|name| lisp.intern(name));
        let kind = if let Heard::Other { kind, .. } = heard { kind } else { stem };
        let [name, event] = [stem, event_stem].map(|stem| self.model.chunks.next_name(lisp, stem));
        for name in [name, event] {
            self.add_chunk(lisp, Chunk::named(name))?;
        }
        let (offset, detectable) = (onset.saturating_add(duration), onset.saturating_add(delay));
        let attended = false;
        let sound =
            Sound { event, name, kind, content, location, pitch, onset, offset, detectable, recode, attended, extras };
        self.model.audio.audicon.push(sound);
        self.audio_event_at(lisp, detectable, Detail::Never, Step::Detected)?;
        self.audio_event_at(lisp, onset, Detail::Medium, Step::Onset)
    }

    fn audio_event_at(&mut self, lisp: &mut Lisp, time: i64, detail: Detail, step: Step) -> Res<()> {
        if time < 0 {
            return self.refuse(lisp, "Time must be non-negative number.", &[]).map(drop);
        }
        self.check_past(lisp, time, &step)?;
        self.audio_event(time - self.clock, detail, step);
        Ok(())
    }

    /// Warns if an event is meant for a time that has gone by.
    fn check_past(&mut self, lisp: &mut Lisp, time: i64, step: &Step) -> Res<()> {
        if time >= self.clock {
            return Ok(());
        }
        let name = step.text(self, lisp);
        let action = if matches!(step, Step::Onset) { lisp.string(name) } else { lisp.intern(&name) };
        let text = "Event with action ~s and time ~s specifies a time that's already past.  \
            Scheduling for current time ~s.";
        self.warn(lisp, text, &[action, Val::int(time), seconds(self.clock)])
    }

    pub(super) fn audio_event(&mut self, delay: i64, detail: Detail, step: Step) {
        self.schedule(delay, Action::Audio(step)).by(Module::Audio, detail).add();
    }

    /// The sound whose event chunk is called `event`.
    pub(super) fn sound(&self, event: Val) -> Option<&Sound> {
        self.model.audio.audicon.iter().find(|sound| sound.event == event)
    }

    /// Drops the sounds that have decayed, with their content chunks. It happens only when the audicon is looked at.
    pub(super) fn forget_old_sounds(&mut self, lisp: &mut Lisp) -> Res<()> {
        let (audio, clock) = (&mut self.model.audio, self.clock);
        lisp.spend(audio.audicon.len() / 8)?;
        let decay = audio.settings.decay;
        let old: Vec<Sound> =
            audio.audicon.extract_if(.., |sound| sound.offset.saturating_add(decay) < clock).collect();
        for sound in old {
            self.model.chunks.find(sound.name).map(|id| self.delete_chunk(id));
        }
        Ok(())
    }

    /// The slots that an event chunk gets when its sound ends.
    pub(super) fn ending(&self, sound: &Sound) -> [Constraint; 2] {
        let fields = &self.model.audio.fields;
        [(fields.offset, Val::int(sound.offset)), (fields.duration, seconds(sound.offset - sound.onset))].map(is)
    }

    /// Brings the event chunk of a sound up to date.
    pub(super) fn describe_sound(&mut self, lisp: &mut Lisp, event: Val) -> Res<()> {
        let mut spec = self.agenda.new_spec();
        if let Some(sound) = self.sound(event) {
            let fields = &self.model.audio.fields;
            let known = [
                (fields.onset, Val::int(sound.onset)),
                (fields.location, sound.location),
                (fields.kind, sound.kind),
                (fields.id, event),
                (fields.pitch, sound.pitch),
            ];
            spec.extend(known.map(is));
            spec.extend(self.ending(sound).into_iter().filter(|_| sound.offset <= self.clock));
            spec.extend(sound.extras.iter().filter(|extra| extra.of_event).map(|extra| is((extra.slot, extra.value))));
        }
        if let Some(id) = self.need_chunk(lisp, event)? {
            spec.reverse();
            self.modify_chunk(lisp, id, &spec)?;
        }
        self.agenda.recycle(spec);
        Ok(())
    }
}
