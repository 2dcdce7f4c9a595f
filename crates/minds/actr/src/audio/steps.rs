//! The events of hearing.

use crate::agenda::{Action, Detail, Module, Task};
use crate::buffers::AURAL_LOCATION;
use crate::engine::Engine;
use crate::spec::Spec;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// A sound is named by its event chunk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Step {
    Onset,
    Detected,
    Find(Spec),
    NotFound {
        stuffed: bool,
    },
    SetStuffing(Spec),
    Ended(Val),
    Unstuff(Val),
    /// The chunk that the request gave, which is usually a copy of an event chunk.
    Attend(Val),
    /// The names of a sound's two chunks.
    Encoded {
        event: Val,
        name: Val,
    },
    Missed,
    Clear,
    Cleared,
}

impl Task for Step {
    fn perform(self, engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
        match self {
            Step::Onset => engine.signal(lisp, "new-sound", &[])?,
            Step::Detected => engine.stuff_sound(lisp)?,
            Step::Find(spec) => {
                engine.find_sound(lisp, &spec, false)?;
                engine.agenda.recycle(spec);
            }
            Step::NotFound { stuffed } => {
                engine.model.audio.not_found = true;
                let buffer = &mut engine.model.buffers[AURAL_LOCATION];
                if buffer.chunk.is_none() {
                    (buffer.failure, buffer.requested) = (true, !stuffed);
                }
            }
            Step::SetStuffing(spec) => engine.model.audio.stuffing = Some(spec),
            Step::Ended(event) => engine.end_sound(lisp, event)?,
            Step::Unstuff(_) => {
                engine.model.audio.unstuffing = None;
                engine.schedule(0, Action::Erase(AURAL_LOCATION)).by(Module::Audio, Detail::High).add();
            }
            Step::Attend(chunk) => engine.attend_sound(lisp, chunk)?,
            Step::Encoded { event, name } => engine.encode_sound(lisp, event, name)?,
            Step::Missed => engine.miss_sound(lisp)?,
            Step::Clear => engine.clear_hearing(),
            Step::Cleared => {
                let stages = &mut engine.model.audio.stages;
                (stages.last, stages.preparation) = (engine.model.motor.words.none, false);
            }
        }
        Ok(())
    }

    fn is_stale(&self, engine: &Engine) -> bool {
        match *self {
            Step::Ended(event) => engine.located_event() != Some(event),
            Step::Unstuff(event) => !engine.may_unstuff_sound(event),
            _ => false,
        }
    }

    fn text(&self, _: &Engine, lisp: &Lisp) -> String {
        let of = |label: &str, name: &Val| format!("{label} {}", lisp.princ(*name));
        match self {
            Step::Onset => "new-sound".into(),
            Step::Detected => "STUFF-SOUND-BUFFER".into(),
            Step::Find(_) => "FIND-SOUND".into(),
            Step::NotFound { .. } => "find-sound-failure".into(),
            Step::SetStuffing(_) => "SET-AUDLOC-DEFAULT".into(),
            Step::Ended(event) => of("AUDIO-EVENT-ENDED", event),
            Step::Unstuff(_) => "UNSTUFF-BUFFER".into(),
            Step::Attend(chunk) => of("ATTEND-SOUND", chunk),
            Step::Encoded { event, .. } => of("AUDIO-ENCODING-COMPLETE", event),
            Step::Missed => "attend-sound-failure".into(),
            Step::Clear => "CLEAR".into(),
            Step::Cleared => "CHANGE-STATE LAST NONE PREP FREE PROC FREE".into(),
        }
    }

    fn roots(&self, roots: &mut Vec<Val>) {
        if let Step::Find(spec) | Step::SetStuffing(spec) = self {
            roots.extend(spec.iter().map(|constraint| constraint.value));
        }
    }
}
