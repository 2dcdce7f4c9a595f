//! The `aural` buffer: attending to a sound to learn its content.

use super::sounds::is;
use super::steps::Step;
use crate::agenda::{Action, Content, Detail, Module};
use crate::buffers::AURAL;
use crate::engine::{Engine, milliseconds, seconds};
use crate::motor::{is_clear, on_slot};
use crate::spec::{Constraint, Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};

/// The milliseconds that a `clear` request takes.
const CLEARING: i64 = 50;

impl Engine {
    /// Gives the request's name for `last-command`.
    pub(super) fn request_sound(&mut self, lisp: &mut Lisp, spec: &Spec) -> Res<&'static str> {
        match on_slot(self, lisp, spec, "EVENT") {
            _ if is_clear(self, lisp, spec) => self.audio_event(0, Detail::Medium, Step::Clear),
            (Some(Constraint { relation: Relation::Is, value, .. }), 1) if self.model.chunks.find(value).is_some() => {
                self.audio_event(0, Detail::Medium, Step::Attend(value));
            }
            _ => _ = self.refuse(lisp, "Invalid command to the aural buffer does not describe a valid action", &[])?,
        }
        Ok("SOUND")
    }

    pub(super) fn clear_hearing(&mut self) {
        let audio = &mut self.model.audio;
        (audio.stages.preparation, audio.suspended, audio.not_found, audio.missed) = (true, None, false, false);
        self.audio_event(CLEARING, Detail::High, Step::Cleared);
    }

    pub(super) fn attend_sound(&mut self, lisp: &mut Lisp, chunk: Val) -> Res<()> {
        if self.model.audio.stages.execution {
            let text = "Auditory attention shift requested at ~S while one was already in progress.";
            return self.caution(lisp, text, &[seconds(self.clock)]);
        }
        let id = self.need_chunk(lisp, chunk)?;
        let event = id.map(|id| self.model.chunks[id].slots.get(self.model.audio.fields.id)).into();
        self.forget_old_sounds(lisp)?;
        let settings = self.model.audio.settings;
        let (end, usual) = match self.sound(event).filter(|sound| sound.onset <= self.clock) {
            Some(sound) => (Step::Encoded { event, name: sound.name }, sound.recode),
            None => (Step::Missed, settings.digit_recode),
        };
        (self.model.audio.missed, self.model.audio.stages.execution) = (false, true);
        let arguments = [chunk, (!matches!(end, Step::Missed)).into()];
        let given = settings.encoding_hook.some().map_or(Ok(Val::NIL), |hook| self.invoke(lisp, hook, &arguments))?;
        let time = match lisp.as_f64(given) {
            Some(..0.0) => {
                self.warn(
                    lisp,
                    "Aural encoding hook returned a negative encoding time ~f. Using 0 instead.",
                    &[given],
                )?;
                0
            }
            Some(_) => milliseconds(lisp, given)?,
            None if given.is_nil() => usual,
            None => {
                self.model.audio.suspended = Some(end);
                return Ok(());
            }
        };
        self.end_shift_after(time, end);
        Ok(())
    }

    fn end_shift_after(&mut self, time: i64, end: Step) {
        self.model.audio.suspended = None;
        let (delay, detail) =
            (self.vary_aural(time), if matches!(end, Step::Missed) { Detail::Medium } else { Detail::High });
        self.audio_event(delay, detail, end);
    }

    /// Lets the attention shift that the encoding hook put off end after `delay` seconds.
    pub(super) fn resume_encoding(&mut self, lisp: &mut Lisp, mut delay: Val) -> Res<Val> {
        let Some(end) = self.model.audio.suspended.take() else {
            let text = "Schedule-audio-encoding-complete called but there is no pending attend-sound action.";
            return self.refuse(lisp, text, &[]);
        };
        if lisp.as_f64(delay).is_none_or(|delay| delay < 0.0) {
            self.refuse(
                lisp,
                "Invalid delay time passed to schedule-audio-encoding-complete ~s. Using 0 instead.",
                &[delay],
            )?;
            delay = Val::int(0);
        }
        self.end_shift_after(milliseconds(lisp, delay)?, end);
        Ok(Val::NIL)
    }

    pub(super) fn miss_sound(&mut self, lisp: &mut Lisp) -> Res<()> {
        (self.model.audio.missed, self.model.audio.stages.execution) = (true, false);
        self.fail_buffer(lisp, AURAL)
    }

    /// Fills in the content chunk `name`, which is gone if the sound decayed while it was being attended.
    pub(super) fn encode_sound(&mut self, lisp: &mut Lisp, event: Val, name: Val) -> Res<()> {
        let (mut spec, audio) = (self.agenda.new_spec(), &mut self.model.audio);
        audio.stages.execution = false;
        if let Some(sound) = audio.audicon.iter_mut().find(|sound| sound.event == event) {
            let fields = &audio.fields;
            sound.attended = true;
            spec.extend([(fields.content, sound.content), (fields.kind, sound.kind), (fields.event, event)].map(is));
            spec.extend(
                sound.extras.iter().filter(|extra| extra.of_content).map(|extra| is((extra.slot, extra.value))),
            );
        }
        let Some(id) = self.need_chunk(lisp, name)? else {
            let text = "schedule-set-buffer-chunk called with an invalid chunk name or chunk-spec ~S";
            return self.warn(lisp, text, &[name]);
        };
        spec.reverse();
        self.modify_chunk(lisp, id, &spec)?;
        self.agenda.recycle(spec);
        let action = Action::Set { buffer: AURAL, content: Content::Chunk(name), requested: true };
        self.schedule(0, action).by(Module::Audio, Detail::Low).add();
        Ok(())
    }
}
