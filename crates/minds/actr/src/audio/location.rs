//! The `aural-location` buffer: finding a sound on request, or stuffing it with one unasked.

use super::steps::Step;
use crate::agenda::{Action, Content, Detail, FIRST, LAST, Module};
use crate::buffers::AURAL_LOCATION;
use crate::chunks::Chunk;
use crate::engine::{Engine, milliseconds};
use crate::motor::{on_slot, slot_word};
use crate::spec::{Constraint, Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};

/// What the location hook decided.
#[derive(Default)]
struct Ruling {
    delay: i64,
    /// An event chunk, or `nil` for a failure.
    choice: Option<Val>,
}

fn is_extreme(lisp: &Lisp, constraint: &Constraint) -> bool {
    matches!(lisp.word(constraint.value), "LOWEST" | "HIGHEST")
}

impl Engine {
    fn located(&self) -> Option<&Chunk> {
        self.model.buffers[AURAL_LOCATION].chunk.map(|id| &self.model.chunks[id])
    }

    /// The event chunk that the buffer's chunk stands for.
    pub(super) fn located_event(&self) -> Option<Val> {
        self.located().map(|chunk| chunk.slots.get(self.model.audio.fields.id))
    }

    /// Whether the sound in the buffer is `ATTENDED`, or `FINISHED`, if it is still in the audicon.
    pub(super) fn located_is(&self, query: &str) -> Option<bool> {
        let sound = self.sound(self.located_event()?)?;
        Some(if query == "ATTENDED" { sound.attended } else { sound.offset <= self.clock })
    }

    /// Whether `chunk` was put in the buffer unasked and is still like the event chunk that was stuffed last.
    fn is_as_stuffed(&self, chunk: &Chunk) -> bool {
        let stuffed = self.model.chunks.find(self.model.audio.stuffed).map(|id| &self.model.chunks[id]);
        !self.model.buffers[AURAL_LOCATION].requested
            && stuffed.is_some_and(|own| own.slots.iter().eq(chunk.slots.iter()))
    }

    pub(super) fn may_unstuff_sound(&self, event: Val) -> bool {
        self.located().is_some_and(|chunk| chunk.copied_from == event || self.is_as_stuffed(chunk))
    }

    /// Gives the request's name for `last-command`.
    pub(super) fn request_event(&mut self, lisp: &mut Lisp, mut spec: Spec) -> Res<&'static str> {
        let default = on_slot(self, lisp, &spec, "SET-AUDLOC-DEFAULT");
        let repeated = [":attended", ":finished"].into_iter().find(|name| self.is_repeated(lisp, &spec, name));
        match (repeated, default) {
            (Some(name), _) => {
                self.refuse(
                    lisp,
                    &format!("{name} specification only allowed once in an aural-location request."),
                    &[],
                )?;
            }
            (_, (None, _)) => self.audio_event(0, Detail::Medium, Step::Find(spec)),
            (_, (Some(Constraint { relation: Relation::Is, slot, .. }), 1)) => {
                spec.retain(|constraint| constraint.slot != slot);
                self.audio_event(0, Detail::Medium, Step::SetStuffing(spec));
            }
            (_, (_, count)) => {
                let rule = if count > 1 { "can only be specified once" } else { "must use the = test" };
                self.refuse(lisp, &format!("set-audloc-default slot {rule} in an aural-location request."), &[])?;
            }
        }
        Ok(if default.1 > 0 { "SET-AUDLOC-DEFAULT" } else { "FIND-SOUND" })
    }

    pub(super) fn is_repeated(&self, lisp: &Lisp, spec: &Spec, name: &str) -> bool {
        spec.iter().filter(|constraint| slot_word(self, lisp, constraint).eq_ignore_ascii_case(name)).count() > 1
    }

    pub(super) fn stuff_sound(&mut self, lisp: &mut Lisp) -> Res<()> {
        let (audio, unasked) = (&self.model.audio, !self.model.buffers[AURAL_LOCATION].requested);
        let untouched = |chunk: &Chunk| unasked && chunk.copied_from.is_true() || self.is_as_stuffed(chunk);
        if self.located().is_some_and(|chunk| !(audio.settings.overstuff && untouched(chunk))) {
            return Ok(());
        }
        let spec = audio.stuffing.clone().unwrap_or_else(|| {
            let slot = self.model.schema.slot(lisp.keyword("ATTENDED"));
            slot.map(|slot| Constraint { relation: Relation::Is, slot, value: Val::NIL }).into_iter().collect()
        });
        self.find_sound(lisp, &spec, true)
    }

    /// The event chunks of the detectable sounds that fit a request, in the order that one is drawn from.
    fn fitting_sounds(&mut self, lisp: &mut Lisp, spec: &Spec) -> Res<Vec<Val>> {
        self.forget_old_sounds(lisp)?;
        let allows = |name: &str| {
            let wanted = on_slot(self, lisp, spec, name).0;
            move |state: bool| wanted.is_none_or(|wanted| wanted.value == state.into())
        };
        let (attended, finished, now) = (allows(":ATTENDED"), allows(":FINISHED"), self.clock);
        let sounds = self.model.audio.audicon.iter();
        let sounds =
            sounds.filter(|sound| sound.detectable <= now && attended(sound.attended) && finished(sound.offset <= now));
        let mut events: Vec<Val> = sounds.map(|sound| sound.event).collect();
        lisp.spend(events.len() * self.model.audio.audicon.len() / 8)?;
        events.iter().try_for_each(|event| self.describe_sound(lisp, *event))?;
        let (extremes, plain): (Spec, Spec) = spec.iter().partition(|constraint| is_extreme(lisp, constraint));
        self.sift_sounds(lisp, &mut events, &plain)?;
        for constraint in extremes {
            if let Some(value) = self.extreme_of(lisp, &events, constraint)? {
                self.sift_sounds(lisp, &mut events, &[Constraint { value, ..constraint }])?;
            }
        }
        Ok(events)
    }

    /// Keeps the chunks that meet the constraints, and reverses them. A value that starts with `&` is a variable.
    fn sift_sounds(&mut self, lisp: &mut Lisp, events: &mut Vec<Val>, constraints: &[Constraint]) -> Res<()> {
        if constraints.iter().any(|constraint| lisp.word(constraint.value).starts_with('&')) {
            let holes = [self.spec_value(lisp, constraints), lisp.list(events), Val::char('&')];
            let arguments = lisp.template("(find-matching-chunks $0 :chunks $1 :variable-char $2)", &holes);
            let arguments = lisp.items(arguments)?;
            let found = lisp.call(self, arguments[0], &arguments[1..])?;
            return lisp.items(found).map(|found| *events = found);
        }
        let chunks = &self.model.chunks;
        events.retain(|event| {
            let Some(id) = chunks.find(*event) else { return false };
            constraints
                .iter()
                .all(|test| self.is_parameter(lisp, test.slot) || test.admits(lisp, chunks, &chunks[id].slots))
        });
        events.reverse();
        Ok(())
    }

    /// The lowest or highest value of a slot among some chunks, if there are some and each has a number there.
    fn extreme_of(&mut self, lisp: &mut Lisp, events: &[Val], constraint: Constraint) -> Res<Option<Val>> {
        let (highest, mut best) = (lisp.word(constraint.value) == "HIGHEST", None);
        for event in events {
            let chunks = &self.model.chunks;
            let value = chunks.find(*event).map(|id| chunks[id].slots.get(constraint.slot)).into();
            if !lisp.is_number(value) {
                let parts = [
                    lisp.intern(constraint.relation.sign()),
                    self.model.schema.name(constraint.slot),
                    constraint.value,
                ];
                let text = "Cannot apply (~S ~S ~S) constraint because not all chunks have a numerical value.";
                return self.warn(lisp, text, &parts).map(|()| None);
            }
            let order = best.map(|best| lisp.compare(value, best)).transpose()?;
            if order.is_none_or(|order| if highest { order.is_gt() } else { order.is_lt() }) {
                best = Some(value);
            }
        }
        Ok(best)
    }

    fn ask_location_hook(&mut self, lisp: &mut Lisp, events: &[Val], spec: &Spec, stuffed: bool) -> Res<Ruling> {
        let Some(hook) = self.model.audio.settings.location_hook.some() else { return Ok(Ruling::default()) };
        let answer = self.with_spec_id(lisp, spec, |engine, lisp, id| {
            let events = lisp.list(events);
            engine.invoke(lisp, hook, &[events, id, stuffed.into()])
        })?;
        let (time, choice) = match (lisp.first(answer), lisp.second(answer)) {
            (time, choice)
                if lisp.iter(answer).take(3).count() == 2 && (choice.is_nil() || events.contains(&choice)) =>
            {
                (time, Some(choice))
            }
            _ => (answer, None),
        };
        match lisp.as_f64(time) {
            None => {
                let text = "Invalid return value ~s from :aural-loc-hook commnad ~s using default operation.";
                self.warn(lisp, text, &[answer, hook]).map(|()| Ruling::default())
            }
            Some(..0.0) => {
                let text = "Negative time ~s returned from :aural-loc-hook command ~s.  Using time of 0.";
                self.warn(lisp, text, &[time, hook]).map(|()| Ruling { delay: 0, choice })
            }
            Some(_) => Ok(Ruling { delay: milliseconds(lisp, time)?, choice }),
        }
    }

    pub(super) fn find_sound(&mut self, lisp: &mut Lisp, spec: &Spec, stuffed: bool) -> Res<()> {
        let events = self.fitting_sounds(lisp, spec)?;
        let Ruling { delay, choice } = self.ask_location_hook(lisp, &events, spec, stuffed)?;
        self.model.audio.not_found = false;
        let choice = choice.or_else(|| (!events.is_empty()).then(|| events[self.random.below(events.len())]));
        let delay = self.vary_aural(delay);
        let Some(&super::Sound { event, offset, .. }) = choice.and_then(|event| self.sound(event)) else {
            self.audio_event(delay, Detail::Medium, Step::NotFound { stuffed });
            return Ok(());
        };
        let action = if stuffed && self.located().is_some() {
            Action::Overwrite(AURAL_LOCATION, Content::Chunk(event))
        } else {
            Action::Set { buffer: AURAL_LOCATION, content: Content::Chunk(event), requested: !stuffed }
        };
        self.schedule(delay, action).priority(10.0).by(Module::Audio, Detail::Low).add();
        if offset > self.clock {
            let action = Action::Audio(Step::Ended(event));
            self.schedule(offset - self.clock, action).priority(9.0).by(Module::Audio, Detail::High).quietly();
        }
        if stuffed {
            self.model.audio.stuffed = event;
            self.plan_unstuffing(lisp, event, offset)?;
        }
        Ok(())
    }

    fn plan_unstuffing(&mut self, lisp: &mut Lisp, event: Val, offset: i64) -> Res<()> {
        let settings = self.model.audio.settings;
        let delay = match settings.unstuff {
            Val::NIL => return Ok(()),
            Val::T => offset.saturating_add(settings.decay) - self.clock,
            time => milliseconds(lisp, time)?,
        };
        self.model.audio.unstuffing.map(|id| self.agenda.delete(id));
        let draft = self.schedule(delay, Action::Audio(Step::Unstuff(event)));
        self.model.audio.unstuffing = Some(draft.priority(LAST).by(Module::Audio, Detail::Never).quietly());
        Ok(())
    }

    /// Tells the chunk in the buffer that its sound has ended.
    pub(super) fn end_sound(&mut self, lisp: &mut Lisp, event: Val) -> Res<()> {
        self.describe_sound(lisp, event)?;
        if let Some(ending) = self.sound(event).map(|sound| self.ending(sound)) {
            let action = Action::Modify(AURAL_LOCATION, ending.into());
            self.schedule(0, action).priority(FIRST).by(Module::Audio, Detail::Low).add();
        }
        Ok(())
    }
}
